package parallel

import (
	"slices"
	"unsafe"

	"github.com/lanes/lanes/gen/internal/analysis/predicate"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
	"github.com/lanes/lanes/internal/groupframe"
	"github.com/lanes/lanes/internal/loopframe"
)

// On a GPU the range is cut into units: Width iterations for one thread, or one iteration for a team, which is a whole group.
// Each group takes a stretch of the units, and is a chunk to the CPU's code, which tests for independence and merges.
// With one group of one thread, and no leave to widen, the iterations run in the source's order.

// Mapping says how a kernel divides its loop.
type Mapping struct {
	Width int
	Team  bool
}

// The parameters that a kernel has after those of its loop.
const (
	PartialsParam    = iota // a pointer to the slots of each group
	UnitsParam              // of each group
	IndependentParam        // a Bool
	GridParams
)

// ToKernel turns a simplified function with a parallel loop into a work-item kernel, which may use teams if that is allowed.
func ToKernel(f *ir.Func, teams bool) (*ir.Func, Mapping) {
	loop := findLoop(f)
	if loop == nil {
		panic(ir.Errorf(f.Pos, "a parallel loop of this function never makes an iteration: remove it"))
	}
	m := &mapper{rewriter: newRewriter(f, loop), Mapping: Mapping{Width: 1}}
	m.refuseUnportable()
	m.Func.Spread, m.Func.Kernel = nil, &ir.Kernel{Groups: true}
	for _, kind := range []ir.Kind{ir.Ptr, ir.I64, ir.Bool} {
		m.grid = append(m.grid, m.Param(m.Func.Body, kind.Scalar()))
	}
	innermost := m.levels[len(m.levels)-1]
	if teams {
		m.shared = m.findShared(innermost.Body())
	}
	if m.Team = slices.ContainsFunc(m.shared, m.walksAlongRow); !m.Team {
		m.shared, m.Width = nil, m.widthOf(innermost)
	}
	m.Visit = m.visit
	m.Hand(f.Body.Entry, m.Func.Body.Entry.Passed())
	m.VisitAll(f.Body.Ops)
	return simplify.Run(m.Func), m.Mapping
}

// mapper copies a parallel loop into a kernel.
type mapper struct {
	*rewriter
	Mapping
	grid   []*ir.Value
	shared []*ir.Value // the inner loops that a team shares out

	unit    []*ir.Value // the number of the iteration in each loop of the range; in the innermost, of the strip
	inTeam  bool        // all threads of the group run the present code alike
	changed func(old *ir.Value) bool
}

func (m *mapper) refuseUnportable() {
	for in := m.loop.Region; in.Owner != nil; in = in.Parent {
		if !in.Owner.Cond().ComparesAddresses() {
			m.refuse(m.loop, "on a GPU a parallel loop must be counted for all values of its bounds and its step: count with an int, by a constant")
		}
	}
	for _, c := range m.carried {
		if x, ok := c.(*indexOfExtreme); ok {
			m.refuse(x.candidate, "on a GPU a parallel loop cannot compare with the element at its best index: keep the best value in a variable too")
		}
	}
	for _, t := range m.tables {
		for _, access := range t.accesses {
			if _, hasAtomic := atomics[t.op]; !hasAtomic || t.kind.Size() < 4 || !m.isPlainUpdate(access) {
				m.refuse(access, "on a GPU this must be an atomic update: a sum, minimum, maximum or bitwise fold of 32 or 64 bits, once for each element")
			}
		}
	}
}

var atomics = map[ir.Op]ir.AtomicKind{
	ir.Add: ir.AtomicAdd, ir.FAdd: ir.AtomicAdd, ir.And: ir.AtomicAnd, ir.Or: ir.AtomicOr, ir.Xor: ir.AtomicXor,
	ir.MinS: ir.AtomicMinS, ir.FMin: ir.AtomicMinS, ir.FLesser: ir.AtomicMinS, ir.MinU: ir.AtomicMinU,
	ir.MaxS: ir.AtomicMaxS, ir.FMax: ir.AtomicMaxS, ir.FGreater: ir.AtomicMaxS, ir.MaxU: ir.AtomicMaxU,
}

// isPlainUpdate reports whether an access is one of a load and a store with no other store between them.
func (m *mapper) isPlainUpdate(access *ir.Value) bool {
	cell := m.cellOf(access)
	if len(cell) != 2 || cell[0].Region != cell[1].Region {
		return false
	}
	ops := access.Region.Ops
	return !slices.ContainsFunc(ops[slices.Index(ops, cell[0]):slices.Index(ops, cell[1])], writes)
}

func writes(v *ir.Value) bool { return v.Has(func(op *ir.Value) bool { return op.Op.Writes() }) }

