package legalize

import "github.com/lanes/lanes/gen/internal/ir"

// nibbles lists the 16 values of a byte's lower half, and then those of its upper half.
var nibbles = table(32, func(i int) uint64 { return uint64(i % 16 << (i / 16 * 4)) })

// linear applies a map that is linear over GF(2) to each byte of x, given its images of nibbles.
// The builder hoists the images if it can, and shares the halves of x among all the maps of it.
func (e expander) linear(images, x *ir.Value) *ir.Value {
	look := func(i int) *ir.Value {
		return e.Op(ir.Permute, x.Type, e.Slice(images, 16*i, 16), e.field(x, i, 4, false))
	}
	return e.Do(ir.Xor, look(0), look(1))
}

func (e expander) affine(v *ir.Value) *ir.Value {
	x := e.As(ir.I8, v.Args[0])
	if matrix := e.Uniform(v.Args[1]); matrix != nil {
		return e.As(ir.I64, e.linear(e.imagesOfNibbles(matrix, uint64(v.Aux)), x))
	}
	columns := e.As(ir.I8, e.Columns(v.Args[1]))
	product := e.SumOfColumns(x, func(j int) *ir.Value {
		return e.Shuffle(table(x.Type.Lanes, func(i int) uint64 { return uint64(i&^7 + 7 - j) }), columns)
	})
	return e.As(ir.I64, e.DoInt(ir.Xor, product, v.Aux))
}

// imagesOfNibbles multiplies nibbles by a scalar matrix, and adds a constant to the lower ones.
func (e expander) imagesOfNibbles(matrix *ir.Value, constant uint64) *ir.Value {
	t := ir.I8.Vector(len(nibbles))
	columns := e.As(ir.I8, e.Splat(e.columnsOf(matrix), t.Lanes/8))
	images := e.Lanes(t, table(t.Lanes, func(i int) uint64 { return choose(i < 16, constant, 0) }))
	for bit := range 4 {
		images = e.Do(ir.Xor, images, e.Shuffle(table(t.Lanes, func(i int) uint64 {
			j := i/16*4 + bit
			return choose(nibbles[i]>>j&1 != 0, uint64(i&^15+7-j), ir.Zero)
		}), columns))
	}
	return images
}

// columnsOf is Columns of a scalar. Column 7-j is the sign bits of the rows, once they are shifted left by j.
func (e expander) columnsOf(matrix *ir.Value) *ir.Value {
	if e.SlowMaskBits {
		return e.Columns(matrix)
	}
	t := ir.I64.Vector(8)
	rows := e.Do(ir.ByteSwap, e.Splat(matrix, t.Lanes))
	return e.Op(ir.MaskBits, matrix.Type, e.DoInt(ir.LtS, e.As(ir.I8, e.Do(ir.Shl, rows, e.Steps(t, 1))), 0))
}

func (e expander) fieldProduct(v *ir.Value) *ir.Value {
	x, y := v.Args[0], v.Args[1]
	if e.invariant(x) && !e.invariant(y) || e.Uniform(x) != nil && e.Uniform(y) == nil {
		x, y = y, x
	}
	if factor := e.Uniform(y); factor != nil && (e.invariant(y) || v.Type.Lanes > 2*len(nibbles)) {
		return e.linear(e.anyFieldProduct(e.Lanes(ir.I8.Vector(len(nibbles)), nibbles), e.Splat(factor, len(nibbles))), x)
	}
	return e.anyFieldProduct(x, y)
}

func (e expander) anyFieldProduct(x, y *ir.Value) *ir.Value {
	wide := x.Type.With(ir.I16)
	if !e.would(ir.CarrylessMulBytes, wide, x.Type, y.Type) {
		return e.FieldProduct(x, y)
	}
	product := e.As(ir.I8, e.Op(ir.CarrylessMulBytes, wide, x, y))
	half := func(i int) *ir.Value { return e.Shuffle(ir.Picks(wide.Lanes, i, 2), product) }
	// The upper half counts x^8 times, which is the rest of the polynomial.
	return e.Do(ir.Xor, half(0), e.DoInt(ir.GFMul, half(1), ir.FieldPolynomial))
}

func (e expander) fieldInverse(v *ir.Value) *ir.Value {
	t := ir.I8.Vector(len(ir.FieldInverses))
	return e.Op(ir.Lookup, v.Type, e.Lanes(t, ir.Unpack(t, ir.FieldInverses[:])), v.Args[0])
}

func (e expander) carryless(v *ir.Value) *ir.Value {
	pairs := v.Type.Lanes / 2
	if bytes := ir.I8.Vector(8 * pairs); e.would(ir.CarrylessMulBytes, bytes.With(ir.I16), bytes, bytes) {
		return e.carrylessByBytes(v)
	}
	factor := func(i int) *ir.Value { return e.Shuffle(ir.Picks(pairs, v.FactorLane(i, 0), 2), v.Args[i]) }
	lower, upper := e.CarrylessHalves(factor(0), factor(1))
	return e.Shuffle(table(2*pairs, func(i int) uint64 { return uint64(i%2*pairs + i/2) }), lower, upper)
}

// carrylessByBytes sums the 64 products of a byte of x and a byte of y, eight at a time.
// Lane i of x times y rotated by r, or of y times x rotated by r, belongs at byte i + (i+r)%8.
// It lies at byte 2i, so it moves up by r if i+r < 8, and otherwise down by 8-r.
func (e expander) carrylessByBytes(v *ir.Value) *ir.Value {
	n := v.Type.Size() / 2
	rotated := func(arg, r int) *ir.Value {
		picks := table(n, func(i int) uint64 { return uint64(8*v.FactorLane(arg, i/8*2) + (i+r)%8) })
		return e.Shuffle(picks, e.As(ir.I8, v.Args[arg]))
	}
	products := func(rx, ry int) *ir.Value {
		return e.As(ir.I8, e.Op(ir.CarrylessMulBytes, ir.I16.Vector(n), rotated(0, rx), rotated(1, ry)))
	}
	moved := func(x *ir.Value, first, end, by int) *ir.Value {
		return e.Shuffle(table(2*n, func(i int) uint64 { return choose(first <= i%16-by && i%16-by < end, uint64(i-by), ir.Zero) }), x)
	}
	sum := products(0, 0)
	for r := 1; r <= 4; r++ {
		terms := products(0, r)
		if r < 4 {
			terms = e.Do(ir.Xor, terms, products(r, 0))
		}
		sum = e.Do(ir.Xor, sum, e.Do(ir.Xor, moved(terms, 0, 16-2*r, r), moved(terms, 16-2*r, 16, r-8)))
	}
	return e.As(ir.I64, sum)
}
