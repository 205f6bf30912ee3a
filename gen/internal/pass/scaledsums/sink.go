package scaledsums

import (
	"math"
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/ranges"
	"github.com/lanes/lanes/gen/internal/ir"
)

// sinker moves reductions out of loops. Each sum gains a vector that is carried beside it.
type sinker struct {
	*ir.Copier
	source        *ir.Func
	ranges        *ranges.Analysis
	uses          []int
	registerBytes int
	loops         []*ir.Value // the new ones that carry such vectors
}

// addend is a value that a sum gains or loses in each iteration.
type addend struct {
	*ir.Value
	negated bool
}

// addends returns what leads from a loop's parameter to its next value, if that is a sum which nothing else looks at.
func (s *sinker) addends(param, next *ir.Value) ([]addend, bool) {
	k := param.Type.Kind
	switch {
	case s.uses[next.ID] != 1:
		return nil, false
	case next == param:
		return nil, true
	case next.Region != param.Region || next.Op != addOf(k) && next.Op != subOf(k) || !mayReorder(s.source, next):
		return nil, false
	}
	if before, ok := s.addends(param, next.Args[0]); ok {
		return append(before, addend{next.Args[1], next.Op == subOf(k)}), true
	}
	before, ok := s.addends(param, next.Args[1])
	return append(before, addend{Value: next.Args[0]}), ok && next.Op == addOf(k)
}

// lanesIn returns how many lanes the scalar v of body can stay in, or 0 if it is not linear in a reduction that it alone needs.
func (s *sinker) lanesIn(body *ir.Region, v *ir.Value) int {
	if v.Region != body || s.uses[v.ID] != 1 || !mayReorder(s.source, v) {
		return 0
	}
	most := s.registerBytes / v.Type.Size()
	switch v.Op {
	case ir.Reduce:
		n := v.Args[0].Type.Lanes
		return choose(isSumOfLanes(v) && n&(n-1) == 0, min(n, most), 0)
	case ir.Add, ir.Sub, ir.FAdd, ir.FSub:
		return fewest(s.lanesIn(body, v.Args[0]), s.lanesIn(body, v.Args[1]))
	case ir.Mul, ir.FMul:
		if n := s.lanesIn(body, v.Args[0]); n > 0 {
			return n
		}
		return s.lanesIn(body, v.Args[1])
	case ir.SExt, ir.ZExt, ir.SToF:
		// A conversion is linear only if the sum has not wrapped. The range of a reduction holds that of any part of it.
		x := v.Args[0]
		unwrapped := ranges.Range{Lo: choose[int64](v.Op == ir.ZExt, 0, math.MinInt32+1), Hi: math.MaxInt32 - 1}
		if x.Type.Size() >= 4 && x.Type.Kind.IsInt() && s.ranges.Of(x).In(unwrapped) {
			return min(s.lanesIn(body, x), most)
		}
	case ir.Shl:
		return choose(v.Args[1].Op == ir.Const, s.lanesIn(body, v.Args[0]), 0)
	}
	return 0
}

// fewest is min, where 0 stands for none.
func fewest(m, n int) int { return choose(m == 0 || n == 0, m+n, min(m, n)) }

// carriedSum is a sum that some of its addends can join in lanes.
type carriedSum struct {
	slot    int
	addends []addend
	lanes   int
}

func (s *sinker) sumsOf(loop *ir.Value) (sums []carriedSum) {
	if loop.Op != ir.For || len(loop.Exits()) > 0 || !loop.IsFree() {
		return nil
	}
	body := loop.Body()
	for slot, param := range body.Params {
		addends, ok := s.addends(param, body.Out[slot])
		if !ok || param.Type.IsVector() || param.Type.Size() < 4 {
			continue
		}
		sum := carriedSum{slot: slot, addends: addends}
		for _, a := range addends {
			sum.lanes = fewest(sum.lanes, s.lanesIn(body, a.Value))
		}
		if sum.lanes > 1 {
			sums = append(sums, sum)
		}
	}
	return sums
}

