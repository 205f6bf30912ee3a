// Package regalloc gives a function's virtual registers physical ones, and never runs out.
//
// It walks the blocks once, in order. Within a block, the value whose next use is furthest away gives
// up its register. At the top of a loop it decides which values the loop keeps in registers, so that
// the others are spilled before it. Values joined by an edge or a tied operand form a web, which has
// one spill slot and one preferred register, and moves on the edges repair whatever still differs.
package regalloc

import (
	"github.com/lanes/lanes/gen/internal/backend/mach"
)

// Machine is what the allocator needs of a back end.
type Machine interface {
	// Registers lists the registers of a class that may be used, the preferred ones first.
	Registers(mach.Class) []mach.Reg
	// Variants returns other instructions with the same effect and result as in.
	Variants(in *mach.Instr) []*mach.Instr
	// Folds reports whether the register operand i of in may be replaced by memory.
	Folds(in *mach.Instr, i int, memory mach.Operand) bool
}

// value is a virtual register.
type value struct {
	mach.RegInfo
	id        mach.Reg
	def       int // its position; -1 if it has a Home
	block     *mach.Block
	spans     spans
	uses, hot []use // all of them, and those outside cold blocks
	web       *web
	run       []*value // that an instruction wants in consecutive registers, with this one among them

	in     mach.Reg    // where it is at the current position, or 0
	born   mach.Reg    // where it is defined; 0 for a parameter that arrives in its slot
	usual  mach.Reg    // where an argument is loaded to, if that is free
	after  *mach.Instr // its definition once allocated, unless it is a parameter
	stores []*mach.Instr
	stored float64 // the weight of stores

	borrowedTo int // the use after which it gives back a register that it took for a burst of uses
}

func (v *value) homed() bool { return v.Home.Kind != mach.None }

// content is what a physical register holds. A live value that is in none is in its slot or its home.
type content struct {
	value *value
	clean bool // it is in its slot or its home as well
}

type state [mach.FirstVirtual]content

type allocator struct {
	*mach.Func
	machine  Machine
	files    [mach.NumClasses][]mach.Reg
	values   []value
	pointers []*value
	webs     []*web
	starts   []int // the position of each block, and of the end
	variants map[*mach.Instr][]*mach.Instr
	widest   int
	usuals   int // how many arguments have a usual register

	// By block. A state is large, so only those are kept that an edge still needs.
	entries, exits []*state
	claims         [mach.FirstVirtual][]claim

	block  *mach.Block
	pos    int
	regs   state
	locked [mach.FirstVirtual]bool
	out    []*mach.Instr
	source *mach.Instr // what is being allocated
}

// Allocate rewrites f in place to use physical registers, and adds the stubs of its polls.
func Allocate(f *mach.Func, m Machine) {
	a := &allocator{
		Func: f, machine: m, variants: map[*mach.Instr][]*mach.Instr{},
		entries: make([]*state, len(f.Blocks)), exits: make([]*state, len(f.Blocks)),
	}
	for c := range mach.NumClasses {
		a.files[c] = m.Registers(c)
	}
	roots := f.Roots()
	a.findLiveness()
	a.formWebs()
	for _, block := range f.Blocks {
		a.allocateBlock(block)
	}
	for _, block := range f.Blocks {
		if block.Last().Op == mach.Jump {
			a.repairEdge(block)
		}
	}
	a.placeStores()
	a.assignSlots()
	f.AddYields(roots)
}

func (a *allocator) allocateBlock(block *mach.Block) {
	a.block, a.pos, a.out = block, a.starts[block.Index], nil
	switch {
	case len(block.Preds) == 0:
	case block.IsHeader():
		a.enterLoop()
	default:
		a.enterJoin()
	}
	if len(block.Preds) > 0 && block.Preds[0].Last().Op == mach.Jump {
		a.entries[block.Index] = new(a.regs)
	}
	for _, pred := range block.Preds {
		if pred.Last().Op == mach.Branch && max(pred.Succs[0].Index, pred.Succs[1].Index) == block.Index {
			a.exits[pred.Index] = nil
		}
	}
	for _, in := range block.Instrs {
		a.pos += 2
		a.source = in
		if in.Op != mach.Jump {
			in = a.allocateInstr(in)
		}
		a.out = append(a.out, in)
	}
	block.Instrs, a.exits[block.Index] = a.out, new(a.regs)
}

// restore makes s the current state.
func (a *allocator) restore(s *state) {
	for _, c := range a.regs {
		if c.value != nil {
			c.value.in = 0
		}
	}
	a.regs, a.locked = *s, [mach.FirstVirtual]bool{}
	for r, c := range a.regs {
		if c.value != nil {
			c.value.in = mach.Reg(r)
		}
	}
}

func (a *allocator) put(v *value, r mach.Reg, clean bool) {
	a.regs[r], v.in = content{v, clean}, r
}

func (a *allocator) release(v *value) {
	if v.in != 0 {
		a.regs[v.in], v.in = content{}, 0
	}
}

// location returns where v can be read.
func (a *allocator) location(v *value) mach.Operand {
	if v.in != 0 {
		return mach.In(v.in, v.Size)
	}
	return v.memory()
}

// memory returns where v is while it has no register.
func (v *value) memory() mach.Operand {
	if v.homed() {
		return v.Home
	}
	return v.web.slot()
}

func (a *allocator) move(from, to mach.Operand) *mach.Instr {
	if to.Kind == mach.Register {
		to.Role = mach.Def
	}
	in := mach.NewMove(from, to)
	in.Pos = a.source.Pos
	a.out = append(a.out, in)
	return in
}

// save makes sure that the slot of v, which is in a register, holds it.
func (a *allocator) save(v *value) {
	if !a.regs[v.in].clean {
		v.stores = append(v.stores, a.move(a.location(v), v.memory()))
		v.stored += a.block.Weight
		a.regs[v.in].clean = true
	}
}
