package legalize

import (
	"math/bits"

	"github.com/lanes/lanes/gen/internal/ir"
)

// Width is how many bits the lanes of an integer value are known to need.
type Width struct{ Unsigned, Signed int }

// As returns the signed or the unsigned width.
func (w Width) As(signed bool) int { return choose(signed, w.Signed, w.Unsigned) }

func (w Width) union(o Width) Width {
	return Width{max(w.Unsigned, o.Unsigned), max(w.Signed, o.Signed)}
}
func (w Width) meet(o Width) Width {
	return Width{min(w.Unsigned, o.Unsigned), min(w.Signed, o.Signed)}
}

// unknown is more bits than any lane has.
const unknown = 1 << 10

// Width returns what is known of the lanes of x.
func (r *Rewriter) Width(x *ir.Value) Width {
	w, ok := r.widths[x]
	if ok {
		return w
	}
	w = Width{x.Type.Kind.Bits(), x.Type.Kind.Bits()}
	if x.Type.Kind.IsInt() {
		w = w.meet(r.widthOf(x))
		for _, v := range r.origins[x] {
			w = w.meet(r.widthOf(v))
		}
		w.Signed = min(w.Signed, w.Unsigned+1)
	}
	r.widths[x] = w
	return w
}

// NonNegative reports whether the sign bit is known to be clear in every lane of x.
func (r *Rewriter) NonNegative(x *ir.Value) bool { return r.Width(x).Unsigned < x.Type.Kind.Bits() }

// signedWidth is the Width of x as a signed number: one that may be negative has no unsigned width.
func (r *Rewriter) signedWidth(x *ir.Value) Width {
	w := r.Width(x)
	return Width{choose(r.NonNegative(x), w.Unsigned, unknown), w.Signed}
}

func (r *Rewriter) widthOf(v *ir.Value) (w Width) {
	switch v.Op {
	case ir.Const:
		for _, lane := range v.Table {
			signed := v.Type.Kind.Signed(lane)
			w = w.union(Width{bits.Len64(lane), bits.Len64(uint64(signed^signed>>63)) + 1})
		}
		return w
	case ir.Shuffle, ir.Or, ir.Xor, ir.MaxU, ir.Insert:
		for _, arg := range v.Args {
			w = w.union(r.Width(arg))
		}
		return w
	case ir.Param, ir.Result:
		return r.mergedWidth(v)
	case ir.Select:
		return r.Width(v.Args[1]).union(r.Width(v.Args[2]))
	case ir.Permute, ir.Lookup:
		for _, part := range v.Args[:len(v.Args)-1] {
			w = w.union(r.Width(part))
		}
		return w
	case ir.Splat:
		return r.Width(v.Args[0])
	case ir.Trunc:
		return r.Width(v.Args[0]).meet(Width{unknown, choose(v.Aux == OfMask, 1, unknown)})
	case ir.ZExt:
		return Width{r.Width(v.Args[0]).Unsigned, unknown}
	case ir.SExt, ir.NarrowS:
		return r.signedWidth(v.Args[0])
	case ir.NarrowU:
		return Width{r.Width(v.Args[0]).Unsigned, unknown}
	case ir.PopCount, ir.Clz, ir.Ctz:
		return Width{7, unknown}
	case ir.And, ir.AndNot, ir.MinU, ir.MinS, ir.MaxS, ir.Add, ir.Sub, ir.Mul, ir.Shl, ir.ShrU, ir.ShrS, ir.MulHiU, ir.RemU:
		return r.binaryWidth(v)
	}
	return Width{unknown, choose(v.Op.IsCompare(), 1, unknown)}
}

func (r *Rewriter) binaryWidth(v *ir.Value) Width {
	x, y := r.Width(v.Args[0]), r.Width(v.Args[1])
	both, all := x.union(y), v.Type.Kind.Bits()
	count, isConst := v.Args[1].Bits()
	shift := int(min(count, uint64(all)))
	switch v.Op {
	case ir.And, ir.MinU:
		return Width{x.meet(y).Unsigned, both.Signed}
	case ir.AndNot:
		return Width{x.Unsigned, both.Signed}
	case ir.MinS:
		return Width{choose(both.Unsigned < all, x.meet(y).Unsigned, unknown), both.Signed}
	case ir.MaxS:
		return Width{choose(x.meet(y).Unsigned < all, both.Signed-1, unknown), both.Signed}
	case ir.Add:
		return Width{both.Unsigned + 1, both.Signed + 1}
	case ir.Sub:
		return Width{unknown, both.Signed + 1}
	case ir.Mul:
		return Width{x.Unsigned + y.Unsigned, x.Signed + y.Signed}
	case ir.MulHiU:
		return Width{max(x.Unsigned+y.Unsigned-all, 0), unknown}
	case ir.RemU:
		return Width{y.Unsigned, unknown}
	case ir.Shl:
		shift = choose(isConst, shift, unknown)
		return Width{x.Unsigned + shift, x.Signed + shift}
	case ir.ShrU:
		return Width{max(x.Unsigned-shift, 0), unknown}
	}
	return Width{max(r.signedWidth(v.Args[0]).Unsigned-shift, 0), max(x.Signed-shift, 1)}
}

// mergedWidth is the Width of a vector that a loop carries or a branch gives. A cycle is cut by assuming nothing of v.
func (r *Rewriter) mergedWidth(v *ir.Value) Width {
	w := Width{v.Type.Kind.Bits(), v.Type.Kind.Bits()}
	if !v.Type.IsVector() || v.Op == ir.Param && (v.Region == nil || v.Region.Owner == nil) { // or its loop is not built yet
		return w
	}
	r.widths[v], w = w, Width{}
	for _, from := range inflows(v) {
		w = w.union(r.Width(from))
	}
	return w
}
