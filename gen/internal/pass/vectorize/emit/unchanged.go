package emit

import (
	"github.com/lanes/lanes/gen/internal/analysis/recur"
	"github.com/lanes/lanes/gen/internal/ir"
)

// assumedUnchanged takes a value as constant, and leaves to the scalar loop any vector iteration in which a lane changes it.
type assumedUnchanged struct {
	*recur.Unchanged
	value *ir.Value
}

func (u *assumedUnchanged) start(_ *emitter, scalars []*ir.Value) []*ir.Value {
	u.value = scalars[u.Slot]
	return nil
}

func (u *assumedUnchanged) enter(e *emitter, _ []*ir.Value) {
	e.vectors[e.plan.Param(u.Slot)] = e.Splat(u.value, e.lanes)
}

// changes reports, after a speculative pass, whether any lane has another value.
func (u *assumedUnchanged) changes(e *emitter) *ir.Value {
	return e.anyDiffer(e.vector(e.plan.Next(u.Slot)), e.vector(e.plan.Param(u.Slot)))
}

func (e *emitter) anyDiffer(x, y *ir.Value) *ir.Value {
	if k := x.Type.Kind; k.IsFloat() {
		x, y = e.Convert(ir.Bitcast, ir.IntKind(k.Bits()), x), e.Convert(ir.Bitcast, ir.IntKind(k.Bits()), y)
	}
	return e.Any(e.Do(ir.Ne, x, y))
}

func (u *assumedUnchanged) advance(*emitter, []*ir.Value) []*ir.Value { return nil }

func (u *assumedUnchanged) finish(*emitter, []*ir.Value, []*ir.Value) {}
