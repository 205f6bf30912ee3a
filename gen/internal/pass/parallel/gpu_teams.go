package parallel

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/recur"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/internal/groupframe"
)

// If each iteration walks along a row of its own, neighbouring threads would be a row apart. So a team takes the iteration.
// Its threads share out the inner loops that only reduce and map, and all run the rest alike.

// findShared returns the outermost loops in r that a team can share out.
func (m *mapper) findShared(r *ir.Region) (shared []*ir.Value) {
	for _, v := range r.Ops {
		if m.canShare(v) {
			shared = append(shared, v)
			continue
		}
		for _, inner := range v.Regions {
			shared = append(shared, m.findShared(inner)...)
		}
	}
	return shared
}

func (m *mapper) canShare(loop *ir.Value) bool {
	if loop.Op != ir.For || len(loop.Exits()) > 0 || m.ranges.Trips(loop) < groupframe.SubGroupSize/2 {
		return false
	}
	_, reduces := m.reductionsOf(loop)
	body := loop.Body()
	return reduces && !body.Has(func(v *ir.Value) bool {
		switch {
		case !v.Op.Writes() || m.tableOf(v) != nil:
			return false
		case m.isOwn(v):
			return !body.Contains(v.Args[0].Root())
		}
		return v.Op != ir.Store || m.slopeOf(v, body) < int64(v.Accessed().Size()) || body.Has(func(other *ir.Value) bool {
			return m.mayMeet(v, other) && !m.isInStep(v, other, body) && spanBefore(other, body) == nil
		})
	})
}

// reductionsOf returns the operation of each value that a loop carries, if they may all be folded in any order.
func (m *mapper) reductionsOf(loop *ir.Value) (ops []ir.Op, ok bool) {
	if len(loop.Results) > recur.MaxCarried {
		return nil, false
	}
	ops = make([]ir.Op, len(loop.Results))
	for _, found := range analysisOf(m.old, loop).Classify() {
		switch c := found.(type) {
		case *recur.Sum:
			ops[c.Slot] = ir.Add
		case *recur.Reduction:
			if m.old.Fast || c.Op != ir.FAdd && c.Op != ir.FMul {
				ops[c.Slot] = c.Op
			}
		}
	}
	return ops, !slices.Contains(ops, ir.Invalid)
}

// walksAlongRow reports whether a loop steps through memory that the next parallel iteration does not have beside it.
func (m *mapper) walksAlongRow(loop *ir.Value) bool {
	const near = 64 // bytes
	innermost := m.levels[len(m.levels)-1]
	return loop.Body().Has(func(v *ir.Value) bool {
		if !isAccess(v) || m.isOwn(v) || !m.follows(v.Args[1], innermost) || !m.follows(v.Args[1], loop) {
			return false
		}
		step, _ := affine.Expand(v.Args[1]).Around(innermost.Body().Index)
		bytes, known := step.Int()
		return !known || bytes == 0 || max(bytes, -bytes) > near
	})
}

func (m *mapper) mayMeet(store, other *ir.Value) bool {
	return other != store && isAccess(other) && !m.isOwn(other) && other.Args[0].Root().Op != ir.Data && m.tableOf(other) == nil
}

func (m *mapper) isInStep(store, other *ir.Value, body *ir.Region) bool {
	return (other.Op == ir.Load || other.Op == ir.Store) && m.slopeOf(other, body) == m.slopeOf(store, body)
}

// spanBefore returns the narrowest span of an access that is known in front of body, or nil.
func spanBefore(access *ir.Value, body *ir.Region) *ir.Value {
	for ptr := access.Args[0]; ptr.Op == ir.Span; ptr = ptr.Args[0] {
		if !body.Contains(ptr) {
			return ptr
		}
	}
	return nil
}

