package stripmine

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/predicate"
	"github.com/lanes/lanes/gen/internal/ir"
)

// wrap is an index that grows by 1 in each iteration, and goes back to 0 when it reaches an invariant modulus.
type wrap struct {
	modulus    affine.Linear
	leastStrip int64

	slot                  int // of the carried value that it is, or -1 if it is a remainder
	dividend              *ir.Value
	quotients, remainders []*ir.Value
}

const (
	maxWraps = 4
	// The lengths from which a strip repays its start: where the source divides, and where it does something cheap.
	leastDividedStrip = 6
	leastStrip        = 48
	// maxShuffled is the greatest power of two that the vectoriser takes as a period.
	maxShuffled = 1 << 12
)

// findWraps returns the wraps of body, if an address follows one of them.
func findWraps(body *ir.Region) (wraps []*wrap) {
	follows := map[*ir.Value]bool{}
	for k, param := range body.Params {
		if w := wrappingCounter(param, body.Out[k]); w != nil {
			w.slot, wraps, follows[param] = k, append(wraps, w), true
		}
	}
	indexes := false
	body.Walk(func(v *ir.Value) {
		if v.Op == ir.Load || v.Op == ir.Store {
			indexes = indexes || follows[v.Args[1]]
			return
		}
		w := remainderOf(v, body)
		if slope, linear := slopeOfDividend(w, body); !linear || slope != 1 {
			follows[v] = v.IsPure() && slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return follows[arg] })
			return
		}
		if m := w.modulus.Const; len(w.modulus.Terms) == 0 && m&(m-1) == 0 && m <= maxShuffled {
			return
		}
		i := slices.IndexFunc(wraps, func(old *wrap) bool {
			d, known := old.modulus.Distance(w.modulus)
			return old.dividend == w.dividend && known && d == 0
		})
		if i < 0 {
			i, wraps = len(wraps), append(wraps, w)
		}
		follows[v] = true
		if v.Op == ir.DivS || v.Op == ir.DivU {
			wraps[i].quotients = append(wraps[i].quotients, v)
		} else {
			wraps[i].remainders = append(wraps[i].remainders, v)
		}
	})
	tooShort := func(w *wrap) bool { return len(w.modulus.Terms) == 0 && w.modulus.Const < w.leastStrip }
	if !indexes || slices.ContainsFunc(wraps, tooShort) {
		return nil
	}
	return wraps
}

func slopeOfDividend(w *wrap, body *ir.Region) (int64, bool) {
	if w == nil || !affine.OfCounter(body)(w.dividend) {
		return 0, false
	}
	return affine.Slope(w.dividend, body)
}

// remainderOf returns the wrap of which v may be the quotient or the remainder, or nil.
func remainderOf(v *ir.Value, body *ir.Region) *wrap {
	if v.Type != ir.I64.Scalar() || len(v.Args) != 2 || body.Contains(v.Args[1]) {
		return nil
	}
	w := &wrap{modulus: affine.Decompose(v.Args[1]), leastStrip: leastStrip, slot: -1, dividend: v.Args[0]}
	c, constant := v.Args[1].Int()
	switch {
	case v.Op == ir.And && constant && c&(c+1) == 0:
		w.modulus.Const++
	case !v.Op.IsDivision():
		return nil
	case !constant:
		w.leastStrip = leastDividedStrip
	}
	return w
}

// wrappingCounter returns a wrap if next is param+1, or 0 where that would reach an invariant.
func wrappingCounter(param, next *ir.Value) *wrap {
	body := param.Region
	isSuccessor := func(v *ir.Value) bool { return v.Op == ir.Add && v.Args[0] == param && v.Args[1].Is(1) }
	if param.Type != ir.I64.Scalar() {
		return nil
	}
	if w := remainderOf(next, body); w != nil && isSuccessor(w.dividend) && next.Op != ir.DivS && next.Op != ir.DivU {
		w.dividend = nil
		return w
	}
	i := slices.IndexFunc(ir.Choices(next), isSuccessor)
	if next.Op != ir.Select || i < 0 || !next.Args[2-i].Is(0) {
		return nil
	}
	goesOn, successor := predicate.Conjuncts(next.Args[0], i == 0), next.Args[1+i]
	x, bound := goesOn[0].X, goesOn[0].Y
	if goesOn[0].Op == ir.Ne && bound == successor {
		x, bound = bound, x
	}
	if op := goesOn[0].Op; len(goesOn) != 1 || op != ir.Ne && op != ir.LtS && op != ir.LtU || x != successor || body.Contains(bound) {
		return nil
	}
	return &wrap{modulus: affine.Decompose(bound), leastStrip: leastStrip}
}
