package slp

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
)

// leastRun is the fewest checks that are worth one test in front of them.
const leastRun = 4

// mergeChecks takes the runs of checks that packing has left without their loads. If each is of a constant against a length,
// one test of each length stands for them all, and they are made only where that fails.
func mergeChecks(f *ir.Func) *ir.Func {
	runs, merged := map[*ir.Value][]*ir.Value{}, map[*ir.Value]bool{} // by their last check
	findRuns := func(r *ir.Region) {
		var run []*ir.Value
		for _, v := range append(slices.Clone(r.Ops), r.Entry) {
			length, _ := leastLength(v)
			switch {
			case length != nil:
				run = append(run, v)
			case v != r.Entry && v.IsPure():
			case len(run) >= leastRun:
				runs[run[len(run)-1]] = run
				for _, check := range run {
					merged[check] = true
				}
				fallthrough
			default:
				run = nil
			}
		}
	}
	findRuns(f.Body)
	f.Body.Walk(func(v *ir.Value) {
		for _, r := range v.Regions {
			findRuns(r)
		}
	})
	c := simplify.NewCopier(f)
	c.Visit = func(old *ir.Value) {
		switch {
		case runs[old] != nil:
			mergeRun(c, runs[old])
		case !merged[old]:
			c.Copy(old)
		}
	}
	return c.Run(f)
}

func mergeRun(c *ir.Copier, run []*ir.Value) {
	var lengths []*ir.Value
	needed := map[*ir.Value]int64{}
	for _, check := range run {
		length, least := leastLength(check)
		if !slices.Contains(lengths, length) {
			lengths = append(lengths, length)
		}
		needed[length] = max(needed[length], least)
	}
	short := c.Bool(false)
	for _, length := range lengths {
		short = c.Do(ir.Or, short, c.DoInt(ir.LtS, c.Get(length), needed[length]))
	}
	c.Rarely(short, func() []*ir.Value {
		for _, check := range run {
			c.Pos = check.Pos
			c.Copy(check)
		}
		return nil
	}, nil)
	for _, check := range run {
		c.Hand(check, c.Here())
	}
}

// leastLength returns a length, and a value of it from which on the check v holds, or nil.
func leastLength(v *ir.Value) (*ir.Value, int64) {
	if v.Op != ir.Check || v.Args[0].Op != ir.LtU && v.Args[0].Op != ir.LeU {
		return nil, 0
	}
	index, constant := v.Args[0].Args[0].Int()
	bound := affine.Decompose(v.Args[0].Args[1])
	isSmall := func(x int64) bool { return 0 <= x && x < ir.MaxLength }
	if !constant || !isSmall(index) || !isSmall(-bound.Const) || len(bound.Terms) != 1 || bound.Terms[0].Scale != 1 || bound.Terms[0].Value.Op != ir.Length {
		return nil, 0
	}
	if v.Args[0].Op == ir.LtU {
		index++
	}
	return bound.Terms[0].Value, index - bound.Const
}
