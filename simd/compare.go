package simd

import "github.com/lanes/lanes/simd/internal/loop"

// Equal sets the lanes where v[i] == w[i]. NaN equals nothing, and -0 equals +0.
func (v Vec[T, N]) Equal(w Vec[T, N]) Mask {
	return compare(loop.Equal, view[T](&v), view[T](&w))
}

// NotEqual sets the lanes where v[i] != w[i]. It is the one comparison that NaN satisfies.
func (v Vec[T, N]) NotEqual(w Vec[T, N]) Mask {
	return compare(loop.Equal, view[T](&v), view[T](&w)).Not()
}

// Less sets the lanes where v[i] < w[i].
func (v Vec[T, N]) Less(w Vec[T, N]) Mask {
	return compare(loop.Less, view[T](&v), view[T](&w))
}

// LessEqual sets the lanes where v[i] <= w[i].
func (v Vec[T, N]) LessEqual(w Vec[T, N]) Mask {
	return compare(loop.LessEqual, view[T](&v), view[T](&w))
}

// Greater sets the lanes where v[i] > w[i].
func (v Vec[T, N]) Greater(w Vec[T, N]) Mask {
	return compare(loop.Less, view[T](&w), view[T](&v))
}

// GreaterEqual sets the lanes where v[i] >= w[i].
func (v Vec[T, N]) GreaterEqual(w Vec[T, N]) Mask {
	return compare(loop.LessEqual, view[T](&w), view[T](&v))
}

// IfElse returns v[i] where m is set, and w[i] elsewhere.
func (v Vec[T, N]) IfElse(m Mask, w Vec[T, N]) Vec[T, N] {
	loop.CopyMasked(view[T](&w), view[T](&v), len(v.lanes), m.fit("simd.IfElse", len(v.lanes)))
	return w
}