func (m *mapper) visit(old *ir.Value) {
	switch t := m.tableOf(old); {
	case m.late[old] != nil, m.changed != nil && m.changed(old):
	case old == m.loop:
		m.mapLoop()
	case old.Op == ir.If && old.Regions[1].Contains(m.loop): // the CPU's code has made this test for overlap
		m.Hand(old.Regions[1].Entry, m.Here())
		m.VisitAll(old.Regions[1].Ops)
	case slices.Contains(m.levels, old):
		m.SetAll(old.Results, m.runUnit(old, m.GetAll(old.Carried())))
	case slices.Contains(m.shared, old):
		m.shareOut(old)
	case t != nil && old.Op == ir.Load:
		m.Set(old, m.Bits(old.Type, identityOf(t.op, t.kind)))
	case m.inTeam && old.Op.Writes() && !m.isOwn(old):
		m.byOne(func() { m.copyStore(old) })
	case old.Op.Writes():
		m.copyStore(old)
	default:
		m.copy(old)
	}
}

// copyStore makes an atomic of a store to a table, whose load has given the identity.
func (m *mapper) copyStore(old *ir.Value) {
	if t := m.tableOf(old); t != nil {
		m.OpAux(ir.Atomic, t.kind.Scalar(), int64(atomics[t.op]), m.GetAll(old.Args)...)
	} else {
		m.Copy(old)
	}
}

func (m *mapper) thread() *ir.Value { return m.OpAux(ir.LocalID, ir.I64.Scalar(), 0) }

func (m *mapper) threads() *ir.Value {
	return m.OpAux(ir.BoxField, ir.I64.Scalar(), int64(unsafe.Offsetof(groupframe.Frame{}.Size)))
}

func (m *mapper) group() *ir.Value {
	return m.OpAux(ir.BoxField, ir.I64.Scalar(), int64(unsafe.Offsetof(groupframe.Frame{}.GroupID)))
}

func (m *mapper) reduce(op ir.Op, x *ir.Value) *ir.Value {
	return m.OpAux(ir.Collective, x.Type, ir.GroupOp{Kind: ir.GroupReduce, Scope: ir.WorkGroup, Op: op}.Pack(), x)
}

func (m *mapper) when(cond *ir.Value, then func()) {
	m.If(cond, func() []*ir.Value {
		then()
		return nil
	}, nil)
}

// stride adds a loop over the numbers from first, step apart, that are below end.
func (m *mapper) stride(first, end, step *ir.Value, inits []*ir.Value, body func(i *ir.Value, carried []*ir.Value) []*ir.Value) []*ir.Value {
	return m.Loop(append([]*ir.Value{first}, inits...), func(state []*ir.Value) []*ir.Value {
		m.Exit(m.Do(ir.LeS, end, state[0]), state...)
		return append([]*ir.Value{m.Do(ir.Add, state[0], step)}, body(state[0], state[1:])...)
	}).Results[1:]
}

// strips returns how many of so many iterations each hold count.
func (m *mapper) strips(count *ir.Value, width int) *ir.Value {
	return m.DoInt(ir.DivU, m.DoInt(ir.Add, count, int64(width-1)), int64(width))
}

func (m *mapper) mapLoop() {
	counts, units := make([]*ir.Value, len(m.levels)), m.Int(1)
	for i, level := range m.levels {
		counts[i] = m.known.iterations(level)
		if i == len(m.levels)-1 {
			counts[i] = m.strips(counts[i], m.Width)
		}
		units = m.Do(ir.Mul, units, counts[i])
	}
	first := m.Do(ir.Mul, m.group(), m.grid[UnitsParam])
	end := m.Do(ir.MinS, units, m.Do(ir.Add, first, m.grid[UnitsParam]))
	inits := m.GetAll(m.loop.Carried())
	starts := slices.Clone(inits)
	for _, c := range m.carried {
		c.start(m.rewriter, starts)
	}
	run := func(unit *ir.Value, carried []*ir.Value) []*ir.Value {
		m.unit = m.unflatten(unit, counts)
		return m.runUnit(m.loop, carried)
	}
	if !m.Team {
		m.foldThreads(m.Do(ir.Add, first, m.thread()), end, inits, starts, run)
		return
	}
	m.inTeam = true
	results := m.stride(first, end, m.Int(1), starts, run)
	m.when(m.DoInt(ir.Eq, m.thread(), 0), func() {
		for k, v := range results {
			m.storePartial(k, v)
		}
	})
}

