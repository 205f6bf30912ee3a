// Package predicate reads a condition as a conjunction of comparisons, and a select or a min/max as a conditional update.
package predicate

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// Condition is X Op Y, or the Bool X if Op is Invalid, or its negation if Op is Not.
type Condition struct {
	Op   ir.Op
	X, Y *ir.Value
}

// Orders reports whether c says that x is below y, or at most y.
func (c Condition) Orders(x, y *ir.Value) bool {
	return c.X == x && c.Y == y && Family(c.Op) != ir.Invalid
}

// IsStrict reports whether c is an ordering that equal values fail.
func (c Condition) IsStrict() bool { return Loosened(c.Op) != ir.Invalid }

// IsOrdering reports whether op is an integer less-than or less-or-equal.
func IsOrdering(op ir.Op) bool { return op >= ir.LtS && op <= ir.LeU }

var inverses = map[ir.Op]ir.Op{
	ir.Eq: ir.Ne, ir.Ne: ir.Eq, ir.FEq: ir.FNe, ir.FNe: ir.FEq,
	ir.LtS: ir.LeS, ir.LeS: ir.LtS, ir.LtU: ir.LeU, ir.LeU: ir.LtU,
}

// Inverse returns the comparison of y with x that is the negation of x op y, or Invalid.
func Inverse(op ir.Op) ir.Op { return inverses[op] }

var loosened = map[ir.Op]ir.Op{ir.LtS: ir.LeS, ir.LtU: ir.LeU, ir.FLt: ir.FLe}

// Loosened returns the at-most that goes with a less-than, or Invalid.
func Loosened(op ir.Op) ir.Op { return loosened[op] }

// Family returns the less-than that orders numbers as op does: signed, unsigned or as floats. It is Invalid if op is no ordering.
func Family(op ir.Op) ir.Op {
	for strict, loose := range loosened {
		if op == strict || op == loose {
			return strict
		}
	}
	return ir.Invalid
}

// Conjuncts returns conditions that together say that cond is holds.
func Conjuncts(cond *ir.Value, holds bool) []Condition {
	switch {
	case cond.Op == ir.Not:
		return Conjuncts(cond.Args[0], !holds)
	case cond.Op == ir.And && holds, cond.Op == ir.Or && !holds:
		return append(Conjuncts(cond.Args[0], holds), Conjuncts(cond.Args[1], holds)...)
	case cond.Op.IsCompare() && holds:
		return comparison(cond.Op, cond.Args[0], cond.Args[1])
	case Inverse(cond.Op) != ir.Invalid:
		return comparison(Inverse(cond.Op), cond.Args[1], cond.Args[0])
	case holds:
		return []Condition{{X: cond}}
	}
	return []Condition{{Op: ir.Not, X: cond}}
}

// comparison spells a test for equality in one way, so that equal conditions compare equal.
func comparison(op ir.Op, x, y *ir.Value) []Condition {
	if op.Commutes() && x.ID > y.ID {
		x, y = y, x
	}
	return []Condition{{op, x, y}}
}

// strictOrders gives the test under which an extreme takes a new value, and whether that is the smaller one.
var strictOrders = map[ir.Op]struct {
	test    ir.Op
	smaller bool
}{
	ir.MinS: {ir.LtS, true}, ir.MinU: {ir.LtU, true}, ir.FLesser: {ir.FLt, true},
	ir.MaxS: {ir.LtS, false}, ir.MaxU: {ir.LtU, false}, ir.FGreater: {ir.FLt, false},
}

// Replacement reads v as: value if all of when hold, and otherwise kept.
func Replacement(v, kept *ir.Value) (when []Condition, value *ir.Value) {
	if choices := ir.Choices(v); slices.Contains(choices, kept) {
		taken := 1 - slices.Index(choices, kept)
		when, value = Replacement(choices[taken], kept)
		return append(Conjuncts(v.Definer().Args[0], taken == 0), when...), value
	}
	if order, ok := strictOrders[v.Op]; ok && (v.Args[1] == kept || v.Args[0] == kept && v.Op.Commutes()) {
		value = v.Args[1-slices.Index(v.Args, kept)]
		if order.smaller {
			return []Condition{{order.test, value, kept}}, value
		}
		return []Condition{{order.test, kept, value}}, value
	}
	return nil, v
}
