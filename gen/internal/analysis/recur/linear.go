package recur

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/ir"
)

// Linear describes a recurrence x = a*x + b, where a and b do not depend on x: a hash, a congruential generator,
// a count that is reset, or a value of any type that is replaced on some iterations.
type Linear struct {
	Slot
	// Operands are what a and b are computed from, the conditions of choices included.
	Operands []*ir.Value
	Segments bool // a is 0 or 1
	// Factors are those of the Operands that a is computed from.
	Factors []*ir.Value
}

// asLinear returns a Scan, whose Op is And if a only keeps or drops x, and otherwise Mul.
func (a *Analysis) asLinear(k Slot) Recurrence {
	l, seen := &Linear{Slot: k, Segments: true}, map[*ir.Value]bool{a.Param(k): true}
	follows := func(v *ir.Value) bool { return a.Follows(v, k) }
	var linear func(v *ir.Value) bool
	linear = func(v *ir.Value) bool {
		if seen[v] {
			return true
		}
		seen[v] = true
		if !follows(v) {
			l.Operands = append(l.Operands, v)
			return true
		}
		if choices := ir.Choices(v); choices != nil {
			cond := v.Definer().Args[0]
			l.Factors = append(l.Factors, cond)
			return !follows(cond) && linear(cond) && ir.All(choices, linear)
		}
		_, scales := affine.Factor(v)
		switch {
		case v.Op == ir.Add:
			l.Segments = l.Segments && !ir.All(v.Args, follows)
		case v.Op == ir.Sub:
			l.Segments = l.Segments && !follows(v.Args[1])
		case v.Op == ir.Mul && !ir.All(v.Args, follows):
			l.Segments, l.Factors = false, append(l.Factors, v.Args[1-slices.IndexFunc(v.Args, follows)])
		case scales:
			l.Segments = false
		default:
			return false
		}
		return ir.All(v.Args, linear)
	}
	if !linear(a.Next(k)) {
		return nil
	}
	if l.Segments {
		return &Scan{Slot: k, Op: ir.And, Linear: l}
	}
	return &Scan{Slot: k, Op: ir.Mul, Linear: l}
}
