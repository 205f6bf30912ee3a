package recur

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
)

// Sum is an integer reduction that gains one term in each iteration.
type Sum struct {
	Slot
	Term affine.Linear
}

// gain returns what an integer gains in each iteration, if that does not depend on the integer itself.
func (a *Analysis) gain(k Slot) (affine.Linear, bool) {
	term := affine.Decompose(a.Next(k)).Minus(affine.Decompose(a.Param(k)))
	circular := slices.ContainsFunc(term.Terms, func(t affine.Term) bool { return a.Follows(t.Value, k) })
	return term, a.Param(k).Type.Kind.IsInt() && !circular
}

func (a *Analysis) asSum(k Slot) Recurrence {
	if term, ok := a.gain(k); ok && !a.Observed(1<<k) {
		return &Sum{k, term}
	}
	return nil
}
