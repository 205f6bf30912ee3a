package parallel

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/ranges"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/internal/loopframe"
)

// This is interval arithmetic at run time. Whether a value has an interval is found first, and its code is added only if that is used.

// interval holds a value in all iterations, if sound holds. That is a test that nothing has wrapped.
type interval struct{ lo, hi, sound *ir.Value }

// bound adds the code for an interval. It is nil if there is none.
type bound func() interval

// small bounds the ends of an interval that is not exact, so that a product of two does not wrap.
const small = 1 << 31

// scope is where intervals are sought.
type scope struct {
	*evaluator
	listed source // the counters that have one value
	barred source // those that may not be bounded
	guards ir.Guards
}

func (s scope) isSmall(x *ir.Value) *ir.Value {
	return s.DoInt(ir.LeU, s.DoInt(ir.Add, x, small), 2*small)
}

func (s scope) checked(lo, hi *ir.Value, parts ...interval) interval {
	sound := s.Do(ir.And, s.isSmall(lo), s.isSmall(hi))
	for _, part := range parts {
		sound = s.Do(ir.And, sound, s.Do(ir.And, part.sound, s.Do(ir.And, s.isSmall(part.lo), s.isSmall(part.hi))))
	}
	return interval{lo, hi, sound}
}

func (s scope) exactly(x *ir.Value) interval { return interval{x, x, s.Bool(true)} }

// wide returns a known integer as an I64.
func (s scope) wide(v *ir.Value) *ir.Value { return s.Convert(ir.SExt, ir.I64, s.value(v)) }

// maxLevels bounds how deep boundOf looks into a value.
const maxLevels = 8

// boundOf returns the bound of an I64.
func (s scope) boundOf(v *ir.Value, levels int) bound {
	if s.sourceOf(v).within(s.listed) {
		return func() interval { return s.exactly(s.wide(v)) }
	}
	if b := s.derived(v, levels); b != nil {
		return b
	}
	if s.sourceOf(v) != unknown && s.sourceOf(v)&s.barred != 0 && !s.isKey(v) {
		return nil
	}
	for _, g := range s.guards {
		if g.At.Op != ir.Check {
			continue
		}
		if ok := g.At.Args[0]; ok.Op == ir.LtU && ok.Args[0] == v && s.sourceOf(ok.Args[1]).within(s.listed) && !s.isKey(v) {
			return func() interval { return s.checked(s.Int(0), s.DoInt(ir.Sub, s.value(ok.Args[1]), 1)) }
		}
	}
	if r := s.ranges.Of(v); r.In(ranges.Range{Lo: -small, Hi: 2 * small}) {
		return func() interval { return interval{s.Int(r.Lo), s.Int(r.Hi), s.Bool(true)} }
	}
	return nil
}

// isKey reports whether v has so few values that it is likely to pick among the bins of a row, and not to tell rows apart.
func (s scope) isKey(v *ir.Value) bool { return s.ranges.Of(v).In(ranges.FullUnsigned(ir.I8)) }

// derived bounds v by its operands.
func (s scope) derived(v *ir.Value, levels int) bound {
	operands := v.Args
	switch {
	case levels == 0 || v.Type != ir.I64.Scalar():
		return nil
	case v == v.Region.Index:
		if s.bitOf(v.Region.Owner)&s.barred != 0 {
			return nil
		}
		s.barred, operands = 0, []*ir.Value{v.Region.Owner.Start(), v.Region.Owner.End()}
	case ir.Choices(v) != nil:
		operands = ir.Choices(v)
	case v.Op == ir.RemU || v.Op == ir.RemS:
		if divisor := v.Args[1]; s.sourceOf(divisor).within(s.listed) && s.ranges.Of(v.Args[0]).Lo >= 0 && s.sourceOf(v)&s.barred&s.listed == 0 {
			return func() interval {
				return s.natural(interval{s.Int(0), s.DoInt(ir.Sub, s.value(divisor), 1), s.Bool(true)})
			}
		}
		return nil
	case !slices.Contains(monotone, v.Op):
		return nil
	}
	bounds := make([]bound, len(operands))
	for i, operand := range operands {
		if bounds[i] = s.boundOf(operand, levels-1); bounds[i] == nil {
			return nil
		}
	}
	return func() interval { return s.combine(v.Op, bounds[0](), bounds[len(bounds)-1]()) }
}

