package conformance

import (
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/esimd"
	"github.com/lanes/lanes/simd"
)

func TestPrivateMemory(t *testing.T) {
	t.Run("int8", testPrivateMemory[int8])
	t.Run("int16", testPrivateMemory[int16])
	t.Run("int32", testPrivateMemory[int32])
	t.Run("int64", testPrivateMemory[int64])
	t.Run("float32", testPrivateMemory[float32])
	t.Run("float64", testPrivateMemory[float64])
	t.Run("Float16", testPrivateMemory[simd.Float16])
	t.Run("BFloat16", testPrivateMemory[simd.BFloat16])
	t.Run("TFloat32", testPrivateMemory[simd.TFloat32])
}

func testPrivateMemory[T simd.Elem](t *testing.T) {
	for _, c := range []struct {
		length, changed int
		specialized     bool
		kernel          kernel[[]T, int]
	}{
		{32, 16, true, forms(private32By16[T])},
		{32, 8, false, forms(private32By8[T])},
		{256, 32, true, forms(private256By32[T])},
		{256, 16, false, forms(private256By16[T])},
	} {
		// Eleven items reach numbers that Float16 and TFloat32 have to round.
		for _, items := range []int{2, 11} {
			r, stage := esimd.Over(items), items*c.length
			if c.specialized {
				r = r.With(privateLength.Set(uint32(c.length)))
			}
			want := make([]T, privateStages*stage)
			for i := range stage {
				// The second Cast wraps or rounds again, as arithmetic in T does.
				value, j := simd.Cast[T](i), i%c.length
				want[i], want[stage+i], want[2*stage+i] = value, value, value
				if j%2 == 1 && j < 2*c.changed {
					want[stage+i] = simd.Cast[T](simd.Cast[int](value) + 1)
				}
				if j < c.changed {
					want[2*stage+i] = simd.Cast[T](simd.Cast[int](value) * 10)
				}
			}
			c.kernel.check(t, r, func() ([]T, int) { return make([]T, len(want)), int(unsafe.Sizeof(want[0])) },
				func(t *testing.T, out []T, _ int) { require.Equal(t, want, out) })
		}
	}
}

func TestPrivateMemoryWrapsAndRounds(t *testing.T) {
	forms(private32By16[int8]).check(t, esimd.Over(1).With(privateLength.Set(32)),
		func() ([]int8, int) { return make([]int8, privateStages*32), 1 },
		func(t *testing.T, out []int8, _ int) { require.EqualValues(t, -126, out[2*32+13]) })
	forms(private256By16[simd.BFloat16]).check(t, esimd.Over(2),
		func() ([]simd.BFloat16, int) { return make([]simd.BFloat16, privateStages*512), 2 },
		func(t *testing.T, out []simd.BFloat16, _ int) { require.EqualValues(t, 256, out[512+257].Float32()) })
}
