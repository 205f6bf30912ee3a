package emit

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/vectorize/plan"
)

// rivalsAreNear returns whether a rival may store, in one vector iteration, to an element that is forwarded.
// That is so if a slice is passed twice, which the vector loops allow.
func (g *guard) rivalsAreNear() *ir.Value {
	var windows []unsafeDistances
	for _, f := range g.plan.Forwardings {
		for _, rival := range f.Rivals {
			windows = append(windows, unsafeDistancesOf(rival, f.Loads[0], plan.AnyDistance, g.plan.Widths[0]))
		}
	}
	return g.inAnyOf(windows)
}

// startForwarding loads each forwarded element into an Alloca, which simplify turns into values. The guard has admitted those loads.
func (e *emitter) startForwarding() {
	e.forwarded = map[*plan.Access]*ir.Value{}
	for _, f := range e.plan.Forwardings {
		load := f.Loads[0]
		e.recompute(load.Args[1])
		t := e.wide(load.Type)
		cell := e.Alloca(t.Size())
		e.Store(cell, e.Int(0), e.Op(ir.LoadMasked, t, e.Get(load.Ptr().Root()), e.Get(load.Args[1]), e.active()))
		for _, a := range slices.Concat(f.Stores, f.Loads) {
			e.forwarded[a] = cell
		}
	}
}

// forward blends a store into its element.
func (e *emitter) forward(store *plan.Access) {
	if cell := e.forwarded[store]; cell != nil {
		v := e.stored(store)
		e.Store(cell, e.Int(0), e.orElse(e.mask, v, e.Load(v.Type, cell, e.Int(0))))
	}
}

// loadOrForward is load, unless a has its lanes from the stores before it.
func (e *emitter) loadOrForward(a *plan.Access, t ir.Type) *ir.Value {
	cell := e.forwarded[a]
	if cell == nil {
		return e.load(a, t)
	}
	return e.Rarely(e.guard.rivalsNear, func() []*ir.Value { return []*ir.Value{e.load(a, t)} }, just(e.Load(t, cell, e.Int(0))))[0]
}
