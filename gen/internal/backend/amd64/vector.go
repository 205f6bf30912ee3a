package amd64

import (
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/backend/mach"
	"github.com/lanes/lanes/gen/internal/ir"
)

// vector selects what lowering leaves: Natives, Bitcasts and accesses.
func (s *selector) vector(v *ir.Value) {
	switch {
	case v.Op == ir.Bitcast || v.Name == viewName:
		s.Define(v, s.Reg(v.Args[0]))
	case v.Name == keptName:
	case v.Op == ir.StoreCompress:
		s.storeCompress(v)
	case v.Op == ir.Native:
		s.Define(v, s.native(v))
	case v.Op == ir.Load:
		s.Define(v, s.loadVector(v))
	case v.Op == ir.Store:
		s.storeVector(v)
	case v.Op == ir.LoadMasked:
		s.Define(v, s.loadMasked(v))
	case v.Op == ir.StoreMasked:
		s.storeMasked(v)
	case v.Op == ir.Gather:
		s.Define(v, s.gather(v))
	case v.Op == ir.Scatter:
		s.emit("VPSCATTER"+indexedSuffix(v, v.Args[2]), s.Reg(v.Args[2]), s.consumed(s.Reg(v.Args[4])), s.indexed(v))
	default:
		panic(ir.Errorf(v.Pos, "amd64: no instruction for %s", v.Describe()))
	}
}

func (s *selector) native(v *ir.Value) mach.Operand {
	var operands []mach.Operand
	for _, imm := range v.Table {
		operands = append(operands, mach.Imm(int64(imm)))
	}
	for i, arg := range v.Args {
		if arg.Type.Kind != ir.Bool && (arg.Type.Size() >= blockBytes || i == 0 && v.Aux&readsExactly != 0) {
			operands = append(operands, s.rm(arg))
		} else {
			operands = append(operands, s.Reg(arg))
		}
	}
	to := s.Temp(mach.ClassOf(v.Type), v.Type.Size())
	if last := len(operands) - 1; v.Aux&overwrites != 0 {
		to = s.Tie(operands[last])
		to.Load, operands = operands[last].Load, operands[:last]
	}
	in := s.emit(v.Name, append(operands, to)...)
	if s.evex && v.Aux&(maskable|broadcasts) != 0 {
		s.embedBroadcast(v, in)
	}
	return to.Value()
}

// exactMoves holds, by size, the instructions that load and store part of a register.
var exactMoves = map[int]struct{ load, store string }{
	1: {"VPBROADCASTB", "VPEXTRB"}, 2: {"VPBROADCASTW", "VPEXTRW"}, 4: {"VMOVSS", "VMOVSS"}, 8: {"VMOVSD", "VMOVSD"},
	16: {"VMOVUPS", "VMOVUPS"}, 32: {"VMOVUPS", "VMOVUPS"}, 64: {"VMOVUPS", "VMOVUPS"},
}

func (s *selector) loadVector(v *ir.Value) mach.Operand {
	return s.vec(exactMoves[v.Type.Size()].load, v.Type.Size(), s.address(v))
}

func isConverted(x *ir.Value) bool {
	return strings.HasPrefix(uncast(x).Name, "VCVT") || slices.ContainsFunc(ir.Choices(uncast(x)), isConverted)
}

func (s *selector) storeVector(v *ir.Value) {
	size, x := v.Args[2].Type.Size(), uncast(v.Args[2])
	if at, half := insertion(x); at == half && size == 2*half && s.UsedOnce(x) && isConverted(x.Args[0]) {
		// Joining the results of two narrowing conversions would take a turn on the unit that they keep busy.
		low := s.address(v).Sized(half)
		high := low
		high.Imm += int64(half)
		s.emit("VMOVUPS", s.Reg(x.Args[1]).Sized(half), low)
		s.emit("VMOVUPS", s.Reg(x.Args[0]).Sized(half), high)
		return
	}
	operands := []mach.Operand{s.Reg(v.Args[2]), s.address(v)}
	if size < 4 {
		operands = slices.Insert(operands, 0, mach.Imm(0))
	}
	s.emit(exactMoves[size].store, operands...)
}

func (s *selector) loadMasked(v *ir.Value) mach.Operand {
	name := "VPMASKMOV" + laneSuffix(v.Type.Kind)
	if s.evex {
		name = maskedMove(v.Type.Kind) + ".Z"
	}
	return s.vec(name, v.Type.Size(), s.address(v), s.Reg(v.Args[2]))
}

func (s *selector) storeMasked(v *ir.Value) {
	x := v.Args[2]
	name := "VPMASKMOV" + laneSuffix(x.Type.Kind)
	if s.evex {
		name = maskedMove(x.Type.Kind)
	}
	s.emit(name, s.Reg(x), s.Reg(v.Args[3]), s.address(v))
}

func maskedMove(k ir.Kind) string {
	return map[int]string{1: "VMOVDQU8", 2: "VMOVDQU16", 4: "VMOVDQU32", 8: "VMOVDQU64"}[k.Size()]
}

func indexOf(access *ir.Value) *ir.Value { return access.Args[len(access.Args)-2] }

func indexedSuffix(access, data *ir.Value) string {
	return laneSuffix(indexOf(access).Type.Kind) + laneSuffix(data.Type.Kind)
}

func (s *selector) indexed(access *ir.Value) mach.Operand {
	return s.baseAddress(access).Indexed(s.Reg(indexOf(access)), int(access.Aux))
}

// consumed returns a copy of x for a gather or a scatter to change as it goes.
func (s *selector) consumed(x mach.Operand) mach.Operand { return s.Tie(x).As(mach.TiedEarly) }

func (s *selector) gather(v *ir.Value) mach.Operand {
	operands := []mach.Operand{s.consumed(s.Reg(v.Args[3])), s.indexed(v)}
	if s.evex {
		slices.Reverse(operands)
	}
	return s.produce("VPGATHER"+indexedSuffix(v, v), s.consumed(s.Bytes(make([]byte, v.Type.Size()))), operands)
}

// broadcastFrom returns the Load of one lane that x repeats, if the current operation may read that instead.
func (s *selector) broadcastFrom(x *ir.Value, size int) *ir.Value {
	if x.Name != "VPBROADCAST"+sizeLetter(size) || x.Aux&readsExactly == 0 || !s.Absorbs(x, ir.Native) {
		return nil
	}
	return s.FoldableLoad(x.Args[0])
}

// embedBroadcast makes the instruction in, which is v, repeat a lane from memory if one of its arguments does.
func (s *selector) embedBroadcast(v *ir.Value, in *mach.Instr) {
	for _, arg := range v.Args {
		load := s.broadcastFrom(arg, v.Type.Kind.Size())
		if load == nil {
			continue
		}
		at, ok := s.plainAddress(load)
		for _, form := range append([]*mach.Instr{in}, s.Variants(in)...) {
			embedded := *form
			embedded.Op += ".BCST"
			embedded.Operands = slices.Concat([]mach.Operand{at}, form.Operands[1:])
			if first := form.Operands[0]; ok && first.Kind == mach.Register && first.Reg == s.Reg(arg).Reg && s.has(s.formOf(&embedded)) {
				in.Op, in.Operands = embedded.Op, embedded.Operands
				return
			}
		}
	}
}