// isIndependent returns whether the iterations of an inner loop are: each store stays within one step of an access
// that moves with it, or else misses all that the other may touch.
func (m *mapper) isIndependent(loop, count *ir.Value) *ir.Value {
	body, ok := loop.Body(), m.Bool(true)
	if body.Has(func(v *ir.Value) bool { return m.tableOf(v) != nil }) {
		ok = m.grid[IndependentParam] // the CPU has tested that nothing else lies in a table
	}
	offsetOf := func(access *ir.Value) *ir.Value {
		return affine.At(m.Copier, body, m.Get(loop.Start())).Value(access.Args[1])
	}
	body.Walk(func(store *ir.Value) {
		if store.Op != ir.Store || m.isOwn(store) || m.tableOf(store) != nil {
			return
		}
		step := m.slopeOf(store, body) * loop.Aux
		reach := m.DoInt(ir.Mul, m.DoInt(ir.MinU, count, ir.MaxLength), step)
		body.Walk(func(other *ir.Value) {
			if !m.mayMeet(store, other) {
				return
			}
			// Offsets count from the first store.
			origin := m.Do(ir.Sub, m.Op(ir.PtrDiff, ir.I64.Scalar(), m.Get(other.Args[0].Root()), m.Get(store.Args[0].Root())), offsetOf(store))
			var lo, hi *ir.Value
			together, size := m.Bool(false), int64(other.Accessed().Size())
			if m.isInStep(store, other, body) {
				lo = m.Do(ir.Add, origin, offsetOf(other))
				hi = m.DoInt(ir.Add, m.Do(ir.Add, lo, reach), max(size-step, 0))
				together = m.Do(ir.And, m.Do(ir.LeS, m.Int(int64(store.Accessed().Size())-step), lo), m.DoInt(ir.LeS, lo, step-size))
			} else {
				span := spanBefore(other, body)
				lo, hi = m.Do(ir.Add, origin, m.Get(span.Args[1])), m.Do(ir.Add, origin, m.Get(span.Args[2]))
			}
			ok = m.Do(ir.And, ok, m.Do(ir.Or, together, m.Do(ir.Or, m.DoInt(ir.LeS, hi, 0), m.Do(ir.LeS, reach, lo))))
		})
	})
	return ok
}

// shareOut gives the threads of a team the strips of a loop in turn. If its iterations depend on each other, the first thread takes all.
func (m *mapper) shareOut(loop *ir.Value) {
	ops, _ := m.reductionsOf(loop)
	inits, starts := m.GetAll(loop.Carried()), make([]*ir.Value, len(ops))
	for k, op := range ops {
		starts[k] = m.Bits(inits[k].Type, identityOf(op, inits[k].Type.Kind))
	}
	width := 1
	if loop.Aux == 1 {
		width = m.widthOf(loop)
	}
	start := m.Get(loop.Start())
	count := countBetween(m.Builder, start, m.Get(loop.End()), loop.Aux)
	strips, independent := m.strips(count, width), m.isIndependent(loop, count)
	first := m.Do(ir.Select, m.Do(ir.Or, independent, m.DoInt(ir.Eq, m.thread(), 0)), m.thread(), strips)
	var results []*ir.Value
	m.apartFromOthers(writes(loop), func() {
		state := m.runBursts(loop, first, count, width, independent, starts)
		results = m.stride(state[0], strips, m.Do(ir.Select, independent, m.threads(), m.Int(1)), state[1:], func(i *ir.Value, carried []*ir.Value) []*ir.Value {
			return m.runStrip(loop, m.Do(ir.Add, start, m.DoInt(ir.Mul, i, int64(width)*loop.Aux)), width, independent, carried)
		})
	})
	for k, op := range ops {
		m.Set(loop.Results[k], m.Do(op, m.reduce(op, results[k]), inits[k]))
	}
	m.Set(loop.Final, m.Do(ir.Add, start, m.DoInt(ir.Mul, count, loop.Aux)))
}

// byOne has one thread of a team make a store.
func (m *mapper) byOne(store func()) {
	m.apartFromOthers(true, func() { m.when(m.DoInt(ir.Eq, m.thread(), 0), store) })
}

// apartFromOthers adds code in which the threads of a team differ. If it stores, barriers keep it from what the others do before and after.
func (m *mapper) apartFromOthers(stores bool, add func()) {
	meet := func() {
		if stores {
			m.OpAux(ir.Barrier, ir.Type{}, int64(ir.WorkGroup))
		}
	}
	meet()
	m.inTeam = false
	add()
	m.inTeam = true
	meet()
}
