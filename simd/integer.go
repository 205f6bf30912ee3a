package simd

import (
	"github.com/lanes/lanes/internal/fault"
	"github.com/lanes/lanes/simd/internal/loop"
)

// Rem returns v[i] % w[i] in each lane, which has the sign of v[i]. A zero divisor panics.
func Rem[T Integer, N Lanes[T]](v, w Vec[T, N]) Vec[T, N] {
	loop.Rem(view[T](&v), view[T](&w))
	return v
}

// AddSaturated returns v[i] + w[i] in each lane, clamped to the range of T.
func AddSaturated[T Integer, N Lanes[T]](v, w Vec[T, N]) Vec[T, N] {
	loop.AddSaturated(view[T](&v), view[T](&w))
	return v
}

// SubSaturated returns v[i] - w[i] in each lane, clamped to the range of T.
func SubSaturated[T Integer, N Lanes[T]](v, w Vec[T, N]) Vec[T, N] {
	loop.SubSaturated(view[T](&v), view[T](&w))
	return v
}

// MulHigh returns the upper half of the double-width product v[i] * w[i] in each lane. Mul gives the
// lower half.
func MulHigh[T Integer, N Lanes[T]](v, w Vec[T, N]) Vec[T, N] {
	loop.MulHigh(view[T](&v), view[T](&w))
	return v
}

// Average returns (v[i] + w[i] + 1) >> 1 in each lane, computed without overflow.
func Average[T Integer, N Lanes[T]](v, w Vec[T, N]) Vec[T, N] {
	loop.Average(view[T](&v), view[T](&w))
	return v
}

// DotAdd adds to lane k of acc the products a[i] * b[i] of the k-th group of adjacent lanes. Groups
// have 2 or 4 lanes: a and b have that many times the lanes of acc. Factors are converted to S first,
// so nothing saturates and only overflow of S wraps.
func DotAdd[S Integer, K Lanes[S], A Integer, N Lanes[A], B Integer, M Lanes[B]](
	acc Vec[S, K], a Vec[A, N], b Vec[B, M],
) Vec[S, K] {
	checkDotShape(len(acc.lanes), len(a.lanes), len(b.lanes))
	loop.DotAdd(view[S](&acc), view[A](&a), view[B](&b))
	return acc
}

func checkDotShape(sums, a, b int) {
	loop.CheckLanes("simd.DotAdd", a, b)
	if a != 2*sums && a != 4*sums {
		panic(fault.Newf("simd.DotAdd", "lane counts disagree: %d products are not 2 or 4 for each of %d sums", a, sums))
	}
}

// ShiftAllLeft returns v[i] << n in each lane. A count of the width or more gives 0, and a negative
// count panics.
func ShiftAllLeft[T Integer, N Lanes[T], C Integer](v Vec[T, N], n C) Vec[T, N] {
	loop.ShiftAllLeft(view[T](&v), n)
	return v
}

// ShiftAllRight returns v[i] >> n in each lane: signed lanes fill with their sign, unsigned lanes with
// zeros. A count of the width or more leaves only the fill, and a negative count panics.
func ShiftAllRight[T Integer, N Lanes[T], C Integer](v Vec[T, N], n C) Vec[T, N] {
	loop.ShiftAllRight(view[T](&v), n)
	return v
}

// ShiftLeft returns v[i] << counts[i] in each lane, by the rules of ShiftAllLeft.
func ShiftLeft[T Integer, N Lanes[T], C Integer, M Lanes[C]](v Vec[T, N], counts Vec[C, M]) Vec[T, N] {
	loop.CheckLanes("simd.ShiftLeft", len(v.lanes), len(counts.lanes))
	loop.ShiftLeft(view[T](&v), view[C](&counts))
	return v
}

// ShiftRight returns v[i] >> counts[i] in each lane, by the rules of ShiftAllRight.
func ShiftRight[T Integer, N Lanes[T], C Integer, M Lanes[C]](v Vec[T, N], counts Vec[C, M]) Vec[T, N] {
	loop.CheckLanes("simd.ShiftRight", len(v.lanes), len(counts.lanes))
	loop.ShiftRight(view[T](&v), view[C](&counts))
	return v
}

// RotateAllLeft rotates the bits of each lane left by n modulo the width, so a negative count rotates
// right.
func RotateAllLeft[T Integer, N Lanes[T], C Integer](v Vec[T, N], n C) Vec[T, N] {
	loop.RotateAllLeft(view[T](&v), uint(n))
	return v
}

// RotateLeft rotates the bits of v[i] left by counts[i], by the rules of RotateAllLeft.
func RotateLeft[T Integer, N Lanes[T], C Integer, M Lanes[C]](v Vec[T, N], counts Vec[C, M]) Vec[T, N] {
	loop.CheckLanes("simd.RotateLeft", len(v.lanes), len(counts.lanes))
	loop.RotateLeft(view[T](&v), view[C](&counts))
	return v
}

// OnesCount returns the number of set bits of each lane.
func OnesCount[T Integer, N Lanes[T]](v Vec[T, N]) Vec[T, N] {
	loop.OnesCount(view[T](&v))
	return v
}

// LeadingZeros returns the number of clear bits above the highest set bit of each lane: the width for
// 0.
func LeadingZeros[T Integer, N Lanes[T]](v Vec[T, N]) Vec[T, N] {
	loop.LeadingZeros(view[T](&v))
	return v
}

// TrailingZeros returns the number of clear bits below the lowest set bit of each lane: the width for
// 0.
func TrailingZeros[T Integer, N Lanes[T]](v Vec[T, N]) Vec[T, N] {
	loop.TrailingZeros(view[T](&v))
	return v
}

// ReverseBits returns each lane with its bits in reverse order.
func ReverseBits[T Integer, N Lanes[T]](v Vec[T, N]) Vec[T, N] {
	loop.ReverseBits(view[T](&v))
	return v
}
