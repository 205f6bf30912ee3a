package safety

import (
	"math"
	"slices"
	"testing"

	. "github.com/lanes/lanes/gen/internal/test/difftest"
)

// agree compares what call makes of a twin, on each instruction set, with what it makes of the source.
func agree[F, T any](t *testing.T, twin, source F, call func(F) T) {
	t.Helper()
	gives(t, call(source), func() T { return call(twin) })
}

func TestUnlimited(t *testing.T) {
	agree(t, Unlimited, unlimited, func(f func(dst, src []int32, step, limit int)) []int32 {
		x := make([]int32, 200)
		panicOf(func() { f(x[3:], x, 1, math.MaxInt) })
		return x
	})
}

func TestSumAhead(t *testing.T) {
	agree(t, SumAhead, sumAhead, func(f func(dst, src []int32, limit int)) []int32 {
		x := append(slices.Repeat([]int32{1}, 199), -1)
		f(x[100:164], x, math.MaxInt)
		return x
	})
}

func TestRunLengths(t *testing.T) {
	agree(t, RunLengths, runLengths, func(f func(out, x []int32, limit int)) []int32 {
		out := make([]int32, 100)
		f(out, make([]int32, 100), math.MaxInt-40)
		return out
	})
}

func TestRunsInRows(t *testing.T) {
	agree(t, RunsInRows, runsInRows, func(f func(out []int32, rows, limit int)) []int32 {
		out := make([]int32, 100)
		f(out, 2, math.MaxInt-41)
		return out
	})
}

func TestTooFar(t *testing.T) {
	gives(t, "too far", func() string {
		return panicOf(func() { TooFar(make([]int32, 64), make([]bool, 64), math.MaxInt-3, math.MaxInt-2) })
	})
}

func TestSumBetween(t *testing.T) {
	for _, n := range []int{1, 16, 70} {
		agree(t, SumBetween, sumBetween, func(f func(lo, hi int) int) int { return f(math.MaxInt-n, math.MaxInt) })
	}
}

func TestFindBetween(t *testing.T) {
	for _, low := range []int{0, 200, 254, 255} {
		agree(t, FindBetween, findBetween, func(f func(lo, hi, low int) int) int { return f(math.MaxInt-70, math.MaxInt, low) })
	}
}

func TestSumsBack(t *testing.T) { Check(t, SumsBack, sumsBack) }

func TestTriples(t *testing.T) {
	const third = -0x5555555555555555 // times 3, it wraps to 1
	agree(t, Triples, triples, func(f func([]int32, []int)) []int32 {
		x, keys := make([]int32, 65), make([]int, 64)
		for i := range keys {
			keys[i] = i * third
		}
		f(x, keys)
		return x
	})
}
