package vectorize

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// assumedUnchanged is a value that a loop with exits only ever replaces, as it does a result on its way out.
// The vector loops take it as constant, and leave to the scalar loop any trip in which a lane changes it.
type assumedUnchanged struct {
	slot
	value *ir.Value
}

// replacements returns the values that k may be replaced by, if it is only ever kept or replaced.
func (p *plan) replacements(k slot) (values []*ir.Value, ok bool) {
	seen := set{p.param(k): true}
	var replaced func(v *ir.Value) bool
	replaced = func(v *ir.Value) bool {
		if seen[v] {
			return true
		}
		seen[v] = true
		if !p.follows(v, k) {
			values = append(values, v)
			return true
		}
		sources := sourcesOf(v)
		return sources != nil && ir.All(sources, replaced)
	}
	ok = replaced(p.next(k))
	return values, ok
}

func (p *plan) asUnchanged(k slot) recurrence {
	if _, ok := p.replacements(k); !ok || !p.mayExit() {
		return nil
	}
	s := &assumedUnchanged{slot: k}
	p.unchanged = append(p.unchanged, s)
	return s
}

// sourcesOf returns the values of which v is one, if it is a choice or a value that an inner loop carries.
func sourcesOf(v *ir.Value) []*ir.Value {
	if choices := ir.Choices(v); choices != nil {
		return choices
	}
	if i := slices.Index(v.Region.Params, v); i >= 0 {
		return []*ir.Value{v.Region.Owner.Args[i], v.Region.Out[i]}
	}
	if v.Op != ir.Result || v == v.Owner.Final {
		return nil
	}
	i := slices.Index(v.Owner.Results, v)
	if v.Owner.Op == ir.Loop {
		return exitValues(v.Owner, i)
	}
	return append(exitValues(v.Owner, i), v.Owner.Body().Params[i])
}

func (u *assumedUnchanged) start(_ *emitter, scalars []*ir.Value) []*ir.Value {
	u.value = scalars[u.slot]
	return nil
}

func (u *assumedUnchanged) enter(e *emitter, _ []*ir.Value) {
	e.vectors[e.param(u.slot)] = e.Splat(u.value, e.lanes)
}

// changes reports, after a dry run, whether any lane has another value.
func (u *assumedUnchanged) changes(e *emitter) *ir.Value {
	return e.anyDiffer(e.vector(e.next(u.slot)), e.vector(e.param(u.slot)))
}

func (e *emitter) anyDiffer(x, y *ir.Value) *ir.Value {
	if k := x.Type.Kind; k.IsFloat() {
		x, y = e.Convert(ir.Bitcast, ir.IntKind(k.Bits()), x), e.Convert(ir.Bitcast, ir.IntKind(k.Bits()), y)
	}
	return e.Any(e.Do(ir.Ne, x, y))
}

func (u *assumedUnchanged) advance(*emitter, []*ir.Value) []*ir.Value { return nil }

func (u *assumedUnchanged) finish(*emitter, []*ir.Value, []*ir.Value) {}
