package affine

import "github.com/lanes/lanes/gen/internal/ir"

// IsLinearTest reports whether the Bool ok is built of invariants and of orderings that are linear in the counter of body.
func IsLinearTest(ok *ir.Value, body *ir.Region) bool {
	switch {
	case !body.Contains(ok):
		return true
	case ok.Op == ir.And || ok.Op == ir.Or:
		return IsLinearTest(ok.Args[0], body) && IsLinearTest(ok.Args[1], body)
	case ok.Op < ir.LtS || ok.Op > ir.LeU:
		return false
	}
	return ir.All(ok.Args, func(v *ir.Value) bool {
		_, linear := Slope(v, body)
		return linear
	})
}

// TripsWhile returns, as an unsigned I64, for how many iterations from that of s on a linear test is sure to hold.
func (s Substitute) TripsWhile(ok *ir.Value) *ir.Value {
	switch {
	case !s.Body.Contains(ok):
		return s.Do(ir.Select, s.Get(ok), s.Int(Forever), s.Int(0))
	case ok.Op == ir.And:
		return s.Do(ir.MinU, s.TripsWhile(ok.Args[0]), s.TripsWhile(ok.Args[1]))
	case ok.Op == ir.Or:
		return s.Do(ir.MaxU, s.TripsWhile(ok.Args[0]), s.TripsWhile(ok.Args[1]))
	}
	x, xSlope := s.line(ok.Args[0])
	y, ySlope := s.line(ok.Args[1])
	return TripsWhile(s.Builder, ok.Op, x, y, xSlope, ySlope)
}

// line returns a linear value in the iteration of s, and its slope.
func (s Substitute) line(v *ir.Value) (*ir.Value, int64) {
	slope, _ := Slope(v, s.Body)
	return Decompose(v).Build(s.Builder, v.Type, s.Value), slope
}
