package user

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/user/app/helper"
	"github.com/lanes/lanes/asm"
	"github.com/lanes/lanes/esimd"
)

func TestTwins(t *testing.T) {
	fmt.Println("isa:", asm.Active())
	x := slices.Repeat([]float32{1}, 41)
	Saxpy(2, x[:40], x[1:])
	assert.Equal(t, []float32{1, 3, 7, 15}, x[:4])
	assert.EqualValues(t, 3, three)
	assert.EqualValues(t, 1<<31+4, Sum([]uint32{1 << 31, 1}, 3))
	assert.EqualValues(t, 1<<40, Sum([]int64{1 << 40}, 0))
	assert.EqualValues(t, -128, Sum([]int8{127}, 1))
	assert.EqualValues(t, 2.5, First([]helper.Celsius{2.5}))
	assert.Equal(t, "a", First([]string{"a"}))
	p, warm := Größe(7, true, 1.5, 10)
	assert.Equal(t, pair{7, 13}, p)
	assert.EqualValues(t, 3, warm)
	helper.Bias = 10
	assert.EqualValues(t, 46, twice([]int32{1, 2}))
	g := grid[int32]{[][]int32{{1}, {2, 3}}}
	g.Fill(9)
	assert.Equal(t, [][]int32{{9}, {9, 9}}, g.rows)
	assert.Equal(t, []int{1, 2}, []int{Count(), Count()})
	tenths := slices.Repeat([]float32{0.1}, 1000)
	assert.InDelta(t, 10, Dot(tenths, tenths), 0.01)
}

var (
	enlistedInInit int32
	errInInit      = Enlist(context.Background(), esimd.Default(), esimd.Over(5000), &enlistedInInit, make([]int32, 5000))
)

func TestLaunchers(t *testing.T) {
	require.NoError(t, errInInit)
	assert.EqualValues(t, 5000, enlistedInInit)
	wide, narrow := []int32{1, 2, 3}, []int8{1, 2, 3}
	require.NoError(t, Shift(t.Context(), esimd.Default(), esimd.Over(3).With(offset.Set(100)), wide, 10, offset))
	require.NoError(t, Shift(t.Context(), esimd.Default(), esimd.Over(3), narrow, 10, offset))
	assert.Equal(t, []int32{111, 112, 113}, wide)
	assert.Equal(t, []int8{11, 12, 13}, narrow)
	assert.ErrorContains(t, Shift(t.Context(), esimd.Default(), esimd.Over(4), wide, 0, offset), "index out of range [3] with length 3")
	next := new(int32)
	require.NoError(t, Enlist(t.Context(), esimd.Default(), esimd.Over(50_000), next, make([]int32, 50_000)))
	assert.EqualValues(t, 50_000, *next)
}

func TestPanicsAreGosOwn(t *testing.T) {
	outcome := func(f func(int, []int32, string, *pair, int) int32, how, n int) (value any) {
		defer func() {
			if value = recover(); value != fault("no way") {
				_, isRuntime := value.(runtime.Error)
				value = fmt.Sprint(isRuntime, value)
			}
		}()
		f(how, make([]int32, 2, 3), "four", nil, n)
		return nil
	}
	for how := range 9 {
		for _, n := range []int{-1, 0, 5} {
			assert.Equal(t, outcome(fail, how, n), outcome(Fail, how, n), "how %d, n %d", how, n)
		}
	}
}

func TestCallsAllocateNothing(t *testing.T) {
	assert.Zero(t, testing.AllocsPerRun(10, func() {
		var x [8]float32
		Saxpy(1, x[:], x[:])
		Sum([]int32{1}, 2)
		Größe(1, false, 2, 3)
	}))
}

// TestCall is for a run in which the source has been changed.
func TestCall(t *testing.T) {
	if testing.Short() {
		t.Skip()
	}
	assert.PanicsWithError(t, fmt.Sprintf("lanescheck: user.Saxpy on %s: y[1] is 7, and the source gives 1", asm.Active()),
		func() { Saxpy(1, []float32{0, 3}, []float32{2, 4}) })
	assert.PanicsWithError(t, fmt.Sprintf("lanescheck: user.Shift on %s: r[0] is 3, and the source gives -1", asm.Active()),
		func() { _ = Shift(t.Context(), esimd.Default(), esimd.Over(1), []int32{1}, 2, offset) })
}
