package peel

import (
	"maps"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// assumption reads a loop's body as if some of its Bools were known.
type assumption struct {
	body   *ir.Region
	truths map[*ir.Value]truth
}

type truth uint8

const (
	unknown truth = iota
	isFalse
	isTrue
)

func truthOf(holds bool) truth {
	if holds {
		return isTrue
	}
	return isFalse
}

func (t truth) not() truth { return [...]truth{isFalse: isTrue, isTrue: isFalse}[t] }

func assume(body *ir.Region, truths map[*ir.Value]truth) assumption {
	a := assumption{body, map[*ir.Value]truth{}}
	maps.Copy(a.truths, truths)
	return a
}

func (a assumption) truth(v *ir.Value) truth {
	t, seen := a.truths[v]
	if !seen && v.Type == ir.Bool.Scalar() {
		t = a.decide(v)
		a.truths[v] = t
	}
	return t
}

func (a assumption) decide(v *ir.Value) truth {
	switch v.Op {
	case ir.Const:
		return truthOf(v.Is(1))
	case ir.Not:
		return a.truth(v.Args[0]).not()
	case ir.And, ir.Or, ir.AndNot:
		x, y, decisive := a.truth(v.Args[0]), a.truth(v.Args[1]), truthOf(v.Op == ir.Or)
		if v.Op == ir.AndNot {
			y = y.not()
		}
		if x == decisive || y == decisive {
			return decisive
		}
		return min(x, y)
	}
	if choices := a.choices(v); choices != nil && a.truth(choices[0]) == a.truth(choices[len(choices)-1]) {
		return a.truth(choices[0])
	}
	return unknown
}

// choices returns the one or two values that a choice in the body may pick, or nil if v is none.
func (a assumption) choices(v *ir.Value) []*ir.Value {
	choices := ir.Choices(v)
	if choices == nil || !a.body.Contains(v) {
		return nil
	}
	switch a.truth(v.Definer().Args[0]) {
	case isTrue:
		return choices[:1]
	case isFalse:
		return choices[1:]
	}
	return choices
}

// outcomes takes the next value of a parameter apart: the values that may replace it, and the conditions that decide.
func (a assumption) outcomes(param *ir.Value) (values, conds []*ir.Value) {
	seen := map[*ir.Value]bool{param: true}
	var visit func(v *ir.Value)
	visit = func(v *ir.Value) {
		if seen[v] {
			return
		}
		seen[v] = true
		choices := a.choices(v)
		if choices == nil {
			values = append(values, v)
			return
		}
		conds = append(conds, v.Definer().Args[0])
		for _, choice := range choices {
			visit(choice)
		}
	}
	visit(next(param))
	return values, conds
}

// feeds reports whether a parameter has a say in its own next value, other than by being kept.
func (a assumption) feeds(param *ir.Value) bool {
	seen := map[*ir.Value]bool{}
	var reads func(v *ir.Value) bool
	reads = func(v *ir.Value) bool {
		if seen[v] || !a.body.Contains(v) || a.truth(v) != unknown {
			return false
		}
		seen[v] = true
		if choices := a.choices(v); choices != nil {
			return reads(v.Definer().Args[0]) || slices.ContainsFunc(choices, reads)
		}
		found := v == param
		v.Definer().EachUse(func(used *ir.Value) { found = found || reads(used) })
		return found
	}
	values, conds := a.outcomes(param)
	return slices.ContainsFunc(append(values, conds...), reads)
}

// next returns what a loop's parameter is on the following trip.
func next(param *ir.Value) *ir.Value {
	return param.Region.Out[slices.Index(param.Region.Params, param)]
}
