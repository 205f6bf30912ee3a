package ranges

import (
	"math"
	"math/bits"

	"github.com/lanes/lanes/gen/internal/ir"
)

// Range holds every lane of an integer, read as signed. A Bool is 0 or 1.
type Range struct{ Lo, Hi int64 }

// Full returns every value of kind k.
func Full(k ir.Kind) Range {
	if !k.IsInt() {
		return Range{0, 1}
	}
	return Range{k.MinInt(), k.MaxInt()}
}

// FullUnsigned returns every value of a kind narrower than I64, read as unsigned.
func FullUnsigned(k ir.Kind) Range { return Range{0, int64(k.Wrap(math.MaxUint64))} }

// unbounded stands for a result that overflowed, and so fits no kind that it could be narrowed to.
var unbounded = Full(ir.I64)

// In reports whether r lies within s.
func (r Range) In(s Range) bool { return r.Lo >= s.Lo && r.Hi <= s.Hi }

// Union returns the least range that holds both.
func (r Range) Union(s Range) Range { return Range{min(r.Lo, s.Lo), max(r.Hi, s.Hi)} }

// Unsigned returns the bounds of a k in r, read as unsigned.
func (r Range) Unsigned(k ir.Kind) (lo, hi uint64) {
	if r.Lo < 0 && r.Hi >= 0 {
		return 0, k.Wrap(math.MaxUint64)
	}
	return k.Wrap(uint64(r.Lo)), k.Wrap(uint64(r.Hi))
}

// Narrowest returns the least kind that holds r, and the extension that restores a value from it.
func (r Range) Narrowest() (ir.Kind, ir.Op) {
	for k := ir.I8; k < ir.I64; k++ {
		switch {
		case r.In(FullUnsigned(k)):
			return k, ir.ZExt
		case r.In(Full(k)):
			return k, ir.SExt
		}
	}
	return ir.I64, ir.SExt
}

// Plus returns the range of sums.
func (r Range) Plus(s Range) Range {
	lo, hi := r.Lo+s.Lo, r.Hi+s.Hi
	if (lo < r.Lo) != (s.Lo < 0) || (hi < r.Hi) != (s.Hi < 0) {
		return unbounded
	}
	return Range{lo, hi}
}

// Negated returns the range of -x.
func (r Range) Negated() Range {
	if r.Lo == math.MinInt64 {
		return unbounded
	}
	return Range{-r.Hi, -r.Lo}
}

// Times returns the range of products.
func (r Range) Times(s Range) Range {
	if r.magnitudeBits()+s.magnitudeBits() > 63 {
		return unbounded
	}
	a, b, c, d := r.Lo*s.Lo, r.Lo*s.Hi, r.Hi*s.Lo, r.Hi*s.Hi
	return Range{min(a, b, c, d), max(a, b, c, d)}
}

// Exactly returns the range of one value.
func Exactly(x int64) Range { return Range{x, x} }

func (r Range) magnitudeBits() int {
	return bits.Len64(max(uint64(max(r.Lo, -r.Lo)), uint64(max(r.Hi, -r.Hi))))
}

// onesUpTo returns the range of every value with no higher bit than r's greatest.
func onesUpTo(r Range) Range { return Range{0, 1<<bits.Len64(uint64(r.Hi)) - 1} }

// asUnsigned reinterprets a k in r as the unsigned number with the same bits.
func asUnsigned(r Range, k ir.Kind) Range {
	lo, hi := r.Unsigned(k)
	if hi > math.MaxInt64 {
		return unbounded
	}
	return Range{int64(lo), int64(hi)}
}

// PairsFitShorts reports whether weights lie in own, and each two adjacent ones, times any factors, add up within an I16.
func PairsFitShorts(weights []int64, own, factors Range) bool {
	for i := 0; i+1 < len(weights); i += 2 {
		x, y := Exactly(weights[i]), Exactly(weights[i+1])
		if !x.Union(y).In(own) || !x.Times(factors).Plus(y.Times(factors)).In(Full(ir.I16)) {
			return false
		}
	}
	return true
}

// BytePairsFitShorts reports whether y is a signed byte, and 16 bits hold the sum of two products of it and x,
// also once x has been moved up so that it is not negative.
func BytePairsFitShorts(x, y Range) bool {
	either := x.Union(x.Plus(Exactly(max(-x.Lo, 0))))
	return y.In(Full(ir.I8)) && either.Times(y).Times(Exactly(2)).In(Full(ir.I16))
}
