package ir

import "math/bits"

// This file holds the meaning of the operations on polynomials over GF(2), bit by bit, and the formulas that targets share.

// Flags in the Aux of a CarrylessMul: it takes the odd lane of each pair of that operand.
const (
	OddX = 1 << iota
	OddY
)

// FieldPolynomial is the modulus of GFMul and GFInverse, without its x^8.
const FieldPolynomial = 0x1b

// IdentityMatrix is the matrix with which GFAffine changes nothing.
const IdentityMatrix = 0x0102040810204080

// FieldInverses holds the GFInverse of each byte.
var FieldInverses = func() (inverses [256]byte) {
	// 3 generates the field, and 0xf6 is its inverse.
	for x, y := uint64(1), uint64(1); inverses[x] == 0; x, y = fieldProduct(x, 3), fieldProduct(y, 0xf6) {
		inverses[x] = byte(y)
	}
	return inverses
}()

// FactorLane returns the lane of operand i from which a lane of the CarrylessMul v comes.
func (v *Value) FactorLane(i, lane int) int { return lane&^1 | int(v.Aux)>>i&1 }

func evalGalois(v *Value, args [][]uint64, out []uint64) {
	x, y := args[0], args[len(args)-1]
	for i := range out {
		switch v.Op {
		case CarrylessMul:
			out[i] = polynomialProduct(x[v.FactorLane(0, i)], y[v.FactorLane(1, i)])[i%2]
		case CarrylessMulBytes:
			out[i] = polynomialProduct(x[i], y[i])[0]
		case GFMul:
			out[i] = fieldProduct(x[i], y[i])
		case GFInverse:
			out[i] = uint64(FieldInverses[x[i]])
		case GFAffine:
			for bit := range 64 {
				vector, row := byte(x[i]>>(bit&^7)), byte(y[i]>>(56-bit%8*8))
				out[i] |= uint64((bits.OnesCount8(vector&row)^int(v.Aux)>>(bit%8))&1) << bit
			}
		}
	}
}

func galoisWellTyped(v *Value) bool {
	switch t := v.Type; v.Op {
	case CarrylessMul:
		return t.Kind == I64 && t.Lanes%2 == 0 && allOfType(v.Args, t)
	case CarrylessMulBytes:
		return t.Kind == I16 && allOfType(v.Args, t.With(I8))
	case GFAffine:
		return t.Kind == I64 && allOfType(v.Args, t)
	}
	return v.Type.Kind == I8 && allOfType(v.Args, v.Type)
}

// polynomialProduct returns the lower and the upper half of a carry-less product.
func polynomialProduct(x, y uint64) (halves [2]uint64) {
	for ; y != 0; y &= y - 1 {
		bit := bits.TrailingZeros64(y)
		halves[0] ^= x << bit
		halves[1] ^= x >> (64 - bit)
	}
	return halves
}

func fieldProduct(x, y uint64) uint64 {
	product := polynomialProduct(x, y)[0]
	for product > 0xff {
		product ^= (0x100 | FieldPolynomial) << (bits.Len64(product) - 9)
	}
	return product
}

// CarrylessHalves returns the halves of the carry-less products of I64s, lane by lane.
// It multiplies integers that keep every fourth bit: below bit 60 a column sums at most 15 terms,
// so no carry reaches the next. Reversing both factors reverses the 127 bits of their product.
func (b *Builder) CarrylessHalves(x, y *Value) (lower, upper *Value) {
	part := func(x *Value, i int) *Value { return b.DoInt(And, x, 0x1111111111111111<<(i&3)) }
	lowerOf := func(x, y *Value) *Value {
		return b.xorOf(4, func(column int) *Value {
			return part(b.xorOf(4, func(i int) *Value { return b.Do(Mul, part(x, i), part(y, column-i)) }), column)
		})
	}
	return lowerOf(x, y), b.DoInt(ShrU, b.Do(BitReverse, lowerOf(b.Do(BitReverse, x), b.Do(BitReverse, y))), 1)
}

// FieldProduct computes GFMul lane by lane. Half of the work depends on y alone.
func (b *Builder) FieldProduct(x, y *Value) *Value {
	multiples := []*Value{y}
	for len(multiples) < 8 {
		y = b.Do(Xor, b.Do(Add, y, y), b.Do(Select, b.DoInt(LtS, y, 0), b.Const(y.Type, FieldPolynomial), b.Const(y.Type, 0)))
		multiples = append(multiples, y)
	}
	return b.SumOfColumns(x, func(j int) *Value { return multiples[j] })
}

// SumOfColumns returns, lane by lane, the exclusive or of column j for each bit j that is set in the I8 x.
func (b *Builder) SumOfColumns(x *Value, column func(j int) *Value) *Value {
	return b.xorOf(8, func(j int) *Value {
		return b.Do(Select, b.DoInt(Eq, b.DoInt(And, x, 1<<j), 1<<j), column(j), b.Const(x.Type, 0))
	})
}

// Columns returns matrices of GFAffine with their column j, the image of bit j, in byte 7-j.
// That mirrors them in a diagonal: step k exchanges the bits whose row and column both have a 0 in
// place k of their numbers with those that have a 1 in both.
func (b *Builder) Columns(matrices *Value) *Value {
	for k, lower := range []int64{0x0055005500550055, 0x0000333300003333, 0x000000000f0f0f0f} {
		differ := b.DoInt(And, b.Do(Xor, matrices, b.DoInt(ShrU, matrices, 9<<k)), lower)
		matrices = b.Do(Xor, b.Do(Xor, matrices, differ), b.DoInt(Shl, differ, 9<<k))
	}
	return matrices
}

func (b *Builder) xorOf(n int, term func(i int) *Value) *Value {
	sum := term(0)
	for i := 1; i < n; i++ {
		sum = b.Do(Xor, sum, term(i))
	}
	return sum
}
