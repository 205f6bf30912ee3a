package emit

import (
	"math"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/vectorize/plan"
)

// countByPopcount is a sum that counts the iterations in which a condition holds. Where a mask is a register of bits,
// counting those leaves the vector units to the comparisons, and there is nothing to combine after the loop.
type countByPopcount struct {
	sum
	condition *ir.Value
}

func (c *countByPopcount) start(_ *emitter, scalars []*ir.Value) []*ir.Value {
	return []*ir.Value{scalars[c.Slot]}
}

func (c *countByPopcount) counted(e *emitter) *ir.Value {
	return e.contribution(e.vector(c.condition), e.Const(ir.Bool.Vector(e.lanes), 0))
}

func (c *countByPopcount) advance(e *emitter, state []*ir.Value) []*ir.Value {
	mask := c.counted(e)
	return []*ir.Value{e.Do(ir.Add, state[0], e.Convert(ir.Trunc, state[0].Type.Kind, e.countSet(mask)))}
}

func (c *countByPopcount) finish(_ *emitter, state, scalars []*ir.Value) { scalars[c.Slot] = state[0] }

// countInLanes counts in the 32-bit lanes that its mask is in, and widens them only after the loop.
type countInLanes struct{ countByPopcount }

// countInLanesIterations keeps every lane's count in 32 bits: even the narrowest vector loop has minLanes.
const countInLanesIterations = plan.MinLanes * math.MaxUint32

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
	total := scalars[c.Slot]
	scalars[c.Slot] = e.Do(ir.Add, total, e.Reduce(ir.Add, e.Resize(ir.ZExt, total.Type.Kind, state[0])))
}
