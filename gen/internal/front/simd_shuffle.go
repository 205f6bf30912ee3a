package front

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

var shuffleIntrinsics = map[string]intrinsic{
	"Select": selectLanes, "SelectRegion": selectLanes, "SetSelect": setLanes, "SetRegion": setLanes,
	"Vec.WithLane": withLane, "Vec.Array": vectorAsArray, "Interleave": interleave, "Slide": slide, "SetPermute": setPermute,
	"Vec.Lane": func(l *lowerer, c *call) []*ir.Value {
		l.checkLane(c, c.arg(1), c.arg(0).Type.Lanes)
		return values(l.laneAt(c.arg(0), c.arg(1)))
	},
	"Permute": func(l *lowerer, c *call) []*ir.Value {
		v, index := c.arg(0), c.arg(1)
		l.sameLanes(l.vectorType(c).Lanes, index.Type.Lanes)
		l.checkLanes(c.outOfRange(), c.lane(1), index, l.Const(index.Type.With(ir.Bool), 1), l.Int(int64(v.Type.Lanes)))
		return values(l.permute(v, index))
	},
	"Lookup": func(l *lowerer, c *call) []*ir.Value { return values(l.Do(ir.Lookup, c.arg(0), c.arg(1))) },
	"Concat": func(l *lowerer, c *call) []*ir.Value {
		l.sameLanes(l.vectorType(c).Lanes, 2*c.arg(0).Type.Lanes)
		return values(l.concat(c.arg(0), c.arg(1)))
	},
}

func (l *lowerer) concat(lo, hi *ir.Value) *ir.Value {
	return l.Shuffle(ir.Picks(2*lo.Type.Lanes, 0, 1), lo, hi)
}

func (l *lowerer) checkLane(c *call, lane *ir.Value, lanes int) {
	n := l.Int(int64(lanes))
	l.check(c.outOfRange(), l.Do(ir.LtU, lane, n), lane, n)
}

// isWithin reports whether index is a constant whose lanes are all below n.
func isWithin(index *ir.Value, n int) bool {
	return index.Op == ir.Const && slices.Max(index.Table) < uint64(n)
}

func (l *lowerer) permute(v, index *ir.Value) *ir.Value {
	if isWithin(index, v.Type.Lanes) {
		return l.Shuffle(index.Table, v)
	}
	return l.Op(ir.Permute, index.Type.With(v.Type.Kind), v, index)
}

// laneAt returns the lane of v that the I64 lane names, or some value if there is none.
func (l *lowerer) laneAt(v, lane *ir.Value) *ir.Value {
	if isWithin(lane, v.Type.Lanes) {
		return l.Extract(v, int(lane.Table[0]))
	}
	return l.Extract(l.permute(v, l.spread(lane, laneNumbers(v.Type.Kind.Vector(1), v.Type.Lanes))), 0)
}

// withLaneAt returns v with the lane that the I64 lane names set to x.
func (l *lowerer) withLaneAt(v, lane, x *ir.Value) *ir.Value {
	if isWithin(lane, v.Type.Lanes) {
		return l.OpAux(ir.Insert, v.Type, int64(lane.Table[0]), v, x)
	}
	t := laneNumbers(v.Type, v.Type.Lanes)
	return l.Do(ir.Select, l.Do(ir.Eq, l.Steps(t, 1), l.spread(lane, t)), l.Splat(x, t.Lanes), v)
}

func withLane(l *lowerer, c *call) []*ir.Value {
	l.checkLane(c, c.arg(1), c.arg(0).Type.Lanes)
	return values(l.withLaneAt(c.arg(0), c.arg(1), c.arg(2)))
}

func vectorAsArray(l *lowerer, c *call) []*ir.Value {
	v := c.arg(0)
	if l.layoutOf(c.result).large {
		p := l.allocate(variableKey{c.pos, 1}, c.result)
		l.Store(p.root, p.offset, v)
		return l.load(p).leaves
	}
	lanes := make([]*ir.Value, v.Type.Lanes)
	for i := range lanes {
		lanes[i] = l.Extract(v, i)
	}
	return lanes
}

func interleave(l *lowerer, c *call) []*ir.Value {
	parts, total := l.variadic(c, 0), 0
	for _, part := range parts {
		total += part.Type.Lanes
	}
	l.sameLanes(l.vectorType(c).Lanes, total)
	picks := make([]uint64, total)
	for i := range picks {
		picks[i] = uint64(i%len(parts)*parts[0].Type.Lanes + i/len(parts))
	}
	return values(l.Shuffle(picks, parts...))
}

func slide(l *lowerer, c *call) []*ir.Value {
	t, n := c.arg(0).Type, c.arg(2)
	l.checkOrder(c.outOfRange(), n, l.Int(int64(t.Lanes)))
	t = laneNumbers(t, 2*t.Lanes)
	return values(l.permute(l.concat(c.arg(0), c.arg(1)), l.Do(ir.Add, l.Steps(t, 1), l.spread(n, t))))
}

// selection is lane numbers that have been checked: start plus each lane of steps, both I64.
type selection struct {
	start, steps *ir.Value
	extent       int // if not 0, the steps are constants from 0 to just below this
}

