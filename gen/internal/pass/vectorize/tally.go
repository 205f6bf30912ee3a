package vectorize

import (
	"math"

	"github.com/lanes/lanes/gen/internal/ir"
)

// tally is a sum that counts the iterations in which a condition holds. Where a mask is a register of bits,
// counting those leaves the vector units to the comparisons, and there is nothing to combine after the loop.
type tally struct {
	*sum
	condition *ir.Value
}

// orTally returns s as a tally of either sort, if it can be one.
func (p *plan) orTally(s *sum) carrier {
	switch term := soleTerm(s.term); {
	case term == nil || term.Op != ir.ZExt || term.Args[0].Type.Kind != ir.Bool:
	case p.target.MaskRegisters:
		return &tally{s, term.Args[0]}
	case p.maskBytes(term.Args[0]) == ir.I32.Size():
		return &laneTally{tally{s, term.Args[0]}}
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

func (t *tally) start(_ *emitter, scalars []*ir.Value) []*ir.Value {
	return []*ir.Value{scalars[t.slot]}
}

func (t *tally) counted(e *emitter) *ir.Value {
	return e.contribution(e.vector(t.condition), e.Const(ir.Bool.Vector(e.lanes), 0))
}

func (t *tally) advance(e *emitter, state []*ir.Value) []*ir.Value {
	mask := t.counted(e)
	return []*ir.Value{e.Do(ir.Add, state[0], e.Convert(ir.Trunc, state[0].Type.Kind, e.countSet(mask)))}
}

func (t *tally) finish(_ *emitter, state, scalars []*ir.Value) { scalars[t.slot] = state[0] }

// laneTally counts in the 32-bit lanes that its mask is in, and widens them only after the loop.
type laneTally struct{ tally }

// laneTallyTrips keeps every lane's count in 32 bits: even the narrowest vector loop has minLanes.
const laneTallyTrips = minLanes * math.MaxUint32

func (t *laneTally) start(e *emitter, _ []*ir.Value) []*ir.Value {
	return []*ir.Value{e.Const(ir.I32.Vector(min(e.lanes, e.perRegister(ir.I32))), 0)}
}

func (t *laneTally) advance(e *emitter, state []*ir.Value) []*ir.Value {
	v := e.Convert(ir.SExt, ir.I32, t.counted(e))
	for v.Type != state[0].Type {
		v = e.halvesAdded(v)
	}
	return []*ir.Value{e.Do(ir.Sub, state[0], v)}
}

func (t *laneTally) finish(e *emitter, state, scalars []*ir.Value) {
	total := scalars[t.slot]
	scalars[t.slot] = e.Do(ir.Add, total, e.Reduce(ir.Add, e.Resize(ir.ZExt, total.Type.Kind, state[0])))
}
