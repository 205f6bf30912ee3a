package mach

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// The allocator makes each constant and argument anew on every path that needs it, and on some that do not.
// What follows removes such moves. It runs on physical registers, once each Poll has its Stub.

// maxHoists is how many of a function's first branches a move may be hoisted to.
const maxHoists = 8

// isSteady matches a Move to a register of what never changes: a constant, or an argument.
func isSteady(in *Instr) bool {
	if in.Op != Move || in.Operands[1].Kind != Register {
		return false
	}
	from := in.Operands[0]
	return from.Kind == Immediate || from.Kind != Register && from.Index == 0 && (from.Area == Pool || from.Area == Argument)
}

func isSameMove(x, y *Instr) bool {
	return x.Op == Move && y.Op == Move && x.Operands[0].plain() == y.Operands[0].plain() && x.Operands[1].plain() == y.Operands[1].plain()
}

// plain returns o without what only the allocator reads.
func (o Operand) plain() Operand {
	o.Role, o.From, o.Fixed, o.Load = Use, 0, 0, nil
	return o
}

// isResult reports whether in.Operands[i] is a register that in writes.
func (in *Instr) isResult(i int) bool {
	return in.Operands[i].Kind == Register && (in.Operands[i].IsDef() || in.Op == Move && i == 1)
}

func (in *Instr) writes(r Reg) bool {
	for i := range in.Operands {
		if in.Operands[i].Reg == r && in.isResult(i) {
			return true
		}
	}
	return false
}

// needs reports whether in or its stub reads the physical register r.
func (in *Instr) needs(r Reg) bool {
	for i := range in.Operands {
		if o := &in.Operands[i]; (o.Reg == r || o.Index == r) && (o.IsTied() || !in.isResult(i)) {
			return true
		}
	}
	return slices.ContainsFunc(in.Stub, func(step *Instr) bool { return step.needs(r) })
}

// isLive reports whether r may be read, from b.Instrs[at] on, before it is written.
func isLive(r Reg, b *Block, at int) bool {
	seen := map[*Block]bool{}
	var visit func(*Block, int) bool
	visit = func(b *Block, at int) bool {
		for _, in := range b.Instrs[at:] {
			if read := in.needs(r); read || in.writes(r) {
				return read
			}
		}
		return slices.ContainsFunc(b.Succs, func(succ *Block) bool {
			isNew := !seen[succ]
			seen[succ] = true
			return isNew && visit(succ, 0)
		})
	}
	return visit(b, at)
}

// dropDeadMoves removes the steady moves and the copies whose results are never read.
func (f *Func) dropDeadMoves() {
	for _, block := range slices.Backward(f.Blocks) {
		for i := len(block.Instrs) - 1; i >= 0; i-- {
			in := block.Instrs[i]
			isCopy := in.Op == Move && in.Operands[0].Kind == Register && in.Operands[1].Kind == Register
			if (isCopy || isSteady(in)) && !isLive(in.Operands[1].Reg, block, i+1) {
				block.Instrs = slices.Delete(block.Instrs, i, i+1)
			}
		}
	}
}

// dropRepeatedMoves removes each steady move whose register holds its value already.
// It first adds one in front of an early branch, if two or more then become redundant.
func (f *Func) dropRepeatedMoves() {
	var forks []*Block
	var kinds [][]*Instr
	for _, block := range f.Blocks {
		if block.Loop == nil && block.Cold == 0 && block.Last().Op == Branch && len(forks) < maxHoists {
			forks = append(forks, block)
		}
		for _, in := range block.Instrs {
			if !isSteady(in) {
				continue
			}
			if i := slices.IndexFunc(kinds, func(kind []*Instr) bool { return isSameMove(kind[0], in) }); i >= 0 {
				kinds[i] = append(kinds[i], in)
			} else {
				kinds = append(kinds, []*Instr{in})
			}
		}
	}
	for _, kind := range kinds {
		if len(kind) > 1 {
			f.dropRepeats(kind[0], forks)
		}
	}
}

