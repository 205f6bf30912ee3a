package plan

import (
	"github.com/lanes/lanes/gen/internal/ir"
)

// Lanes after one that exits or panics stand for iterations that never happen, and their inner loops need not end.
// A vector iteration that may still be given up therefore has a budget of inner iterations, and is given up when that is spent.
const (
	InnerBudget    = 1 << 16
	freeIterations = 256 // an innermost loop that is sure to be this short is not counted
)

// NeedsBudget reports whether an inner loop could run for long where the source does not run it.
func (p *Plan) NeedsBudget(loop *ir.Value) bool {
	if loop.Op == ir.For && p.Ranges.Trips(loop) <= freeIterations && !loop.Body().Has((*ir.Value).IsLoop) {
		return false
	}
	// Each lane runs a loop alike if nothing around it differs, and the first lane is an iteration that happens.
	if p.Diverges(loop) || p.isMasked(loop) {
		return true
	}
	return len(p.Scans) > 0 // a speculative pass then skips some exits and checks
}

// findBudgets notes the inner loops that spend the budget: those that a speculative pass needs, and those that come before a check.
func (p *Plan) findBudgets() {
	checks := p.checks()
	needed := p.backwardSlice(append(p.wanted(), checks...)...)
	unchecked := len(checks)
	p.Body.Walk(func(v *ir.Value) {
		switch {
		case p.MayFail(v):
			unchecked--
		case v.IsLoop() && p.NeedsBudget(v):
			p.BudgetedAhead[v] = needed[v] || v.Has(p.outlivesPruning)
			p.Budgeted[v] = unchecked > 0
		}
	})
}

// outlivesPruning reports whether v stays in a speculative pass that does not need it: it becomes a Loop, or it stores.
func (p *Plan) outlivesPruning(v *ir.Value) bool {
	return v.Op == ir.Loop || p.BoundsDiverge(v) || v.Op.Writes() && p.IsPrivate(v.Args[0])
}