// selectionOf reads an offset and a stride, or a Region, that picks count lanes out of so many.
func (l *lowerer) selectionOf(c *call, count, lanes int) selection {
	t := ir.I64.Vector(count)
	s, numbers := selection{start: c.arg(1)}, l.Steps(t, 1)
	if region := c.args[1].leaves; len(region) == 1 {
		s.steps = l.Do(ir.Mul, numbers, l.spread(c.arg(2), t))
	} else {
		l.check(fault(c.operation()+": Region.Width is %d, and must be at least 1"), l.Do(ir.LtS, l.Int(0), region[1]), region[1], l.Int(0))
		width := l.spread(l.DoInt(ir.MaxS, region[1], 1), t)
		s.steps = l.Do(ir.Add,
			l.Do(ir.Mul, l.Do(ir.DivU, numbers, width), l.spread(region[2], t)),
			l.Do(ir.Mul, l.Do(ir.RemU, numbers, width), l.spread(region[3], t)))
	}
	suspect := l.Bool(true)
	if s.steps.Op == ir.Const {
		least, _ := l.Reduce(ir.MinS, s.steps).Int()
		if raised := l.DoInt(ir.Sub, s.steps, least); isWithin(raised, lanes) {
			s = selection{l.add(s.start, l.Int(least)), raised, int(slices.Max(raised.Table)) + 1}
			suspect = l.Do(ir.LtU, l.Int(int64(lanes-s.extent)), s.start)
		}
	}
	l.Rarely(suspect, func() []*ir.Value {
		l.checkLanes(c.outOfRange(), intType, s.indices(l, t), l.Const(t.With(ir.Bool), 1), l.Int(int64(lanes)))
		return nil
	}, nil)
	return s
}

func (s selection) indices(l *lowerer, t ir.Type) *ir.Value {
	return l.Do(ir.Add, l.Resize(ir.SExt, t.Kind, s.steps), l.spread(s.start, t))
}

func selectLanes(l *lowerer, c *call) []*ir.Value {
	v, t := c.arg(0), l.vectorType(c)
	return values(l.permute(v, l.selectionOf(c, t.Lanes, v.Type.Lanes).indices(l, laneNumbers(t, v.Type.Lanes))))
}

func setLanes(l *lowerer, c *call) []*ir.Value {
	p, w := l.deref(c.args[0]), c.arg(len(c.args)-1)
	v := l.load(p).one()
	s := l.selectionOf(c, w.Type.Lanes, v.Type.Lanes)
	if s.extent > 0 {
		v = l.overlay(v, w, s)
	} else {
		for i := range w.Type.Lanes {
			v = l.withLaneAt(v, l.add(s.start, l.Extract(s.steps, i)), l.Extract(w, i))
		}
	}
	l.store(p, scalar(p.typ, v))
	return nil
}

func setPermute(l *lowerer, c *call) []*ir.Value {
	p, index, w := l.deref(c.args[0]), c.arg(1), c.arg(2)
	v, mask := l.load(p).one(), l.fit(c.arg(3), w.Type.Lanes)
	l.sameLanes(w.Type.Lanes, index.Type.Lanes)
	l.checkLanes(c.outOfRange(), c.lane(1), index, mask, l.Int(int64(v.Type.Lanes)))
	index = l.Resize(ir.ZExt, ir.I32, index)
	if mask.Is(1) && isWithin(index, v.Type.Lanes) {
		v = l.overlay(v, w, selection{l.Int(0), index, int(slices.Max(index.Table)) + 1})
	} else { // no target can write a register's lanes by number
		lanes := l.Alloca(v.Type.Size())
		l.Store(lanes, l.Int(0), v)
		l.OpAux(ir.Scatter, ir.Type{}, int64(v.Type.Kind.Size()), lanes, l.Int(0), w, index, mask)
		v = l.Load(v.Type, lanes, l.Int(0))
	}
	l.store(p, scalar(p.typ, v))
	return nil
}

// overlay returns v with the lanes of w where a selection with constant steps puts them.
func (l *lowerer) overlay(v, w *ir.Value, s selection) *ir.Value {
	n := v.Type.Lanes
	if isWithin(s.start, n-s.extent+1) {
		picks := ir.Picks(n, 0, 1)
		for i, step := range s.steps.Table {
			picks[s.start.Table[0]+step] = uint64(n + i)
		}
		return l.Shuffle(picks, v, w)
	}
	// Lay w out as if the start were 0, then move it and the marks of its lanes up.
	t := laneNumbers(v.Type, n)
	picks, marks := make([]uint64, s.extent), make([]uint64, s.extent)
	for i, step := range s.steps.Table {
		picks[step], marks[step] = uint64(i), 1
	}
	from := l.Do(ir.Sub, l.Steps(t, 1), l.spread(s.start, t))
	covered := l.DoInt(ir.LtU, from, int64(s.extent))
	if slices.Contains(marks, 0) {
		covered = l.and(covered, l.DoInt(ir.Ne, l.permute(l.Lanes(t.Kind.Vector(s.extent), marks), from), 0))
	}
	return l.Do(ir.Select, covered, l.permute(l.Shuffle(picks, w), from), v)
}
