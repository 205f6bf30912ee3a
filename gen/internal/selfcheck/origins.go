package selfcheck

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// trace adds to seen the values that v is computed from.
func trace(v *ir.Value, seen map[*ir.Value]bool) {
	for work := []*ir.Value{v}; len(work) > 0; {
		v, work = work[len(work)-1], work[:len(work)-1]
		if seen[v] {
			continue
		}
		seen[v], work = true, append(work, v.Args...)
		switch owner := v.Region.Owner; {
		case v.Op == ir.Result:
			work = append(work, v.Owner)
		case v.Op == ir.Param && owner != nil && v == v.Region.Index:
			work = append(work, owner.Start(), owner.End())
		case v.Op == ir.Param && owner != nil:
			work = append(work, owner)
		}
		for _, r := range v.Regions {
			work = append(work, r.Out...)
		}
	}
}

// origins is what a value of the source depends on.
type origins struct {
	variables map[*variable]bool
	elements  map[*variable]bool // those from whose memory it takes a number
	box       bool
}

func (s *search) originsOf(v *ir.Value) origins {
	if o, known := s.origins[v]; known {
		return o
	}
	o, seen := origins{variables: map[*variable]bool{}, elements: map[*variable]bool{}}, map[*ir.Value]bool{}
	trace(v, seen)
	// A call of panic is a check that always fails, in the branches that lead to it.
	for r := v.Region; v.Op == ir.Check && v.Args[0].Op == ir.Const && r.Owner != nil; r = r.Parent {
		if r.Owner.Op == ir.If {
			trace(r.Owner.Cond(), seen)
		}
	}
	params := s.lowered.Func.Body.Params
	variableOf := func(param *ir.Value) *variable {
		if i := slices.Index(params, param); i >= 0 {
			return s.byArg[s.lowered.Args[i]]
		}
		return nil
	}
	for from := range seen {
		switch {
		case from.Op == ir.Param:
			o.variables[variableOf(from)] = true
		case from.Op.Reads():
			root := from.Args[0].Root()
			for root.Op == ir.Load {
				root = root.Args[0].Root()
			}
			o.elements[variableOf(root)] = true
		case from.Op == ir.BoxField || from.Op == ir.LocalID:
			o.box = true
		}
	}
	s.origins[v] = o
	s.pending += int64(len(seen))
	return o
}
