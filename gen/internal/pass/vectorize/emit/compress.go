package emit

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/recur"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/vectorize/plan"
)

// compressIndex is a running count seen from the branch that advances it, as in out[n] = v; n++.
// There the active lanes have consecutive values, so their stores are one compressing store.
type compressIndex struct{ *scan }

// compressIndex returns the state of a count that the plan has found to be one.
func (b *loopBuilder) compressIndex(count *recur.Scan) *compressIndex {
	i := slices.IndexFunc(b.scans, func(s *scan) bool { return s.Scan == count })
	return &compressIndex{b.scans[i]}
}

// at evaluates l with the compressIndex at value.
func (c *compressIndex) at(b *loopBuilder, l affine.Linear, value *ir.Value, get func(*ir.Value) *ir.Value) *ir.Value {
	return l.Build(b.Builder, ir.I64.Scalar(), func(v *ir.Value) *ir.Value {
		if v == b.plan.Param(c.Slot) {
			return value
		}
		return get(v)
	})
}

// check tests the first and the last position, unless the positions before and after them show that there is room.
func (c *compressIndex) check(e *emitter, v *ir.Value) {
	position, length := affine.Decompose(v.Args[1]), e.Get(v.Args[0].Args[1])
	first, end := c.at(e.loopBuilder, position, c.before, e.Get), c.at(e.loopBuilder, position, c.after, e.Get)
	beyond := e.Do(ir.LtU, length, e.Do(ir.MaxU, first, end))
	if e.trial != nil {
		e.failIf(beyond)
		return
	}
	e.Rarely(beyond, func() []*ir.Value {
		for _, test := range [][2]*ir.Value{{first, first}, {e.DoInt(ir.Sub, end, 1), length}} {
			e.raise(v, e.Do(ir.Or, e.Do(ir.Eq, first, end), e.Do(ir.LtU, test[0], length)), func(arg *ir.Value) *ir.Value {
				if arg == v.Args[1] {
					return test[1]
				}
				return e.Get(arg)
			})
		}
		return nil
	}, nil)
}

// storing returns the active lanes that the speculative pass has counted. Room has been checked for those alone,
// and a data race may make others active, since their condition may be loaded again.
func (c *compressIndex) storing(e *emitter) *ir.Value { return e.within(c.counted) }

func (c *compressIndex) store(e *emitter, a *plan.Access) {
	if s := e.bufferOf(func(s *compressBuffer) bool { return s.access == a }); s != nil {
		s.store(e)
		return
	}
	ptr, offset, v := e.Get(a.Ptr()), c.at(e.loopBuilder, a.Offset, c.before, e.Get), e.stored(a)
	e.guarded(ir.StoreCompress, ir.Type{}, 0, operands(ptr, offset, v, c.storing(e)), a)
}

// startsBehind returns whether the first store would end before the second iteration's load begins.
func (c *compressIndex) startsBehind(g *guard, load, store *plan.Access) *ir.Value {
	written := g.DoInt(ir.Add, c.at(g.loopBuilder, store.Offset, g.state[c.Slot], g.Get), store.Size)
	shift := g.between(g.Get(load.Ptr().Root()), g.Get(store.Ptr().Root()))
	return g.Do(ir.LeS, g.Do(ir.Add, shift, written), g.DoInt(ir.Add, g.first.Value(load.Args[1]), load.Stride))
}
