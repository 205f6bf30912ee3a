package formbranches

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
)

// maxExitWaste is the most operations that every iteration may compute for an exit that it does not take.
const maxExitWaste = 1

// sinkExitValues gives an exit's values a branch of their own, into which the scheduler moves their computation:
//
//	exit(c, x)   becomes   y, taken = if c { x, true } else { 0, false }; exit(taken, y)
//
// The back end jumps from each arm to where taken would lead.
func sinkExitValues(f *ir.Func) *ir.Func {
	uses, costly := f.Uses(), map[*ir.Value]bool{}
	f.Body.Walk(func(v *ir.Value) {
		if v.Op == ir.Exit && isScalarLoop(v.Region.Owner) && len(exclusiveTo(v.Carried(), v.Region, uses)) > maxExitWaste {
			costly[v] = true
		}
	})
	if len(costly) == 0 {
		return f
	}
	c := simplify.NewCopier(f)
	c.Visit = func(old *ir.Value) {
		if !costly[old] {
			c.Copy(old)
			return
		}
		values := c.GetAll(old.Carried())
		isComputed := func(v *ir.Value) bool { return v.Op != ir.Param && v.Region == c.Current() && v.Type.Kind != ir.Ptr }
		var computed, zeros []*ir.Value
		for _, v := range values {
			if isComputed(v) {
				computed, zeros = append(computed, v), append(zeros, c.Const(v.Type, 0))
			}
		}
		results := c.Rarely(c.Get(old.Cond()),
			func() []*ir.Value { return append(computed, c.Bool(true)) },
			func() []*ir.Value { return append(zeros, c.Bool(false)) })
		for k, v := range values {
			if isComputed(v) {
				values[k] = results[slices.Index(computed, v)]
			}
		}
		c.HandTo(old, c.Exit(results[len(computed)], values...))
	}
	return ir.Prune(c.Run(f))
}

// exclusiveTo returns the pure operations of r that nothing needs but one use each of values.
func exclusiveTo(values []*ir.Value, r *ir.Region, uses []int) map[*ir.Value]bool {
	own, seen := map[*ir.Value]bool{}, map[*ir.Value]int{}
	var use func(values []*ir.Value)
	use = func(values []*ir.Value) {
		for _, v := range values {
			seen[v]++
			if seen[v] == uses[v.ID] && v.IsPure() && v.Op != ir.Const && v.Region == r {
				own[v] = true
				use(v.Args)
			}
		}
	}
	use(values)
	return own
}
