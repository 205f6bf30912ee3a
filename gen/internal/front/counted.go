package front

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// test is the first conjunct of a for statement's condition, read as "moving op bound".
// Moving is the counter, plus or minus something.
type test struct {
	op            token.Token
	moving, bound ast.Expr
	cell          int
	reversed      bool // moving goes down as the counter goes up
}

// forStmt lowers a loop as a For if its condition starts with the test of a counter, whose bound is then evaluated once.
// The pass countloops finds the counts of other loops.
func (l *lowerer) forStmt(s *ast.ForStmt, label string) {
	if l.resumeOf(s) == nil {
		l.stmt(s.Init)
	}
	known, conds := l.loopFacts(s), conjuncts(s.Cond)
	uncounted := plan{stmt: s, label: label, body: s.Body, counter: -1}
	uncounted.head = func(*ir.Value) { l.enterTrip(s, conds) }
	uncounted.tail = func(lp *loop) { l.post(s, lp) }
	p := uncounted
	t := l.findTest(conds, known)
	var c *count
	var moved int // the flag of an unsure count whose bound has changed
	if t != nil {
		c = l.measure(s, t, known, l.isMarked(s) || l.isParallel(s))
	}
	if c != nil {
		p.start, p.end, p.step, p.counter, p.count = c.start, c.end, c.step, t.cell, c.counter
		p.prepare = func(lp *loop) {
			for _, read := range c.loads {
				l.noteUnchanged(lp, read)
			}
		}
		if c.unsure != nil {
			moved = l.newFlag(variableKey{s.Cond.Pos(), -4})
		}
		p.head = func(*ir.Value) {
			if c.unsure != nil {
				l.exitIfMoved(t, c.unsure, moved)
			}
			l.enterTrip(s, conds[1:])
		}
	}
	if t != nil {
		p.tail = func(lp *loop) {
			l.post(s, lp)
			l.learnStep(known, lp.inside.value(t.cell), l.cells.value(t.cell))
		}
	}
	l.repeatOrCautiously(p, uncounted, func(op *ir.Value, lp *loop) {
		if c == nil {
			// A loop that always leaves on its first trip never moves its counter, and has nothing to spread.
			if !lp.repeats {
				op.Mode = ir.Plain
			}
			return
		}
		if slices.ContainsFunc(lp.exits, func(e exit) bool { return e.cells.value(t.cell) != lp.inside.value(t.cell) }) {
			l.uncount(known)
		}
		// After a counter that has wrapped, or a bound that has moved, the loop goes on one iteration at a time.
		goOnIf := func(cond *ir.Value) {
			rest := l.newArm(ir.Cold, func() {
				l.clearFlags(l.frame.targets) // no jump is under way
				l.repeatCautiously(uncounted)
			})
			l.join(cond, rest, l.newArm(ir.Branch, nil))
		}
		if c.unsure != nil {
			l.fork(l.or(l.cells.value(moved), l.Do(ir.LeS, c.end, op.Final)), func() { goOnIf(l.condition(conds[0])) }, nil)
		} else if c.stopped != nil {
			goOnIf(l.and(l.Do(ir.LeS, c.end, op.Final), l.not(c.stopped(op.Final))))
		}
	})
}

// post lowers the post statement. That works on new copies of the loop's variables, which the trip's closures have not captured.
func (l *lowerer) post(s *ast.ForStmt, lp *loop) {
	outer := l.expired
	if init, ok := s.Init.(*ast.AssignStmt); ok && init.Tok == token.DEFINE {
		l.expired = slices.Concat(outer, l.closures[lp.closures:])
	}
	l.stmt(s.Post)
	l.expired = outer
}

// fixedParts returns what the sides of a test are without its counter.
func (l *lowerer) fixedParts(t *test, sides []value) []*ir.Value {
	return values(l.Do(choose(t.reversed, ir.Add, ir.Sub), sides[0].one(), l.cells.value(t.cell)), sides[1].one())
}

// exitIfMoved leaves the loop, with a flag set, if the fixed parts of its test are no longer as they were.
// The vectoriser finds that exit invariant, and tests the loads behind it against the stores.
func (l *lowerer) exitIfMoved(t *test, were []*ir.Value, flag int) {
	now, staying := l.fixedParts(t, l.evaluate(t.moving, t.bound)), l.cells
	l.cells.set(flag, l.Bool(true))
	l.exitIf(l.or(l.Do(ir.Ne, now[0], were[0]), l.Do(ir.Ne, now[1], were[1])), staying)
}

// enterTrip tests the conditions that are not part of the count.
func (l *lowerer) enterTrip(s *ast.ForStmt, conds []ast.Expr) {
	if l.resumeOf(s) != nil {
		l.startTrip(nil)
	} else if init, ok := s.Init.(*ast.AssignStmt); ok && init.Tok == token.DEFINE {
		for _, name := range init.Lhs {
			obj, _ := l.frame.Info.Defs[name.(*ast.Ident)].(*types.Var)
			if v := l.locals[l.frame.vars[obj].root]; v != nil {
				v.perTrip = l.Current()
			}
		}
	}
	for _, e := range conds {
		cond := l.condition(e)
		if l.frame.inherited > 0 { // a yield in it may have started a jump
			l.takeExits()
		}
		l.exitUnless(cond)
		l.noteLeast(cond)
	}
}

// least is a constant that a length is known to reach, and why.
type least struct {
	length int64
	guards ir.Guards
}