func (f *Func) dropRepeats(move *Instr, forks []*Block) {
	flow := f.availabilityOf(move)
	repeats := flow.repeats(nil)
	var best *Block
	most := len(repeats) + 1
	for _, fork := range slices.Backward(forks) { // of equally good places, the last is on the fewest paths
		if with := flow.repeats(fork); len(with) > most && isFreeAtTest(move.Operands[1].Reg, fork) {
			best, repeats, most = fork, with, len(with)
		}
	}
	for _, block := range f.Blocks {
		block.Instrs = slices.DeleteFunc(block.Instrs, func(in *Instr) bool { return slices.Contains(repeats, in) })
	}
	if best != nil {
		best.Instrs = slices.Insert(best.Instrs, testOf(best), NewMove(move.Operands[0], move.Operands[1]))
	}
}

// testOf returns the place of the instruction in front of a block's branch, which the CPU may fuse with it.
func testOf(fork *Block) int { return max(len(fork.Instrs)-2, 0) }

// isFreeAtTest reports whether r can be given a value at testOf(fork), and then keeps it to the end of the block.
// A vector register cannot, since a path that uses no wide one returns without clearing their upper halves.
func isFreeAtTest(r Reg, fork *Block) bool {
	changes := func(in *Instr) bool { return in.Op == Poll || in.writes(r) }
	return r.Class() == General && !slices.ContainsFunc(fork.Instrs[testOf(fork):], changes) && !isLive(r, fork, testOf(fork))
}

// availability is the data flow problem of where a register holds what one steady move puts there.
type availability struct {
	blocks  []*Block
	effects []blockEffect
	local   []*Instr // repeats within a block
}

type blockEffect struct {
	first       *Instr // the move, if the block makes it before it changes the register
	sets, kills bool   // by the end of the block
}

func (f *Func) availabilityOf(move *Instr) *availability {
	a := &availability{blocks: f.Blocks, effects: make([]blockEffect, len(f.Blocks))}
	isMove := func(in *Instr) bool { return isSameMove(in, move) }
	for i, block := range f.Blocks {
		e := &a.effects[i]
		for _, in := range block.Instrs {
			switch {
			case isMove(in) && e.sets:
				a.local = append(a.local, in)
			case isMove(in):
				if !e.kills {
					e.first = in
				}
				e.sets, e.kills = true, false
			case in.writes(move.Operands[1].Reg), in.Op == Poll && !f.outlasts(move, in):
				e.sets, e.kills = false, true
			}
		}
	}
	return a
}

// outlasts reports whether a yield at poll keeps what move has put in its register.
func (f *Func) outlasts(move, poll *Instr) bool {
	return slices.ContainsFunc(poll.Held, func(held Held) bool {
		return isSameMove(move, NewMove(f.Regs[held.Value].Home, In(held.In, f.Regs[held.Value].Size)))
	})
}

// repeats returns the moves that are redundant if one more is made at the end of fork, which may be nil.
func (a *availability) repeats(fork *Block) []*Instr {
	lacks := make([]bool, len(a.blocks)) // some path enters the block without the value
	var leave func(b *Block)
	leave = func(b *Block) {
		for _, succ := range b.Succs {
			if b != fork && !a.effects[b.Index].sets && !lacks[succ.Index] {
				lacks[succ.Index] = true
				leave(succ)
			}
		}
	}
	lacks[0] = true
	for i, block := range a.blocks {
		if i == 0 || a.effects[i].kills {
			leave(block)
		}
	}
	repeats := slices.Clone(a.local)
	for i, e := range a.effects {
		if e.first != nil && !lacks[i] {
			repeats = append(repeats, e.first)
		}
	}
	return repeats
}

// dropRepeatedCopies removes a copy between general registers that its block has made already, with neither changed since.
// An instruction that insists on a register gets such a copy each time.
func (f *Func) dropRepeatedCopies() {
	for _, block := range f.Blocks {
		var held []*Instr
		block.Instrs = slices.DeleteFunc(block.Instrs, func(in *Instr) bool {
			if slices.ContainsFunc(held, func(made *Instr) bool { return isSameMove(made, in) }) {
				return true
			}
			held = slices.DeleteFunc(held, func(made *Instr) bool {
				return in.Op == Poll || in.writes(made.Operands[0].Reg) || in.writes(made.Operands[1].Reg)
			})
			if in.Op == Move && ir.All(in.Operands, func(o Operand) bool { return o.Kind == Register && o.Reg.Class() == General }) {
				held = append(held, in)
			}
			return false
		})
	}
}
