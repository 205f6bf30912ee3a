package recur

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/predicate"
	"github.com/lanes/lanes/gen/internal/ir"
)

// ArgExtreme is a group of values that are replaced together on some iterations: the best so far and what
// is kept beside it, or just the last to meet a condition.
type ArgExtreme struct {
	members uint64
	Slots   []Slot // the key first, if there is one
	Keyed   bool
	Order   predicate.Condition   // under which the key is replaced
	When    []predicate.Condition // all that must hold
}

// Key returns the first member.
func (x *ArgExtreme) Key() Slot { return x.Slots[0] }

func (a *Analysis) sees(c predicate.Condition, members uint64) bool {
	return a.DependsOf(c.X, c.Y)&members != 0
}

// asArgExtreme returns the group whose key is k, or nil.
func (a *Analysis) asArgExtreme(k Slot) *ArgExtreme {
	key := a.Param(k)
	when, value := predicate.Replacement(a.Next(k), key)
	t := &ArgExtreme{members: 1 << k, Slots: []Slot{k}, Keyed: true, When: when}
	for j := range Slot(len(a.body.Params)) {
		if j != k && a.Follows(a.Next(j), k) {
			t.members, t.Slots = t.members|1<<j, append(t.Slots, j)
		}
	}
	isOrder := func(c predicate.Condition) bool { return c.Orders(key, value) || c.Orders(value, key) }
	i := slices.IndexFunc(when, isOrder)
	// An extreme alone is a plain reduction, except that strict floats must keep the first of two zeros.
	if i < 0 || len(t.Slots) == 1 && (key.Type.Kind.IsInt() || a.fast) && a.asReduction(k) != nil || a.Observed(t.members) {
		return nil
	}
	if len(t.Slots) > 1 && key.Type.Kind.IsInt() {
		// An integer extreme does not say how it breaks ties. The first value beside it does, and the others must agree.
		own, _ := predicate.Replacement(a.Next(t.Slots[1]), a.Param(t.Slots[1]))
		if loose := (predicate.Condition{Op: predicate.Loosened(when[i].Op), X: when[i].X, Y: when[i].Y}); slices.Contains(own, loose) {
			when[i] = loose
		}
	}
	for _, j := range t.Slots {
		own, value := predicate.Replacement(a.Next(j), a.Param(j))
		if j != k && !SameSet(own, when) || a.Depends[value]&t.members != 0 || value.Type.Kind == ir.Ptr {
			return nil
		}
	}
	t.Order = when[i]
	for _, c := range when {
		switch sameWay := c.Orders(t.Order.X, t.Order.Y) && predicate.Family(c.Op) == predicate.Family(t.Order.Op); {
		case sameWay && c.IsStrict():
			t.Order = c
		case !sameWay && a.sees(c, t.members):
			return nil
		}
	}
	return t
}

// SameSet reports whether a and b hold the same conditions.
func SameSet(a, b []predicate.Condition) bool {
	lacks := func(list []predicate.Condition) func(predicate.Condition) bool {
		return func(c predicate.Condition) bool { return !slices.Contains(list, c) }
	}
	return !slices.ContainsFunc(a, lacks(b)) && !slices.ContainsFunc(b, lacks(a))
}

func (a *Analysis) asLastMatch(k Slot) Recurrence {
	when, value := predicate.Replacement(a.Next(k), a.Param(k))
	circular := a.Follows(value, k) || slices.ContainsFunc(when, func(c predicate.Condition) bool { return a.sees(c, 1<<k) })
	if when == nil || circular || a.Observed(1<<k) {
		return nil
	}
	return &ArgExtreme{members: 1 << k, Slots: []Slot{k}, When: when}
}
