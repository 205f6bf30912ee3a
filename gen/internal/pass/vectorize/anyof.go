package vectorize

import "github.com/lanes/lanes/gen/internal/ir"

// anyOf is a value that is only ever set to one invariant, at whatever depth, as in found = true.
// Each lane has its own, and the loop's is set if any lane's is.
type anyOf struct {
	reduction
	setTo *ir.Value
}

func (p *plan) asAnyOf(k slot) recurrence {
	values, ok := p.replacements(k)
	if !ok || len(values) != 1 || p.body.Contains(values[0]) || p.observed(1<<k) || p.steersItself(k) {
		return nil
	}
	return &anyOf{reduction{slot: k}, values[0]}
}

// steersItself reports whether a choice in the body looks at k.
func (p *plan) steersItself(k slot) bool {
	return p.body.Has(func(v *ir.Value) bool { return (v.Op == ir.If || v.Op == ir.Select) && p.follows(v.Args[0], k) })
}

func (a *anyOf) start(e *emitter, scalars []*ir.Value) []*ir.Value {
	return []*ir.Value{e.Splat(scalars[a.slot], e.lanes)}
}

func (a *anyOf) finish(e *emitter, state, scalars []*ir.Value) {
	isSet := e.anyDiffer(state[0], e.Splat(scalars[a.slot], e.lanes))
	scalars[a.slot] = e.Do(ir.Select, isSet, e.Get(a.setTo), scalars[a.slot])
}
