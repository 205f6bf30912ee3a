package peel

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/predicate"
	"github.com/lanes/lanes/gen/internal/ir"
)

// findExclusions drops the else from "if v < lo {...} else if v > hi {...}". Once lo <= hi, no v meets both
// conditions, and the two only move apart.
func findExclusions(loop *ir.Value) rewrite {
	body := loop.Body()
	needless, facts := map[*ir.Value]*ir.Value{}, []fact(nil)
	body.Walk(func(v *ir.Value) {
		if v.Op != ir.Select || v.Type.IsVector() {
			return
		}
		for side, kept := range v.Args[1:] {
			other := v.Args[2-side]
			replacing, _ := predicate.Replacement(other, kept)
			if apart := exclusion(body, predicate.Conjuncts(v.Args[0], side == 0), replacing); apart != nil {
				needless[v], facts = other, append(facts, apart)
			}
		}
	})
	if len(needless) == 0 {
		return nil
	}
	return func(h *handover) {
		h.build(facts, h.asWritten, func() []*ir.Value {
			return h.copyBody(func(old *ir.Value) {
				if same := needless[old]; same != nil {
					h.Set(old, h.Get(same))
				} else {
					h.Copy(old)
				}
			})
		})
	}
}

// exclusion returns a lasting fact under which these conditions and those cannot all hold, or nil.
func exclusion(body *ir.Region, these, those []predicate.Condition) fact {
	for _, c := range these {
		for _, d := range those {
			for _, pair := range [][2]predicate.Condition{{c, d}, {d, c}} {
				if apart := keptApart(body, pair[0], pair[1]); apart != nil {
					return apart
				}
			}
		}
	}
	return nil
}

// keptApart is exclusion for v < lo and hi < v.
func keptApart(body *ir.Region, below, above predicate.Condition) fact {
	family, lo, hi := predicate.Family(below.Op), below.Y, above.X
	if family == ir.Invalid || family != predicate.Family(above.Op) || below.X != above.Y || !slices.Contains(body.Params, lo) || !slices.Contains(body.Params, hi) {
		return nil
	}
	moves := func(param *ir.Value, down bool) bool {
		when, value := predicate.Replacement(next(param), param)
		return slices.ContainsFunc(when, func(c predicate.Condition) bool {
			return predicate.Family(c.Op) == family && (down && c.Orders(value, param) || !down && c.Orders(param, value))
		})
	}
	if !moves(lo, true) || !moves(hi, false) {
		return nil
	}
	op := family
	if below.IsStrict() || above.IsStrict() {
		op = predicate.Loosened(op)
	}
	return func(h *handover) *ir.Value { return h.Do(op, h.Get(lo), h.Get(hi)) }
}
