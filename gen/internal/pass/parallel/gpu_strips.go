package parallel

import (
	"cmp"
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/internal/gpuframe"
)

// A strip is some adjacent iterations for one thread. Where they are independent, it makes all their loads first
// and all their stores last, so that those become wide ones.

// The sizes count the operations of all iterations.
const (
	maxStripSize   = 1200
	maxBurstSize   = 400
	maxBurstStrips = 4
)

// strip is what can be moved in a loop's body.
type strip struct {
	checks []*ir.Value // linear in the counter
	loads  []*ir.Value // that only those guard, and that no store precedes
	stores []*ir.Value // of adjacent elements, that no other access follows
}

func (m *mapper) stripOf(body *ir.Region) (s strip) {
	allTested, stored := true, false
	for _, v := range body.Ops {
		if v.Op == ir.Check && affine.IsLinearTest(v.Args[0], body) {
			s.checks = append(s.checks, v)
			continue
		}
		isSafe := allTested || ir.All(v.Guards, func(g ir.Guard) bool {
			return !body.Contains(g.At) || g.At == body.Entry || !g.All && slices.Contains(s.checks, g.At)
		})
		if v.Op == ir.Load && !stored && isSafe && m.slopeOf(v, body) != 0 {
			s.loads = append(s.loads, v)
		}
		allTested, stored = allTested && !v.Has(ir.Check.Is), stored || writes(v)
	}
	for _, v := range slices.Backward(body.Ops) {
		if v.Op == ir.Store && m.slopeOf(v, body) == int64(v.Accessed().Size()) && v.Accessed().Kind != ir.Bool {
			s.stores = slices.Insert(s.stores, 0, v)
		} else if v.Has(isAccess) && !slices.Contains(s.loads, v) {
			break
		}
	}
	return s
}

// slopeOf returns the bytes by which a scalar access to one slice moves with each iteration, or 0.
func (m *mapper) slopeOf(access *ir.Value, body *ir.Region) int64 {
	slope, linear := affine.Slope(access.Args[1], body)
	if !linear || !affine.OfCounter(body)(access.Args[0]) || body.Contains(access.Args[0].Root()) || access.Accessed().IsVector() || m.isOwn(access) || m.tableOf(access) != nil {
		return 0
	}
	return slope
}

// widthOf returns how many iterations fill the widest access with the narrowest elements.
func (m *mapper) widthOf(loop *ir.Value) int {
	body, width := loop.Body(), 1
	if body.Has((*ir.Value).IsLoop) {
		return width
	}
	s := m.stripOf(body)
	for _, access := range slices.Concat(s.loads, s.stores) {
		if slope := m.slopeOf(access, body); slope > 0 && slope&(slope-1) == 0 {
			width = max(width, gpuframe.WideAlign/int(slope))
		}
	}
	for width > 1 && width*body.Size() > maxStripSize {
		width /= 2
	}
	return width
}

// runStrip runs the iterations of a loop from first on, as far as it has them.
func (m *mapper) runStrip(loop, first *ir.Value, width int, independent *ir.Value, carried []*ir.Value) []*ir.Value {
	if width == 1 {
		return m.iterate(loop, first, carried)
	}
	left := m.Do(ir.Sub, m.Get(loop.End()), first)
	isWhole := m.Do(ir.And, independent, m.passes(loop, first, m.Int(int64(width)), left))
	return m.Rarely(m.Do(ir.Not, isWhole), func() []*ir.Value {
		each := m.For(m.Int(0), m.DoInt(ir.MinS, left, int64(width)), 1, carried, func(i *ir.Value, carried []*ir.Value) []*ir.Value {
			return m.iterate(loop, m.Do(ir.Add, first, i), carried)
		})
		each.Mode = ir.Short
		return each.Results
	}, func() []*ir.Value { return m.runWide(loop, []*ir.Value{first}, width, carried) })
}

// passes returns whether count iterations from first on are among those that are left, and pass the linear checks.
func (m *mapper) passes(loop, first, count, left *ir.Value) *ir.Value {
	ok := m.Do(ir.LeS, count, left)
	for _, check := range m.stripOf(loop.Body()).checks {
		ok = m.Do(ir.And, ok, m.Do(ir.LeU, count, affine.At(m.Copier, loop.Body(), first).TripsWhile(check.Args[0])))
	}
	return ok
}

