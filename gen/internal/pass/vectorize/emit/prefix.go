package emit

import (
	"github.com/lanes/lanes/gen/internal/analysis/recur"
	"github.com/lanes/lanes/gen/internal/ir"
)

// shiftedUp moves the lanes of v up by n, with the last lanes of fill below them.
func (e *emitter) shiftedUp(v *ir.Value, n int, fill *ir.Value) *ir.Value {
	return e.Shuffle(ir.Picks(v.Type.Lanes, v.Type.Lanes-n, 1), fill, v)
}

// running returns the inclusive scan of v. It doubles the size of scanned blocks, adding the last lane of
// each lower half to the upper half, which keeps most shuffles inside a part of a register.
func (e *emitter) running(op ir.Op, v *ir.Value) *ir.Value {
	identity := e.Bits(v.Type, ir.Identity(op, v.Type.Kind))
	for half := 1; half < e.lanes; half *= 2 {
		v = e.combined(op, e.lowerHalves(v, half, identity), v)
	}
	return v
}

// lowerHalves returns, in each block of 2*half lanes, fill in the lower half and the last lane of v's lower half in the upper.
func (e *emitter) lowerHalves(v *ir.Value, half int, fill *ir.Value) *ir.Value {
	picks := ir.Picks(e.lanes, e.lanes, 1)
	for lane := range picks {
		if lane&half != 0 {
			picks[lane] = uint64(lane&^(half-1) - 1)
		}
	}
	return e.Shuffle(picks, v, fill)
}

func (e *emitter) combined(op ir.Op, earlier, later *ir.Value) *ir.Value {
	if recur.KeepsFirst(op) {
		return e.Do(op, later, earlier)
	}
	return e.Do(op, earlier, later)
}
