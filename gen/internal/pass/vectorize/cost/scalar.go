package cost

import (
	"math/bits"
	"slices"

	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/ir"
)

// scalarLoop prices one loop as scalar code.
type scalarLoop struct {
	*model
	demand  demand
	inner   func(loop *ir.Value) float64 // the cycles of a whole inner loop
	guesses bool                         // its selects are branches
}

// scalarIteration returns the cycles that the work of an iteration takes, and those of its carried chain.
func (m *model) scalarIteration(loop *ir.Value, inner func(*ir.Value) float64) (work, latency float64) {
	s := &scalarLoop{m, demandOf(loop, ir.Implied.Is), inner, m.guessesAddresses && loadsByCarried(loop.Body())}
	b := s.region(loop.Body())
	b.scalar(target.Simple, 1)
	b.scalar(target.Branch, 1)
	return max(b.cycles(), 1), chain(loop.Body(), s, func(int) bool { return true })
}

// scalarCycles returns the cycles of a whole scalar loop, and of all the loops in it.
func (m *model) scalarCycles(loop *ir.Value) float64 {
	work, latency := m.scalarIteration(loop, m.scalarCycles)
	return loopCycles(m.iterations(loop), work, latency)
}

func (s *scalarLoop) region(r *ir.Region) bill {
	b := s.newBill()
	for _, v := range r.Ops {
		switch {
		case v.IsLoop():
			b.apart += s.inner(v)
		case v.Op == ir.If:
			b.scalar(target.Branch, 1)
			shares := s.shares(v)
			b.apart += 4 * shares[0] * shares[1] * s.twoWay
			for k, share := range shares {
				if share > 0 {
					b.add(s.region(v.Regions[k]), share)
				}
			}
		case v.Op.Writes():
			b.scalar(target.Store, 1)
		case s.demand[v] > 0:
			s.operation(&b, v)
		}
	}
	return b
}

func (s *scalarLoop) operation(b *bill, v *ir.Value) {
	switch {
	case v.Op.IsCheck() || v.Op == ir.Exit:
		b.scalar(target.Branch, 1)
	case v.Op.Reads():
		b.scalar(target.Load, 1)
	case isFree(v), v.Op.IsCompare() && v.Args[0].Type.Kind.IsInt(): // a comparison fuses with its branch
	case v.Op.IsDivision() && v.Args[1].Op == ir.Const:
		s.byConstant(b, v)
	case v.Op == ir.Select, v.Op == ir.FMin, v.Op == ir.FMax, v.Op >= ir.MinS && v.Op <= ir.MaxU:
		b.scalar(target.Simple, 2)
	case v.Op == ir.PopCount && s.costs.CountsBitsInVector:
		b.vector(target.Transfer, 2)
		b.vector(target.Simple, 2)
	default:
		b.scalar(classOf(v), 1)
	}
}

func (s *scalarLoop) byConstant(b *bill, division *ir.Value) {
	b.scalar(target.Simple, 2)
	if !isPowerOfTwo(division.Args[1]) {
		b.scalar(target.Multiply, float64(multiplicationsOf(division)))
	}
}

func (s *scalarLoop) latency(v *ir.Value) float64 {
	switch {
	case isFree(v):
		return 0
	case v.Op.Reads():
		return s.costs.Scalar[target.Load].Latency
	case v.Op >= ir.MinS && v.Op <= ir.MaxU: // a comparison, then a conditional move
		return 2
	}
	return s.costs.Scalar[classOf(v)].Latency
}

func (s *scalarLoop) waitsFor(v *ir.Value) bool { return v.Op == ir.Select && !s.guesses }

// loadsByCarried reports whether the address of a load follows from what the loop carries.
func loadsByCarried(body *ir.Region) bool {
	follows := map[*ir.Value]bool{}
	for _, param := range body.Params {
		follows[param] = true
	}
	return body.Has(func(v *ir.Value) bool {
		follows[v] = slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return follows[arg] })
		return v.Op == ir.Load && follows[v]
	})
}

// isFree reports whether a scalar v needs no instruction, or mostly folds into a load.
func isFree(v *ir.Value) bool {
	switch v.Op {
	case ir.Const, ir.Span, ir.Length, ir.Restrict, ir.AliasScope, ir.Alloca, ir.Data, ir.Trunc, ir.SExt, ir.ZExt:
		return true
	}
	return false
}

// classOf is target.ClassOf after strength reduction.
func classOf(v *ir.Value) target.Class {
	switch {
	case v.Op.IsDivision() && isPowerOfTwo(v.Args[1]), v.Op == ir.Mul && isShiftAndAdd(v.Args[1]):
		return target.Simple
	case v.Op.IsDivision() && v.Args[1].Op == ir.Const:
		return target.Multiply
	}
	return target.ClassOf(v.Op)
}

func isPowerOfTwo(v *ir.Value) bool {
	x, constant := v.Int()
	return constant && x > 0 && x&(x-1) == 0
}

// isShiftAndAdd reports whether a factor is a constant with at most two bits.
func isShiftAndAdd(v *ir.Value) bool {
	x, constant := v.Bits()
	return constant && bits.OnesCount64(x) <= 2
}

// multiplicationsOf returns those that a division by a constant becomes. A remainder multiplies the quotient back.
func multiplicationsOf(division *ir.Value) int {
	if division.Op == ir.RemS || division.Op == ir.RemU {
		return 2
	}
	return 1
}
