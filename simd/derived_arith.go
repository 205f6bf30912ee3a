package simd

// Files named derived_*.go hold operations that are written in the compilable subset with the
// exported operations and the checks of shape.go. The compiler inlines them, and needs to know
// nothing about them.

// Masked returns v[i] where m is set, and zero elsewhere.
func (v Vec[T, N]) Masked(m Mask) Vec[T, N] {
	var zero Vec[T, N]
	return v.IfElse(m, zero)
}

// ToMask sets the lanes where v[i] != 0.
func (v Vec[T, N]) ToMask() Mask {
	var zero Vec[T, N]
	return v.NotEqual(zero)
}

// Clamp returns min(max(v[i], lo[i]), hi[i]) in each lane.
func Clamp[T Elem, N Lanes[T]](v, lo, hi Vec[T, N]) Vec[T, N] { return v.Max(lo).Min(hi) }

// AbsDiff returns max(v[i], w[i]) - min(v[i], w[i]) in each lane. Signed lanes can wrap; their
// bits, read as unsigned, are always the true distance.
func AbsDiff[T Elem, N Lanes[T]](v, w Vec[T, N]) Vec[T, N] { return v.Max(w).Sub(v.Min(w)) }

// AddWiden converts v and w to V, and returns their sum in each lane.
func AddWiden[V Vector[V, T], T, U Elem, N Lanes[U]](v, w Vec[U, N]) V {
	return Convert[V](v).Add(Convert[V](w))
}

// MulWiden converts v and w to V, and returns their product in each lane.
func MulWiden[V Vector[V, T], T, U Elem, N Lanes[U]](v, w Vec[U, N]) V {
	return Convert[V](v).Mul(Convert[V](w))
}

// Inv returns 1 / v[i] in each lane, correctly rounded.
func Inv[T Float, N Lanes[T]](v Vec[T, N]) Vec[T, N] { return Splat[Vec[T, N]](T(1)).Div(v) }

// Rsqrt returns 1 / sqrt(v[i]) in each lane, with the root and the quotient each correctly rounded.
func Rsqrt[T Float, N Lanes[T]](v Vec[T, N]) Vec[T, N] { return Inv(Sqrt(v)) }

// MatMulAdd returns acc + a*b for row-major matrices, where acc and b have cols columns; the
// other dimensions follow from the lane counts. Cell (r, c) takes a[r][k]*b[k][c] by MulAdd,
// for k ascending. Convert narrow operands to the type of acc first; compiled code then sums
// products of 8 or 16 bits into 32 with the instructions of DotAdd.
func MatMulAdd[T Elem, K, N, M Lanes[T]](acc Vec[T, K], a Vec[T, N], b Vec[T, M], cols int) Vec[T, K] {
	cols = matrixColumns(acc.Len(), a.Len(), b.Len(), cols)
	depth := b.Len() / cols
	for k := range depth {
		column := SelectRegion[Vec[T, K]](a, Region{Offset: k, Width: cols, RowStride: depth})
		row := SelectRegion[Vec[T, K]](b, Region{Offset: k * cols, Width: cols, Stride: 1})
		acc = column.MulAdd(row, acc)
	}
	return acc
}
