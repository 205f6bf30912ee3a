package vectorize

import (
	"math"

	"github.com/lanes/lanes/gen/internal/ir"
)

// countByPopcount is a sum that counts the iterations in which a condition holds. Where a mask is a register of bits,
// counting those leaves the vector units to the comparisons, and there is nothing to combine after the loop.
type countByPopcount struct {
	*sum
	condition *ir.Value
}

// orCount returns s as a count of either sort, if it can be one.
func (p *plan) orCount(s *sum) recurrence {
	switch term := soleTerm(s.term); {
	case term == nil || term.Op != ir.ZExt || term.Args[0].Type.Kind != ir.Bool:
	case p.target.MaskRegisters:
		return &countByPopcount{s, term.Args[0]}
	case p.maskBytes(term.Args[0]) == ir.I32.Size():
		return &countInLanes{countByPopcount{s, term.Args[0]}}
	}
	return s
}

// maskBytes estimates the size of the lanes that a condition is found in.
func (p *plan) maskBytes(v *ir.Value) (size int) {
	if v.Op.IsCompare() || !v.Op.Lanewise() {
		return p.laneBytes(v)
	}
	for _, arg := range v.Args {
		size = max(size, p.maskBytes(arg))
	}
	return size
}

func (c *countByPopcount) start(_ *emitter, scalars []*ir.Value) []*ir.Value {
	return []*ir.Value{scalars[c.slot]}
}

func (c *countByPopcount) counted(e *emitter) *ir.Value {
	return e.contribution(e.vector(c.condition), e.Const(ir.Bool.Vector(e.lanes), 0))
}

func (c *countByPopcount) advance(e *emitter, state []*ir.Value) []*ir.Value {
	mask := c.counted(e)
	return []*ir.Value{e.Do(ir.Add, state[0], e.Convert(ir.Trunc, state[0].Type.Kind, e.countSet(mask)))}
}

func (c *countByPopcount) finish(_ *emitter, state, scalars []*ir.Value) { scalars[c.slot] = state[0] }

// countInLanes counts in the 32-bit lanes that its mask is in, and widens them only after the loop.
type countInLanes struct{ countByPopcount }

// countInLanesTrips keeps every lane's count in 32 bits: even the narrowest vector loop has minLanes.
const countInLanesTrips = minLanes * math.MaxUint32

func (c *countInLanes) start(e *emitter, _ []*ir.Value) []*ir.Value {
	return []*ir.Value{e.Const(ir.I32.Vector(min(e.lanes, e.perRegister(ir.I32))), 0)}
}

func (c *countInLanes) advance(e *emitter, state []*ir.Value) []*ir.Value {
	v := e.Convert(ir.SExt, ir.I32, c.counted(e))
	for v.Type != state[0].Type {
		v = e.halvesAdded(v)
	}
	return []*ir.Value{e.Do(ir.Sub, state[0], v)}
}

func (c *countInLanes) finish(e *emitter, state, scalars []*ir.Value) {
	total := scalars[c.slot]
	scalars[c.slot] = e.Do(ir.Add, total, e.Reduce(ir.Add, e.Resize(ir.ZExt, total.Type.Kind, state[0])))
}
