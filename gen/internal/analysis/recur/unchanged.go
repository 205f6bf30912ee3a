package recur

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// Unchanged is a value that a loop with exits only ever replaces, as it does a result on its way out.
type Unchanged struct{ Slot }

// replacements returns the values that k may be replaced by, if it is only ever kept or replaced.
func (a *Analysis) replacements(k Slot) (values []*ir.Value, ok bool) {
	seen := map[*ir.Value]bool{a.Param(k): true}
	var replaced func(v *ir.Value) bool
	replaced = func(v *ir.Value) bool {
		if seen[v] {
			return true
		}
		seen[v] = true
		if !a.Follows(v, k) {
			values = append(values, v)
			return true
		}
		sources := SourcesOf(v)
		return sources != nil && ir.All(sources, replaced)
	}
	ok = replaced(a.Next(k))
	return values, ok
}

func (a *Analysis) asUnchanged(k Slot) Recurrence {
	if _, ok := a.replacements(k); !ok || !a.leaves() {
		return nil
	}
	return &Unchanged{k}
}

// SourcesOf returns the values of which v is one, if it is a choice or a value that an inner loop carries.
func SourcesOf(v *ir.Value) []*ir.Value {
	if choices := ir.Choices(v); choices != nil {
		return choices
	}
	if i := slices.Index(v.Region.Params, v); i >= 0 {
		return []*ir.Value{v.Region.Owner.Args[i], v.Region.Out[i]}
	}
	if v.Op != ir.Result || v == v.Owner.Final {
		return nil
	}
	i := slices.Index(v.Owner.Results, v)
	if v.Owner.Op == ir.Loop {
		return ExitValues(v.Owner, i)
	}
	return append(ExitValues(v.Owner, i), v.Owner.Body().Params[i])
}
