package mach

import (
	"fmt"
	"slices"

	"github.com/lanes/lanes/gen/internal/backend/target"
)

// A keeper has no stack check, since that would overwrite registers, so its frame is small. On arm64 the rest of
// a prologue spares only the 16 registers of each class that may hold arguments. A stub saves any others itself.
const (
	keptRegisters   = 16
	keptVectorBytes = 384
)

// Keeping is what a Yield asks of its keeper.
type Keeping struct {
	target.Registers
	VectorBytes int
}

// add adds r, and reports whether a keeper can take it.
func (k *Keeping) add(r Reg) bool {
	switch n := r.Number(); {
	case n >= keptRegisters:
		return false
	case r.Class() == General:
		k.General |= 1 << n
	case r.Class() == Vector && n < keptVectorBytes/k.VectorBytes:
		k.Vector |= 1 << n
	default:
		return false
	}
	return true
}

// Keeper returns the routine that a Yield calls, and adds what it must keep to f.Keeps.
func (f *Func) Keeper(yield *Instr, link target.Link) target.Keeper {
	keeper := target.Keeper{Yield: link.Yield, Kernel: f.Frame.kernel, VectorBytes: yield.Keeps.VectorBytes}
	if f.Keeps == nil {
		f.Keeps = map[target.Keeper]target.Registers{}
	}
	f.Keeps[keeper] = f.Keeps[keeper].Union(yield.Keeps.Registers)
	return keeper
}

// NewKeeper returns a keeper's frame, and the moves before and after its call.
func NewKeeper(keeper target.Keeper, kept target.Registers, align int) (f *Func, save, restore []*Instr) {
	f = &Func{Frame: Frame{Align: align}}
	keep := func(c Class, set uint32, size int) {
		for n := range FileSize {
			if set>>n&1 != 0 {
				reg, place := In(Physical(c, n), size), f.Frame.Allocate(Saved, size)
				save, restore = append(save, NewMove(reg, place)), append(restore, NewMove(place, reg.As(Def)))
			}
		}
	}
	keep(Vector, kept.Vector, keeper.VectorBytes)
	keep(General, kept.General, 8)
	f.Frame.Reserve(Outgoing, 8)
	if keeper.Kernel {
		temp := In(Physical(General, 0), 8)
		save = append(save, NewMove(kernelFrame, temp.As(Def)), NewMove(temp, At(Outgoing, 0, 8)))
	}
	return f, save, restore
}

// kernelFrame is the first argument of a kernel, and of its keeper.
var kernelFrame = Operand{Kind: Memory, Area: Argument, Symbol: "p0", Size: 8}

// AddYields gives each Poll its Stub and each root its home, once registers are allocated.
// roots is what Roots returned before that.
func (f *Func) AddYields(roots map[*Instr]Reg) {
	homes := map[Reg]Operand{}
	for _, block := range f.Blocks {
		for _, in := range block.Instrs {
			if in.Op == Poll {
				in.Stub = f.stub(in, homes)
			}
		}
	}
	for _, block := range f.Blocks {
		block.Instrs = slices.DeleteFunc(block.Instrs, func(in *Instr) bool {
			if home, ok := homes[roots[in]]; ok {
				in.Op, in.Operands = Move, append(in.Operands, home)
			}
			return in.Op == keepRoot
		})
	}
}

// Roots returns the pointers that may need a home, by the instruction that would store them there.
func (f *Func) Roots() map[*Instr]Reg {
	roots := map[*Instr]Reg{}
	for _, block := range f.Blocks {
		for _, in := range block.Instrs {
			if in.Op == keepRoot {
				roots[in] = in.Operands[0].Reg
			}
		}
	}
	return roots
}

// home returns where the runtime keeps a root up to date, or false if it never moves.
func (f *Func) home(root Reg, homes map[Reg]Operand) (Operand, bool) {
	if root == 0 {
		return Operand{}, false
	}
	if home := f.Regs[root].Home; home.Kind != None {
		return home, home.Area != Pool
	}
	if _, ok := homes[root]; !ok {
		homes[root] = f.Frame.argument(fmt.Sprint("p", f.Frame.params+f.Frame.Roots), 8)
		f.Frame.Roots++
	}
	return homes[root], true
}

// stub yields. The stack may move meanwhile, so each pointer waits as its distance from its root.
func (f *Func) stub(poll *Instr, homes map[Reg]Operand) []*Instr {
	var save, restore []*Instr
	var moving movingPointers
	fuel, saved := poll.Operands[1].Value(), 0
	yield := &Instr{Op: Yield, Keeps: Keeping{VectorBytes: f.widestVector(poll.Held)}}
	for _, held := range poll.Held {
		info := f.Regs[held.Value]
		reg := In(held.In, info.Size)
		home, moves := f.home(info.Root, homes)
		switch {
		case held.In == fuel.Reg:
		case info.Home.Kind != None:
			if held.In != 0 && (moves || !yield.Keeps.add(held.In)) {
				restore = append(restore, NewMove(info.Home, reg.As(Def)))
			}
		case moves && held.Slot.Kind != None:
			moving.add(home, held.Slot)
			if held.In != 0 {
				save, restore = append(save, NewMove(reg, held.Slot)), append(restore, NewMove(held.Slot, reg.As(Def)))
			}
		case held.In == 0:
		case !yield.Keeps.add(held.In):
			place := At(Saved, saved, info.Size)
			save, restore = append(save, NewMove(reg, place)), append(restore, NewMove(place, reg.As(Def)))
			saved += info.Size
			if moves {
				moving.add(home, place)
			}
		case moves:
			moving.add(home, reg)
		}
	}
	f.Frame.Reserve(Saved, saved)
	f.Frame.Reserve(Outgoing, 8)
	call := []*Instr{yield}
	if f.Frame.kernel {
		call = []*Instr{NewMove(kernelFrame, fuel.As(Def)), NewMove(fuel, At(Outgoing, 0, 8)), yield}
	}
	stub := slices.Concat(save, moving.adjust(Detach, fuel), call, moving.adjust(Attach, fuel), restore)
	if saved > 0 || f.Frame.kernel {
		stub = slices.Concat([]*Instr{{Op: OpenFrame}}, stub, []*Instr{{Op: CloseFrame}})
	}
	return append(stub, NewMove(Imm(Fuel), fuel.As(Def)))
}

func (f *Func) widestVector(held []Held) int {
	widest := registerSize(Vector, 0)
	for _, h := range held {
		widest = max(widest, f.Regs[h.Value].Size)
	}
	return widest
}

// movingPointers is the places of the pointers that move with the stack, by the home of their root.
type movingPointers []rootedPointers

type rootedPointers struct {
	home   Operand
	places []Operand
}

func (m *movingPointers) add(home, place Operand) {
	if home.Kind == Address { // all of the frame moves alike
		home = Operand{Kind: Address, Area: Outgoing, Size: 8}
	}
	i := slices.IndexFunc(*m, func(r rootedPointers) bool { return r.home == home })
	if i < 0 {
		i, *m = len(*m), append(*m, rootedPointers{home: home})
	}
	(*m)[i].places = append((*m)[i].places, place)
}

// adjust returns a Detach or an Attach for each pointer.
func (m movingPointers) adjust(op string, temp Operand) (instrs []*Instr) {
	for _, r := range m {
		root := r.home
		if root.Kind != Memory || len(r.places) > 1 || r.places[0].Kind != Register {
			root, instrs = temp, append(instrs, NewMove(root, temp.As(Def)))
		}
		for _, place := range r.places {
			instrs = append(instrs, &Instr{Op: op, Operands: []Operand{root, place}})
		}
	}
	return instrs
}
