package plan

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/recur"
	"github.com/lanes/lanes/gen/internal/ir"
)

// Horner is a linear recurrence with an invariant factor of which only the last value is wanted, as of a hash.
// Each lane follows its own iterations, so it needs no scan.
type Horner struct{ *recur.Linear }

func (p *Plan) isHorner(s *recur.Scan) bool {
	isChoice := func(factor *ir.Value) bool { return factor.Type.Kind == ir.Bool }
	return s.Linear != nil && !s.Linear.Segments && !p.Observed(1<<s.Slot) &&
		ir.All(s.Linear.Factors, p.isInvariant) && !slices.ContainsFunc(s.Linear.Factors, isChoice)
}

func (p *Plan) hasHorner() bool {
	return slices.ContainsFunc(p.Carried, func(r recur.Recurrence) bool {
		_, ok := r.(*Horner)
		return ok
	})
}

// JumpsAhead reports whether s is a linear recurrence of invariants alone, as a random number generator is.
// Its scan is then invariant too.
func (p *Plan) JumpsAhead(s *recur.Scan) bool {
	return s.Linear != nil && ir.All(s.Linear.Operands, p.isInvariant)
}
