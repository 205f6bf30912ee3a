package parallel

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/lanes/lanes/gen/internal/test/difftest"
	"github.com/lanes/lanes/internal/loopwatch"
)

// checkPitches checks that a loop over a matrix is cut exactly if its rows do not overlap.
func checkPitches(t *testing.T, twin, source func(x []int32, rows, cols, pitch int)) {
	const rows, cols = 37, 70
	for pitch, cuts := range map[int]int64{cols + 1: 1, cols: 1, cols - 1: 0} {
		got, want := numbers[int32](rows*(cols+1)), numbers[int32](rows*(cols+1))
		assert.Equal(t, cuts, loopwatch.Cuts(func() { twin(got, rows, cols, pitch) }), pitch)
		source(want, rows, cols, pitch)
		assert.Equal(t, want, got, pitch)
	}
}

func TestTiles(t *testing.T) { checkPitches(t, Tiles, tiles) }

func TestTilesOf(t *testing.T) {
	checkPitches(t, func(x []int32, rows, cols, pitch int) { TilesOf(x, rows, cols, pitch, 6) },
		func(x []int32, rows, cols, pitch int) { tilesOf(x, rows, cols, pitch, 6) })
}

func TestNarrow(t *testing.T) {
	checkPitches(t, Narrow, narrow)
	assert.Zero(t, loopwatch.Cuts(func() {
		assert.Panics(t, func() { Narrow(make([]int32, 9), 64, 9, math.MinInt32) })
	}), "every other row wraps to the first")
}

func TestNotes(t *testing.T) {
	Check(t, Notes, notes, Len(0, 9), Len(0, 9), Len(1, 9), Any.Below(0, 9), Any, OnCores(), UpTo(300))
}

func TestCompact(t *testing.T) {
	x, at, want := numbers[int32](100), []int{}, []int32{}
	for _, v := range x {
		at = append(at, len(want))
		if v%3 == 0 {
			want = append(want, v)
		}
	}
	got := make([]int32, len(want))
	assert.EqualValues(t, 1, loopwatch.Cuts(func() { Compact(got, x, at) }))
	assert.Equal(t, want, got)
}

func TestStretches(t *testing.T) {
	ends := []int{0}
	for i := range 40 {
		ends = append(ends, ends[i]+i%7)
	}
	got, want := slices.Repeat([]record{{name: "abc"}}, 40), slices.Repeat([]record{{name: "abc"}}, 40)
	x, y := numbers[int32](ends[40]), numbers[int32](ends[40])
	assert.EqualValues(t, 1, loopwatch.Cuts(func() { Stretches(got, x, ends) }))
	stretches(want, y, ends)
	assert.Equal(t, want, got)
	assert.Equal(t, y, x)
}
