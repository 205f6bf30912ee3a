// Package affine writes integers as sums of scaled values, and finds how they move with a loop's counter.
package affine

import (
	"cmp"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// Linear is Const plus a sum of scaled values, wrapping as its values do.
type Linear struct {
	Terms []Term // in the order of their IDs; no Scale is 0
	Const int64
}

// Term is a value times a constant.
type Term struct {
	Value *ir.Value
	Scale int64
}

// maxSteps bounds the work of Decompose on an expression that shares much.
const maxSteps = 64

// Decompose writes an integer as a linear form.
func Decompose(v *ir.Value) Linear {
	var l Linear
	steps := 0
	var add func(v *ir.Value, scale int64)
	add = func(v *ir.Value, scale int64) {
		if c, ok := v.Int(); ok {
			l.Const += c * scale
			return
		}
		steps++
		factor, scales := Factor(v)
		switch {
		case steps > maxSteps:
			l.add(v, scale)
		case scales:
			add(v.Args[0], scale*factor)
		case v.Op == ir.Add:
			add(v.Args[0], scale)
			add(v.Args[1], scale)
		case v.Op == ir.Sub:
			add(v.Args[0], scale)
			add(v.Args[1], -scale)
		default:
			l.add(v, scale)
		}
	}
	add(v, 1)
	return l
}

// Factor returns the constant that v multiplies its first operand by, if that is what v does.
func Factor(v *ir.Value) (int64, bool) {
	switch v.Op {
	case ir.Neg:
		return -1, true
	case ir.Mul:
		return v.Args[1].Int()
	case ir.Shl:
		count, ok := v.Args[1].Bits()
		return 1 << count, ok && count < uint64(v.Type.Kind.Bits()-1)
	}
	return 0, false
}

func (l *Linear) add(v *ir.Value, scale int64) {
	i, found := slices.BinarySearchFunc(l.Terms, v.ID, func(t Term, id int) int { return cmp.Compare(t.Value.ID, id) })
	if !found {
		l.Terms = slices.Insert(l.Terms, i, Term{Value: v})
	}
	l.Terms[i].Scale += scale
	if l.Terms[i].Scale == 0 {
		l.Terms = slices.Delete(l.Terms, i, i+1)
	}
}

// Minus returns l - m.
func (l Linear) Minus(m Linear) Linear {
	diff := Linear{Terms: slices.Clone(l.Terms), Const: l.Const - m.Const}
	for _, t := range m.Terms {
		diff.add(t.Value, -t.Scale)
	}
	return diff
}

// Times returns l times a constant.
func (l Linear) Times(factor int64) Linear {
	product := Linear{Const: l.Const * factor}
	for _, t := range l.Terms {
		product.add(t.Value, t.Scale*factor)
	}
	return product
}

// Distance returns l - m if that is a constant.
func (l Linear) Distance(m Linear) (int64, bool) {
	return l.Const - m.Const, slices.Equal(l.Terms, m.Terms)
}

// Split returns the terms for which first holds, and the others with the constant.
func (l Linear) Split(first func(*ir.Value) bool) (chosen, rest Linear) {
	rest.Const = l.Const
	for _, t := range l.Terms {
		if first(t.Value) {
			chosen.Terms = append(chosen.Terms, t)
		} else {
			rest.Terms = append(rest.Terms, t)
		}
	}
	return chosen, rest
}

// Factored returns the greatest common divisor of the scales, and the terms divided by it.
func (l Linear) Factored() (int64, Linear) {
	var gcd int64
	for _, t := range l.Terms {
		for x := max(t.Scale, -t.Scale); x != 0; {
			gcd, x = x, gcd%x
		}
	}
	gcd = max(gcd, 1)
	var divided Linear
	for _, t := range l.Terms {
		divided.Terms = append(divided.Terms, Term{t.Value, t.Scale / gcd})
	}
	return gcd, divided
}

// Build computes l as a t from what get gives for its values.
// Outer values are summed first, so that partial sums leave the loops.
func (l Linear) Build(b *ir.Builder, t ir.Type, get func(*ir.Value) *ir.Value) *ir.Value {
	terms := make([]Term, len(l.Terms))
	for i, term := range l.Terms {
		terms[i] = Term{get(term.Value), term.Scale}
	}
	slices.SortStableFunc(terms, func(x, y Term) int {
		return cmp.Or(cmp.Compare(x.Value.Region.Depth, y.Value.Region.Depth), cmp.Compare(y.Scale>>63, x.Scale>>63))
	})
	var sum *ir.Value
	for _, term := range terms {
		op, x := ir.Add, term.Value
		if term.Scale < 0 && sum != nil {
			op, term.Scale = ir.Sub, -term.Scale
		}
		if term.Scale != 1 {
			x = b.DoInt(ir.Mul, x, term.Scale)
		}
		if sum != nil {
			x = b.Do(op, sum, x)
		}
		sum = x
	}
	switch {
	case sum == nil:
		return b.Const(t, l.Const)
	case l.Const == 0:
		return sum
	}
	return b.DoInt(ir.Add, sum, l.Const)
}

// Itself is the get of a Linear.Build whose values belong to the function being built.
func Itself(v *ir.Value) *ir.Value { return v }
