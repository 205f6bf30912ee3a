package front

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// loop is a loop whose body is being lowered.
type loop struct {
	*loopFacts
	frame   *frame
	body    *ir.Region
	marked  bool
	repeats bool      // a trip may be followed by another
	outward []*target // those that leave the loop
	inside  []cell    // the cells from outside the loop, as a trip finds them
	exits   []exit
}

// exit is an Exit that is still to be given its values.
type exit struct {
	op    *ir.Value
	cells []cell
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
	tail       func(lp *loop)                  // ends each trip that does not leave the loop
}

func (l *lowerer) loopFacts(s ast.Stmt) *loopFacts {
	return obtain(l.frame.loops, s.Pos(), newLoopFacts)
}

// repeat lowers a loop, and returns it and what was seen of its body.
func (l *lowerer) repeat(p plan) (*ir.Value, *loop) {
	l.pushTarget(token.BREAK, p.label, p.stmt.Pos())
	lp := &loop{marked: l.isMarked(p.stmt), loopFacts: l.loopFacts(p.stmt), frame: l.frame, outward: slices.Clone(l.frame.targets)}
	before := slices.Clone(l.cells)
	lp.body = l.Open(ir.Repeat)
	l.loops = append(l.loops, lp)
	var slots []int
	for i, c := range before {
		if lp.carried[c.slot] && i != p.counter && c.value != nil {
			slots = append(slots, i)
			l.cells[i].value = l.Param(lp.body, lp.typeOf(c))
		}
	}
	if p.start != nil {
		if index := l.Index(lp.body); p.counter >= 0 {
			l.cells[p.counter].value = p.count(index)
		}
	}
	lp.inside = slices.Clone(l.cells)
	l.trip(p, lp, slots)
	l.loops = l.loops[:len(l.loops)-1]
	l.Close()
	l.at(p.stmt.Pos())
	l.cells = before
	op := l.finish(p, lp, slots)
	l.popTarget()
	return op, lp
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
	for i, c := range lp.inside {
		if l.cells[i].value != c.value && c.value != nil {
			learn(l, lp.carried, c.slot, true)
		}
	}
	for _, i := range slots {
		lp.body.Out = append(lp.body.Out, l.cells[i].value)
	}
}

// settleMasks gives each mask that the loop changes one width, wherever a trip ends.
func (l *lowerer) settleMasks(lp *loop) {
	for i, c := range lp.inside {
		v := l.cells[i].value
		if v == nil || v == c.value || v.Type.Kind != ir.Bool {
			continue
		}
		if t := widest(c.value, v); t.IsVector() && lp.maskLanes[c.slot] == 0 {
			learn(l, lp.maskLanes, c.slot, t.Lanes)
		}
		l.cells[i].value = l.like(v, lp.typeOf(l.cells[i]))
	}
}

// finish adds the loop. Cells that only change on the way out get slots too.
func (l *lowerer) finish(p plan, lp *loop, slots []int) *ir.Value {
	for i, c := range lp.inside {
		var changed []*ir.Value
		for _, e := range lp.exits {
			if v := e.cells[i].value; v != c.value && v != nil && !slices.Contains(changed, v) {
				changed = append(changed, v)
			}
		}
		switch {
		case len(changed) == 0 || i == p.counter || slices.Contains(slots, i):
		case c.value == nil && len(changed) == 1 && !lp.body.Contains(changed[0]):
			l.cells[i].value = changed[0]
		default:
			slots = append(slots, i)
			lp.body.Out = append(lp.body.Out, l.Param(lp.body, changed[0].Type))
		}
	}
	inits := make([]*ir.Value, len(slots))
	for k, i := range slots {
		inits[k] = l.like(l.cells[i].value, lp.body.Params[k].Type)
	}
	for _, e := range lp.exits {
		args := slices.Clone(inits)
		for k, i := range slots {
			if v := e.cells[i].value; v != nil && v != l.cells[i].value || lp.inside[i].value == lp.body.Params[k] && v.Type == inits[k].Type {
				args[k] = v
			}
		}
		e.op.Args = append(args, e.op.Cond())
	}
	op := l.addLoop(p, lp, inits)
	for k, i := range slots {
		l.cells[i].value = op.Results[k]
	}
	return op
}

func (l *lowerer) addLoop(p plan, lp *loop, inits []*ir.Value) *ir.Value {
	if p.start == nil {
		return l.LoopOf(inits, lp.body)
	}
	op := l.ForOf(p.start, p.end, p.step, inits, lp.body)
	if l.isMarked(p.stmt) {
		op.Mode = ir.Marked
	}
	if p.counter >= 0 {
		l.cells[p.counter].value = p.count(op.Final)
	}
	return op
}

// exitTargets returns the targets that an Exit here would lead to: none but at a loop's top level.
func (l *lowerer) exitTargets() []*target {
	if n := len(l.loops); n > 0 && l.loops[n-1].body == l.Current() && l.loops[n-1].frame == l.frame {
		return l.loops[n-1].outward
	}
	return nil
}

// exitIf leaves the innermost loop with the present cells, and goes on with those in staying.
func (l *lowerer) exitIf(cond *ir.Value, staying []cell) {
	lp := l.loops[len(l.loops)-1]
	if !cond.Is(0) {
		l.settleMasks(lp)
		lp.exits = append(lp.exits, exit{l.Exit(cond), l.cells})
	}
	l.cells = staying
}

func (l *lowerer) exitUnless(cond *ir.Value) { l.exitIf(l.not(cond), slices.Clone(l.cells)) }

// takeExits turns the jumps that leave the loop into Exits, if this is its top level.
func (l *lowerer) takeExits() {
	targets := l.exitTargets()
	for _, t := range targets {
		if cond := l.cells[t.flag].value; !cond.Is(0) {
			l.cells[t.flag].value = l.Bool(false)
			staying := slices.Clone(l.cells)
			for _, other := range targets {
				l.cells[other.flag].value = l.Bool(other == t)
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
	staying := slices.Clone(l.cells)
	l.join(cond, a, &arm{l.Build(ir.Branch, nil), make([]cell, len(l.cells))})
	l.exitIf(cond, staying)
}
