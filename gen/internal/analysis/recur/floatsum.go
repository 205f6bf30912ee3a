package recur

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// Addend is a float X, or the product of X and Y if Y is not nil, that is added or taken away.
type Addend struct {
	X, Y    *ir.Value
	Negated bool
}

// Induction is a float that gains the same invariant addends in every iteration, so that each lane can work out its own value.
type Induction struct {
	Slot
	Step []Addend
}

// addends returns what leads from the float k to next, as x, y and -z do in (k + x) + y - z. It returns nil if next is no such sum.
func (a *Analysis) addends(k Slot, next *ir.Value) (all []Addend) {
	follows := func(v *ir.Value) bool { return a.Follows(v, k) }
	for next != a.Param(k) {
		i := slices.IndexFunc(next.Args, follows)
		if i < 0 || a.combiner(next, i) != ir.FAdd || slices.ContainsFunc(next.Args[i+1:], follows) {
			return nil
		}
		if next.Op == ir.FMA {
			all = append(all, Addend{X: next.Args[0], Y: next.Args[1]})
		} else {
			all = append(all, Addend{X: next.Args[1-i], Negated: next.Op == ir.FSub})
		}
		next = next.Args[i]
	}
	return all
}

func (a *Analysis) asInduction(k Slot) Recurrence {
	step := a.addends(k, a.Next(k))
	if step == nil || slices.ContainsFunc(factorsOf(step), a.body.Contains) {
		return nil
	}
	return &Induction{k, step}
}

func factorsOf(addends []Addend) (factors []*ir.Value) {
	for _, addend := range addends {
		factors = append(factors, addend.X)
		if addend.Y != nil {
			factors = append(factors, addend.Y)
		}
	}
	return factors
}
