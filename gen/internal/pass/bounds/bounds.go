// Package bounds moves checks out of counted loops.
//
// A check that every trip reaches, in a loop that cannot end early, is sure to panic if it fails on
// any trip. When its index is linear in the counter, testing the first and the last trip decides that.
// The panic then comes before the loop's stores, which the promise on panics allows.
package bounds

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/ir/shapes"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
)

// maxLevels bounds the loops that one check is moved out of.
const maxLevels = 3

// Hoist moves the checks of f outward, one level of loops at a time.
func Hoist(f *ir.Func) *ir.Func {
	for range maxLevels {
		h := &hoister{Copier: simplify.NewCopier(f), ranges: shapes.RangesOf(f), moved: map[*ir.Value]bool{}}
		h.Visit = h.visit
		hoisted := h.Run(f)
		if len(h.moved) == 0 {
			break
		}
		f = simplify.Run(hoisted)
	}
	return f
}

type hoister struct {
	*ir.Copier
	ranges *shapes.Ranges
	moved  map[*ir.Value]bool
}

func (h *hoister) visit(old *ir.Value) {
	if old.Op == ir.For && !old.Body().Has(mayLeaveFirst(old)) {
		body := old.Body()
		recomputable := shapes.OfCounter(body)
		checks := slices.DeleteFunc(slices.Clone(body.Ops), func(v *ir.Value) bool {
			return v.Op != ir.Check || !shapes.All(v.Args, recomputable) || !shapes.Monotone(v.Args[0], body)
		})
		for _, v := range checks {
			h.Pos = v.Pos
			h.hoist(v, old, checks)
			h.moved[v] = true
		}
		h.Pos = old.Pos
	}
	if !h.moved[old] {
		h.Copy(old)
	}
}

// mayLeaveFirst matches an exit, and a call of panic, whose value must not be replaced by another.
func mayLeaveFirst(loop *ir.Value) func(*ir.Value) bool {
	return func(v *ir.Value) bool {
		return v.Op == ir.Exit && v.Region == loop.Body() || v.Op == ir.Check && v.Args[0].Is(0)
	}
}

func (h *hoister) hoist(check, loop *ir.Value, all []*ir.Value) {
	body, ok := loop.Body(), check.Args[0]
	start, end := h.Get(loop.Start()), h.Get(loop.End())
	noTrips := h.Do(ir.LeS, end, start)
	require := func(holds, reportedTrip *ir.Value) {
		at := shapes.At(h.Copier, body, reportedTrip)
		args := []*ir.Value{h.Do(ir.Or, holds, noTrips)}
		for _, arg := range check.Args[1:] {
			args = append(args, at.Value(arg))
		}
		h.Like(check, check.Type, args...)
	}
	if !body.Contains(ok) {
		require(h.Get(ok), start)
		return
	}

	span := h.DoInt(ir.Sub, h.Do(ir.Sub, end, start), 1)
	last := h.Do(ir.Add, start, h.DoInt(ir.Mul, h.DoInt(ir.DivU, span, loop.Aux), loop.Aux))
	if loop.Aux == 1 {
		last = h.DoInt(ir.Sub, end, 1)
	}
	if !h.risesFromZero(ok, body) && !isOutdone(check, all, -1) {
		require(h.holds(ok, body, start, h.Bool(true)), start)
	}
	if isOutdone(check, all, 1) {
		return
	}
	atLast := h.holds(ok, body, last, h.DoInt(ir.LtU, span, ir.MaxLength))
	if slope, _ := shapes.Slope(ok.Args[0], body); ok.Op == ir.LtU && slope == 1 && loop.Aux == 1 && !body.Contains(ok.Args[1]) {
		if ok.Args[0] == body.Index && start.Is(0) && ok.Args[1].Op == ir.Length { // one comparison also covers a loop without trips
			atLast, noTrips = h.Do(ir.LeS, end, h.Get(ok.Args[1])), h.Bool(false)
		}
		// Name the first index that is out of range, as the source would.
		room := h.Do(ir.Sub, h.Get(ok.Args[1]), shapes.At(h.Copier, body, start).Value(ok.Args[0]))
		last = h.Do(ir.Add, start, h.DoInt(ir.MaxS, room, 0))
	}
	require(atLast, last)
}

// isOutdone reports whether another check has the same bound and an index that is a little further on,
// for direction 1, or further back, for -1. On the last or the first trip its test then covers this one's.
func isOutdone(check *ir.Value, all []*ir.Value, direction int64) bool {
	ok := check.Args[0]
	if ok.Op != ir.LtU || check.Region.Contains(ok.Args[1]) {
		return false
	}
	slope, _ := shapes.Slope(ok.Args[0], check.Region)
	return slices.ContainsFunc(all, func(other *ir.Value) bool {
		if other = other.Args[0]; other.Op != ir.LtU || other.Args[1] != ok.Args[1] {
			return false
		}
		d, known := shapes.Decompose(other.Args[0]).Distance(shapes.Decompose(ok.Args[0]))
		return known && max(d, -d) < ir.MaxLength/shapes.MaxSlope && d*slope*direction > 0
	})
}

// risesFromZero reports whether the last trip's test covers the first's.
func (h *hoister) risesFromZero(ok *ir.Value, body *ir.Region) bool {
	if !shapes.IsOrdering(ok.Op) || body.Contains(ok.Args[1]) {
		return false
	}
	slope, _ := shapes.Slope(ok.Args[0], body)
	return slope > 0 && h.ranges.Of(ok.Args[0]).Lo >= 0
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
	at := shapes.At(h.Copier, body, i)
	holds := at.Value(ok)
	xSlope, _ := shapes.Slope(ok.Args[0], body)
	ySlope, _ := shapes.Slope(ok.Args[1], body)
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
