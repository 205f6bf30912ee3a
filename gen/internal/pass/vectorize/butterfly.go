package vectorize

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// butterfly is an item's index id^flips, as in sorting networks and butterflies. If the ids of a trip are an aligned
// block then so are the indices, in another order, and a plain access with a permutation replaces a gather or a scatter.
type butterfly struct{ index, id, flips *ir.Value }

// findButterfly reports whether a is one, and then keeps the loop to one register of it.
func (p *plan) findButterfly(a *access) bool {
	if p.loop == nil || p.loop.Mode != ir.Items || a.stride != 0 || len(a.varyingPart.Terms) != 1 || a.Accessed().Kind == ir.Ptr {
		return false
	}
	index := a.varyingPart.Terms[0].Value
	if index.Op != ir.Xor || a.varyingPart.Terms[0].Scale != a.size {
		return false
	}
	for i, id := range index.Args {
		if flips := index.Args[1-i]; p.shapes[id] == (shape{stride: 1}) && p.ofCounter[id] && p.uniform(flips) {
			a.butterfly = &butterfly{index, id, flips}
			p.maxLanes = min(p.maxLanes, p.target.VectorBytes/int(a.size))
			return true
		}
	}
	return false
}

// alignButterflies leaves to the scalar loop a row whose first id does not start a block.
func (g *guard) alignButterflies() {
	for _, a := range g.accesses {
		if a.butterfly != nil {
			g.limit(g.foreverIf(g.DoInt(ir.Eq, g.DoInt(ir.And, g.first.Value(a.butterfly.id), int64(g.widths[0]-1)), 0)))
		}
	}
}

// block returns the least index of the trip.
func (e *emitter) block(x *butterfly) *ir.Value {
	return e.Do(ir.Xor, e.Get(x.id), e.DoInt(ir.And, e.Get(x.flips), -int64(e.lanes)))
}

// exchanged takes v from the order of the lanes to that of memory, or back.
func (e *emitter) exchanged(a *access, v *ir.Value) *ir.Value {
	t := ir.IntKind(8 * int(a.size)).Vector(e.lanes)
	switch {
	case v.Is(1):
		return v
	case v.Type.Kind == ir.Bool:
		return e.DoInt(ir.Ne, e.exchanged(a, e.Convert(ir.SExt, t.Kind, v)), 0)
	}
	flips := e.Resize(ir.SExt, t.Kind, e.DoInt(ir.And, e.Get(a.butterfly.flips), int64(e.lanes-1)))
	return e.Op(ir.Permute, v.Type, v, e.Do(ir.Xor, e.Steps(t, 1), e.Splat(flips, e.lanes)))
}

func (e *emitter) blockAddress(a *access) (ptr, offset *ir.Value) {
	e.note(a.Value, Interleaved)
	at := e.address(a)
	return at.ptr, e.Do(ir.Add, at.offset, e.DoInt(ir.Mul, e.block(a.butterfly), a.size))
}

func (e *emitter) loadButterfly(a *access, t ir.Type) *ir.Value {
	ptr, offset := e.blockAddress(a)
	return e.exchanged(a, e.loadMasked(a, t, ptr, offset, e.exchanged(a, e.active())))
}

func (e *emitter) storeButterfly(a *access) {
	ptr, offset := e.blockAddress(a)
	e.storeMasked(ptr, offset, e.exchanged(a, e.stored(a)), e.exchanged(a, e.active()), a)
}

// checkButterfly reports whether v checks a butterfly's index, and then looks at the lanes only if the block's end fails.
func (e *emitter) checkButterfly(v *ir.Value) bool {
	ok := v.Args[0]
	if ok.Op != ir.LtU || !e.uniform(ok.Args[1]) {
		return false
	}
	i := slices.IndexFunc(e.accesses, func(a *access) bool { return a.butterfly != nil && a.butterfly.index == ok.Args[0] })
	if i < 0 {
		return false
	}
	last := e.DoInt(ir.Add, e.block(e.accesses[i].butterfly), int64(e.lanes-1))
	e.Rarely(e.Do(ir.LeU, e.Get(ok.Args[1]), last), func() []*ir.Value {
		e.checkLanes(v)
		return nil
	}, nil)
	return true
}
