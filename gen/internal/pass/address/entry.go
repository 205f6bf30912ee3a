package address

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/alias"
	"github.com/lanes/lanes/gen/internal/ir"
)

// manyPointers is the number of a loop's pointers from which computing them in vain shows.
const manyPointers = 6

// hasCostlyEntry reports whether v is an inner loop that may make no iteration and needs many pointers, as the remainder of a stencil's row does.
func hasCostlyEntry(v *ir.Value) bool {
	if v.Op != ir.For || v.Entered || v.Region.Loop() == nil || v.Body().Has((*ir.Value).IsLoop) {
		return false
	}
	var bases [][]affine.Term
	v.Body().Walk(func(op *ir.Value) {
		if !op.Op.Reads() && !op.Op.Writes() {
			return
		}
		base, _ := split(alias.AccessOf(op).Offset, v.Body())
		if !slices.ContainsFunc(bases, func(known []affine.Term) bool { return slices.Equal(known, base.Terms) }) {
			bases = append(bases, base.Terms)
		}
	})
	return len(bases) >= manyPointers
}

// copyIfEntered copies a loop behind its first test, so that its pointers are computed after that.
func copyIfEntered(c *ir.Copier, old *ir.Value) {
	inits, start, end := c.GetAll(old.Carried()), c.Get(old.Start()), c.Get(old.End())
	c.SetAll(old.Defs(), c.If(c.Do(ir.LtS, start, end), func() []*ir.Value {
		loop := c.CopyFor(old, start, end, inits)
		loop.Entered = true
		return loop.Defs()
	}, func() []*ir.Value { return append(inits, start) }))
}
