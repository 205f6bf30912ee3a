package prefetch

import (
	"unsafe"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/internal/groupframe"
)

// maxBurst is the most bytes that one access may take in a burst, so that the next one's stay in the first cache.
const maxBurst = 8 << 10

var layout groupframe.Frame

// burstOf reports whether an access takes most of a line or more, and a known and modest number of them at a time.
// Sweep is the loop that repeats the burst, as one over the tiles of a matrix does, or nil if the next group does.
func burstOf(v *ir.Value) (sweep *ir.Value, ok bool) {
	total, inRows := int64(v.Accessed().Size()), false
	for r := v.Region; r.Owner != nil; r = r.Parent {
		switch trips := r.Owner.ConstTrips(); {
		case r.Role == ir.Cold:
			return nil, false
		case r.Role != ir.Repeat:
		case trips > 0 && total*trips <= maxBurst:
			total, inRows = total*trips, inRows || r.Owner.Mode == ir.Rows
		default: // Hardware does follow a sweep along one row.
			return r.Owner, inRows && r.Owner.Op == ir.For
		}
	}
	return nil, true
}

// motion computes an old offset, and how it moves, anywhere that the loops around it have begun.
type motion struct {
	*ir.Copier
	sweep         *ir.Value
	values, moves map[*ir.Value]*ir.Value
}

// isLinear reports whether v moves evenly from burst to burst, and whether it moves at all.
func isLinear(v, sweep *ir.Value) (linear, moves bool) {
	type answer struct{ linear, moves bool }
	known := map[*ir.Value]answer{}
	var of func(v *ir.Value) answer
	of = func(v *ir.Value) answer {
		if a, ok := known[v]; ok {
			return a
		}
		a, movers := answer{linear: true, moves: steps(v, sweep)}, 0
		if !isInput(v, sweep) {
			for _, arg := range v.Args {
				from := of(arg)
				a.linear = a.linear && from.linear
				if from.moves {
					a.moves, movers = true, movers+1
				}
			}
			_, scales := affine.Factor(v)
			a.linear = a.linear && v.IsPure() && (movers == 0 || v.Op == ir.Add || v.Op == ir.Sub || movers == 1 && (scales || v.Op == ir.Mul))
		}
		known[v] = a
		return a
	}
	return of(v).linear, of(v).moves
}

// isInput reports whether v is known before any burst begins, or is a loop's own.
func isInput(v, sweep *ir.Value) bool {
	return v.Op == ir.Param || sweep != nil && !sweep.Body().Contains(v)
}

func isField(v *ir.Value, offset uintptr) bool { return v.Op == ir.BoxField && v.Aux == int64(offset) }

// steps reports whether v is what tells one burst from the next.
func steps(v, sweep *ir.Value) bool {
	if sweep != nil {
		return v == sweep.Body().Index
	}
	return isField(v, unsafe.Offsetof(layout.GroupID)) || isField(v, unsafe.Offsetof(layout.Origin))
}

// ahead returns a linear v as it will be so many bursts later.
func (m *motion) ahead(v *ir.Value, bursts int64) *ir.Value {
	return m.Do(ir.Add, m.value(v), m.DoInt(ir.Mul, m.move(v), bursts))
}

func (m *motion) value(v *ir.Value) *ir.Value {
	switch {
	case m.values[v] != nil:
	case isInput(v, m.sweep):
		m.values[v] = m.Get(v)
	default:
		args := make([]*ir.Value, len(v.Args))
		for i, arg := range v.Args {
			args[i] = m.value(arg)
		}
		m.values[v] = m.Like(v, v.Type, args...)
	}
	return m.values[v]
}

// move returns what v gains from one burst to the next.
func (m *motion) move(v *ir.Value) *ir.Value {
	if m.moves[v] == nil {
		m.moves[v] = m.findMove(v)
	}
	return m.moves[v]
}

func (m *motion) findMove(v *ir.Value) *ir.Value {
	_, moves := isLinear(v, m.sweep)
	switch {
	case !moves:
		return m.Int(0)
	case v.Op == ir.Param:
		return m.Int(m.sweep.Aux)
	case isField(v, unsafe.Offsetof(layout.GroupID)):
		return m.Int(1)
	case isField(v, unsafe.Offsetof(layout.Origin)):
		return m.OpAux(ir.BoxField, v.Type, int64(unsafe.Offsetof(layout.LocalRange)))
	case v.Op == ir.Neg:
		return m.Do(v.Op, m.move(v.Args[0]))
	case v.Op == ir.Add || v.Op == ir.Sub:
		return m.Do(v.Op, m.move(v.Args[0]), m.move(v.Args[1]))
	case m.move(v.Args[1]).Is(0):
		return m.Do(v.Op, m.move(v.Args[0]), m.value(v.Args[1]))
	}
	return m.Do(ir.Mul, m.value(v.Args[0]), m.move(v.Args[1]))
}
