package arm64

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/backend/mach"
	"github.com/lanes/lanes/gen/internal/ir"
)

// scales returns the test for the factors that an index of the access v may have.
// A vector's may only have none, since a scaled one costs as much as an addition.
func scales(v *ir.Value) func(int64) bool {
	size := int64(v.Accessed().Size())
	return func(c int64) bool { return c == 1 || c == size && size < vectorBytes }
}

// shareAddresses adds pointer and offset once for all the accesses that cannot do that
// themselves: an address has an index or a displacement, but not both.
func shareAddresses(f *ir.Func) *ir.Func {
	accesses := func(v *ir.Value) bool { return v.Op == ir.Load || v.Op == ir.Store }
	added := map[[2]*ir.Value]bool{}
	f.Body.Walk(func(v *ir.Value) {
		if !accesses(v) || v.Args[1].Op == ir.Const {
			return
		}
		offset, scale := v.Args[1], int64(1)
		if offset.Op == ir.Mul && offset.Args[1].Op == ir.Const {
			scale, _ = offset.Args[1].Int()
		}
		if v.Aux != 0 || !scales(v)(scale) {
			added[[2]*ir.Value(v.Args)] = true
		}
	})
	c := ir.NewCopier(f)
	c.Visit = func(v *ir.Value) {
		if !accesses(v) || !added[[2]*ir.Value(v.Args)] {
			c.Copy(v)
			return
		}
		args := c.GetAll(v.Args)
		args[0], args[1] = c.Op(ir.PtrAdd, args[0].Type, args[0], args[1]), c.Int(0)
		c.Set(v, c.Like(v, v.Type, args...))
	}
	return c.Run(f)
}

// address returns the memory of a Load or a Store. The assembler deals with displacements that are too long.
func (s *selector) address(v *ir.Value) mach.Operand {
	offset := s.SplitOffset(v.Args[1], v.Aux, scales(v))
	at, direct := s.Direct(s.Reg(v.Args[0]))
	if !direct || at.Area == mach.Pool || offset.Index != nil {
		at = mach.Through(s.Reg(v.Args[0]))
	}
	const reach = 1 << 24
	switch {
	case offset.Index == nil && -reach < offset.Disp && offset.Disp < reach:
		return at.Plus(int(offset.Disp))
	case offset.Index != nil && offset.Disp == 0:
		return at.Indexed(s.Reg(offset.Index), int(offset.Scale))
	case offset.Index != nil && v.Aux == 0:
		return at.Indexed(s.Reg(v.Args[1]), 1)
	}
	return s.bare(v)
}

// bare returns the memory of an access with neither an index nor a displacement.
func (s *selector) bare(v *ir.Value) mach.Operand {
	at := v.Args[0]
	for _, term := range []*ir.Value{v.Args[1], mach.Constant(ir.I64, uint64(mach.Displacement(v)))} {
		if !term.Is(0) {
			at = s.Compute(ir.PtrAdd, ir.Ptr, at, term)
		}
	}
	return mach.Through(s.Reg(at))
}

func (s *selector) load(v *ir.Value) mach.Operand {
	if group := s.structures.loads[v]; group != nil {
		s.loadStructures(group)
	}
	if mach.ClassOf(v.Type) == mach.General {
		return s.Bounded(s.gp(integerLoads[v.Type.Size()], s.address(v)), v.Type.Kind.Bits())
	}
	return s.loadVector(v)
}

// loadVector does a Load of any type into a vector register.
func (s *selector) loadVector(v *ir.Value) mach.Operand {
	switch size, at := v.Type.Size(), s.address(v); {
	case size < 4:
		return s.fp("FMOVS", s.gp(integerLoads[size], at))
	case size == vectorBytes && at.Index != 0:
		return s.word("ldr.8b", s.newVector(), at)
	default:
		return s.fp(vectorMoves[size], at)
	}
}

func (s *selector) store(v *ir.Value) {
	if group, ok := s.structures.stores[v]; ok {
		s.storeStructures(group)
		return
	}
	x := v.Args[2]
	switch size, at := x.Type.Size(), s.address(v); {
	case mach.ClassOf(x.Type) == mach.General:
		s.emit(integerStores[size], s.regOrZero(x), at)
	case size < 4:
		s.emit(integerStores[size], s.gp("FMOVS", s.Reg(x)), at)
	case size == vectorBytes && at.Index != 0:
		s.emit("str.8b", s.Reg(x), at)
	default:
		s.emit(vectorMoves[size], s.Reg(x), at)
	}
}

// Both are (memory, first, second).
const (
	loadPair  = "FLDPQ"
	storePair = "FSTPQ"
)

// pairReach is how many instructions an access may move to join another. Further would tie up registers.
const pairReach = 12

// wholeAccess returns the operands of a load or store of a whole vector register.
func wholeAccess(in *mach.Instr) (at, x mach.Operand, ok bool) {
	if in == nil || in.Op != vectorMoves[vectorBytes] {
		return at, x, false
	}
	at, x = in.Operands[0], in.Operands[1]
	if at.Kind != mach.Memory {
		at, x = x, at
	}
	return at, x, at.Area == mach.Based
}

// pairAccesses joins loads of adjacent vectors at the first, and stores at the second.
func pairAccesses(block *mach.Block) {
	instrs := block.Instrs
	for i, first := range instrs {
		at, x, ok := wholeAccess(first)
		for j := i + 1; ok && j < min(len(instrs), i+pairReach); j++ {
			next, y, whole := wholeAccess(instrs[j])
			if !whole || next.Reg != at.Reg || x.Role != y.Role || max(next.Imm-at.Imm, at.Imm-next.Imm) != vectorBytes {
				ok = mayPass(instrs[j], x.IsDef())
				continue
			}
			operands := choose(at.Imm < next.Imm, []mach.Operand{at, x, y}, []mach.Operand{next, y, x})
			if disp := operands[0].Imm; disp%vectorBytes == 0 && -1024 <= disp && disp < 1024 {
				kept, dropped := choose(x.IsDef(), i, j), choose(x.IsDef(), j, i)
				instrs[kept].Op, instrs[kept].Operands, instrs[dropped] = choose(x.IsDef(), loadPair, storePair), operands, nil
			}
			break
		}
	}
	block.Instrs = slices.DeleteFunc(instrs, func(in *mach.Instr) bool { return in == nil })
}

// mayPass reports whether a load, or else a store, may move across in.
func mayPass(in *mach.Instr, load bool) bool {
	if in == nil {
		return true
	}
	if in.Op == mach.Poll || in.Op == exclusiveSwap || in.Op == exclusiveUpdate {
		return false
	}
	touches := slices.ContainsFunc(in.Operands, func(o mach.Operand) bool { return o.Kind == mach.Memory })
	return !touches || load && slices.ContainsFunc(in.Operands, func(o mach.Operand) bool { return o.IsDef() })
}