// noteLeast learns from a condition like len(b) >= 8, which the latest exit has tested.
func (l *lowerer) noteLeast(cond *ir.Value) {
	if cond.Op != ir.LtS && cond.Op != ir.LeS {
		return
	}
	if c, fixed := cond.Args[0].Int(); fixed && 0 <= c && c < smallLimit {
		exits := l.loops[len(l.loops)-1].exits
		l.least[cond.Args[1]] = least{c + choose[int64](cond.Op == ir.LtS, 1, 0), exits[len(exits)-1].op.Passed()}
	}
}

func conjuncts(e ast.Expr) []ast.Expr {
	if e == nil {
		return nil
	}
	if and, ok := ast.Unparen(e).(*ast.BinaryExpr); ok && and.Op == token.LAND {
		return append(conjuncts(and.X), conjuncts(and.Y)...)
	}
	return []ast.Expr{e}
}

// findTest returns the test of a counter, or nil.
func (l *lowerer) findTest(conds []ast.Expr, known *loopFacts) *test {
	if known.uncounted {
		return nil
	}
	if len(conds) > 0 {
		if e, ok := ast.Unparen(conds[0]).(*ast.BinaryExpr); ok && mirrored[e.Op] != token.ILLEGAL {
			for _, t := range []*test{{op: e.Op, moving: e.X, bound: e.Y}, {op: mirrored[e.Op], moving: e.Y, bound: e.X}} {
				t.cell, t.reversed = l.findCounter(t.moving, known)
				if t.cell >= 0 {
					return t
				}
			}
		}
	}
	return nil
}

// findCounter returns the cell of a term of the sum e that changes in the loop, or -1.
func (l *lowerer) findCounter(e ast.Expr, known *loopFacts) (cell int, subtracted bool) {
	if sum, ok := ast.Unparen(e).(*ast.BinaryExpr); ok && (sum.Op == token.ADD || sum.Op == token.SUB) {
		cell, subtracted = l.findCounter(sum.X, known)
		if cell >= 0 {
			return cell, subtracted
		}
		cell, subtracted = l.findCounter(sum.Y, known)
		return cell, subtracted != (sum.Op == token.SUB)
	}
	if p, ok := l.frame.vars[l.variableOf(e)]; ok && has(p.typ, types.IsInteger) {
		cell = l.cellsAt(p)
		if cell >= 0 && known.carried[l.cells.at(cell).slot] {
			return cell, false
		}
	}
	return -1, false
}

// learnStep finds how far one trip moves the counter.
func (l *lowerer) learnStep(known *loopFacts, from, to *ir.Value) {
	var step int64
	for to != from && (to.Op == ir.Add || to.Op == ir.Sub) && to.Args[1].Op == ir.Const {
		by, _ := to.Args[1].Int()
		step, to = step+choose(to.Op == ir.Add, by, -by), to.Args[0]
	}
	step = from.Type.Kind.Signed(uint64(step))
	switch {
	case to != from || step == 0 || known.step != 0 && known.step != step || step > maxStep || step < -maxStep:
		l.uncount(known)
	case known.step == 0:
		known.step, l.mustRetry = step, true
	}
}

func (l *lowerer) uncount(known *loopFacts) { known.uncounted, l.mustRetry = true, true }

// measure evaluates the test once before the loop, as Go does too, and returns the loop's count or nil.
func (l *lowerer) measure(s *ast.ForStmt, t *test, known *loopFacts, marked bool) *count {
	if known.step == 0 {
		return nil
	}
	var sides []value
	w := l.watching(func() { sides = l.evaluate(t.moving, t.bound) })
	if w.effects {
		l.uncount(known)
		return nil
	}
	changing := slices.DeleteFunc(w.cells, func(i int) bool { return i >= w.outer || !known.carried[l.cells.at(i).slot] })
	unsure := w.loads != nil && !l.mayHoist(known, w.loads)
	if len(changing) > 1 || unsure && !marked && !l.maySpread(known) {
		return nil
	}
	if !marked && known.step != 1 && s.Init == nil && l.drains(known, t, sides[1].one()) {
		return nil
	}
	c := l.countOf(progression{
		typ: sides[0].typ, op: t.op, counter: l.cells.value(t.cell), moving: sides[0].one(), bound: sides[1].one(),
		step: known.step, reversed: t.reversed,
	}, marked)
	if c != nil && unsure {
		c.unsure = l.fixedParts(t, sides)
	} else if c != nil {
		c.loads = w.places
	}
	return c
}

// maySpread reports whether the compiler is free to vectorise an unmarked loop that starts here.
func (l *lowerer) maySpread(known *loopFacts) bool {
	return !known.hasLoops && !l.cautious && l.Func.Kernel == nil && !slices.ContainsFunc(l.loops, func(lp *loop) bool { return lp.marked })
}

// drains reports whether a loop that starts here runs a variable of the loop around it to a bound that stays the same, as in
// "for bits >= 8" or "for top > 0 && ...". It then only undoes what an outer iteration has added, and counting would cost more than it does.
func (l *lowerer) drains(known *loopFacts, t *test, bound *ir.Value) bool {
	if len(l.loops) == 0 || !l.maySpread(known) {
		return false
	}
	outer := l.loops[len(l.loops)-1]
	return t.cell < outer.inside.len && outer.carried[l.cells.at(t.cell).slot] && !outer.body.Contains(bound)
}
