package plan

import (
	"github.com/lanes/lanes/gen/internal/analysis/alias"
	"github.com/lanes/lanes/gen/internal/ir"
)

// ReadsBack reports whether a load is of the very element that a store may have written in the same iteration.
func (p *Plan) ReadsBack(load, store *ir.Value) bool {
	if load.Op != ir.Load || store.Op != ir.Store || load.Type != store.Accessed() || !p.Varies(load) || p.IsPrivate(load.Args[0]) {
		return false
	}
	d, known := alias.AccessOf(load).Distance(alias.AccessOf(store))
	return known && d == 0 && p.IsOfCounter(load.Args[1]) && (store.ID < load.ID || load.Region.Loop() != p.Body)
}

// StoresSeenBy returns the stores that a load reads back in the same iteration.
func (p *Plan) StoresSeenBy(load *ir.Value) (stores []*ir.Value) {
	if load.Op == ir.Load {
		for _, v := range p.stores {
			if p.ReadsBack(load, v) {
				stores = append(stores, v)
			}
		}
	}
	return stores
}

// IsEarly reports whether a speculative pass needs v.
func (p *Plan) IsEarly(v *ir.Value) bool { return p.early[v] }
