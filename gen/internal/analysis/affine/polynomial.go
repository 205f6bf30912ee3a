package affine

import (
	"cmp"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// Polynomial is a sum of products of I64 values, so that (i-1)*n + j can be compared with i*n + j.
// Its terms are in order of their factors, and no Scale is 0. It is never changed in place.
type Polynomial []Monomial

// Monomial is a constant times a product of values.
type Monomial struct {
	Factors []*ir.Value // in the order of their IDs
	Scale   int64
}

// A product with more terms or factors than these is not multiplied out.
const (
	MaxTerms  = 16
	maxDegree = 3
)

// Constant returns the polynomial c.
func Constant(c int64) Polynomial { return normal([]Monomial{{Scale: c}}) }

// Atom returns the polynomial v.
func Atom(v *ir.Value) Polynomial { return Polynomial{{[]*ir.Value{v}, 1}} }

// Expand multiplies out an I64.
func Expand(v *ir.Value) Polynomial { return ExpandTo(v, maxDegree) }

// ExpandTo is Expand for products of up to so many factors.
func ExpandTo(v *ir.Value, degree int) Polynomial { return expand(v, degree, degree) }

func expand(v *ir.Value, degree, depth int) Polynomial {
	l := Decompose(v)
	sum := Constant(l.Const)
	for _, t := range l.Terms {
		term := Atom(t.Value)
		if t.Value.Op == ir.Mul && depth > 0 {
			product := expand(t.Value.Args[0], degree, depth-1).Times(expand(t.Value.Args[1], degree, depth-1))
			if len(product) <= MaxTerms && ir.All(product, func(m Monomial) bool { return len(m.Factors) <= degree }) {
				term = product
			}
		}
		sum = sum.Plus(term.Times(Constant(t.Scale)))
	}
	return sum
}

func byID(x, y *ir.Value) int { return cmp.Compare(x.ID, y.ID) }

func normal(terms []Monomial) (p Polynomial) {
	slices.SortFunc(terms, func(x, y Monomial) int { return slices.CompareFunc(x.Factors, y.Factors, byID) })
	for _, m := range terms {
		if last := len(p) - 1; last >= 0 && slices.Equal(p[last].Factors, m.Factors) {
			p[last].Scale += m.Scale
		} else {
			p = append(p, m)
		}
	}
	return slices.DeleteFunc(p, func(m Monomial) bool { return m.Scale == 0 })
}

// Plus returns p + q.
func (p Polynomial) Plus(q Polynomial) Polynomial { return normal(slices.Concat(p, q)) }

// Shifted returns p + c.
func (p Polynomial) Shifted(c int64) Polynomial { return p.Plus(Constant(c)) }

// Minus returns p - q.
func (p Polynomial) Minus(q Polynomial) Polynomial { return p.Plus(q.Times(Constant(-1))) }

// Times returns p * q.
func (p Polynomial) Times(q Polynomial) Polynomial {
	var terms []Monomial
	for _, x := range p {
		for _, y := range q {
			factors := slices.Concat(x.Factors, y.Factors)
			slices.SortFunc(factors, byID)
			terms = append(terms, Monomial{factors, x.Scale * y.Scale})
		}
	}
	return normal(terms)
}

// Int returns the value of a polynomial without factors.
func (p Polynomial) Int() (int64, bool) {
	if len(p) == 0 {
		return 0, true
	}
	return p[0].Scale, len(p) == 1 && len(p[0].Factors) == 0
}

// Equal reports whether p and q are the same sum.
func (p Polynomial) Equal(q Polynomial) bool { return len(p.Minus(q)) == 0 }

// Has reports whether match holds for a factor of p.
func (p Polynomial) Has(match func(*ir.Value) bool) bool {
	return slices.ContainsFunc(p, func(m Monomial) bool { return slices.ContainsFunc(m.Factors, match) })
}

// Around writes p as step*v + rest. Step has v as a factor only if p is not linear in v.
func (p Polynomial) Around(v *ir.Value) (step, rest Polynomial) {
	for _, m := range p {
		if i := slices.Index(m.Factors, v); i >= 0 {
			step = append(step, Monomial{slices.Delete(slices.Clone(m.Factors), i, i+1), m.Scale})
		} else {
			rest = append(rest, m)
		}
	}
	return normal(step), rest
}

// Substitute returns p with what replace gives for each factor.
func (p Polynomial) Substitute(replace func(*ir.Value) Polynomial) (sum Polynomial) {
	for _, m := range p {
		product := Constant(m.Scale)
		for _, factor := range m.Factors {
			product = product.Times(replace(factor))
		}
		sum = sum.Plus(product)
	}
	return sum
}

// Build computes p from what get gives for its factors.
func (p Polynomial) Build(b *ir.Builder, get func(*ir.Value) *ir.Value) *ir.Value {
	var sum Linear
	for _, m := range p {
		product := b.Int(1)
		for _, factor := range m.Factors {
			product = b.Do(ir.Mul, product, get(factor))
		}
		sum = sum.Minus(Decompose(product).Times(-m.Scale))
	}
	return sum.Build(b, ir.I64.Scalar(), Itself)
}
