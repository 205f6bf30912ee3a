package emit

import (
	"github.com/lanes/lanes/gen/internal/ir"
)

// speculation is the state of a pass through the body that stores nothing and cannot panic.
// Where the real pass would exit or panic, it leaves the vector loop with the vector iteration undone.
type speculation struct {
	forwarded map[*ir.Value]forwardedStore // by load
}

func (e *emitter) speculate(carried []*ir.Value) {
	e.speculation = &speculation{forwarded: e.newForwardedStores()}
	e.startTrial(carried)
	e.region(e.plan.Body)
	e.speculation, e.trial = nil, nil
}

// forwardedStore stands in for the stores that a speculative pass skips, for a load of the iteration's own element.
// Both are Allocas, which simplify turns into values.
type forwardedStore struct{ lanes, written *ir.Value }

func (e *emitter) newForwardedStores() map[*ir.Value]forwardedStore {
	forwarded := map[*ir.Value]forwardedStore{}
	for _, a := range e.plan.Accesses {
		if len(e.plan.StoresSeenBy(a.Value)) > 0 {
			s := forwardedStore{e.Alloca(e.wide(a.Type).Size()), e.Alloca(e.lanes)}
			e.Store(s.written, e.Int(0), e.Const(ir.Bool.Vector(e.lanes), 0))
			forwarded[a.Value] = s
		}
	}
	return forwarded
}

func (e *emitter) storeForwarded(store *ir.Value) {
	for _, a := range e.plan.Accesses {
		if s, ok := e.speculation.forwarded[a.Value]; ok && e.plan.ReadsBack(a.Value, store) {
			v, mask := e.vector(store.Args[2]), e.active()
			e.Store(s.lanes, e.Int(0), e.Do(ir.Select, mask, v, e.Load(v.Type, s.lanes, e.Int(0))))
			e.Store(s.written, e.Int(0), e.Do(ir.Or, mask, e.Load(mask.Type, s.written, e.Int(0))))
		}
	}
}

func (e *emitter) loadForwarded(load *ir.Value) {
	if e.speculation == nil {
		return
	}
	if s, ok := e.speculation.forwarded[load]; ok {
		v := e.vectors[load]
		e.vectors[load] = e.Do(ir.Select, e.Load(v.Type.With(ir.Bool), s.written, e.Int(0)), e.Load(v.Type, s.lanes, e.Int(0)), v)
	}
}
