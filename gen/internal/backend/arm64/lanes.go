package arm64

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/backend/mach"
	"github.com/lanes/lanes/gen/internal/ir"
)

// lanes selects the operations that move lanes.
func (s *selector) lanes(v *ir.Value) (mach.Operand, bool) {
	k, x := v.Type.Kind, v.Args[0]
	switch v.Op {
	case ir.Splat:
		if load := s.FoldableLoad(x); load != nil && (k.IsInt() || addressOf(load) == 0 && load.Args[1].Op == ir.Const) {
			return s.vec("ld1r", k, s.bare(load)), true
		}
		if from, at, ok := s.inVector(x); ok {
			return s.vec("dup/lane", k, from, imm(at)), true
		}
		return s.vec("dup/general", k, s.Reg(x)), true
	case ir.Extract:
		return s.extract(k, s.Reg(x), int(v.Aux)), true
	case ir.Insert:
		scalar := v.Args[1]
		if load := s.FoldableLoad(scalar); load != nil && k.Size() >= 4 {
			if x.Is(0) && v.Aux == 0 {
				return s.loadVector(load), true // which clears the other lanes
			}
			return s.onto("mov/lane", k, s.Reg(x), s.loadVector(load), imm(v.Aux), imm(0)), true
		}
		if from, at, ok := s.inVector(scalar); ok {
			return s.onto("mov/lane", k, s.Reg(x), from, imm(v.Aux), imm(at)), true
		}
		return s.onto("mov/general", k, s.Reg(x), s.Reg(scalar), imm(v.Aux)), true
	case ir.Permute, ir.Lookup:
		return s.vec("tbl", ir.I8, s.tableAndIndex(v)...), true
	case ir.Shuffle:
		return s.shuffle(v), true
	}
	return mach.Operand{}, false
}

func (s *selector) extract(k ir.Kind, x mach.Operand, at int) mach.Operand {
	switch {
	case k.IsFloat() && at == 0:
		return x
	case k.IsFloat():
		return s.vec("dup/lane", k, x, imm(at))
	}
	name := arranged(choose(k.Size() < 4, "umov", "mov/out"), k, k == ir.I64)
	return s.Bounded(s.word(name, s.Temp(mach.General, 8), x, imm(at)), k.Bits())
}

// inVector returns the vector register and the lane that hold a scalar, if one does.
func (s *selector) inVector(x *ir.Value) (from mach.Operand, at int, ok bool) {
	if x.Op == ir.Extract {
		return s.Reg(x.Args[0]), int(x.Aux), true
	}
	return s.Reg(x), 0, x.Type.Kind.IsFloat()
}

// repeated returns the register and the lane that every lane of x is a copy of, if there is one.
func (s *selector) repeated(x *ir.Value) (from mach.Operand, at int, ok bool) {
	switch x.Op {
	case ir.Splat:
		return s.inVector(x.Args[0])
	case ir.Shuffle:
		if lanes := slices.Compact(lanesOf(x)); len(lanes) == 1 && lanes[0].from != nil {
			return s.Reg(lanes[0].from), lanes[0].at, true
		}
	}
	return mach.Operand{}, 0, false
}

// tableAndIndex returns the operands of a TBL or a TBX.
func (s *selector) tableAndIndex(v *ir.Value) []mach.Operand {
	operands := s.regs(v.Args)
	consecutive(operands[:len(operands)-1])
	return operands
}

// isOtherLookup reports whether x is made of look-ups that find nothing where the look-up y finds something.
func isOtherLookup(x, y *ir.Value) bool {
	// window returns the index that v was computed from, and where in that the table of v starts.
	window := func(v *ir.Value) (*ir.Value, uint8) {
		index := v.Args[len(v.Args)-1]
		if index.Op == ir.Add {
			if c, ok := index.Args[1].Bits(); ok {
				return index.Args[0], uint8(-c)
			}
		}
		return index, 0
	}
	switch x.Op {
	case ir.Or:
		return isOtherLookup(x.Args[0], y) && isOtherLookup(x.Args[1], y)
	case ir.Lookup:
		index, start := window(x)
		other, otherStart := window(y)
		return index == other && int(otherStart-start) >= (len(x.Args)-1)*vectorBytes && int(start-otherStart) >= (len(y.Args)-1)*vectorBytes
	}
	return false
}
