package recur

import (
	"github.com/lanes/lanes/gen/internal/ir"
)

// AnyOf is a value that is only ever set to one invariant, at whatever depth, as in found = true.
type AnyOf struct {
	Slot
	SetTo *ir.Value
}

func (a *Analysis) asAnyOf(k Slot) Recurrence {
	values, ok := a.replacements(k)
	if !ok || len(values) != 1 || a.body.Contains(values[0]) || a.Observed(1<<k) || a.steersItself(k) {
		return nil
	}
	return &AnyOf{k, values[0]}
}

// steersItself reports whether a choice in the body looks at k.
func (a *Analysis) steersItself(k Slot) bool {
	return a.body.Has(func(v *ir.Value) bool { return (v.Op == ir.If || v.Op == ir.Select) && a.Follows(v.Args[0], k) })
}
