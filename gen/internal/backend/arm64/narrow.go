package arm64

import (
	"math/bits"
	"slices"

	"github.com/lanes/lanes/gen/internal/backend/mach"
	"github.com/lanes/lanes/gen/internal/ir"
)

func isNarrowing(v *ir.Value) bool {
	return v.Op == ir.Trunc || v.Op == ir.NarrowS || v.Op == ir.NarrowU || v.Op == ir.F32ToF16 || v.Op == ir.FToF && v.Type.Kind == ir.F32
}

// narrow does like conversions, of whole registers if there are several, and returns their results joined.
func (s *selector) narrow(parts []*ir.Value) mach.Operand {
	op, to, k := parts[0].Op, parts[0].Type.Kind, ir.IntKind(parts[0].Args[0].Type.Kind.Bits()/2)
	var sources []*ir.Value
	for _, part := range parts {
		sources = append(sources, part.Args[0])
	}
	for {
		var joined []*ir.Value
		for pair := range slices.Chunk(sources, 2) {
			// Only the last step of a NarrowU may be unsigned.
			joined = append(joined, s.Wrap(ir.F64, s.halve(choose(op == ir.NarrowU && k != to, ir.NarrowS, op), k, pair)))
		}
		if k.Size() == to.Size() {
			return s.Reg(joined[0])
		}
		sources, k = joined, k-1
	}
}

// halve narrows the lanes of one or two registers to the width of k, and takes in a shift or a sum if it can.
func (s *selector) halve(op ir.Op, k ir.Kind, pair []*ir.Value) mach.Operand {
	each := func(name string, operands func(i int) []mach.Operand) mach.Operand {
		lower := s.word(arranged(name, k, false), s.newVector(), operands(0)...)
		if len(pair) == 1 {
			return lower
		}
		return s.onto(name, k, lower, operands(1)...)
	}
	count, unshifted := s.commonShift(pair, k.Bits(), op != ir.Trunc)
	last := len(pair) - 1
	switch {
	case op == ir.Trunc && count == 0:
		return s.vec("uzp1", k, s.Reg(unmasked(pair[0], k)), s.Reg(unmasked(pair[last], k)))
	case count == 0:
		return each(narrowings[op][0], func(i int) []mach.Operand { return s.regs(pair[i : i+1]) })
	case op != ir.Trunc || count < k.Bits():
		return each(narrowings[op][1], func(i int) []mach.Operand { return []mach.Operand{s.Reg(unshifted[i]), imm(count)} })
	case s.isPlainSum(unshifted[0]) && s.isPlainSum(unshifted[last]):
		return each("addhn", func(i int) []mach.Operand { return s.regs(unshifted[i].Args) })
	}
	return s.vec("uzp2", k, s.Reg(unshifted[0]), s.Reg(unshifted[last]))
}

// unmasked returns x without an And that keeps all the bits of a k.
func unmasked(x *ir.Value, k ir.Kind) *ir.Value {
	if x.Op == ir.And {
		if mask, ok := x.Args[1].Bits(); ok && bits.TrailingZeros64(^mask) >= k.Bits() {
			return x.Args[0]
		}
	}
	return x
}

// narrowings gives a conversion's instruction, and the one that first shifts right.
var narrowings = map[ir.Op][2]string{
	ir.Trunc: {"xtn", "shrn"}, ir.NarrowS: {"sqxtn", "sqshrn"}, ir.NarrowU: {"sqxtun", "sqshrun"},
	ir.FToF: {"fcvtn"}, ir.F32ToF16: {"fcvtn"},
}

// isPlainSum reports whether v is an addition that would be an instruction of its own.
func (s *selector) isPlainSum(v *ir.Value) bool {
	return s.Absorbs(v, ir.Add) && !slices.ContainsFunc(v.Args, func(x *ir.Value) bool {
		return x.Op == ir.Mul || x.Op == ir.SExt || x.Op == ir.ZExt
	})
}

// commonShift returns the count, up to limit, by which all of values are shifted right, and what is shifted; or 0.
func (s *selector) commonShift(values []*ir.Value, limit int, signed bool) (count int, unshifted []*ir.Value) {
	for i, v := range values {
		if !s.Absorbs(v, ir.ShrS) && (signed || !s.Absorbs(v, ir.ShrU)) {
			return 0, nil
		}
		n, ok := v.Args[1].Bits()
		if !ok || n > uint64(limit) || i > 0 && int(n) != count {
			return 0, nil
		}
		count, unshifted = int(n), append(unshifted, v.Args[0])
	}
	return count, unshifted
}
