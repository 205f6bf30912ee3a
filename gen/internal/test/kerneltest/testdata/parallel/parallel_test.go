package parallel

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"

	. "github.com/lanes/lanes/gen/internal/test/difftest"
	"github.com/lanes/lanes/internal/loopwatch"
)

func TestMain(m *testing.M) {
	runtime.GOMAXPROCS(4)
	m.Run()
}

func numbers[T int32 | uint8 | float32 | uint64](n int) []T {
	x, random := make([]T, n), rand.New(rand.NewPCG(1, 2))
	for i := range x {
		x[i] = T(random.Float64() * 200)
	}
	return x
}

func TestAxpy(t *testing.T) {
	Check(t, Axpy, axpy, OnCores())
	checkOnQueues(t, AxpyOn, axpy)
	x := numbers[int32](1000)
	assert.EqualValues(t, 1, loopwatch.Cuts(func() { Axpy(x, x, 3) }), "in place")
	assert.EqualValues(t, 1, loopwatch.Cuts(func() { Axpy(x[:500], x[500:], 3) }), "side by side")
	assert.Zero(t, loopwatch.Cuts(func() { Axpy(x[1:], x[:999], 3) }), "each iteration needs the one before")
}

func TestMatVec(t *testing.T) {
	Check(t, MatVec, matVec, Any, Len(7, 0), Len(0, 7), OnCores())
	checkOnQueues(t, MatVecOn, matVec, Len(0, 3), Len(3, 0))
	w, x := numbers[int32](700*500), numbers[int32](500)
	want := make([]int32, 700)
	matVec(want, w, x)
	var callers sync.WaitGroup
	for range 8 {
		callers.Go(func() {
			for range 20 {
				got := make([]int32, 700)
				MatVec(got, w, x)
				assert.Equal(t, want, got)
			}
		})
	}
	callers.Wait()
	synctest.Test(t, func(t *testing.T) {
		got := make([]int32, 700)
		MatVec(got, w, x)
		assert.Equal(t, want, got)
	})
	assert.Zero(t, allocations(func() { MatVec(want, w, x) }))
}

// allocations is testing.AllocsPerRun on all cores.
func allocations(run func()) uint64 {
	const runs = 200
	var before, after runtime.MemStats
	run()
	runtime.ReadMemStats(&before)
	for range runs {
		run()
	}
	runtime.ReadMemStats(&after)
	return (after.Mallocs - before.Mallocs) / runs
}

func TestTranspose(t *testing.T) {
	Check(t, Transpose, transpose, Len(5, 0), Len(5, 0), N, Is(5), OnCores())
	checkOnQueues(t, TransposeOn, transpose, Len(5, 0), Len(5, 0), Is(5), N)
	Check(t, Transpose, transpose, Len(37, 0), Len(37, 0), Is(37), N, OnCores(), UpTo(40))
}

func TestPlanes(t *testing.T) {
	Check(t, Planes, planes, Len(6, 0), N, Is(3), OnCores(), UpTo(300))
	checkOnQueues(t, PlanesOn, planes, Len(6, 0), Is(3), N)
	Check(t, Planes, planes, Len(6, 0), Is(3), N, OnCores(), UpTo(300))
}

func TestBlocks(t *testing.T) {
	Check(t, Blocks, blocks, Any, In(0, 9), OnCores())
	checkOnQueues(t, BlocksOn, blocks, Any, In(0, 9))
	assert.Zero(t, loopwatch.Cuts(func() { Blocks(make([]int16, 100), 6) }))
}

func TestRows(t *testing.T) {
	Check(t, Rows, rows, Any.MayRepeat(), Any.MayRepeat(), OnCores(), UpTo(70))
}
func TestColumns(t *testing.T) {
	Check(t, Columns, columns, Len(0, 5).Rows(1, 0), OnCores(), UpTo(300))
}

func TestRowCounts(t *testing.T) {
	Check(t, RowCounts, rowCounts, Len(4, 0), Len(3, 0).Below(0, 4), OnCores())
	checkOnQueues(t, RowCountsOn, rowCounts, Len(4, 0), Len(3, 0).Below(0, 4))
}

func TestScatter(t *testing.T) {
	Check(t, Scatter, scatter, Len(50, 0), Any.Below(50, 0), OnCores(), UpTo(130))
	out, at := make([]float32, 100), rand.Perm(100)
	assert.EqualValues(t, 1, loopwatch.Cuts(func() { Scatter(out, at, numbers[float32](100)) }))
	at[99] = at[0]
	assert.Zero(t, loopwatch.Cuts(func() { Scatter(out, at, numbers[float32](100)) }))
}

func TestSegments(t *testing.T) {
	Check(t, Segments, segments, Len(3, 0), Any.Below(3, 0).Sorted(), OnCores(), UpTo(300))
	Check(t, Segments, segments, Len(3, 0), Any.Below(3, 0), OnCores(), UpTo(40))
}

