package front

import (
	"go/token"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// A jump sets the flag of its target. At most one flag is set at a time, and what follows
// runs only if none is, until the target is reached and clears its own.

// target is what a break, continue or return leads to.
type target struct {
	token   token.Token
	label   string
	flag    int     // a cell
	results []place // of a return
}

func (l *lowerer) pushTarget(tok token.Token, label string, pos token.Pos) {
	t := &target{tok, label, l.newFlag(variableKey{pos, -int(tok)}), choose(tok == token.RETURN, l.frame.results, nil)}
	l.frame.targets = append(l.frame.targets, t)
}

// visibleTargets returns those that a jump in f can name, the innermost last.
func (f *frame) visibleTargets() []*target {
	return slices.Concat(f.enclosing, f.targets[f.inherited:])
}

// popTarget arrives at the innermost target.
func (l *lowerer) popTarget() {
	last := len(l.frame.targets) - 1
	l.cells.set(l.frame.targets[last].flag, l.Bool(false))
	l.frame.targets = l.frame.targets[:last]
}

func (l *lowerer) jump(tok token.Token, label string) {
	for _, t := range slices.Backward(l.frame.visibleTargets()) {
		if t.token == tok && (label == "" || t.label == label) {
			l.cells.set(t.flag, l.Bool(true))
			return
		}
	}
}

// isSet reports whether, in the given cells, one of the targets is certainly being jumped to.
func isSet(cells cellTable, targets []*target) bool {
	return slices.ContainsFunc(targets, func(t *target) bool { return cells.value(t.flag).Is(1) })
}

// unlessLeft lowers what runs only if no jump is under way.
func (l *lowerer) unlessLeft(body func()) {
	if isSet(l.cells, l.frame.targets) {
		return
	}
	l.takeExits()
	left := l.Bool(false)
	for _, t := range l.frame.targets {
		left = l.or(left, l.cells.value(t.flag))
	}
	l.fork(left, func() {
		for _, t := range l.frame.targets {
			if l.cells.value(t.flag) == left {
				l.cells.set(t.flag, l.Bool(true))
			}
		}
	}, func() {
		l.clearFlags(l.frame.targets)
		body()
	})
}

// afterCalls lowers what follows the calls of an expression. In an iterator, a yield among them may have started a jump.
func (l *lowerer) afterCalls(rest func()) {
	if l.frame.inherited == 0 {
		rest()
		return
	}
	l.unlessLeft(rest)
}

// clearFlags notes that none of the targets is being jumped to.
func (l *lowerer) clearFlags(targets []*target) {
	for _, t := range targets {
		l.cells.set(t.flag, l.Bool(false))
		for _, result := range t.results {
			if first := l.cellsAt(result); first >= 0 {
				for i := range l.layoutOf(result.typ).leaves {
					l.cells.set(first+i, nil)
				}
			}
		}
	}
}

// arm is one branch of an If that is still to be added, and the cells at its end.
type arm struct {
	region *ir.Region
	cells  cellTable
}

func (l *lowerer) newArm(role ir.Role, body func()) *arm {
	a := &arm{l.Build(role, nil), l.cells}
	l.extend(a, body)
	return a
}

// extend lowers more at the end of a.
func (l *lowerer) extend(a *arm, body func()) {
	if body == nil {
		return
	}
	outer, pos := l.cells, l.frame.pos
	l.cells = a.cells
	l.Reopen(a.region)
	body()
	l.Close()
	a.cells, l.cells = l.cells, outer
	l.at(pos)
}

// fork lowers a choice between two bodies, either of which may be nil.
func (l *lowerer) fork(cond *ir.Value, then, otherwise func()) {
	if cond.Op != ir.Const {
		l.join(cond, l.newArm(ir.Branch, then), l.newArm(ir.Branch, otherwise))
	} else if body := choose(cond.Is(1), then, otherwise); body != nil {
		body()
	}
}

// branch lowers an if statement and the rest of its block, which it moves into
// the other branch when one always jumps. None of the bodies is nil.
func (l *lowerer) branch(cond *ir.Value, role ir.Role, then, otherwise, rest func()) {
	if cond.Op == ir.Const {
		choose(cond.Is(1), then, otherwise)()
		rest()
		return
	}
	pos := l.frame.pos
	if way := l.frame.exitsBy[pos]; way == byElse || way == byRest {
		l.exitFirst(cond, way, then, otherwise, rest)
		return
	}
	a := l.newArm(role, then)
	if isSet(a.cells, l.exitTargets()) {
		l.exitThrough(cond, a)
		otherwise()
		rest()
		return
	}
	b := l.newArm(ir.Branch, otherwise)
	l.noteExit(pos, b, byElse)
	switch {
	case isSet(a.cells, l.frame.targets):
		l.extend(b, rest)
		l.noteExit(pos, b, byRest)
		l.join(cond, a, b)
	case isSet(b.cells, l.frame.targets) && !isSet(b.cells, l.exitTargets()):
		l.extend(a, rest)
		l.join(cond, a, b)
	default:
		l.join(cond, a, b)
		rest()
	}
}

// join adds the If of two arms, and merges their cells.
func (l *lowerer) join(cond *ir.Value, a, b *arm) {
	var merged []int
	for _, i := range l.cells.changedIn(a.cells, b.cells) {
		x, y := a.cells.value(i), b.cells.value(i)
		switch {
		case x == y, y == nil && !a.region.Contains(x):
			l.cells.set(i, x)
		case x == nil && !b.region.Contains(y):
			l.cells.set(i, y)
		case x != nil && y != nil && x.Type == cond.Type && y.Type == cond.Type && x.Op == ir.Const && y.Op == ir.Const:
			l.cells.set(i, choose(x.Is(1), cond, l.not(cond)))
		default:
			merged = append(merged, i)
			t := widest(x, y)
			l.extend(a, func() { a.region.Out = append(a.region.Out, l.like(x, t)) })
			l.extend(b, func() { b.region.Out = append(b.region.Out, l.like(y, t)) })
		}
	}
	for k, result := range l.IfOf(cond, a.region, b.region).Results {
		l.cells.set(merged[k], result)
	}
}
