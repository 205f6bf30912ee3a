package simd

import "github.com/lanes/lanes/simd/internal/loop"

// AtomicInteger is the integer types that have atomic operations.
type AtomicInteger interface {
	~int32 | ~int64 | ~int | ~uint32 | ~uint64 | ~uint
}

// Atomic is the element types that have atomic operations.
type Atomic interface{ AtomicInteger | Float }

// AtomicAdd adds v[i] to dst[index[i]] for each lane that m sets, and returns the old values, with
// zero in the other lanes. Each lane is atomic, the vector as a whole is not. Lanes take effect in
// ascending order, so all those with the same index count. Every active index is checked before any
// lane takes effect.
func AtomicAdd[T Atomic, I Integer, M Lanes[I], N Lanes[T]](dst []T, index Vec[I, M], v Vec[T, N], m Mask) Vec[T, N] {
	return atomicUpdate("simd.AtomicAdd", dst, index, v, m, func(old, x T) T { return old + x })
}

// AtomicMin sets dst[index[i]] to the min of itself and v[i], by the rules of AtomicAdd.
func AtomicMin[T Atomic, I Integer, M Lanes[I], N Lanes[T]](dst []T, index Vec[I, M], v Vec[T, N], m Mask) Vec[T, N] {
	return atomicUpdate("simd.AtomicMin", dst, index, v, m, func(old, x T) T { return min(old, x) })
}

// AtomicMax sets dst[index[i]] to the max of itself and v[i], by the rules of AtomicAdd.
func AtomicMax[T Atomic, I Integer, M Lanes[I], N Lanes[T]](dst []T, index Vec[I, M], v Vec[T, N], m Mask) Vec[T, N] {
	return atomicUpdate("simd.AtomicMax", dst, index, v, m, func(old, x T) T { return max(old, x) })
}

// AtomicAnd does dst[index[i]] &= v[i], by the rules of AtomicAdd.
func AtomicAnd[T AtomicInteger, I Integer, M Lanes[I], N Lanes[T]](dst []T, index Vec[I, M], v Vec[T, N], m Mask) Vec[T, N] {
	return atomicUpdate("simd.AtomicAnd", dst, index, v, m, func(old, x T) T { return old & x })
}

// AtomicOr does dst[index[i]] |= v[i], by the rules of AtomicAdd.
func AtomicOr[T AtomicInteger, I Integer, M Lanes[I], N Lanes[T]](dst []T, index Vec[I, M], v Vec[T, N], m Mask) Vec[T, N] {
	return atomicUpdate("simd.AtomicOr", dst, index, v, m, func(old, x T) T { return old | x })
}

// AtomicXor does dst[index[i]] ^= v[i], by the rules of AtomicAdd.
func AtomicXor[T AtomicInteger, I Integer, M Lanes[I], N Lanes[T]](dst []T, index Vec[I, M], v Vec[T, N], m Mask) Vec[T, N] {
	return atomicUpdate("simd.AtomicXor", dst, index, v, m, func(old, x T) T { return old ^ x })
}

// AtomicSwap sets dst[index[i]] to v[i], by the rules of AtomicAdd. It also serves as the atomic
// store.
func AtomicSwap[T Atomic, I Integer, M Lanes[I], N Lanes[T]](dst []T, index Vec[I, M], v Vec[T, N], m Mask) Vec[T, N] {
	return atomicUpdate("simd.AtomicSwap", dst, index, v, m, func(_, x T) T { return x })
}

// AtomicCAS sets dst[index[i]] to v[i] if it has the bits of expected[i], by the rules of AtomicAdd.
// A lane has swapped if its old value has those bits.
func AtomicCAS[T Atomic, I Integer, M Lanes[I], N Lanes[T]](dst []T, index Vec[I, M], expected, v Vec[T, N], m Mask) Vec[T, N] {
	const op = "simd.AtomicCAS"
	loop.EachActive(op, view[T](&v), dst, view[I](&index), m.fit(op, len(v.lanes)), func(i int, at I) T {
		return loop.AtomicCAS(&dst[at], expected.lanes[i], v.lanes[i])
	})
	return v
}

// AtomicLoad reads src[index[i]] for each lane that m sets, by the rules of AtomicAdd.
func AtomicLoad[V Vector[V, T], T Atomic, I Integer, M Lanes[I]](src []T, index Vec[I, M], m Mask) (v V) {
	const op = "simd.AtomicLoad"
	loop.EachActive(op, view[T](&v), src, view[I](&index), m.fit(op, len(index.lanes)), func(_ int, at I) T {
		return loop.AtomicLoad(&src[at])
	})
	return v
}

func atomicUpdate[T Atomic, I Integer, M Lanes[I], N Lanes[T]](
	op string, dst []T, index Vec[I, M], v Vec[T, N], m Mask, combine func(old, x T) T,
) Vec[T, N] {
	loop.AtomicUpdate(op, view[T](&v), dst, view[I](&index), m.fit(op, len(v.lanes)), combine)
	return v
}
