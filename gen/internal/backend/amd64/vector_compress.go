package amd64

import (
	"github.com/lanes/lanes/gen/internal/backend/mach"
	"github.com/lanes/lanes/gen/internal/ir"
)

// VPMASKMOV takes a dozen cycles to store on AMD, and a branch on the count of kept lanes is unpredictable.
// So without AVX-512 a StoreCompress is a few plain stores that overlap, of which those that
// would write too much go to the frame instead.

// keptName is the Native that stands for the mask of a lowered StoreCompress: (count of kept lanes).
const keptName = "kept"

const ymmDwords = 8

// endsFirst returns, for each mask, the VPERMD indices of the first four and the last four dwords that it keeps.
func endsFirst(k ir.Kind) []byte {
	perLane := k.Size() / 4
	var rows []byte
	for mask := range 1 << (ymmDwords / perLane) {
		var kept []byte
		for i := range ymmDwords {
			if mask>>(i/perLane)&1 != 0 {
				kept = append(kept, byte(i))
			}
		}
		var row [ymmDwords]byte
		n := min(len(kept), ymmDwords/2)
		copy(row[:n], kept)
		copy(row[ymmDwords-n:], kept[len(kept)-n:])
		rows = append(rows, row[:]...)
	}
	return rows
}

func (l *lowerer) storeCompress(v *ir.Value) *ir.Value {
	x, mask := v.Args[2], v.Args[3]
	if mask.Name == keptName {
		return nil
	}
	t, bits := x.Type.Kind.Vector(l.vectorBytes/x.Type.Kind.Size()), l.Op(ir.MaskBits, ir.I64.Scalar(), mask)
	row := l.Load(byteVector(ymmDwords), l.Data(endsFirst(t.Kind)), l.DoInt(ir.Mul, bits, ymmDwords))
	ends := l.instr("VPERMD", t, l.view(x, t.Size()), l.Convert(ir.ZExt, ir.I32, row))
	return l.Like(v, v.Type, v.Args[0], v.Args[1], ends, l.instr(keptName, t.With(mask.Type.Kind), l.Do(ir.PopCount, bits)))
}

func (s *selector) storeCompress(v *ir.Value) {
	ends, count, size := s.Reg(v.Args[2]), s.Reg(v.Args[3].Args[0]), v.Args[2].Type.Kind.Size()
	start, sink := s.gp("LEAQ", s.address(v)), s.AddressOf(s.ScratchSpace(2*blockBytes).Plus(blockBytes))
	ifAtLeast := func(bytes int) (first, last mach.Operand) {
		s.emit("CMPQ", count, mach.Imm(int64(bytes/size)))
		first = mach.Through(s.choose(aboveEqual, start, sink))
		return first, first.Indexed(count, size).Plus(-bytes)
	}
	low, high := ends.Sized(blockBytes), s.vec("VEXTRACTI128", blockBytes, mach.Imm(1), ends)
	first, last := ifAtLeast(blockBytes)
	s.emit("VMOVUPS", low, first)
	s.emit("VMOVUPS", high, last)
	first, _ = ifAtLeast(8)
	s.emit("VMOVSD", low, first)
	if size == 4 {
		_, last = ifAtLeast(4)
		s.emit("VEXTRACTPS", mach.Imm(3), high, last)
	}
}