// unflatten returns a unit's number in each loop. A GPU divides 32 bits several times as fast.
func (m *mapper) unflatten(unit *ir.Value, counts []*ir.Value) []*ir.Value {
	numbers := make([]*ir.Value, len(counts))
	for i := len(counts) - 1; i > 0; i-- {
		count := m.DoInt(ir.MaxS, counts[i], 1)
		divide := func(kind ir.Kind) func() []*ir.Value {
			return func() []*ir.Value {
				return []*ir.Value{m.Convert(ir.ZExt, ir.I64, m.Do(ir.DivU, m.Convert(ir.Trunc, kind, unit), m.Convert(ir.Trunc, kind, count)))}
			}
		}
		outer := m.If(m.DoInt(ir.LtU, m.Do(ir.Or, unit, count), 1<<32), divide(ir.I32), divide(ir.I64))[0]
		unit, numbers[i] = outer, m.Do(ir.Sub, unit, m.Do(ir.Mul, outer, count))
	}
	numbers[0] = unit
	return numbers
}

// runUnit runs what the present unit has of a loop of the range.
func (m *mapper) runUnit(loop *ir.Value, carried []*ir.Value) []*ir.Value {
	level, start := slices.Index(m.levels, loop), m.Get(loop.Start())
	m.Set(loop.Final, m.Do(ir.MaxS, start, m.Get(loop.End())))
	if level < len(m.levels)-1 {
		return m.iterate(loop, m.Do(ir.Add, start, m.unit[level]), carried)
	}
	return m.runStrip(loop, m.Do(ir.Add, start, m.DoInt(ir.Mul, m.unit[level], int64(m.Width))), m.Width, m.grid[IndependentParam], carried)
}

func (m *mapper) iterate(loop, counter *ir.Value, carried []*ir.Value) []*ir.Value {
	m.Set(loop.Body().Index, counter)
	m.SetAll(loop.Body().Params, carried)
	return m.InlineUnder(m.Here(), loop.Body())
}

func (m *mapper) storePartial(slot int, x *ir.Value) {
	at := m.DoInt(ir.Add, m.DoInt(ir.Mul, m.group(), int64(len(m.loop.Results))), int64(slot))
	m.Store(m.grid[PartialsParam], m.DoInt(ir.Mul, at, loopframe.SlotSize), x)
}

// foldThreads runs a thread's units, and folds what the threads of the group have carried. Their units are interleaved,
// so for values that are replaced each thread also keeps the unit that its own come from.
func (m *mapper) foldThreads(first, end *ir.Value, inits, starts []*ir.Value, run func(*ir.Value, []*ir.Value) []*ir.Value) {
	var kept []replaced
	for _, c := range m.carried {
		if c, ok := c.(replaced); ok {
			kept = append(kept, c)
		}
	}
	slots, none := len(starts), m.Int(-1)
	state := m.stride(first, end, m.threads(), slices.Concat(starts, slices.Repeat([]*ir.Value{none}, len(kept))), func(unit *ir.Value, before []*ir.Value) []*ir.Value {
		fresh := slices.Clone(before[:slots])
		for _, c := range kept {
			for _, k := range c.members() {
				fresh[k] = starts[k]
			}
		}
		own := run(unit, fresh)
		after := slices.Concat(own, before[slots:])
		for i, c := range kept {
			for _, k := range c.members() {
				after[k] = before[k]
			}
			after[slots+i] = m.Do(ir.Select, m.replace(c, after, own, inits), unit, before[slots+i])
		}
		return after
	})
	for _, c := range m.carried {
		if c, ok := c.(reduction); ok {
			total := m.reduce(c.op, state[c.slot])
			m.when(m.DoInt(ir.Eq, m.thread(), 0), func() { m.storePartial(int(c.slot), total) })
		}
	}
	for i, c := range kept {
		m.when(m.isWinner(c, state, state[slots+i]), func() {
			for _, k := range c.members() {
				m.storePartial(int(k), state[k])
			}
		})
	}
}

// isWinner returns whether this thread has the values that the source would keep. If no thread has any, that is the first.
func (m *mapper) isWinner(c replaced, state []*ir.Value, unit *ir.Value) *ir.Value {
	pick, none := ir.MaxS, m.Int(-1)
	if x, ok := c.(*extreme); ok && x.order != ir.Invalid {
		key, equal := state[x.slots[0]], ir.Eq
		if key.Type.Kind.IsFloat() {
			equal = ir.FEq
		}
		unit = m.Do(ir.Select, m.Do(equal, key, m.reduce(x.keyOp(), key)), unit, none)
		if predicate.Loosened(x.order) != ir.Invalid {
			pick = ir.MinU
		}
	}
	winner := m.reduce(pick, unit)
	return m.Do(ir.And, m.Do(ir.Eq, unit, winner), m.Do(ir.Or, m.Do(ir.Ne, winner, none), m.DoInt(ir.Eq, m.thread(), 0)))
}
