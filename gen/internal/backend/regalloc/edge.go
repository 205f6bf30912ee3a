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

// place identifies a register or memory, whatever the size of an access.
type place struct {
	kind   mach.Kind
	reg    mach.Reg
	area   mach.Area
	imm    int64
	symbol string
}

func placeOf(x mach.Operand) place { return place{x.Kind, x.Reg, x.Area, x.Imm, x.Symbol} }

// repairEdge adds, before the Jump that ends block, the moves to the state that its successor starts in.
func (a *allocator) repairEdge(block *mach.Block) {
	succ, jump := block.Succs[0], block.Last()
	start, wanted := a.starts[succ.Index], a.entries[succ.Index]
	a.block, a.pos, a.source, a.out = block, a.starts[block.Index+1]-2, jump, slices.Clip(block.Instrs[:len(block.Instrs)-1])
	a.restore(a.exits[block.Index])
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

// parallelMove is the transfers of an edge that are still to be made.
type parallelMove struct {
	*allocator
	wanted    *state
	transfers []transfer
	readers   map[place]int          // how many read a place
	writer    map[place]int          // the index of the one that writes it
	aside     map[place]mach.Operand // where its content went, to open a cycle
	ready     []int                  // those whose destination nothing reads, the first last
}

// perform orders transfers so that none overwrites what another has yet to read.
func (a *allocator) perform(transfers []transfer, wanted *state) {
	transfers = slices.DeleteFunc(transfers, func(t transfer) bool { return placeOf(t.from) == placeOf(t.to) })
	if len(transfers) == 0 {
		return
	}
	// Stores go first, while there are registers to pass them through.
	slices.SortStableFunc(transfers, func(x, y transfer) int { return int(y.to.Kind) - int(x.to.Kind) })
	m := parallelMove{
		allocator: a, wanted: wanted, transfers: transfers,
		readers: map[place]int{}, writer: map[place]int{}, aside: map[place]mach.Operand{},
	}
	for i, t := range transfers {
		m.readers[placeOf(t.from)]++
		m.writer[placeOf(t.to)] = i
	}
	for i, t := range slices.Backward(transfers) {
		if m.readers[placeOf(t.to)] == 0 {
			m.ready = append(m.ready, i)
		}
	}
	m.drain()
	// Only cycles are left. Setting one source aside opens one.
	for _, t := range transfers {
		if m.isWritten(t.to) {
			m.setAside(t)
			m.drain()
		}
	}
}

func (m *parallelMove) isWritten(x mach.Operand) bool {
	_, pending := m.writer[placeOf(x)]
	return pending
}

// drain makes transfers while one is ready, always the first.
func (m *parallelMove) drain() {
	for len(m.ready) > 0 {
		t := m.transfers[m.ready[len(m.ready)-1]]
		m.ready = m.ready[:len(m.ready)-1]
		if moved, ok := m.aside[placeOf(t.from)]; ok {
			t.from = moved
		}
		m.carry(t)
		delete(m.writer, placeOf(t.to))
		m.finishRead(t.from)
	}
}

func (m *parallelMove) finishRead(x mach.Operand) {
	m.readers[placeOf(x)]--
	if i, pending := m.writer[placeOf(x)]; pending && m.readers[placeOf(x)] == 0 {
		at, _ := slices.BinarySearchFunc(m.ready, i, func(x, y int) int { return y - x })
		m.ready = slices.Insert(m.ready, at, i)
	}
}

// setAside copies the source of t, which lies on a cycle and so has no other reader, to a free place.
func (m *parallelMove) setAside(t transfer) {
	t.to = mach.In(m.unused(t.class), t.from.Size)
	if t.to.Reg == 0 {
		t.to = m.temporarySlot(t.from.Size)
	}
	m.carry(t)
	m.aside[placeOf(t.from)] = t.to
	m.readers[placeOf(t.to)]++
	m.finishRead(t.from)
}

// unused returns a register whose content does not matter at present, or 0.
func (m *parallelMove) unused(c mach.Class) mach.Reg {
	for _, r := range m.files[c] {
		if x := mach.In(r, 0); m.readers[placeOf(x)] == 0 && (m.wanted[r].value == nil || m.isWritten(x)) {
			return r
		}
	}
	return 0
}

func (a *allocator) temporarySlot(size int) mach.Operand {
	return a.newWeb(size, spans{{a.pos, a.pos + 1}}).slot()
}

func (m *parallelMove) carry(t transfer) {
	if t.from.Kind == mach.Register || t.to.Kind == mach.Register {
		m.move(t.from, t.to)
		return
	}
	via := m.unused(t.class)
	if via == 0 {
		via = m.files[t.class][0]
		whole := mach.In(via, 8)
		if t.class == mach.Vector {
			whole.Size = m.widest
		}
		slot := m.temporarySlot(whole.Size)
		m.move(whole, slot)
		defer m.move(slot, whole)
	}
	m.move(t.from, mach.In(via, t.to.Size))
	m.move(mach.In(via, t.to.Size), t.to)
}
