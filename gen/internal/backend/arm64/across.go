package arm64

import (
	"github.com/lanes/lanes/gen/internal/backend/mach"
	"github.com/lanes/lanes/gen/internal/ir"
)

var acrossMnemonics = map[ir.Op]string{
	ir.Add: "addv", ir.MinS: "sminv", ir.MinU: "uminv", ir.MaxS: "smaxv", ir.MaxU: "umaxv", ir.FMin: "fminv", ir.FMax: "fmaxv",
}

// across selects the operations that combine lanes.
func (s *selector) across(v *ir.Value) (mach.Operand, bool) {
	k, x := v.Type.Kind, v.Args[0]
	switch v.Op {
	case ir.Reduce:
		name := arranged(acrossMnemonics[ir.Op(v.Aux)], k, x.Type.Size() == vectorBytes)
		return s.extract(k, s.word(name, s.newVector(), s.Reg(x)), 0), true
	case ir.SumAbsDiff:
		return s.addPairs(s.distances(v), k), true
	case ir.DotAdd:
		return s.dot(v, x), true
	case ir.MaskBits:
		return s.Bounded(s.maskBits(x), x.Type.Lanes), true
	}
	return mach.Operand{}, false
}

// distances returns the absolute differences of a SumAbsDiff.
func (s *selector) distances(v *ir.Value) mach.Operand {
	if v.Args[1].Is(0) {
		return s.Reg(v.Args[0])
	}
	return s.vec("uabd", ir.I8, s.regs(v.Args)...)
}

var dotMnemonics = map[int64]string{0: "udot", ir.DotSignedY: "usdot", ir.DotSignedX | ir.DotSignedY: "sdot"}

// dot returns sum plus the products of the DotAdd v.
func (s *selector) dot(v, sum *ir.Value) mach.Operand {
	k, signed, from := v.Type.Kind, v.Aux != 0, v.Args[1].Type.Kind
	if s.sumsFours(v) {
		return s.onto(dotMnemonics[v.Aux], from, s.Reg(sum), s.regs(v.Args[1:])...)
	}
	if v.Args[1].Is(1) || v.Args[2].Is(1) {
		sign, terms := choose(signed, "s", "u"), s.Reg(choose(v.Args[2].Is(1), v.Args[1], v.Args[2]))
		if from+1 < k {
			terms = s.vec(sign+"addlp", from, terms)
		}
		return s.ontoPairs(sign, k-1, sum, terms)
	}
	// The product of two extended lanes fits one, so it need not be widened before it is summed.
	for _, extend := range []ir.Op{ir.ZExt, ir.SExt} {
		if from == ir.I8 || from+1 != k || extend == ir.SExt && !signed {
			break
		}
		if factors, upper, ok := s.longOperands(mach.Synthetic(ir.Mul, ir.Type{}, v.Args[1:]...), extend); ok {
			products := s.word(arranged(signOf(extend)+"mull", from-1, upper), s.newVector(), factors...)
			return s.ontoPairs(signOf(extend), from, sum, products)
		}
	}
	products := s.products(signed, v.Args[1], v.Args[2])
	for i := 0; from+1 < k && i < len(products); i++ {
		products[i] = s.vec(choose(signed, "saddlp", "uaddlp"), from+1, products[i])
	}
	sums := s.vec("addp", k, products...)
	if sum.Is(0) {
		return sums
	}
	return s.vec("add", k, s.Reg(sum), sums)
}

// ontoPairs returns sum plus the adjacent pairs of terms, which are of kind k.
func (s *selector) ontoPairs(sign string, k ir.Kind, sum *ir.Value, terms mach.Operand) mach.Operand {
	if sum.Is(0) {
		return s.vec(sign+"addlp", k, terms)
	}
	return s.onto(sign+"adalp", k, s.Reg(sum), terms)
}

// maskBits keeps one bit of each lane, and sums them.
func (s *selector) maskBits(mask *ir.Value) mach.Operand {
	k := mask.Type.Kind
	own := make([]uint64, mask.Type.Lanes)
	for i := range own {
		own[i] = 1 << (i % 8)
	}
	bits := s.vec("and", ir.I8, s.Reg(mask), s.Bytes(ir.Pack(k, own)))
	if len(own) > 8 {
		k, bits = ir.I16, s.vec("zip1", ir.I8, bits, s.vec("ext", ir.I8, bits, bits, imm(8)))
	}
	return s.gp("FMOVS", s.vec("addv", min(k, ir.I32), bits))
}

// squeeze returns a general register that is 0 exactly if a MaskAny fails, or -1 exactly if a MaskAll holds.
func (s *selector) squeeze(v *ir.Value) mach.Operand {
	mask, size := s.Reg(v.Args[0]), v.Args[0].Type.Size()
	if size == vectorBytes {
		mask = s.vec(choose(v.Op == ir.MaskAny, "umaxp", "uminp"), ir.I32, mask, mask)
	}
	if size >= 8 {
		return s.gp("FMOVD", mask)
	}
	return s.word(arranged("smov", ir.IntKind(8*size), true), s.Temp(mach.General, 8), mask, imm(0))
}
