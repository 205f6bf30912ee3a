package plan

import (
	"github.com/lanes/lanes/gen/internal/ir"
)

// Butterfly is an item's index id^flips, as in sorting networks and butterflies. If the ids of a vector iteration are an aligned
// block then so are the indices, in another order, and a plain access with a permutation replaces a gather or a scatter.
type Butterfly struct{ Index, ID, Flips *ir.Value }

// findButterfly reports whether a is one, and then keeps the loop to one register of it.
func (p *Plan) findButterfly(a *Access) bool {
	if p.Loop == nil || p.Loop.Mode != ir.Items || a.Stride != 0 || len(a.VaryingPart.Terms) != 1 || a.Accessed().Kind == ir.Ptr {
		return false
	}
	index := a.VaryingPart.Terms[0].Value
	if index.Op != ir.Xor || a.VaryingPart.Terms[0].Scale != a.Size {
		return false
	}
	for i, id := range index.Args {
		if flips := index.Args[1-i]; p.Shapes[id] == (Shape{Stride: 1}) && p.ofCounter[id] && p.Uniform(flips) {
			a.Butterfly = &Butterfly{index, id, flips}
			p.maxLanes = min(p.maxLanes, p.Target.VectorBytes/int(a.Size))
			return true
		}
	}
	return false
}
