package safety

import (
	"slices"
	"testing"
	"unsafe"

	"github.com/lanes/lanes/esimd"
	. "github.com/lanes/lanes/gen/internal/test/difftest"
)

func TestRecord(t *testing.T) {
	gives(t, 1, func() int {
		words := []uint16{0, 9 << 8}
		return Record(unsafe.Slice((*byte)(unsafe.Pointer(&words[0])), 4), words[1:])
	})
}

func TestSpread(t *testing.T) {
	for _, bound := range []int{1, 40, 70} {
		gives(t, slices.Concat(slices.Repeat([]int{bound}, bound), make([]int, 100-bound)), func() []int {
			c := &channels{n: 40}
			c.planes = [3][]int{unsafe.Slice(&c.n, 100), make([]int, 100), make([]int, 100)}
			Spread(c, slices.Repeat([]int{bound}, 100))
			return c.planes[2]
		})
	}
}

func TestDim(t *testing.T) {
	gives(t, 46, func() int {
		c := &channels{planes: [3][]int{nil, make([]int, 5), make([]int, 40)}}
		c.planes[0] = (*[3]int)(unsafe.Pointer(&c.planes[1]))[1:2]
		return Dim(c)
	})
}

func TestEither(t *testing.T) {
	Check(t, Either, either, N)
	gives(t, 0, func() int {
		c := &pairOfSlices{n: 1}
		c.right = unsafe.Slice(&c.n, 1)
		Either(c, true)
		return c.n
	})
}

func TestOwnRow(t *testing.T) { Check(t, OwnRow, ownRow, Any.Rows(0, 40).Ragged()) }

func TestGridStride(t *testing.T) { Check(t, GridStride, gridStride, N) }

func TestFirstItem(t *testing.T) {
	gives(t, 20, func() int32 {
		s := &signal{n: 40}
		if err := FirstItem(t.Context(), esimd.Default(), esimd.Over(50), s, unsafe.Slice((*uint32)(unsafe.Pointer(s)), 1)); err != nil {
			t.Error(err)
		}
		return s.n
	})
}
