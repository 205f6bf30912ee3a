package promises

import (
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/esimd"
	. "github.com/lanes/lanes/gen/internal/test/difftest"
	"github.com/lanes/lanes/internal/guardpage"
	"github.com/lanes/lanes/internal/isa"
	"github.com/lanes/lanes/internal/isatest"
)

const hugeLength = 1<<31 + 1<<16

var (
	marks = []int{5, 1<<31 - 1, 1 << 31, hugeLength - 1}
	// Pages that are only read share one page of zeros.
	zeros = sync.OnceValue(func() []uint8 { return guardpage.NewRegion(hugeLength).At(guardpage.End, hugeLength) })
)

func hasHugeSlices(t *testing.T) bool {
	if testing.Short() || runtime.GOOS != "linux" {
		t.Log("no slices past 2^31 elements")
		return false
	}
	return true
}

// onHuge runs body on zeros with k+1 at marks[k]. That takes seconds, so it runs just once for each vector instruction set.
func onHuge(t *testing.T, body func(t *testing.T, x []uint8)) {
	if !hasHugeSlices(t) {
		return
	}
	for _, level := range isa.Available()[1:] {
		t.Run("isa="+level.String(), func(t *testing.T) {
			defer isa.Swap(isa.Swap(level))
			for k, at := range marks {
				zeros()[at] = uint8(k + 1)
			}
			body(t, zeros())
		})
	}
}

func TestSumPlaces(t *testing.T) {
	Check(t, SumPlaces, sumPlaces)
	onHuge(t, func(t *testing.T, x []uint8) {
		assert.Equal(t, marks[0]+marks[1]+marks[2]+marks[3], SumPlaces(x))
		for k, at := range marks {
			assert.EqualValues(t, k+2, x[at])
		}
	})
}

func TestCountMarks(t *testing.T) {
	Check(t, CountMarks, countMarks)
	onHuge(t, func(t *testing.T, x []uint8) { assert.EqualValues(t, 1+2+3+4, CountMarks(x)) })
}

func TestArgMax(t *testing.T) {
	Check(t, ArgMax, argMax)
	onHuge(t, func(t *testing.T, x []uint8) { assert.Equal(t, hugeLength-1, ArgMax(x)) })
}

// The hardware's gathers and scatters read a 32-bit index as signed.
func movesFarElements[T uint8 | uint32, I int | uint32](t *testing.T, twin func(dst, src []T, index []I)) {
	dst, src := guardpage.Make[T](t, guardpage.End, hugeLength), guardpage.Make[T](t, guardpage.End, hugeLength)
	var index []I
	for k, at := range marks {
		src[at], index = T(k+1), append(index, I(at))
	}
	twin(dst, src, slices.Repeat(index, 32))
	for k, at := range marks {
		assert.EqualValues(t, k+1, dst[at])
	}
}

func TestMove(t *testing.T) {
	Check(t, Move[uint32, uint32], move[uint32, uint32], Any, Any, Any.Below(1, 0))
	if !hasHugeSlices(t) {
		return
	}
	isatest.Each(t, func(t *testing.T) {
		movesFarElements(t, Move[uint8, int])
		movesFarElements(t, Move[uint8, uint32])
		movesFarElements(t, Move[uint32, int])
		movesFarElements(t, Move[uint32, uint32])
	})
}

func TestReportPlaces(t *testing.T) {
	onHuge(t, func(t *testing.T, x []uint8) {
		for _, r := range []esimd.Range{esimd.Over(hugeLength), esimd.Over(1<<16, hugeLength>>16).Tile(1024)} {
			places := make([]int, len(marks))
			require.NoError(t, ReportPlaces(t.Context(), esimd.Default(), r, x, places))
			assert.Equal(t, marks, places)
		}
	})
}
