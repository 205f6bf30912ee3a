package interp

import (
	"fmt"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// thread is one call of a function.
type thread struct {
	*run
	regs []uint64
	// Until tracking is set, no lane is poison or has a bound, and nothing reads the arrays of those.
	tracking bool
	poison   []bool
	bounds   []bound // only in a reference run of a fast function

	allocas []*Object
	item    *item // nil unless work-item operations may run

	// Room for one operation.
	picks []int32
	cells []cell
	lists [][]uint64
}

// cell is all that is known of one lane.
type cell struct {
	bits   uint64
	poison bool
	bound  bound
}

// thread returns the program's nth thread, ready for this run.
func (r *run) thread(n int) *thread {
	p := r.program
	r.reserve(8 * int64(len(p.initial)))
	if n == len(p.threads) {
		p.threads = append(p.threads, &thread{regs: slices.Clone(p.initial), allocas: make([]*Object, p.allocas)})
	}
	t := p.threads[n]
	t.run, t.tracking, t.item = r, false, nil
	clear(t.allocas)
	if !r.Reference || !p.f.Fast {
		t.bounds = nil
		return t
	}
	r.reserve(boundBytes * int64(len(p.initial)))
	if t.bounds == nil {
		t.bounds = make([]bound, len(t.regs))
	}
	t.track()
	return t
}

func (t *thread) start(args []Value) {
	f := t.program.f
	if len(args) != len(f.Body.Params) {
		panic(abort{fmt.Errorf("%s takes %d arguments, not %d", f.Name, len(f.Body.Params), len(args))})
	}
	for i, param := range f.Body.Params {
		at := t.program.operandOf(param)
		if param.Type.Kind == ir.Ptr {
			t.setPointer(at.slot, args[i])
			continue
		}
		for lane, x := range args[i].Lanes {
			t.lanes(at)[lane] = param.Type.Kind.Wrap(x)
		}
	}
}

func (t *thread) lanes(o operand) []uint64 { return t.regs[o.slot : o.slot+o.count] }

func (t *thread) cell(slot int32) cell {
	c := cell{bits: t.regs[slot], poison: t.tracking && t.poison[slot]}
	if t.bounds != nil {
		c.bound = t.bounds[slot]
	}
	return c
}

func (t *thread) setCell(slot int32, c cell) {
	t.regs[slot] = c.bits
	if c.poison {
		t.track()
	}
	if t.tracking {
		t.poison[slot] = c.poison
	}
	if t.bounds != nil {
		t.bounds[slot] = c.bound
	}
}

func (t *thread) move(m move) {
	if m.count == 1 {
		t.regs[m.to] = t.regs[m.from]
	} else {
		copy(t.regs[m.to:m.to+m.count], t.regs[m.from:])
	}
	if t.tracking {
		copy(t.poison[m.to:m.to+m.count], t.poison[m.from:])
	}
	if t.bounds != nil {
		copy(t.bounds[m.to:m.to+m.count], t.bounds[m.from:])
	}
}

func (t *thread) moveAll(moves []move) {
	for _, m := range moves {
		t.move(m)
	}
}

// block runs a region, and reports whether an Exit left it.
func (t *thread) block(b *block) (exited bool) {
	t.spend(b.steps)
	for i := range b.instrs {
		in := &b.instrs[i]
		switch in.op {
		case ir.If:
			t.observe(in.Value, in.args[0], "a branch")
			t.block(in.blocks[1-t.regs[in.x]])
		case ir.Exit:
			t.observe(in.Value, in.last(), "an exit")
			if t.regs[in.last().slot] != 0 {
				t.moveAll(in.moves)
				return true
			}
		case ir.For:
			t.countedLoop(in)
		case ir.Loop:
			t.loop(in)
		case ir.Map:
			t.mapLanes(in)
		case ir.Check, ir.Implied:
			t.observe(in.Value, in.args[0], "a check")
			if t.regs[in.x] == 0 {
				t.raise(in, in.args[1:])
			}
		case ir.Panic:
			t.raise(in, in.args)
		case ir.Select:
			t.choose(in)
		case ir.Splat, ir.Extract, ir.Insert, ir.Shuffle:
			t.pick(in.out, in.picks)
		case ir.Permute, ir.Lookup:
			t.permute(in)
		case ir.Compress:
			t.compress(in)
		case ir.Expand:
			t.expand(in)
		case ir.Reduce:
			t.reduce(in)
		case ir.Alloca, ir.Data, ir.Span, ir.Restrict, ir.AliasScope, ir.PtrAdd, ir.PtrDiff, ir.Addr:
			t.pointerOp(in)
		case ir.Load, ir.Store:
			t.access(in)
		case ir.LoadMasked, ir.StoreMasked, ir.StoreCompress, ir.Gather, ir.Scatter:
			t.accessLanes(in)
		case ir.Atomic:
			t.atomic(in)
		case ir.BoxField:
			t.load(in, t.program.operandOf(t.program.f.Body.Params[0]).slot, in.Aux, in.out)
		case ir.LocalID, ir.ArenaOffset, ir.Barrier, ir.Collective:
			t.itemOp(in)
		default:
			if in.lane != nil {
				t.lanewise(in)
			} else {
				t.across(in)
			}
		}
	}
	t.moveAll(b.out)
	return false
}

func (t *thread) iterate(body *block) (exited bool) {
	t.moveAll(body.in)
	return t.block(body)
}

func (t *thread) loop(in *instr) {
	t.moveAll(in.moves)
	for trips := int64(1); !t.iterate(in.blocks[0]); trips++ {
		if trips == t.LoopLimit {
			panic(abort{ErrTripLimit})
		}
	}
}

func (t *thread) countedLoop(in *instr) {
	start, end := in.args[len(in.args)-2], in.last()
	t.observe(in.Value, start, "a loop's bound")
	t.observe(in.Value, end, "a loop's bound")
	t.moveAll(in.moves)
	i := int64(t.regs[start.slot])
	for trips, limit := int64(1), int64(t.regs[end.slot]); i < limit; trips, i = trips+1, i+in.Aux {
		t.regs[in.x] = uint64(i)
		if t.iterate(in.blocks[0]) {
			break
		}
		if i+in.Aux < i {
			fail(in.Value, "the counter wraps")
		}
		if trips == t.ForLimit {
			panic(abort{ErrTripLimit})
		}
	}
	t.regs[in.out.slot] = uint64(i)
}

func (t *thread) mapLanes(in *instr) {
	body := in.Body()
	for lane := range in.out.count {
		for i, param := range body.Params {
			t.move(move{t.program.operandOf(param).slot, in.args[i].slot + lane, 1})
		}
		t.block(in.blocks[0])
		t.move(move{in.out.slot + lane, t.program.operandOf(body.Out[0]).slot, 1})
	}
}

func (t *thread) raise(in *instr, args []operand) {
	for _, arg := range args {
		t.observe(in.Value, arg, "a panic")
	}
	p := &Panic{Site: in.Aux, A: int64(t.regs[args[0].slot]), B: int64(t.regs[args[1].slot]), Op: in.Value}
	switch sites := in.Table; {
	case sites != nil:
		p.Site = int64(sites[t.regs[args[2].slot]%uint64(len(sites))])
	case len(args) > 2:
		p.Item = int64(t.regs[args[2].slot])
	}
	panic(abort{p})
}
