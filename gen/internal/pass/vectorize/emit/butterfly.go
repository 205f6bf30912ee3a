package emit

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/vectorize/plan"
)

// alignButterflies leaves to the scalar loop a row whose first id does not start a block.
func (g *guard) alignButterflies() {
	for _, a := range g.plan.Accesses {
		if a.Butterfly != nil {
			g.limit(g.foreverIf(g.DoInt(ir.Eq, g.DoInt(ir.And, g.first.Value(a.Butterfly.ID), int64(g.plan.Widths[0]-1)), 0)))
		}
	}
}

// block returns the least index of the vector iteration.
func (e *emitter) block(x *plan.Butterfly) *ir.Value {
	return e.Do(ir.Xor, e.Get(x.ID), e.DoInt(ir.And, e.Get(x.Flips), -int64(e.lanes)))
}

// exchanged takes v from the order of the lanes to that of memory, or back.
func (e *emitter) exchanged(a *plan.Access, v *ir.Value) *ir.Value {
	t := ir.IntKind(8 * int(a.Size)).Vector(e.lanes)
	switch {
	case v.Is(1):
		return v
	case v.Type.Kind == ir.Bool:
		return e.DoInt(ir.Ne, e.exchanged(a, e.Convert(ir.SExt, t.Kind, v)), 0)
	}
	flips := e.Resize(ir.SExt, t.Kind, e.DoInt(ir.And, e.Get(a.Butterfly.Flips), int64(e.lanes-1)))
	return e.Op(ir.Permute, v.Type, v, e.Do(ir.Xor, e.Steps(t, 1), e.Splat(flips, e.lanes)))
}

func (e *emitter) blockAddress(a *plan.Access) (ptr, offset *ir.Value) {
	at := e.address(a)
	return at.ptr, e.Do(ir.Add, at.offset, e.DoInt(ir.Mul, e.block(a.Butterfly), a.Size))
}

func (e *emitter) loadButterfly(a *plan.Access, t ir.Type) *ir.Value {
	ptr, offset := e.blockAddress(a)
	return e.exchanged(a, e.loadMasked(a, t, ptr, offset, e.exchanged(a, e.active())))
}

func (e *emitter) storeButterfly(a *plan.Access) {
	ptr, offset := e.blockAddress(a)
	e.storeMasked(ptr, offset, e.exchanged(a, e.stored(a)), e.exchanged(a, e.active()), a)
}

// checkButterfly reports whether v checks a butterfly's index, and then looks at the lanes only if the block's end fails.
func (e *emitter) checkButterfly(v *ir.Value) bool {
	ok := v.Args[0]
	if ok.Op != ir.LtU || !e.plan.Uniform(ok.Args[1]) {
		return false
	}
	i := slices.IndexFunc(e.plan.Accesses, func(a *plan.Access) bool { return a.Butterfly != nil && a.Butterfly.Index == ok.Args[0] })
	if i < 0 {
		return false
	}
	last := e.DoInt(ir.Add, e.block(e.plan.Accesses[i].Butterfly), int64(e.lanes-1))
	e.Rarely(e.Do(ir.LeU, e.Get(ok.Args[1]), last), func() []*ir.Value {
		e.checkLanes(v)
		return nil
	}, nil)
	return true
}
