// Package schedule decides where and in what order operations are computed. It edits in place,
// since a Builder would hoist again what it sinks.
package schedule

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/ir"
)

// Run moves pure operations into the branches that use them, and orders each region
// so that its vectors fit in t's registers if they can.
func Run(f *ir.Func, t *target.Target) *ir.Func {
	recomputeInColdBranches(f)
	s := sinker{usedIn: make([]*ir.Region, f.NumValues()), arrived: map[*ir.Region][]*ir.Value{}}
	s.sink(f.Body)
	s.settle(f.Body, t)
	return f
}

type sinker struct {
	usedIn  []*ir.Region               // the innermost region that holds every use seen so far
	arrived map[*ir.Region][]*ir.Value // in reverse order
}

func (s sinker) use(values []*ir.Value, in *ir.Region) {
	for _, v := range values {
		s.usedIn[v.ID] = enclosing(s.usedIn[v.ID], in)
	}
}

func enclosing(a, b *ir.Region) *ir.Region {
	for a != nil && a != b {
		if a.Depth > b.Depth {
			a = a.Parent
		} else {
			b = b.Parent
		}
	}
	return b
}

func (s sinker) sink(r *ir.Region) {
	s.use(r.Out, r)
	for _, v := range slices.Backward(r.Ops) {
		for _, inner := range v.Regions {
			s.sink(inner)
		}
		if v.IsPure() && len(v.Args) > 0 && s.usedIn[v.ID] != nil {
			v.Region = deepestHome(r, s.usedIn[v.ID])
			if v.Region != r {
				s.arrived[v.Region] = append(s.arrived[v.Region], v)
			}
		}
		s.use(v.Args, v.Region)
	}
	r.Ops = slices.DeleteFunc(r.Ops, func(v *ir.Value) bool { return v.Region != r })
}

// deepestHome returns the innermost region from r down to used that runs no more often than r.
func deepestHome(r, used *ir.Region) *ir.Region {
	home := used
	for in := used; in != r; in = in.Parent {
		switch {
		case in.Role == ir.Cold && home == used:
			return home
		case in.Role == ir.Repeat:
			home = in.Parent
		}
	}
	return home
}

func (s sinker) settle(r *ir.Region, t *target.Target) {
	slices.Reverse(s.arrived[r])
	r.Ops = append(s.arrived[r], r.Ops...)
	for _, v := range r.Ops {
		for _, inner := range v.Regions {
			s.settle(inner, t)
		}
	}
	// An inner region shows all that it uses only once it has settled.
	order(r, t)
}
