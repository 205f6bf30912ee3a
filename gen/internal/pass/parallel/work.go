package parallel

import (
	"github.com/lanes/lanes/gen/internal/ir"
)

// Guesses of the estimate.
const (
	likelyTrips  = 16 // of a loop whose length depends on data
	divisionCost = 8  // instructions that take as long
)

// work returns about how many instructions the loop takes as scalar code, as an F64, and whether that rests on a guess.
func (e *evaluator) work() (work *ir.Value, unsure bool) {
	s, float := scope{evaluator: e}, ir.F64.Scalar()
	var ofLoop func(loop *ir.Value) *ir.Value
	var ofRegion func(r *ir.Region) *ir.Value
	ofRegion = func(r *ir.Region) *ir.Value {
		own, sum := 1.0, e.Float(float, 0)
		for _, v := range r.Ops {
			own += costOf(v)
			for _, inner := range v.Regions {
				switch {
				case v.IsLoop():
					sum = e.Do(ir.FAdd, sum, ofLoop(v))
				case inner.Role != ir.Cold:
					sum = e.Do(ir.FAdd, sum, ofRegion(inner))
				}
			}
		}
		return e.Do(ir.FAdd, sum, e.Float(float, own))
	}
	ofLoop = func(loop *ir.Value) *ir.Value {
		trips := s.mostTrips(loop)
		if trips == nil {
			unsure, trips = true, e.Int(likelyTrips)
		} else if len(loop.Exits()) > 0 {
			unsure, trips = true, e.DoInt(ir.MinS, trips, likelyTrips)
		}
		return e.Do(ir.FMul, e.Convert(ir.SToF, ir.F64, e.DoInt(ir.MaxS, trips, 0)), ofRegion(loop.Body()))
	}
	return ofLoop(e.loop), unsure
}

func costOf(v *ir.Value) float64 {
	switch {
	case v.Op == ir.Span || v.Op == ir.Length:
		return 0
	case v.Op.IsDivision() || v.Op == ir.FDiv || v.Op == ir.FSqrt:
		return divisionCost
	}
	return max(float64(v.Accessed().Size())/32, 1)
}

// mostTrips returns nil if they depend on data.
func (s scope) mostTrips(loop *ir.Value) *ir.Value {
	if loop.Op != ir.For {
		return nil
	}
	if trips, ok := s.tripsOf(loop); ok {
		return s.DoInt(ir.DivS, s.DoInt(ir.Add, s.polynomial(trips), loop.Aux-1), loop.Aux)
	}
	if s.sourceOf(loop.Start(), loop.End()) == unknown || s.loadsByCounter(loop.Start()) || s.loadsByCounter(loop.End()) {
		return nil
	}
	if b := s.boundOf(loop.Body().Index, maxLevels); b != nil {
		x := b()
		return s.DoInt(ir.DivS, s.Do(ir.Sub, x.hi, x.lo), 2*loop.Aux) // a triangle is half of its hull
	}
	return nil
}

func (n *nest) loadsByCounter(v *ir.Value) bool {
	if n.sourceOf(v) == fixed {
		return false
	}
	for _, arg := range v.Args {
		if n.loadsByCounter(arg) {
			return true
		}
	}
	return v.Op == ir.Load || v.Op == ir.Result
}
