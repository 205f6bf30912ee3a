package vectorize

import (
	"github.com/lanes/lanes/gen/internal/analysis/alias"
	"github.com/lanes/lanes/gen/internal/ir"
)

// dry is the state of a pass through the body that stores nothing and cannot panic.
// Where the real pass would exit or panic, it leaves the vector loop with the trip undone.
type dry struct {
	forwarded map[*ir.Value]forwardedStore // by load
}

func (e *emitter) dryRun(carried []*ir.Value) {
	e.dry = &dry{forwarded: e.newForwardedStores()}
	e.startTrial(carried)
	e.region(e.body)
	e.dry, e.trial = nil, nil
}

// forwardedStore stands in for the stores that a dry run skips, for a load of the iteration's own element.
// Both are Allocas, which simplify turns into values.
type forwardedStore struct{ lanes, written *ir.Value }

// readsBack reports whether a load is of the very element that a store may have written in the same iteration.
func (p *plan) readsBack(load, store *ir.Value) bool {
	if load.Op != ir.Load || store.Op != ir.Store || load.Type != store.Accessed() || !p.varies(load) || p.isPrivate(load.Args[0]) {
		return false
	}
	d, known := alias.AccessOf(load).Distance(alias.AccessOf(store))
	return known && d == 0 && p.isOfCounter(load.Args[1]) && (store.ID < load.ID || load.Region.Loop() != p.body)
}

func (p *plan) storesSeenBy(load *ir.Value) (stores []*ir.Value) {
	if load.Op == ir.Load {
		for _, v := range p.stores {
			if p.readsBack(load, v) {
				stores = append(stores, v)
			}
		}
	}
	return stores
}

func (e *emitter) newForwardedStores() map[*ir.Value]forwardedStore {
	shadows := map[*ir.Value]forwardedStore{}
	for _, a := range e.accesses {
		if len(e.storesSeenBy(a.Value)) > 0 {
			s := forwardedStore{e.Alloca(e.wide(a.Type).Size()), e.Alloca(e.lanes)}
			e.Store(s.written, e.Int(0), e.Const(ir.Bool.Vector(e.lanes), 0))
			shadows[a.Value] = s
		}
	}
	return shadows
}

func (e *emitter) storeShadow(store *ir.Value) {
	for _, a := range e.accesses {
		if s, ok := e.dry.forwarded[a.Value]; ok && e.readsBack(a.Value, store) {
			v, mask := e.vector(store.Args[2]), e.active()
			e.Store(s.lanes, e.Int(0), e.Do(ir.Select, mask, v, e.Load(v.Type, s.lanes, e.Int(0))))
			e.Store(s.written, e.Int(0), e.Do(ir.Or, mask, e.Load(mask.Type, s.written, e.Int(0))))
		}
	}
}

func (e *emitter) loadShadow(load *ir.Value) {
	if e.dry == nil {
		return
	}
	if s, ok := e.dry.forwarded[load]; ok {
		v := e.vectors[load]
		e.vectors[load] = e.Do(ir.Select, e.Load(v.Type.With(ir.Bool), s.written, e.Int(0)), e.Load(v.Type, s.lanes, e.Int(0)), v)
	}
}
