package regalloc

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/backend/mach"
)

// transfer is one of the moves on an edge, which all read before any writes.
type transfer struct {
	from, to mach.Operand
	class    mach.Class
}

func samePlace(x, y mach.Operand) bool {
	return x.Kind == y.Kind && x.Reg == y.Reg && x.Area == y.Area && x.Imm == y.Imm && x.Symbol == y.Symbol
}

// repairEdge adds, before the Jump that ends block, the moves to the state that its successor starts in.
func (a *allocator) repairEdge(block *mach.Block) {
	succ, jump := block.Succs[0], block.Last()
	start, wanted := a.starts[succ.Index], &a.entries[succ.Index]
	a.block, a.pos, a.source, a.out = block, a.starts[block.Index+1]-2, jump, slices.Clip(block.Instrs[:len(block.Instrs)-1])
	a.restore(&a.exits[block.Index])
	for _, c := range a.regs {
		if v := c.value; v != nil && v.def != start && v.spans.covers(start) {
			if there, held := wanted.find(v); !held || there.clean {
				a.save(v)
			}
		}
	}
	var transfers []transfer
	for r, c := range wanted {
		if v := c.value; v != nil && v.def != start {
			transfers = append(transfers, transfer{a.location(v), mach.In(mach.Reg(r), v.Size), v.Class})
		}
	}
	for k, r := range succ.Params {
		switch param, arg := &a.values[r], a.argument(block, k); {
		case len(param.uses) == 0:
		case param.born != 0:
			transfers = append(transfers, transfer{a.location(arg), mach.In(param.born, param.Size), param.Class})
		case param.web != arg.web:
			transfers = append(transfers, transfer{a.location(arg), param.memory(), param.Class})
		case arg.in != 0:
			a.save(arg)
		}
	}
	a.perform(transfers, wanted)
	jump.Operands = nil
	block.Instrs = append(a.out, jump)
}

// perform orders transfers so that none overwrites what another has yet to read.
func (a *allocator) perform(pending []transfer, wanted *state) {
	pending = slices.DeleteFunc(pending, func(t transfer) bool { return samePlace(t.from, t.to) })
	// Stores go first, while there are registers to pass them through.
	slices.SortStableFunc(pending, func(x, y transfer) int { return int(y.to.Kind) - int(x.to.Kind) })
	for len(pending) > 0 {
		i := slices.IndexFunc(pending, func(t transfer) bool { return !isRead(t.to, pending) })
		if i >= 0 {
			a.carry(pending[i], pending, wanted)
			pending = slices.Delete(pending, i, i+1)
			continue
		}
		// Only cycles are left. Setting one source aside opens one.
		t := pending[slices.IndexFunc(pending, func(t transfer) bool { return isWritten(t.from, pending) })]
		if t.to = mach.In(a.unused(t.class, pending, wanted), t.from.Size); t.to.Reg == 0 {
			t.to = a.temporarySlot(t.from.Size)
		}
		a.carry(t, pending, wanted)
		for k := range pending {
			if samePlace(pending[k].from, t.from) {
				pending[k].from = t.to
			}
		}
	}
}

func isRead(place mach.Operand, pending []transfer) bool {
	return slices.ContainsFunc(pending, func(t transfer) bool { return samePlace(t.from, place) })
}

func isWritten(place mach.Operand, pending []transfer) bool {
	return slices.ContainsFunc(pending, func(t transfer) bool { return samePlace(t.to, place) })
}

// unused returns a register whose content does not matter at present, or 0.
func (a *allocator) unused(c mach.Class, pending []transfer, wanted *state) mach.Reg {
	for _, r := range a.files[c] {
		if place := mach.In(r, 0); !isRead(place, pending) && (wanted[r].value == nil || isWritten(place, pending)) {
			return r
		}
	}
	return 0
}

func (a *allocator) temporarySlot(size int) mach.Operand {
	return a.newWeb(size, spans{{a.pos, a.pos + 1}}).slot()
}

func (a *allocator) carry(t transfer, pending []transfer, wanted *state) {
	if t.from.Kind == mach.Register || t.to.Kind == mach.Register {
		a.move(t.from, t.to)
		return
	}
	via := a.unused(t.class, pending, wanted)
	if via == 0 {
		via = a.files[t.class][0]
		whole := mach.In(via, 8)
		if t.class == mach.Vector {
			whole.Size = a.widest
		}
		slot := a.temporarySlot(whole.Size)
		a.move(whole, slot)
		defer a.move(slot, whole)
	}
	a.move(t.from, mach.In(via, t.to.Size))
	a.move(mach.In(via, t.to.Size), t.to)
}
