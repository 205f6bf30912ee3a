package ir

import "slices"

// Lanes returns a constant with the given lanes.
func (b *Builder) Lanes(t Type, lanes []uint64) *Value {
	wrapped := make([]uint64, len(lanes))
	for i, x := range lanes {
		wrapped[i] = t.Kind.Wrap(x)
	}
	return b.add(&Value{Op: Const, Type: t, Table: wrapped})
}

// Bits returns a constant with the given bits in every lane.
func (b *Builder) Bits(t Type, bits uint64) *Value {
	return b.Lanes(t, slices.Repeat([]uint64{bits}, t.Count()))
}

// Const returns an integer or Bool constant with x in every lane. 0 is every type's zero, nil included.
func (b *Builder) Const(t Type, x int64) *Value { return b.Bits(t, uint64(x)) }

// Int returns a scalar I64.
func (b *Builder) Int(x int64) *Value { return b.Const(I64.Scalar(), x) }

// Float returns a float constant with x in every lane.
func (b *Builder) Float(t Type, x float64) *Value { return b.Bits(t, t.Kind.FloatBits(x)) }

// Bool returns a scalar Bool.
func (b *Builder) Bool(x bool) *Value { return b.Bits(Bool.Scalar(), pick(x, 1, 0)) }

// Steps returns the integer vector 0, step, 2*step and so on.
func (b *Builder) Steps(t Type, step int64) *Value { return b.Lanes(t, Picks(t.Lanes, 0, int(step))) }

// Picks returns n Shuffle picks from first, stride apart.
func Picks(n, first, stride int) []uint64 {
	picks := make([]uint64, n)
	for i := range picks {
		picks[i] = uint64(first + i*stride)
	}
	return picks
}

// Data returns a pointer to read-only bytes.
func (b *Builder) Data(bytes []byte) *Value {
	return b.add(&Value{Op: Data, Type: Ptr.Scalar(), Table: Unpack(I8.Vector(len(bytes)), bytes)})
}

// Do adds an operation whose result has the type of its operands, or a comparison that gives Bool.
func (b *Builder) Do(op Op, args ...*Value) *Value {
	t := args[len(args)-1].Type
	if op.IsCompare() {
		t = t.With(Bool)
	}
	return b.Op(op, t, args...)
}

// DoInt is Do with a constant second operand.
func (b *Builder) DoInt(op Op, x *Value, y int64) *Value { return b.Do(op, x, b.Const(x.Type, y)) }

// Convert adds a conversion of each lane to kind to, or a Bitcast of each lane.
func (b *Builder) Convert(op Op, to Kind, x *Value) *Value {
	if x.Type.Kind == to {
		return x
	}
	return b.Op(op, x.Type.With(to), x)
}

// Resize converts between integer kinds, widening with extend, which is SExt or ZExt.
func (b *Builder) Resize(extend Op, to Kind, x *Value) *Value {
	if to.Bits() < x.Type.Kind.Bits() {
		return b.Convert(Trunc, to, x)
	}
	return b.Convert(extend, to, x)
}

// Splat repeats a scalar.
func (b *Builder) Splat(x *Value, lanes int) *Value { return b.Op(Splat, x.Type.Kind.Vector(lanes), x) }

// Extract returns one lane.
func (b *Builder) Extract(v *Value, lane int) *Value {
	return b.OpAux(Extract, v.Type.Kind.Scalar(), int64(lane), v)
}

// Shuffle picks lanes from the concatenation of vectors.
func (b *Builder) Shuffle(picks []uint64, vectors ...*Value) *Value {
	t := vectors[0].Type.Kind.Vector(len(picks))
	return b.add(&Value{Op: Shuffle, Type: t, Table: slices.Clone(picks), Args: slices.Clone(vectors)})
}

// Slice returns n lanes of v from first.
func (b *Builder) Slice(v *Value, first, n int) *Value {
	if n == v.Type.Lanes {
		return v
	}
	return b.Shuffle(Picks(n, first, 1), v)
}

// Reduce folds the lanes of v with op.
func (b *Builder) Reduce(op Op, v *Value) *Value {
	return b.OpAux(Reduce, v.Type.Kind.Scalar(), int64(op), v)
}

// Any reports whether a lane of mask is set.
func (b *Builder) Any(mask *Value) *Value { return b.Op(MaskAny, Bool.Scalar(), mask) }

// All reports whether every lane of mask is set.
func (b *Builder) All(mask *Value) *Value { return b.Op(MaskAll, Bool.Scalar(), mask) }

// Alloca reserves bytes in the frame.
func (b *Builder) Alloca(bytes int) *Value { return b.OpAux(Alloca, Ptr.Scalar(), int64(bytes)) }

// Load reads a t.
func (b *Builder) Load(t Type, ptr, offset *Value) *Value { return b.Op(Load, t, ptr, offset) }

// Store writes x.
func (b *Builder) Store(ptr, offset, x *Value) { b.Op(Store, Type{}, ptr, offset, x) }

// Check panics at site, with the I64s x and y, unless ok holds.
func (b *Builder) Check(site int64, ok, x, y *Value) {
	if !ok.Is(1) {
		b.OpAux(Check, Type{}, site, ok, x, y)
	}
}
