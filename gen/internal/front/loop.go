package front

import (
	"cmp"
	"go/ast"
	"go/token"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// loop is a loop whose body is being lowered.
type loop struct {
	*loopFacts
	pos      token.Pos // if it stands for a range over a function, that of the range
	body     *ir.Region
	closures int // how many were made in front of it
	marked   bool
	repeats  bool      // a trip may be followed by another
	outward  []*target // those that leave the loop
	inside   cellTable // the cells from outside the loop, as a trip finds them
	exits    []exit

	written, unchanged []bounds // in memory that the caller shares
	tests              []apart  // left to it by the loops inside
	held               map[*resliced]heldHeader
}

// exit is an Exit that is still to be given its values.
type exit struct {
	op    *ir.Value
	cells cellTable
}

// plan says how to lower a loop.
type plan struct {
	stmt       ast.Stmt
	label      string
	body       *ast.BlockStmt
	start, end *ir.Value // nil for a Loop
	step       int64
	counter    int                             // the cell that follows the For's index, or -1
	count      func(index *ir.Value) *ir.Value // the counter's value
	head       func(index *ir.Value)           // starts each trip
	prepare    func(lp *loop)                  // if set, runs in front of the loop
	tail       func(lp *loop)                  // ends each trip that does not leave the loop
}

func (l *lowerer) loopFacts(s ast.Stmt) *loopFacts {
	return obtain(l.frame.loops, s.Pos(), newLoopFacts)
}

// repeat lowers a loop, and returns it and what was seen of its body.
func (l *lowerer) repeat(p plan) (*ir.Value, *loop) {
	l.pushTarget(token.BREAK, p.label, p.stmt.Pos())
	lp := &loop{closures: len(l.closures), marked: l.isMarked(p.stmt), loopFacts: l.loopFacts(p.stmt), outward: slices.Clone(l.frame.targets)}
	if p.prepare != nil {
		p.prepare(lp)
	}
	l.holdHeaders(lp, p.stmt.Pos())
	for _, outer := range l.loops {
		outer.hasLoops = true
	}
	before := l.cells
	lp.body = l.Open(ir.Repeat)
	l.loops = append(l.loops, lp)
	slots := l.carriedCells(lp, p.counter)
	for _, i := range slots {
		l.cells.set(i, l.Param(lp.body, lp.typeOf(before.at(i))))
	}
	if p.start != nil {
		if index := l.Index(lp.body); p.counter >= 0 {
			l.cells.set(p.counter, p.count(index))
		}
	}
	lp.inside = l.cells
	l.trip(p, lp, slots)
	l.loops = l.loops[:len(l.loops)-1]
	l.Close()
	l.at(p.stmt.Pos())
	l.cells = before
	op := l.finish(p, lp, slots)
	op.Pos = cmp.Or(lp.pos, op.Pos)
	l.popTarget()
	return op, lp
}

// carriedCells lists, in order, the cells that lp is known to carry, its counter apart.
func (l *lowerer) carriedCells(lp *loop, counter int) []int {
	var carried []int
	for s := range lp.carried {
		for _, i := range l.cellsOf[s] {
			if i < l.cells.len && i != counter && l.cells.at(i).slot == s && l.cells.value(i) != nil {
				carried = append(carried, i)
			}
		}
	}
	slices.Sort(carried)
	return slices.Compact(carried)
}

// optimisticPasses is how long a cell that is set to the value that it has counts as unchanged.
// Each pass finds only one more variable of a delay line, a = b; b = c; ..., that starts with equal values.
const optimisticPasses = 16

// carryWritten lets the open loops carry a cell that is written, once optimism has gone on too long.
func (l *lowerer) carryWritten(i int) {
	if l.facts.passes <= optimisticPasses {
		return
	}
	for _, lp := range l.loops {
		if i < lp.inside.len && lp.inside.value(i) != nil {
			learn(l, lp.carried, lp.inside.at(i).slot, true)
		}
	}
}

// typeOf returns the type in which the loop holds c.
func (f *loopFacts) typeOf(c cell) ir.Type {
	if lanes := f.maskLanes[c.slot]; lanes > 0 {
		return ir.Bool.Vector(lanes)
	}
	return c.value.Type
}

// trip lowers the body, and gives it the next values of the slots.
func (l *lowerer) trip(p plan, lp *loop, slots []int) {
	l.pushTarget(token.CONTINUE, p.label, p.stmt.Pos())
	p.head(lp.body.Index)
	l.block(p.body.List)
	l.popTarget()
	l.at(p.stmt.Pos())
	lp.repeats = !isSet(l.cells, lp.outward)
	l.takeExits()
	if !lp.repeats {
		lp.body.Out = slices.Clone(lp.body.Params)
		return
	}
	if p.tail != nil {
		p.tail(lp)
	}
	l.at(p.stmt.Pos())
	l.settleMasks(lp)
	for _, i := range lp.inside.changedIn(l.cells) {
		if c := lp.inside.at(i); c.value != nil {
			learn(l, lp.carried, c.slot, true)
		}
	}
	for _, i := range slots {
		lp.body.Out = append(lp.body.Out, l.cells.value(i))
	}
}

// settleMasks gives each mask that the loop changes one width, wherever a trip ends.
func (l *lowerer) settleMasks(lp *loop) {
	changed := lp.inside.changedIn(l.cells)
	l.spend(len(changed))
	for _, i := range changed {
		c, v := lp.inside.at(i), l.cells.value(i)
		if v == nil || v.Type.Kind != ir.Bool {
			continue
		}
		if t := widest(c.value, v); t.IsVector() && lp.maskLanes[c.slot] == 0 {
			learn(l, lp.maskLanes, c.slot, t.Lanes)
		}
		l.cells.set(i, l.like(v, lp.typeOf(l.cells.at(i))))
	}
}

// finish adds the loop. Cells that only change on the way out get slots too.
func (l *lowerer) finish(p plan, lp *loop, slots []int) *ir.Value {
	atExits := make([]cellTable, len(lp.exits))
	for k, e := range lp.exits {
		atExits[k] = e.cells
	}
	carried, candidates := slots, lp.inside.changedIn(atExits...)
	l.spend((len(slots) + len(candidates)) * len(lp.exits))
	for _, i := range candidates {
		c := lp.inside.at(i)
		_, isCarried := slices.BinarySearch(carried, i)
		var changed []*ir.Value // the first two values that differ
		for _, e := range lp.exits {
			if v := e.cells.value(i); v != c.value && v != nil && len(changed) < 2 && !slices.Contains(changed, v) {
				changed = append(changed, v)
			}
		}
		switch {
		case len(changed) == 0 || i == p.counter || isCarried:
		case c.value == nil && len(changed) == 1 && !lp.body.Contains(changed[0]):
			l.cells.set(i, changed[0])
		default:
			slots = append(slots, i)
			lp.body.Out = append(lp.body.Out, l.Param(lp.body, changed[0].Type))
		}
	}
	inits := make([]*ir.Value, len(slots))
	for k, i := range slots {
		inits[k] = l.like(l.cells.value(i), lp.body.Params[k].Type)
	}
	for _, e := range lp.exits {
		args := slices.Clone(inits)
		for k, i := range slots {
			if v := e.cells.value(i); v != nil && v != l.cells.value(i) || lp.inside.value(i) == lp.body.Params[k] && v.Type == inits[k].Type {
				args[k] = v
			}
		}
		e.op.Args = append(args, e.op.Cond())
	}
	op := l.addLoop(p, lp, inits)
	for k, i := range slots {
		l.cells.set(i, op.Results[k])
	}
	return op
}

func (l *lowerer) addLoop(p plan, lp *loop, inits []*ir.Value) *ir.Value {
	if p.start == nil {
		return l.mark(l.LoopOf(inits, lp.body), p.stmt)
	}
	op := l.mark(l.ForOf(p.start, p.end, p.step, inits, lp.body), p.stmt)
	if p.counter >= 0 {
		l.cells.set(p.counter, p.count(op.Final))
	}
	return op
}

// exitTargets returns the targets that an Exit here would lead to: none but at a loop's top level, in a frame that has them.
func (l *lowerer) exitTargets() []*target {
	if len(l.loops) == 0 {
		return nil
	}
	lp := l.loops[len(l.loops)-1]
	if lp.body != l.Current() || !slices.Contains(l.frame.targets, lp.outward[len(lp.outward)-1]) {
		return nil
	}
	return lp.outward
}

// exitIf leaves the innermost loop with the present cells, and goes on with those in staying.
func (l *lowerer) exitIf(cond *ir.Value, staying cellTable) {
	lp := l.loops[len(l.loops)-1]
	if !cond.Is(0) {
		l.settleMasks(lp)
		lp.exits = append(lp.exits, exit{l.Exit(cond), l.cells})
	}
	l.cells = staying
}

func (l *lowerer) exitUnless(cond *ir.Value) { l.exitIf(l.not(cond), l.cells) }

// takeExits turns the jumps that leave the loop into Exits, if this is its top level.
func (l *lowerer) takeExits() {
	targets := l.exitTargets()
	for _, t := range targets {
		if cond := l.cells.value(t.flag); !cond.Is(0) {
			l.cells.set(t.flag, l.Bool(false))
			staying := l.cells
			for _, other := range targets {
				l.cells.set(other.flag, l.Bool(other == t))
			}
			l.exitIf(cond, staying)
		}
	}
	if targets != nil {
		l.clearFlags(targets)
	}
}

// exitThrough leaves the loop by way of a, if cond holds.
func (l *lowerer) exitThrough(cond *ir.Value, a *arm) {
	staying, irrelevant := l.cells, l.cells
	for _, i := range staying.changedIn(a.cells) {
		irrelevant.set(i, nil)
	}
	l.join(cond, a, &arm{l.Build(ir.Branch, nil), irrelevant})
	l.exitIf(cond, staying)
}
