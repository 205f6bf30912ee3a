package emit

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/vectorize/plan"
)

// restoresChecks reports whether each Precheck that is left in the loop gives way to the checks that it stands for.
// It tells that one of them fails, but not which or on what iteration, so it can give an iteration up and cannot raise the panic.
func (e *emitter) restoresChecks() bool {
	return e.plan.Checking == plan.ChecksPanic && e.speculation == nil
}

// isRestored reports whether v is an Implied that has to be made after all.
func (e *emitter) isRestored(v *ir.Value) bool {
	return v.Op == ir.Implied && e.restoresChecks() &&
		slices.ContainsFunc(v.Guards, func(g ir.Guard) bool { return g.At.Op == ir.Precheck && e.plan.MayFail(g.At) })
}
