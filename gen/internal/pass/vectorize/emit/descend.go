package emit

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// inMemoryOrder uses op(reversed x, reversed y) = reversed op(x, y) in a loop that descends, so that the
// reversal of a store cancels those of the loads. It returns nil unless each of args is reversed or uniform.
func (e *emitter) inMemoryOrder(v *ir.Value, args []*ir.Value) *ir.Value {
	if !e.plan.Descends {
		return nil
	}
	reversal, inOrder := ir.Picks(e.lanes, e.lanes-1, -1), slices.Clone(args)
	for i, arg := range args {
		switch {
		case arg.Op == ir.Shuffle && slices.Equal(arg.Table, reversal):
			inOrder[i] = e.reversed(arg)
		case !e.plan.Uniform(v.Args[i]):
			return nil
		}
	}
	return e.reversed(e.Like(v, e.wide(v.Type), inOrder...))
}
