package emit

import (
	"github.com/lanes/lanes/gen/internal/ir"
)

// anyOf gives each lane its own value. The loop's is set if any lane's is.
type anyOf struct {
	reduction
	setTo *ir.Value
}

func (a *anyOf) start(e *emitter, scalars []*ir.Value) []*ir.Value {
	return []*ir.Value{e.Splat(scalars[a.Slot], e.lanes)}
}

func (a *anyOf) finish(e *emitter, state, scalars []*ir.Value) {
	isSet := e.anyDiffer(state[0], e.Splat(scalars[a.Slot], e.lanes))
	scalars[a.Slot] = e.Do(ir.Select, isSet, e.Get(a.setTo), scalars[a.Slot])
}
