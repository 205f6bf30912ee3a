package schedule

import "github.com/lanes/lanes/gen/internal/ir"

// maxSteps is how many operations deep a rare branch looks for values that it has anyway.
const maxSteps = 3

// recomputer makes one rare branch compute again the vectors that follow from its other inputs,
// so that the usual path need not keep them in registers.
type recomputer struct {
	f      *ir.Func
	cold   *ir.Region
	inputs map[*ir.Value]bool
	copies map[*ir.Value]*ir.Value
	added  []*ir.Value
}

func recomputeInColdBranches(f *ir.Func) {
	f.Body.Walk(func(v *ir.Value) {
		for _, r := range v.Regions {
			if r.Role == ir.Cold && r.Loop() != nil {
				(&recomputer{f: f, cold: r, inputs: map[*ir.Value]bool{}, copies: map[*ir.Value]*ir.Value{}}).run()
			}
		}
	})
}

func (c *recomputer) run() {
	c.eachUse(func(v *ir.Value) *ir.Value {
		if v.Type.IsVector() && !c.cold.Contains(v) && !c.isInvariant(v) {
			c.inputs[v] = true
		}
		return v
	})
	c.eachUse(func(v *ir.Value) *ir.Value {
		if !c.inputs[v] {
			return v
		}
		return c.inside(v)
	})
	c.cold.Ops = append(c.added, c.cold.Ops...)
}

func (c *recomputer) eachUse(replace func(*ir.Value) *ir.Value) {
	all := func(values []*ir.Value) {
		for i, v := range values {
			values[i] = replace(v)
		}
	}
	c.cold.Walk(func(v *ir.Value) {
		all(v.Args)
		for _, inner := range v.Regions {
			all(inner.Out)
		}
	})
	all(c.cold.Out)
}

func (c *recomputer) isInvariant(v *ir.Value) bool { return !c.cold.Loop().Contains(v) }

func (c *recomputer) follows(v *ir.Value, steps int) bool {
	return steps > 0 && v.IsPure() && v.Type.IsVector() && ir.All(v.Args, func(arg *ir.Value) bool {
		return c.inputs[arg] || c.isInvariant(arg) || c.follows(arg, steps-1)
	})
}

// inside returns what stands for v in the branch.
func (c *recomputer) inside(v *ir.Value) *ir.Value {
	if c.isInvariant(v) || !c.follows(v, maxSteps) {
		return v
	}
	if c.copies[v] == nil {
		args := make([]*ir.Value, len(v.Args))
		for i, arg := range v.Args {
			args[i] = c.inside(arg)
		}
		c.copies[v] = c.f.Duplicate(v, c.cold, args)
		c.added = append(c.added, c.copies[v])
	}
	return c.copies[v]
}
