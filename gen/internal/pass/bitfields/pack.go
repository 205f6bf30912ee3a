package bitfields

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// maxDigitBits is the widest digit whose radix is a signed byte, as the products need.
const maxDigitBits = 6

// packed joins the low bits of adjacent bytes by sums of products, as digits of a number, and picks the numbers' bytes.
// It returns nil if that does not give the layout.
func (m *mover) packed(bits layout, t ir.Type) *ir.Value {
	source, width := bits.source(), 0 // of a digit
	for _, b := range bits {
		width = max(width, b.at%8+1)
	}
	digits := 2
	for digits*width%8 != 0 {
		digits *= 2
	}
	if !m.MultipliesBytes || width > maxDigitBits || source == nil || source.Type.Size()%digits != 0 {
		return nil
	}
	for _, bigEndian := range []bool{true, false} {
		inNumbers := slices.Clone(bits)
		for i, b := range bits {
			number, place := b.at/8/digits, b.at/8%digits
			if bigEndian {
				place = digits - 1 - place
			}
			inNumbers[i].at = 8*digits*number + width*place + b.at%8
		}
		if picks := inNumbers.bytePicks(); picks != nil {
			x := m.digitsOf(source, width)
			for joined := 1; joined < digits; joined *= 2 {
				x = joinPairs(m.Builder, x, joined*width, bigEndian)
			}
			return as(m.Builder, t.Kind, m.Shuffle(picks, as(m.Builder, ir.I8, x)))
		}
	}
	return nil
}

// digitsOf returns the low bits of each byte of an old vector.
func (m *mover) digitsOf(source *ir.Value, width int) *ir.Value {
	bytes := as(m.Builder, ir.I8, m.Get(source))
	if ir.All(m.traced(source), func(b bit) bool { return b.at%8 < width }) {
		return bytes
	}
	return m.DoInt(ir.And, bytes, 1<<width-1)
}

// joinPairs puts each two lanes, which hold so many bits, side by side in a lane of twice the size.
func joinPairs(b *ir.Builder, x *ir.Value, bits int, bigEndian bool) *ir.Value {
	k, shifts := x.Type.Kind, []int{0, bits}
	if bigEndian {
		slices.Reverse(shifts)
	}
	if k == ir.I32 {
		pairs := as(b, ir.I64, x)
		first, second := b.DoInt(ir.And, pairs, 1<<32-1), b.DoInt(ir.ShrU, pairs, 32)
		return b.Do(ir.Or, b.DoInt(ir.Shl, first, int64(shifts[0])), b.DoInt(ir.Shl, second, int64(shifts[1])))
	}
	sums, signs := ir.IntKind(2*k.Bits()).Vector(x.Type.Lanes/2), int64(ir.DotSignedY)
	if k == ir.I16 {
		signs |= ir.DotSignedX
	}
	weights := b.Lanes(x.Type, slices.Repeat([]uint64{1 << shifts[0], 1 << shifts[1]}, sums.Lanes))
	return b.OpAux(ir.DotAdd, sums, signs, b.Const(sums, 0), x, weights)
}
