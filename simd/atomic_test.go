package simd_test

import (
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/lanes/lanes/simd"
)

func TestAtomics(t *testing.T) {
	testAtomic[int64](t)
	testAtomic[float32](t)

	type V = indices[int64]
	trials(t, V{}, func(r *trial) {
		checkAtomic[int64](r, "And", simd.AtomicAnd, func(a, b uint64) uint64 { return a & b })
		checkAtomic[int64](r, "Or", simd.AtomicOr, func(a, b uint64) uint64 { return a | b })
		checkAtomic[int64](r, "Xor", simd.AtomicXor, func(a, b uint64) uint64 { return a ^ b })
	})
}

func testAtomic[T simd.Atomic](t *testing.T) {
	type V = indices[T]
	trials(t, V{}, func(r *trial) {
		checkAtomic[T](r, "Add", simd.AtomicAdd, r.add)
		checkAtomic[T](r, "Min", simd.AtomicMin, r.min)
		checkAtomic[T](r, "Max", simd.AtomicMax, r.max)
		checkAtomic[T](r, "Swap", simd.AtomicSwap, func(_, x uint64) uint64 { return x })
		checkAtomic(r, "Load", func(dst []T, index indices[int8], _ V, m simd.Mask) V {
			return simd.AtomicLoad[V](dst, index, m)
		}, func(old, _ uint64) uint64 { return old })
		checkAtomic(r, "CAS", func(dst []T, index indices[int8], v V, m simd.Mask) V {
			return simd.AtomicCAS(dst, index, simd.Splat[V](from[T](r.b)), v, m)
		}, func(old, x uint64) uint64 {
			if old == r.b[0] {
				return x
			}
			return old
		})
	})
}

func checkAtomic[T simd.Atomic](r *trial, op string, atomic func([]T, indices[int8], indices[T], simd.Mask) indices[T], update binaryOp) {
	at := r.choose(r.below(3), slices.Repeat([]uint64{200}, r.n))
	dst, want := sliceFrom[T](r.b), slices.Clone(r.b)
	r.lanes("old values of Atomic"+op, atomic(dst, from[indices[int8]](at), from[indices[T]](r.a), r.m), func(i int) (old uint64) {
		if r.set[i] == 1 {
			old, want[at[i]] = want[at[i]], update(want[at[i]], r.a[i])
		}
		return old
	})
	r.lanes("Atomic"+op, dst, func(i int) uint64 { return want[i] })
}

func TestAtomicAddLosesNothing(t *testing.T) {
	counts := make([]int32, 2)
	var wg sync.WaitGroup
	for range 4 {
		wg.Go(func() {
			for range 20000 {
				simd.AtomicAdd(counts, simd.Of[simd.U8x4](0, 1, 1, 1), simd.Splat[simd.I32x4](1), simd.FirstN(4, 4))
			}
		})
	}
	wg.Wait()
	assert.Equal(t, []int32{80000, 240000}, counts)
}