// runBursts runs a thread's strips of a shared loop, from number first on, several at a time so that more loads are in flight.
// It returns the number of the first that is left, and then what the loop carries.
func (m *mapper) runBursts(loop, first, count *ir.Value, width int, independent *ir.Value, carried []*ir.Value) []*ir.Value {
	state := append([]*ir.Value{first}, carried...)
	depth := min(maxBurstStrips, maxBurstSize/(width*loop.Body().Size()))
	if width == 1 || depth < 2 {
		return state
	}
	depth &^= 1
	apart := m.DoInt(ir.Mul, m.threads(), int64(width))
	reach := m.DoInt(ir.Add, m.DoInt(ir.Mul, apart, int64(depth-1)), int64(width))
	return m.Loop(state, func(state []*ir.Value) []*ir.Value {
		done := m.DoInt(ir.Mul, state[0], int64(width))
		firsts := []*ir.Value{m.Do(ir.Add, m.Get(loop.Start()), done)}
		m.Exit(m.Do(ir.Not, m.Do(ir.And, independent, m.passes(loop, firsts[0], reach, m.Do(ir.Sub, count, done)))), state...)
		for i := 1; i < depth; i++ {
			firsts = append(firsts, m.Do(ir.Add, firsts[i-1], apart))
		}
		next := m.Do(ir.Add, state[0], m.DoInt(ir.Mul, m.threads(), int64(depth)))
		return append([]*ir.Value{next}, m.runWide(loop, firsts, width, state[1:])...)
	}).Results
}

// runWide runs whole strips that pass their linear checks.
func (m *mapper) runWide(loop *ir.Value, firsts []*ir.Value, width int, carried []*ir.Value) []*ir.Value {
	s, guards := m.stripOf(loop.Body()), m.Guards
	m.Guards = nil
	defer func() { m.Guards = guards }()
	loaded := make([]map[*ir.Value][]*ir.Value, len(firsts))
	for i, first := range firsts {
		loaded[i] = m.loadAhead(loop.Body(), s.loads, first, width)
	}
	for i, first := range firsts {
		carried = m.runLoaded(loop, s, loaded[i], first, width, carried)
	}
	return carried
}

func (m *mapper) runLoaded(loop *ir.Value, s strip, loaded map[*ir.Value][]*ir.Value, first *ir.Value, width int, carried []*ir.Value) []*ir.Value {
	body, stored := loop.Body(), map[*ir.Value][]*ir.Value{}
	for lane := range width {
		m.changed = func(old *ir.Value) bool {
			switch {
			case loaded[old] != nil:
				m.Set(old, loaded[old][lane])
			case slices.Contains(s.stores, old):
				stored[old] = append(stored[old], m.Get(old.Args[2]))
			default:
				return slices.Contains(s.checks, old)
			}
			return true
		}
		carried = m.iterate(loop, m.DoInt(ir.Add, first, int64(lane)), carried)
	}
	m.changed = nil
	for _, old := range s.stores {
		lanes := m.Splat(stored[old][0], width)
		for lane, x := range stored[old][1:] {
			lanes = m.OpAux(ir.Insert, lanes.Type, int64(lane+1), lanes, x)
		}
		m.Store(m.objectIn(old, body), affine.At(m.Copier, body, first).Value(old.Args[1]), lanes)
	}
	return carried
}

// objectIn returns the pointer of an access without the subslices that the iterations of body make.
func (m *mapper) objectIn(access *ir.Value, body *ir.Region) *ir.Value {
	ptr := access.Args[0]
	for body.Contains(ptr) {
		ptr = ptr.Args[0]
	}
	return m.Get(ptr)
}

// loadAhead makes the loads of each iteration of a strip, those of one stream by rising address, for the back end to merge.
func (m *mapper) loadAhead(body *ir.Region, loads []*ir.Value, first *ir.Value, width int) map[*ir.Value][]*ir.Value {
	type instance struct {
		load         *ir.Value
		stream, lane int
		offset       int64
	}
	var all []instance
	loaded := map[*ir.Value][]*ir.Value{}
	for _, load := range loads {
		offset := affine.Decompose(load.Args[1])
		stream := slices.IndexFunc(loads, func(other *ir.Value) bool {
			return other.Args[0].Root() == load.Args[0].Root() && slices.Equal(affine.Decompose(other.Args[1]).Terms, offset.Terms)
		})
		loaded[load] = make([]*ir.Value, width)
		for lane := range width {
			all = append(all, instance{load, stream, lane, offset.Const + int64(lane)*m.slopeOf(load, body)})
		}
	}
	slices.SortStableFunc(all, func(a, b instance) int { return cmp.Or(a.stream-b.stream, cmp.Compare(a.offset, b.offset)) })
	for _, x := range all {
		m.Pos = x.load.Pos
		offset := affine.At(m.Copier, body, m.DoInt(ir.Add, first, int64(x.lane))).Value(x.load.Args[1])
		loaded[x.load][x.lane] = m.Load(x.load.Type, m.objectIn(x.load, body), offset)
	}
	return loaded
}