func TestPull(t *testing.T) { Check(t, Pull, pull, OnCores(), UpTo(130)) }

func TestInvert(t *testing.T) {
	for stride, cuts := range map[int]int64{20: 1, 19: 1, 18: 0, 0: 0} {
		p := picture{pix: numbers[uint8](1000), stride: 10}
		got, want := picture{make([]uint8, 2000), 10, stride}, picture{make([]uint8, 2000), 10, stride}
		assert.Equal(t, cuts, loopwatch.Cuts(func() { Invert(p, &got, 100) }), stride)
		invert(p, &want, 100)
		assert.Equal(t, want, got)
		assert.Zero(t, allocations(func() { loopwatch.Cuts(func() { Invert(p, &got, 100) }) }))
	}
	assert.Panics(t, func() { loopwatch.Cuts(func() { Invert(picture{}, nil, 100) }) })
}

func TestSteps(t *testing.T) {
	Check(t, Steps, steps, Any, Any, In(0, 3), OnCores())
	checkOnQueues(t, StepsOn, steps, Any, Any, In(0, 3))
}

func TestChunks(t *testing.T)  { Check(t, Chunks, chunks, OnCores()) }
func TestAdvance(t *testing.T) { Check(t, Advance, advance, OnCores()) }

func TestLocal(t *testing.T) {
	Check(t, Local, local, OnCores(), UpTo(300))
	checkOnQueues(t, LocalOn, local, UpTo(300))
}

func TestCollatz(t *testing.T) {
	steps := make([]int, 4)
	assert.EqualValues(t, 1, loopwatch.Cuts(func() { Collatz(slices.Repeat(steps, 9), slices.Repeat([]uint64{1, 2, 3, 7}, 9)) }))
	Collatz(steps, []uint64{1, 2, 3, 7})
	assert.Equal(t, []int{0, 1, 7, 16}, steps)
	x := slices.Concat(slices.Repeat([]uint64{837799}, 3000), []uint64{27}, make([]uint64, 5000))
	assert.PanicsWithValue(t, "27", func() { Collatz(make([]int, len(x)), x) })
}

func TestFolds(t *testing.T) {
	Check(t, Folds[int8], folds[int8], OnCores())
	Check(t, Folds[uint32], folds[uint32], OnCores())
	Check(t, Folds[int], folds[int], OnCores())
	checkOnQueues(t, FoldsOn[int8], folds[int8])
	checkOnQueues(t, FoldsOn[int], folds[int])
}

func TestSum(t *testing.T) {
	Check(t, Sum, sum, In(0, 1), OnCores(), Within(1e-3))
	checkOnQueues(t, SumOn, sum, In(0, 1), Within(1e-3))
	x := numbers[float32](3_000_001)
	want := math.Float32bits(Sum(x))
	for _, cores := range []int{1, 2, 7} {
		before := runtime.GOMAXPROCS(cores)
		assert.Equal(t, want, math.Float32bits(Sum(x)), cores)
		runtime.GOMAXPROCS(before)
	}
}

func TestExtremes(t *testing.T) {
	Check(t, Extremes[float32], extremes[float32], OnCores())
	Check(t, Extremes[int16], extremes[int16], In(-2, 2), In(-2, 2), In(-2, 2), In(0, 99), OnCores())
	checkOnQueues(t, ExtremesOn[float32], extremes[float32])
	checkOnQueues(t, ExtremesOn[int16], extremes[int16], In(-2, 2), In(-2, 2), In(-2, 2), In(0, 99))
}

func TestArgMax(t *testing.T) { Check(t, ArgMax, argMax, Len(1, 1), Any.Below(1, 1), OnCores()) }

func TestBrightest(t *testing.T) {
	Check(t, Brightest, brightest, Len(3, 0).In(0, 9), Is(3), N, OnCores())
	checkOnQueues(t, BrightestOn, brightest, Len(3, 0).In(0, 9), N, Is(3))
}

func TestHistogram(t *testing.T) {
	Check(t, Histogram, histogram, OnCores())
	checkOnQueues(t, HistogramOn, histogram)
	x := numbers[uint8](1 << 20)
	assert.Equal(t, histogram(x), Histogram(x))
	assert.Zero(t, allocations(func() { Histogram(x) }))
}

func TestTally(t *testing.T) { Check(t, Tally, tallyUp, Any, Any.Below(1, 0), OnCores(), UpTo(300)) }

func TestColumnSums(t *testing.T) {
	Check(t, ColumnSums, columnSums, Len(0, 9).In(0, 1), Len(9, 0).In(0, 1), N, OnCores(), Within(1e-9))
	checkOnQueues(t, ColumnSumsOn, columnSums, In(0, 1), Len(3, 0).In(0, 1), Is(3), Within(1e-9))
}
