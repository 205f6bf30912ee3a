package recur

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// Seldom is a group of values that an iteration keeps unless a test of them passes: the two greatest, an extreme over
// two keys, a first match, the state of a scanner. Such a test mostly fails, and as long as it does they are invariant.
type Seldom struct{ Slots []Slot }

// Key returns the first member.
func (s *Seldom) Key() Slot { return s.Slots[0] }

// groupSeldom replaces the Serial ones among all by a Seldom, if they are one. It takes in the values that are replaced with them.
func (a *Analysis) groupSeldom(all []Recurrence) []Recurrence {
	var members uint64
	for _, r := range all {
		if _, serial := r.(*Serial); serial {
			members |= 1 << r.Key()
		}
	}
	if members == 0 {
		return all
	}
	for before := uint64(0); members != before; {
		before = members
		for _, r := range all {
			k := r.Key()
			related := a.Depends[a.Next(k)]&members != 0 || slices.ContainsFunc(slotsOf(members), func(j Slot) bool { return a.Follows(a.Next(j), k) })
			if x, ok := r.(*ArgExtreme); related && (!ok || !x.Keyed) && a.keepingTests(a.Next(k), k) != 0 {
				members |= 1 << k
			}
		}
	}
	group := &Seldom{slotsOf(members)}
	for _, k := range group.Slots {
		if t := a.Param(k).Type; t.Kind == ir.Ptr || t.IsVector() || a.keepingTests(a.Next(k), k)&members == 0 {
			return all
		}
	}
	return append(slices.DeleteFunc(all, func(r Recurrence) bool { return members>>r.Key()&1 != 0 }), group)
}

func slotsOf(members uint64) (slots []Slot) {
	for k := range Slot(MaxCarried) {
		if members>>k&1 != 0 {
			slots = append(slots, k)
		}
	}
	return slots
}

// keepingTests returns the carried values on which it depends whether v is k as it was, or 0 if it never is.
func (a *Analysis) keepingTests(v *ir.Value, k Slot) uint64 {
	type answer struct {
		keeps  bool
		tested uint64
	}
	known := map[*ir.Value]answer{a.Param(k): {keeps: true}}
	var ask func(v *ir.Value) answer
	ask = func(v *ir.Value) answer {
		if own, ok := known[v]; ok || !a.body.Contains(v) {
			return own
		}
		var own answer
		choices, tested := ir.Choices(v), a.Depends[v]
		switch {
		case choices != nil:
			tested = a.Depends[v.Definer().Args[0]]
		case picksOperand(v):
			choices = v.Args
		case v.Op == ir.Add && slices.ContainsFunc(v.Args, mayBeZero): // as simplify writes "if c { x += d }"
			i := slices.IndexFunc(v.Args, mayBeZero)
			choices, tested = v.Args[1-i:2-i], a.Depends[v.Args[i].Definer().Args[0]]
		}
		for _, choice := range choices {
			if inner := ask(choice); inner.keeps {
				own = answer{true, own.tested | inner.tested | tested}
			}
		}
		known[v] = own
		return own
	}
	return ask(v).tested
}

// mayBeZero reports whether v is a choice of 0 or something else.
func mayBeZero(v *ir.Value) bool {
	return slices.ContainsFunc(ir.Choices(v), func(choice *ir.Value) bool { return choice.Is(0) })
}

// picksOperand reports whether v is always one of its two operands.
func picksOperand(v *ir.Value) bool {
	switch v.Op {
	case ir.MinS, ir.MinU, ir.MaxS, ir.MaxU, ir.FMin, ir.FMax, ir.FLesser, ir.FGreater:
		return true
	}
	return v.Type.Kind == ir.Bool && (v.Op == ir.And || v.Op == ir.Or)
}
