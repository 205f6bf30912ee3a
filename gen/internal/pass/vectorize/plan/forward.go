package plan

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// Forwarding is an element that an iteration stores under a mask and then loads. Such a load waits until the store
// has reached the cache, so the vector loop loads the element first, and blends the stores into that.
type Forwarding struct {
	Stores, Loads []*Access
	// Rivals are the other stores that come before a load. If the guard finds that one may be near, the loads are made after all.
	Rivals []*Access
}

func (p *Plan) findForwardings() {
	if !p.isLoop() {
		return
	}
	for _, load := range p.Accesses {
		stores := p.StoresSeenBy(load.Value)
		if !slices.ContainsFunc(stores, p.isMasked) || !p.Speculative[load.Value] || !p.isForwardable(load) {
			continue
		}
		f, sound := &Forwarding{}, true
		for _, store := range p.Accesses {
			_, known := store.Distance(load.Access)
			switch {
			case !store.Op.Writes() || !p.MayConflict(store, load):
			case store.ID > load.ID: // it runs after the load, which is in no inner loop
			case slices.Contains(stores, store.Value):
				f.Stores, sound = append(f.Stores, store), sound && p.isForwardable(store)
			default:
				f.Rivals, sound = append(f.Rivals, store), sound && !known && p.SameStride(store, load)
			}
		}
		if !sound {
			continue
		}
		// A later load of an element has the stores and the rivals of an earlier one, and more.
		i := slices.IndexFunc(p.Forwardings, func(old *Forwarding) bool { return old.Stores[0] == f.Stores[0] })
		if i < 0 {
			i, p.Forwardings = len(p.Forwardings), append(p.Forwardings, f)
		}
		f.Loads, p.Forwardings[i] = append(p.Forwardings[i].Loads, load), f
	}
}

func (p *Plan) isForwardable(a *Access) bool {
	return p.FormOf(a, true) == Contiguous && a.Region.Loop() == p.Body && p.SameStride(a, a) && a.Accessed().Kind != ir.Bool
}
