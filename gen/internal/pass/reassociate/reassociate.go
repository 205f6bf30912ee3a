// Package reassociate shortens recurrences under fast. In a sum that waits for the previous iteration, the terms that
// are known early are added first:
//
//	y = x[i] + a*y1 + b*y2   becomes   y = (x[i] + b*y2) + a*y1
package reassociate

import (
	"cmp"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
)

// maxTerms bounds a sum that is taken apart.
const maxTerms = 32

// Run returns f with those sums reordered. A kernel has other items to run while one waits.
func Run(f *ir.Func) *ir.Func {
	if !f.Fast || f.Kernel != nil {
		return f
	}
	s := &sums{uses: f.Uses(), source: f, order: map[*ir.Value][]term{}}
	f.Body.Walk(func(v *ir.Value) {
		if v.IsLoop() && !v.Body().Has((*ir.Value).IsLoop) {
			s.findIn(v.Body())
		}
	})
	if len(s.order) == 0 {
		return f
	}
	c := simplify.NewCopier(f)
	c.Visit = func(old *ir.Value) {
		if terms := s.order[old]; terms != nil {
			c.Set(old, add(c, terms))
		} else {
			c.Copy(old)
		}
	}
	return ir.Prune(c.Run(f))
}

type sums struct {
	uses   []int
	source *ir.Func
	order  map[*ir.Value][]term
	// wait is 0 for a value that no carried float leads to, and otherwise greater the later it is known.
	wait map[*ir.Value]int
}

type term struct {
	value   *ir.Value
	negated bool
}

// isSum matches a sum that the user wrote.
func (s *sums) isSum(v *ir.Value) bool {
	return (v.Op == ir.FAdd || v.Op == ir.FSub) && !v.Type.IsVector() && s.source.MayReorder(v)
}

func (s *sums) findIn(body *ir.Region) {
	s.wait = map[*ir.Value]int{}
	for k, param := range body.Params {
		// A value that was carried already is an iteration older. A plain accumulator is the vectoriser's.
		switch out := body.Out[k]; {
		case !param.Type.Kind.IsFloat() || s.isAccumulator(param, out):
		case slices.Contains(body.Params, out):
			s.wait[param] = 1
		default:
			s.wait[param] = 1 + maxTerms
		}
	}
	inner := map[*ir.Value]bool{}
	body.Walk(func(v *ir.Value) {
		for _, arg := range v.Args {
			if s.wait[arg] > 0 {
				s.wait[v] = max(s.wait[v], s.wait[arg]+1)
			}
			inner[arg] = s.isSum(v) && s.isPartOf(arg, v)
		}
	})
	body.Walk(func(v *ir.Value) {
		if !s.isSum(v) || inner[v] || s.wait[v] == 0 {
			return
		}
		terms := s.termsOf(term{value: v}, v)
		if slices.Contains(body.Out, v) {
			terms = s.throughPartialSums(terms)
		}
		byWait := func(x, y term) int { return cmp.Compare(s.wait[x.value], s.wait[y.value]) }
		if len(terms) > 2 && len(terms) <= maxTerms && !slices.IsSortedFunc(terms, byWait) {
			s.order[v] = slices.SortedStableFunc(slices.Values(terms), byWait)
		}
	})
}

// isAccumulator reports whether nothing but the next iteration sees a sum that has param as a term.
func (s *sums) isAccumulator(param, out *ir.Value) bool {
	isParam := func(t term) bool { return t.value == param }
	return s.isSum(out) && s.uses[param.ID] == 1 && s.uses[out.ID] == 1 && slices.ContainsFunc(s.termsOf(term{value: out}, out), isParam)
}

func (s *sums) isPartOf(v, sum *ir.Value) bool {
	return s.isSum(v) && s.uses[v.ID] == 1 && v.Region == sum.Region
}

func (s *sums) termsOf(t term, sum *ir.Value) []term {
	v := t.value
	if v != sum && !s.isPartOf(v, sum) {
		return []term{t}
	}
	return append(s.termsOf(term{v.Args[0], t.negated}, sum), s.termsOf(term{v.Args[1], t.negated != (v.Op == ir.FSub)}, sum)...)
}

// throughPartialSums also takes apart the sums on the chain that have other uses, which then no longer hold it up.
func (s *sums) throughPartialSums(terms []term) []term {
	for len(terms) <= maxTerms {
		i := slices.IndexFunc(terms, func(t term) bool { return s.isSum(t.value) && s.wait[t.value] > 0 })
		if i < 0 || slices.ContainsFunc(terms[i+1:], func(t term) bool { return s.wait[t.value] > 0 }) {
			break
		}
		terms = slices.Replace(terms, i, i+1, s.termsOf(terms[i], terms[i].value)...)
	}
	return terms
}

func add(c *ir.Copier, terms []term) *ir.Value {
	sum := c.Get(terms[0].value)
	if terms[0].negated {
		sum = c.Do(ir.FNeg, sum)
	}
	for _, t := range terms[1:] {
		op := ir.FAdd
		if t.negated {
			op = ir.FSub
		}
		sum = c.Do(op, sum, c.Get(t.value))
	}
	return sum
}
