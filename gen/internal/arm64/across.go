package arm64

import (
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/mach"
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
		return s.addPairs(s.vec("uabd", ir.I8, s.regs(v.Args)...), k), true
	case ir.DotAdd:
		signed, from := v.Aux != 0, v.Args[1].Type.Kind
		sums := s.products(signed, v.Args[1], v.Args[2])
		for i := 0; from+1 < k && i < len(sums); i++ {
			sums[i] = s.vec(choose(signed, "saddlp", "uaddlp"), from+1, sums[i])
		}
		return s.vec("add", k, s.Reg(x), s.vec("addp", k, sums...)), true
	case ir.MaskBits:
		return s.Bounded(s.maskBits(x), x.Type.Lanes), true
	}
	return mach.Operand{}, false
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
