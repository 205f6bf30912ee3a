// Package mergestores is store merging: it turns a copy of adjacent scalars, as of a small array, into wide loads and stores.
// Adjacent stores of zero become one too.
package mergestores

import (
	"math/bits"

	"github.com/lanes/lanes/gen/internal/analysis/alias"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
)

// maxBytes is the narrowest vector register. A wider one would cost a scalar function more to set up than it saves.
const maxBytes = 16

// A move is some scalar stores, each just above the one before, of loads that lie likewise, or of zeros and with no loads.
// Only loads stand between its loads, and no access or check between its stores, so each set can be made where its last one stands.
type move struct{ loads, stores []*ir.Value }

// Run merges the copies in f.
func Run(f *ir.Func) *ir.Func {
	finder := finder{uses: f.Uses(), places: make([]place, f.NumValues()), moves: map[*ir.Value]*move{}}
	finder.region(f.Body)
	if len(finder.moves) == 0 {
		return f
	}
	c := simplify.NewCopier(f)
	loaded := map[*move]*ir.Value{}
	c.Visit = func(old *ir.Value) {
		switch m := finder.moves[old]; {
		case m == nil:
			c.Copy(old)
		case m.loads == nil:
			if old == m.stores[len(m.stores)-1] {
				merged(c, m.stores, ir.Type{}, c.Const(m.wideType(), 0))
			}
		case old == m.loads[len(m.loads)-1]:
			loaded[m] = merged(c, m.loads, m.wideType())
		case old == m.stores[len(m.stores)-1]:
			merged(c, m.stores, ir.Type{}, loaded[m])
		}
	}
	return ir.Prune(c.Run(f))
}

func (m *move) wideType() ir.Type {
	k, n := m.stores[0].Accessed().Kind, len(m.stores)
	if n*k.Size() < maxBytes {
		return ir.IntKind(n * k.Bits()).Scalar()
	}
	return k.Vector(n)
}

// merged adds one access for all of accesses, under all their guards.
func merged(c *ir.Copier, accesses []*ir.Value, t ir.Type, stored ...*ir.Value) *ir.Value {
	var guards ir.Guards
	for _, v := range accesses {
		guards = guards.With(c.GuardsOf(v))
	}
	first := accesses[0]
	return c.Guarded(guards, func() *ir.Value {
		return c.OpAux(first.Op, t, first.Aux, append(c.GetAll(first.Args[:2]), stored...)...)
	})
}

// place says how many operations, and how many effects, come before one in its region.
type place struct{ index, epoch int }

type finder struct {
	uses   []int
	places []place             // by ID
	moves  map[*ir.Value]*move // by each of their loads and stores
}

func (f *finder) region(r *ir.Region) {
	var run []*ir.Value
	epoch := 0
	for i, v := range r.Ops {
		f.places[v.ID] = place{i, epoch}
		if v.IsPure() {
			continue
		}
		if v.Op != ir.Load {
			epoch++
		}
		if len(run) > 0 && (!f.isCopy(v) || !f.continues(run[len(run)-1], v)) {
			f.cut(run)
			run = nil
		}
		if f.isCopy(v) {
			run = append(run, v)
		}
		for _, inner := range v.Regions {
			f.region(inner)
		}
	}
	f.cut(run)
}

// isCopy reports whether v stores a number that is zero, or was loaded for nothing else.
func (f *finder) isCopy(v *ir.Value) bool {
	if v.Op != ir.Store {
		return false
	}
	load := v.Args[2]
	return (load.Is(0) || load.Op == ir.Load && load.Region == v.Region && f.uses[load.ID] == 1) &&
		!load.Type.IsVector() && (load.Type.Kind.IsInt() || load.Type.Kind.IsFloat())
}

func (f *finder) continues(before, store *ir.Value) bool {
	if before.Args[2].Is(0) || store.Args[2].Is(0) {
		return before.Args[2].Is(0) && store.Args[2].Is(0) && isNext(before, store)
	}
	first, second := f.places[before.Args[2].ID], f.places[store.Args[2].ID]
	return first.epoch == second.epoch && first.index < second.index && isNext(before.Args[2], store.Args[2]) && isNext(before, store)
}

// isNext reports whether b accesses the element just above a's, through the same pointer.
func isNext(a, b *ir.Value) bool {
	distance, known := alias.AccessOf(b).Distance(alias.AccessOf(a))
	return known && distance == int64(a.Accessed().Size()) && a.Accessed() == b.Accessed() && a.Args[0] == b.Args[0]
}

// cut divides a run of stores into moves whose sizes are powers of two. Floats stay in vector registers.
func (f *finder) cut(run []*ir.Value) {
	for len(run) > 1 {
		k := run[0].Accessed().Kind
		n := min(1<<(bits.Len(uint(len(run)))-1), maxBytes/k.Size())
		if k.IsFloat() && n*k.Size() < maxBytes {
			return
		}
		m := &move{stores: run[:n]}
		for _, store := range m.stores {
			f.moves[store] = m
			if load := store.Args[2]; load.Op == ir.Load {
				m.loads, f.moves[load] = append(m.loads, load), m
			}
		}
		run = run[n:]
	}
}
