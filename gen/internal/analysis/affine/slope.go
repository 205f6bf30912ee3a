package affine

import (
	"math"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// Slope returns how much an I64 grows with each step of the counter of body,
// if it is that counter times a constant plus values from outside body.
func Slope(v *ir.Value, body *ir.Region) (int64, bool) {
	if v.Type != ir.I64.Scalar() {
		return 0, false
	}
	var slope int64
	for _, t := range Decompose(v).Terms {
		switch {
		case t.Value == body.Index:
			slope = t.Scale
		case body.Contains(t.Value):
			return 0, false
		}
	}
	return slope, slope >= -MaxSlope && slope <= MaxSlope
}

// IsAffine reports whether an I64 grows by the same amount on each trip of body, as k*n + j does in a loop over k.
// That amount may be known only at run time, and the sum wraps.
func IsAffine(v *ir.Value, body *ir.Region) bool { return isAffine(v, body, maxFactors) }

// maxFactors bounds the products that IsAffine looks into, one inside another.
const maxFactors = 4

func isAffine(v *ir.Value, body *ir.Region, depth int) bool {
	if v.Type != ir.I64.Scalar() {
		return false
	}
	for _, t := range Decompose(v).Terms {
		x := t.Value
		if x == body.Index || !body.Contains(x) {
			continue
		}
		moving := slices.IndexFunc(x.Args, body.Contains)
		if depth == 0 || x.Op != ir.Mul || moving < 0 || body.Contains(x.Args[1-moving]) || !isAffine(x.Args[moving], body, depth-1) {
			return false
		}
	}
	return true
}

// MaxSlope keeps a slope times the trips of any loop over memory from overflowing.
const MaxSlope = 1 << 14

// Substitute computes pure old values anew, with other values in place of some of their inputs.
type Substitute struct {
	*ir.Copier
	Body *ir.Region // values defined outside it come from the Copier
	With map[*ir.Value]*ir.Value
}

// At returns a Substitute for the trip of body whose counter is i.
func At(c *ir.Copier, body *ir.Region, i *ir.Value) Substitute {
	return Substitute{c, body, map[*ir.Value]*ir.Value{body.Index: i}}
}

// Value returns old, recomputed.
func (s Substitute) Value(old *ir.Value) *ir.Value {
	if !s.Body.Contains(old) {
		return s.Get(old)
	}
	v := s.With[old]
	if v == nil {
		args := make([]*ir.Value, len(old.Args))
		for i, arg := range old.Args {
			args[i] = s.Value(arg)
		}
		v = s.Like(old, old.Type, args...)
		s.With[old] = v
	}
	return v
}

// OfCounter finds the values that At can recompute: pure functions of the counter and of outer values.
func OfCounter(body *ir.Region) func(*ir.Value) bool {
	pure := map[*ir.Value]bool{body.Index: true}
	has := func(v *ir.Value) bool { return pure[v] || !body.Contains(v) }
	body.Walk(func(v *ir.Value) {
		pure[v] = v.IsPure() && ir.All(v.Args, has)
	})
	return has
}

// Forever is the count of trips that stands for no limit, as an unsigned I64.
const Forever = -1

// TripsWhile returns, as an unsigned I64, for how many trips x op y holds on end, where op is an
// ordering, x and y are I64s in the first trip, and they grow by the slopes on each one.
// The count is never too high, and is exact unless a side wraps.
func TripsWhile(b *ir.Builder, op ir.Op, x, y *ir.Value, xSlope, ySlope int64) *ir.Value {
	trips := b.Int(Forever)
	// limit applies the condition that room, falling by so much a trip, stays at least 0.
	// That holds for room/falling + 1 trips, which is 2^64 for the greatest room and a fall of 1.
	limit := func(room *ir.Value, falling int64, mayBeGreatest bool) {
		if falling == 1 && mayBeGreatest {
			room = b.DoInt(ir.MinU, room, Forever-1)
		}
		if falling > 0 {
			trips = b.Do(ir.MinU, trips, b.DoInt(ir.Add, b.DoInt(ir.DivU, room, falling), 1))
		}
	}
	least := int64(0)
	if op == ir.LtS || op == ir.LeS {
		least = math.MinInt64
	}
	gap := b.Do(ir.Sub, y, x)
	if op == ir.LtS || op == ir.LtU {
		gap = b.DoInt(ir.Sub, gap, 1)
	}
	limit(gap, xSlope-ySlope, op == ir.LeS || op == ir.LeU)
	limit(b.DoInt(ir.Sub, x, least), -xSlope, true)
	limit(b.Do(ir.Sub, b.Int(least-1), y), ySlope, true)
	return b.Do(ir.Select, b.Do(op, x, y), trips, b.Int(0))
}
