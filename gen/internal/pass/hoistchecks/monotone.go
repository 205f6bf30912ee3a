package hoistchecks

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/predicate"
	"github.com/lanes/lanes/gen/internal/ir"
)

// isMonotone reports whether ok, a part of a check's condition, is built of unsigned orderings that are linear in the
// counter, so that two trips speak for all between them. That needs bounds below 2^63: uint(i-5) < ^uint(0) fails for
// i = 4 alone. A bound that the panic would print is a length, or has been checked against one.
func (h *hoister) isMonotone(ok, check *ir.Value) bool {
	body := check.Region
	monotone := func(part *ir.Value) bool { return h.isMonotone(part, check) }
	switch {
	case !body.Contains(ok):
		return true
	case ok.Op == ir.And:
		return ir.All(ok.Args, monotone)
	case ok.Op == ir.Or:
		x, y := ok.Args[0], ok.Args[1]
		return !body.Contains(x) && monotone(y) || !body.Contains(y) && monotone(x)
	case ok.Op != ir.LtU && ok.Op != ir.LeU, h.ranges.Of(ok.Args[1]).Lo < 0 && !slices.Contains(check.Args[1:], ok.Args[1]):
		return false
	}
	xSlope, xLinear := affine.Slope(ok.Args[0], body)
	ySlope, yLinear := affine.Slope(ok.Args[1], body)
	return xLinear && yLinear && (xSlope != 0 || ySlope != 0) || h.isStrided(ok, body)
}

// isStrided reports whether ok tests an index that moves by a step which is known only at run time, as down a column.
// A kernel leaves those in its loops, where they cost a GPU less than the wide product that hoisting takes.
func (h *hoister) isStrided(ok *ir.Value, body *ir.Region) bool {
	_, linear := affine.Slope(ok.Args[0], body)
	return h.Func.Kernel == nil && !linear && ok.Op == ir.LtU && !body.Contains(ok.Args[1]) && affine.IsAffine(ok.Args[0], body)
}

// travelsWithin returns whether a strided index moves no further than its bound, from the first trip to the one whose counter is i.
// If both ends are below the bound too, it cannot have wrapped, and so is below it on the way. If it moves further, it leaves.
func (h *hoister) travelsWithin(ok *ir.Value, body *ir.Region, i *ir.Value) *ir.Value {
	loop := body.Owner
	indexAt := func(counter int64) *ir.Value { return affine.At(h.Copier, body, h.Int(counter)).Value(ok.Args[0]) }
	gain := affine.Decompose(indexAt(loop.Aux)).Minus(affine.Decompose(indexAt(0)))
	step := h.Do(ir.Abs, gain.Build(h.Builder, ir.I64.Scalar(), affine.Itself))
	steps := h.DoInt(ir.DivU, h.Do(ir.Sub, i, h.Get(loop.Start())), loop.Aux)
	fits := h.DoInt(ir.Eq, h.Do(ir.MulHiU, step, steps), 0)
	return h.Do(ir.And, fits, h.Do(ir.LeU, h.Do(ir.Mul, step, steps), h.Get(ok.Args[1])))
}

// isSubsumed reports whether another check has the same bound and an index that is a little further on,
// for direction 1, or further back, for -1. On the last or the first trip its test then covers this one's.
func isSubsumed(check *ir.Value, all []*ir.Value, direction int64) bool {
	ok := check.Args[0]
	if ok.Op != ir.LtU || check.Region.Contains(ok.Args[1]) {
		return false
	}
	slope, linear := affine.Slope(ok.Args[0], check.Region)
	if !linear {
		return false
	}
	return slices.ContainsFunc(all, func(other *ir.Value) bool {
		other = other.Args[0]
		if other.Op != ir.LtU || other.Args[1] != ok.Args[1] {
			return false
		}
		d, known := affine.Decompose(other.Args[0]).Distance(affine.Decompose(ok.Args[0]))
		return known && max(d, -d) < ir.MaxLength/affine.MaxSlope && d*slope*direction > 0
	})
}

// risesFromZero reports whether the last trip's test covers the first's.
func (h *hoister) risesFromZero(ok *ir.Value, body *ir.Region) bool {
	if !predicate.IsOrdering(ok.Op) || body.Contains(ok.Args[1]) {
		return false
	}
	slope, linear := affine.Slope(ok.Args[0], body)
	return linear && slope > 0 && h.ranges.Of(ok.Args[0]).Lo >= 0
}

// holds returns ok on the trip whose counter is i. Two trips speak for those between them only if
// nothing wraps on the way: few says that the trips are few enough, and a moving bound must not be negative.
func (h *hoister) holds(ok *ir.Value, body *ir.Region, i, few *ir.Value) *ir.Value {
	switch {
	case !body.Contains(ok):
		return h.Get(ok)
	case ok.Op == ir.And || ok.Op == ir.Or:
		return h.Do(ok.Op, h.holds(ok.Args[0], body, i, few), h.holds(ok.Args[1], body, i, few))
	}
	at := affine.At(h.Copier, body, i)
	holds := at.Value(ok)
	if h.isStrided(ok, body) {
		return h.Do(ir.And, holds, h.travelsWithin(ok, body, i))
	}
	xSlope, _ := affine.Slope(ok.Args[0], body)
	ySlope, _ := affine.Slope(ok.Args[1], body)
	if body.Contains(ok.Args[1]) {
		holds = h.Do(ir.And, holds, h.Do(ir.LeS, h.Int(0), at.Value(ok.Args[1])))
	}
	// Counting up by one from near 0, an index cannot come all the way round.
	loop := body.Owner
	cannotWrap := xSlope == 1 && ySlope == 0 && h.ranges.Of(loop.Start()).Lo >= -ir.MaxLength
	if xSlope != ySlope && !cannotWrap && h.ranges.Trips(loop) > ir.MaxLength {
		holds = h.Do(ir.And, holds, few)
	}
	return holds
}