func (s *sinker) visit(old *ir.Value) {
	sums := s.sumsOf(old)
	if sums == nil {
		s.Copy(old)
		return
	}
	body, inits := old.Body(), s.GetAll(old.Carried())
	for _, sum := range sums {
		zeros, left := seed(s.Builder, inits[sum.slot], sum.lanes)
		inits[sum.slot] = left
		inits = append(inits, zeros)
	}
	loop := s.Rebuild(old, inits, func(carried []*ir.Value) []*ir.Value {
		s.SetAll(body.Params, carried)
		next := s.Inline(body)
		for i, sum := range sums {
			var gain split
			for _, a := range sum.addends {
				gain = s.joined(gain, s.split(body, a.Value, sum.lanes), a.negated)
			}
			next[sum.slot] = s.plus(carried[sum.slot], gain.rest, false)
			next = append(next, s.plus(carried[len(body.Params)+i], s.scaled(gain), false))
		}
		return next
	})
	s.loops = append(s.loops, loop)
	results := slices.Clone(loop.Results)
	for i, sum := range sums {
		lanes := results[len(body.Params)+i]
		results[sum.slot] = s.plus(results[sum.slot], s.Reduce(addOf(lanes.Type.Kind), lanes), false)
	}
	s.SetAll(old.Results, results)
}

// split is scale times the sum of lanes, plus rest. A nil scale is 1, and any other nil part is 0.
type split struct{ lanes, scale, rest *ir.Value }

// split returns the old v with its reductions undone, down to n lanes.
func (s *sinker) split(body *ir.Region, v *ir.Value, n int) split {
	k := v.Type.Kind
	if s.lanesIn(body, v) == 0 {
		return split{rest: choose(v.Is(0), nil, s.Get(v))}
	}
	switch v.Op {
	case ir.Reduce:
		return split{lanes: folded(s.Builder, s.Get(v.Args[0]), n)}
	case ir.Add, ir.Sub, ir.FAdd, ir.FSub:
		return s.joined(s.split(body, v.Args[0], n), s.split(body, v.Args[1], n), v.Op == subOf(k))
	case ir.Mul, ir.FMul:
		i := choose(s.lanesIn(body, v.Args[0]) > 0, 0, 1)
		return s.times(s.split(body, v.Args[i], n), s.Get(v.Args[1-i]))
	case ir.Shl:
		return s.times(s.split(body, v.Args[0], n), s.Do(ir.Shl, s.Const(v.Type, 1), s.Get(v.Args[1])))
	}
	// The parts of a sum that is not negative may be.
	x, op := s.split(body, v.Args[0], n), choose(v.Op == ir.ZExt, ir.SExt, v.Op)
	converted := split{lanes: s.Convert(op, k, s.scaled(x))}
	if x.rest != nil {
		converted.rest = s.Convert(op, k, x.rest)
	}
	return converted
}

func (s *sinker) times(x split, factor *ir.Value) split {
	mul := mulOf(factor.Type.Kind)
	if x.rest != nil {
		x.rest = s.Do(mul, x.rest, factor)
	}
	if x.scale != nil {
		factor = s.Do(mul, x.scale, factor)
	}
	x.scale = factor
	return x
}

// joined returns x + y, or x - y.
func (s *sinker) joined(x, y split, subtract bool) split {
	rest := s.plus(x.rest, y.rest, subtract)
	switch {
	case y.lanes == nil:
		return split{x.lanes, x.scale, rest}
	case x.lanes == nil && !subtract:
		return split{y.lanes, y.scale, rest}
	}
	return split{lanes: s.plus(s.scaled(x), s.scaled(y), subtract), rest: rest}
}

// scaled returns the lanes of x times its scale.
func (s *sinker) scaled(x split) *ir.Value {
	if x.scale == nil {
		return x.lanes
	}
	return s.Do(mulOf(x.scale.Type.Kind), x.lanes, s.Splat(x.scale, x.lanes.Type.Lanes))
}

// plus returns x + y or x - y, where nil is 0.
func (s *sinker) plus(x, y *ir.Value, subtract bool) *ir.Value {
	switch {
	case y == nil:
		return x
	case x != nil:
		return s.Do(choose(subtract, subOf, addOf)(y.Type.Kind), x, y)
	case subtract:
		return s.Do(choose(y.Type.Kind.IsFloat(), ir.FNeg, ir.Neg), y)
	}
	return y
}
