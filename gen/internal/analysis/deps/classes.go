package deps

import (
	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/alias"
	"github.com/lanes/lanes/gen/internal/ir"
)

// nearby is the most iterations over which a dependence is worked out. Further apart, two walks are likely never to meet.
const nearby = 16

// Separate puts the accesses into classes, so that a test of their extents can stand in for the dependences between classes.
// A store shares its class with what it is likely to meet. All that is left only reads, and is in class 0.
func (n *Nest) Separate() {
	classes := 0
	for _, store := range n.Accesses {
		if !store.Op.Writes() {
			continue
		}
		if store.Class == 0 {
			classes++
			store.Class = classes
		}
		for _, a := range n.Accesses {
			if a.Class != store.Class && n.likelyMeet(store, a) {
				n.join(a, store.Class)
			}
		}
	}
}

func (n *Nest) join(a *Access, class int) {
	old := a.Class
	for _, b := range n.Accesses {
		if b == a || old != 0 && b.Class == old {
			b.Class = class
		}
	}
}

func (n *Nest) likelyMeet(a, b *Access) bool {
	switch {
	case n.sameTable(a, b):
		return true
	case a.Root() != b.Root():
		return false
	case !alias.IsGlobal(a.Root()) || !a.Affine || !b.Affine:
		return true
	}
	subscripts, _ := n.subscripts(a, b)
	inStep := ir.All(subscripts, func(s subscript) bool {
		loop, d, ok := n.solve(s)
		return ok && (loop == nil || max(d.Lo, -d.Hi) <= nearby) || s.x.Equal(s.y)
	})
	x, hasX := n.Extent(a, &Needs{})
	y, hasY := n.Extent(b, &Needs{})
	slack := nearby * a.Size
	return inStep || !hasX || !hasY || looksPositive(x.Hi.Minus(y.Lo), slack) && looksPositive(y.Hi.Minus(x.Lo), slack)
}

// looksPositive reports whether p is above 0 once its factors are large. A constant beyond slack counts as large too,
// since it is the pitch of an array, which the factors then stay below.
func looksPositive(p affine.Polynomial, slack int64) bool {
	degree := 0
	for _, m := range p {
		degree = max(degree, len(m.Factors))
	}
	return len(p) > 0 && ir.All(p, func(m affine.Monomial) bool {
		return m.Scale > 0 || len(m.Factors) < degree && (len(m.Factors) > 0 || m.Scale >= -slack)
	})
}
