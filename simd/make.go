package simd

import "github.com/lanes/lanes/simd/internal/loop"

// Splat returns x in every lane.
func Splat[V Vector[V, T], T Elem](x T) (v V) {
	loop.Fill(view[T](&v), x)
	return v
}

// Iota returns base + T(T(i)*step) in lane i. Integers wrap; floats round the product, then the sum.
func Iota[V Vector[V, T], T Elem](base, step T) (v V) {
	apply(loop.Iota, view[T](&v), []T{base}, []T{step})
	return v
}

// Of returns the vector of the given lanes, which must be as many as V has.
func Of[V Vector[V, T], T Elem](lanes ...T) (v V) {
	loop.CheckLanes("simd.Of", len(view[T](&v)), len(lanes))
	copy(view[T](&v), lanes)
	return v
}
