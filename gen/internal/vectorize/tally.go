package vectorize

import "github.com/lanes/lanes/gen/internal/ir"

// tally is a sum that counts the iterations in which a condition holds. Where a mask is a register of bits,
// counting those leaves the vector units to the comparisons, and there is nothing to combine after the loop.
type tally struct {
	*sum
	condition *ir.Value
}

// orTally returns s as a tally if it can be one.
func (p *plan) orTally(s *sum) carrier {
	if term := soleTerm(s.term); p.target.MaskRegisters && term != nil && term.Op == ir.ZExt && term.Args[0].Type.Kind == ir.Bool {
		return &tally{s, term.Args[0]}
	}
	return s
}

func (t *tally) start(_ *emitter, scalars []*ir.Value) []*ir.Value {
	return []*ir.Value{scalars[t.slot]}
}

func (t *tally) advance(e *emitter, state []*ir.Value) []*ir.Value {
	mask := e.vector(t.condition)
	if e.tail != nil {
		mask = e.Do(ir.And, mask, e.tail)
	}
	return []*ir.Value{e.Do(ir.Add, state[0], e.Convert(ir.Trunc, state[0].Type.Kind, e.countSet(mask)))}
}

func (t *tally) finish(_ *emitter, state, scalars []*ir.Value) { scalars[t.slot] = state[0] }
