package recur

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/predicate"
	"github.com/lanes/lanes/gen/internal/ir"
)

// Scan is a carried value that each lane needs from the lanes before it: a running sum or extreme,
// or simply the previous iteration's value, a first-order recurrence.
type Scan struct {
	Slot
	Op      ir.Op                 // that combines it with term; Invalid if term replaces it
	Term    affine.Linear         // with an op other than Add, one value or a constant
	Addends []Addend              // in place of Term, if Op is FAdd
	Gates   []predicate.Condition // all that must hold for term to count; only with an op other than Add
	Linear  *Linear               // in place of Term and Gates
}

func (a *Analysis) asScan(k Slot) Recurrence {
	l, param := &Scan{Slot: k}, a.Param(k)
	only := func(v *ir.Value) affine.Linear { return affine.Linear{Terms: []affine.Term{{Value: v, Scale: 1}}} }
	next := a.Next(k)
	for next.Op == ir.Select && slices.Contains(next.Args[1:], param) && !a.Follows(next.Args[0], k) {
		taken := 1 - slices.Index(next.Args[1:], param)
		l.Gates, next = append(l.Gates, predicate.Conjuncts(next.Args[0], taken == 0)...), next.Args[1+taken]
	}
	i := slices.Index(next.Args, param)
	gain, gains := a.gain(k)
	switch {
	case !a.Follows(a.Next(k), k):
		l.Term = only(a.Next(k))
	case gains:
		l.Op, l.Term, l.Gates = ir.Add, gain, nil
	case a.addends(k, next) != nil:
		l.Op, l.Addends = ir.FAdd, a.addends(k, next)
	case i < 0 || next.Op == ir.Add:
		return nil
	case next.Op == ir.Not || next.Op == ir.Neg:
		l.Op, l.Term = a.combiner(next, i), affine.Linear{Const: -1}
	case len(next.Args) == 2 && !a.Follows(next.Args[1-i], k) && (a.combiner(next, i) == next.Op || i == 1 && KeepsFirst(next.Op)):
		l.Op, l.Term = next.Op, only(next.Args[1-i])
	default:
		return nil
	}
	return l
}

// KeepsFirst reports whether op gives its second operand, the earlier one, for a tie or a NaN.
func KeepsFirst(op ir.Op) bool { return op == ir.FLesser || op == ir.FGreater }

// Inputs returns the values that an iteration must have computed to know what it contributes.
func (s *Scan) Inputs() []*ir.Value {
	if s.Linear != nil {
		return s.Linear.Operands
	}
	inputs := factorsOf(s.Addends)
	for _, t := range s.Term.Terms {
		inputs = append(inputs, t.Value)
	}
	for _, g := range s.Gates {
		inputs = append(inputs, g.X)
		if g.Y != nil {
			inputs = append(inputs, g.Y)
		}
	}
	return inputs
}