var monotone = []ir.Op{ir.Add, ir.Sub, ir.Neg, ir.Mul, ir.Shl, ir.ShrS, ir.ShrU, ir.DivS, ir.DivU, ir.MinS, ir.MaxS}

// natural returns x, as sound only if it is not negative.
func (s scope) natural(x interval) interval {
	x.sound = s.Do(ir.And, x.sound, s.Do(ir.And, s.Do(ir.LeS, s.Int(0), x.lo), s.Do(ir.LeS, s.Int(0), x.hi)))
	return x
}

func (s scope) combine(op ir.Op, x, y interval) interval {
	do := func(a, b *ir.Value) *ir.Value { return s.Do(op, a, b) }
	switch op {
	case ir.Param: // a counter
		return interval{x.lo, s.DoInt(ir.Sub, s.DoInt(ir.MaxS, y.hi, -ir.MaxLength), 1), s.Do(ir.And, x.sound, y.sound)}
	case ir.Select, ir.Result:
		return interval{s.Do(ir.MinS, x.lo, y.lo), s.Do(ir.MaxS, x.hi, y.hi), s.Do(ir.And, x.sound, y.sound)}
	case ir.MinS, ir.MaxS:
		return interval{do(x.lo, y.lo), do(x.hi, y.hi), s.Do(ir.And, x.sound, y.sound)}
	case ir.Add:
		return s.checked(do(x.lo, y.lo), do(x.hi, y.hi), x, y)
	case ir.Sub:
		return s.checked(do(x.lo, y.hi), do(x.hi, y.lo), x, y)
	case ir.Neg:
		return s.checked(s.Do(ir.Neg, x.hi), s.Do(ir.Neg, x.lo), x)
	case ir.Mul:
		a, b, c, d := do(x.lo, y.lo), do(x.lo, y.hi), do(x.hi, y.lo), do(x.hi, y.hi)
		return s.checked(s.Do(ir.MinS, s.Do(ir.MinS, a, b), s.Do(ir.MinS, c, d)), s.Do(ir.MaxS, s.Do(ir.MaxS, a, b), s.Do(ir.MaxS, c, d)), x, y)
	case ir.Shl:
		y.sound = s.Do(ir.And, y.sound, s.DoInt(ir.LtU, y.hi, 32))
		return s.checked(do(x.lo, y.lo), do(x.hi, y.hi), s.natural(x), s.natural(y))
	case ir.ShrS, ir.ShrU:
		y.sound = s.Do(ir.And, y.sound, s.DoInt(ir.LtU, y.hi, 64))
	case ir.DivS, ir.DivU:
		y = s.natural(y)
		y.lo, y.hi = s.DoInt(ir.MaxS, y.lo, 1), s.DoInt(ir.MaxS, y.hi, 1)
	}
	return s.checked(do(x.lo, y.hi), do(x.hi, y.lo), s.natural(x), s.natural(y))
}

// count returns how many numbers an interval holds, or Unbounded.
func (s scope) count(x interval) *ir.Value {
	count := s.DoInt(ir.Add, s.DoInt(ir.MinU, s.Do(ir.Sub, x.hi, x.lo), loopframe.Unbounded-1), 1)
	return s.Do(ir.Select, x.sound, s.Do(ir.Select, s.Do(ir.LeS, x.lo, x.hi), count, s.Int(0)), s.Int(loopframe.Unbounded))
}

// tripsOf returns the most iterations of a loop as a polynomial of listed values, if its end lies such a way beyond its start.
func (s scope) tripsOf(loop *ir.Value) (affine.Polynomial, bool) {
	for _, trips := range distancesOf(loop) {
		if s.isListed(trips) {
			return trips, true
		}
	}
	return nil, false
}

func (s scope) isListed(p affine.Polynomial) bool {
	return !p.Has(func(v *ir.Value) bool { return !s.sourceOf(v).within(s.listed) })
}

func (s scope) polynomial(p affine.Polynomial) *ir.Value { return p.Build(s.Builder, s.wide) }
