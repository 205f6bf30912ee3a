package peel

import (
	"maps"
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/predicate"
	"github.com/lanes/lanes/gen/internal/analysis/ranges"
	"github.com/lanes/lanes/gen/internal/ir"
)

// gate is a set of tests, such as i == 0, best < 0 or !found, that go one way for good once its facts hold.
type gate struct {
	tests map[*ir.Value]truth
	facts []fact
}

// findSeeds settles the gates behind which a carried value gets its first value.
func findSeeds(loop *ir.Value, intervals *ranges.Analysis) rewrite {
	body := loop.Body()
	gates := []gate{firstTrip(loop)}
	for _, param := range body.Params {
		if param.Type == ir.Bool.Scalar() {
			gates = append(gates, flag(param, isTrue), flag(param, isFalse))
		} else if param.Type.Kind.IsInt() && !param.Type.IsVector() {
			gates = append(gates, sentinel(param, 0, intervals), sentinel(param, 1, intervals))
		}
	}
	all := gate{tests: map[*ir.Value]truth{}}
	for _, g := range gates {
		if len(g.tests) > 0 && g.seeds(body) && !g.contradicts(all) {
			maps.Copy(all.tests, g.tests)
			all.facts = append(all.facts, g.facts...)
		}
	}
	if len(all.tests) == 0 {
		return nil
	}
	return func(h *handover) {
		h.build(all.facts, h.asWritten, func() []*ir.Value {
			settle := func(old *ir.Value) bool {
				if t := all.tests[old]; t != unknown {
					h.Set(old, h.Bool(t == isTrue))
				}
				return all.tests[old] != unknown
			}
			for _, param := range body.Params {
				settle(param)
			}
			return h.copyBody(func(old *ir.Value) {
				if !settle(old) {
					h.Copy(old)
				}
			})
		})
	}
}

// seeds reports whether some carried value is simply overwritten before g settles, and updated from itself after.
// Any other gate may stay open for long, and its loop is better vectorised as it stands, or refused.
func (g gate) seeds(body *ir.Region) bool {
	open := map[*ir.Value]truth{}
	for test, t := range g.tests {
		open[test] = t.not()
	}
	before, after := assume(body, open), assume(body, g.tests)
	return slices.ContainsFunc(body.Params, func(param *ir.Value) bool {
		firsts, _ := before.outcomes(param)
		return len(firsts) > 0 && !before.feeds(param) && after.feeds(param)
	})
}

func (g gate) contradicts(other gate) bool {
	for test, t := range g.tests {
		if other.tests[test] == t.not() {
			return true
		}
	}
	return false
}

// firstTrip is the gate of tests such as i == 0 and i > 0.
func firstTrip(loop *ir.Value) gate {
	body, start := loop.Body(), loop.Start()
	since := affine.Decompose(body.Index).Minus(affine.Decompose(start))
	isSince := func(x, y *ir.Value) bool {
		d, known := affine.Decompose(x).Minus(affine.Decompose(y)).Distance(since)
		return known && d == 0
	}
	g := gate{map[*ir.Value]truth{}, []fact{func(h *handover) *ir.Value { return h.Do(ir.Ne, h.Get(body.Index), h.Get(start)) }}}
	body.Walk(func(v *ir.Value) {
		if !v.Op.IsCompare() || v.Args[0].Type != ir.I64.Scalar() {
			return
		}
		switch x, y := v.Args[0], v.Args[1]; {
		case (v.Op == ir.Eq || v.Op == ir.Ne) && (isSince(x, y) || isSince(y, x)):
			g.tests[v] = truthOf(v.Op == ir.Ne)
		case v.Op == ir.LtS && x == start && y == body.Index:
			g.tests[v] = isTrue
		}
	})
	return g
}

// flag is the gate of a Bool, if it stays t once it is.
func flag(param *ir.Value, t truth) gate {
	tests := map[*ir.Value]truth{param: t}
	if assume(param.Region, tests).truth(next(param)) != t {
		return gate{}
	}
	return gate{tests, []fact{func(h *handover) *ir.Value { return h.Do(ir.Eq, h.Get(param), h.Bool(t == isTrue)) }}}
}

// sentinel is the gate of an index or a count, if it never falls below least again once it has reached it.
func sentinel(param *ir.Value, least int64, intervals *ranges.Analysis) gate {
	g := gate{map[*ir.Value]truth{}, []fact{func(h *handover) *ir.Value {
		return h.Do(ir.LeS, h.Const(param.Type, least), h.Get(param))
	}}}
	param.Region.Walk(func(v *ir.Value) {
		if t := outcomeFrom(v, param, least); t != unknown {
			g.tests[v] = t
		}
	})
	values, _ := assume(param.Region, g.tests).outcomes(param)
	for _, v := range values {
		wide := v
		if v.Op == ir.Trunc {
			wide = v.Args[0]
		}
		moving, isLine := lineOf(wide, param.Region)
		switch {
		case intervals.Of(v).Lo >= least, isTestedAbove(param, v, least-1):
		case intervals.Of(v).Hi < least:
			return gate{}
		case isLine:
			g.facts = append(g.facts, onEveryTrip(ir.LeS, constant(least), moving), onEveryTrip(ir.LeS, moving, constant(v.Type.Kind.MaxInt())))
		case len(values) == 1 && gainsAtMostOne(param, v, intervals):
			g.facts = append(g.facts, func(h *handover) *ir.Value {
				room := h.Do(ir.Sub, h.Const(param.Type, param.Type.Kind.MaxInt()), h.Get(param))
				return h.Do(ir.LeU, h.trips(), h.Resize(ir.ZExt, ir.I64, room))
			})
		default:
			return gate{}
		}
	}
	return g
}

// outcomeFrom returns what test gives for every x from least on, if it tells those from the number before.
func outcomeFrom(test, x *ir.Value, least int64) truth {
	is := func(op ir.Op, side int, c int64) bool {
		return test.Op == op && test.Args[side] == x && test.Args[1-side].Is(c)
	}
	switch {
	case is(ir.Eq, 0, least-1), is(ir.LtS, 0, least), is(ir.LeS, 0, least-1):
		return isFalse
	case is(ir.Ne, 0, least-1), is(ir.LtS, 1, least-1), is(ir.LeS, 1, least):
		return isTrue
	}
	return unknown
}

// isTestedAbove reports whether v replaces param only under the condition v > floor.
func isTestedAbove(param, v *ir.Value, floor int64) bool {
	when, value := predicate.Replacement(next(param), param)
	return value == v && slices.ContainsFunc(when, func(c predicate.Condition) bool {
		return c.Y == v && (c.Op == ir.LtS && c.X.Is(floor) || c.Op == ir.LeS && c.X.Is(floor+1))
	})
}

func gainsAtMostOne(param, v *ir.Value, intervals *ranges.Analysis) bool {
	gain := affine.Decompose(v).Minus(affine.Decompose(param))
	return intervals.OfLinear(gain).In(ranges.Range{Hi: 1})
}
