package plan

import (
	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/predicate"
	"github.com/lanes/lanes/gen/internal/analysis/recur"
	"github.com/lanes/lanes/gen/internal/ir"
)

// ArgExtremeScalar is an ArgExtreme that stays as scalars, which change on the rare iterations that have a better key.
type ArgExtremeScalar struct {
	*recur.ArgExtreme
	// Recomputed holds what replaces each member that follows from the counter, and so needs no lanes of its own.
	Recomputed map[recur.Slot]*ir.Value
}

// ArgExtremePerLane is an ArgExtreme in which each lane follows its own iterations.
type ArgExtremePerLane struct {
	*recur.ArgExtreme
	Recomputed map[recur.Slot]*ir.Value // as in ArgExtremeScalar
	InLanes    []recur.Slot             // the other members
}

// argExtremeForm chooses between lanes and scalars. Stamps are 32 bits wide, which would waste most of a vector iteration over narrower lanes.
func (p *Plan) argExtremeForm(x *recur.ArgExtreme) recur.Recurrence {
	ofCounter, inLanes := affine.OfCounter(p.Body), []recur.Slot(nil)
	recomputed := map[recur.Slot]*ir.Value{}
	for i, k := range x.Slots {
		if _, value := predicate.Replacement(p.Next(k), p.Param(k)); ofCounter(value) && (i > 0 || !x.Keyed) {
			recomputed[k] = value
		} else {
			inLanes = append(inLanes, k)
		}
	}
	size := 0
	for _, c := range x.When {
		if c.Y == nil {
			size = max(size, p.MaskBytes(c.X))
		} else {
			size = max(size, p.laneBytes(c.X), p.laneBytes(c.Y))
		}
	}
	if size < ir.I32.Size() {
		return &ArgExtremeScalar{x, recomputed}
	}
	return &ArgExtremePerLane{x, recomputed, inLanes}
}

// StampKind is as wide as the mask that chooses among stamps.
func (x *ArgExtremePerLane) StampKind(p *Plan) ir.Kind {
	if x.Keyed && p.Param(x.Slots[0]).Type.Size() == ir.I64.Size() && !p.Target.MaskRegisters {
		return ir.I64
	}
	return ir.I32
}

func (x *ArgExtremePerLane) bytesPerLane(p *Plan) int {
	size := x.StampKind(p).Size()
	for _, k := range x.InLanes {
		size += p.Param(k).Type.Size()
	}
	return size
}
