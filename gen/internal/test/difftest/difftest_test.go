package difftest

import (
	"context"
	"math"
	"slices"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"

	"github.com/lanes/lanes/esimd"
	"github.com/lanes/lanes/internal/guardpage"
	"github.com/lanes/lanes/internal/isa"
)

func negate(dst, src []float32) int {
	for i := range dst {
		dst[i] = -src[i]
	}
	return len(dst)
}

func needsVectorLevel(t *testing.T) {
	if !guardpage.Enforced || len(isa.Available()) == 1 {
		t.Skip("most trials run only on a vector level, with guard pages")
	}
}

func TestFaultsAreFound(t *testing.T) {
	needsVectorLevel(t)
	beside := func(s []float32, i int) *float32 {
		return (*float32)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(s)), 4*i))
	}
	var sink float32
	for want, twin := range map[string]func(dst, src []float32) int{
		"n=77.*result0": func(dst, src []float32) int { return negate(dst, src) + len(dst)/77 },
		"overlapping":   func(dst, src []float32) int { return negate(dst, slices.Clone(src)) },
		"guard page": func(dst, src []float32) int {
			if src != nil {
				sink += *beside(src, len(src))
			}
			return negate(dst, src)
		},
		"bytes around": func(dst, src []float32) int {
			if len(dst) > 0 {
				*beside(dst, -1) = 0
			}
			return negate(dst, src)
		},
		"panic is": func(dst, src []float32) int { return negate(dst[:min(len(dst), len(src))], src) },
		`is 0 .*want -0`: func(dst, src []float32) int {
			for i := range dst {
				dst[i] = 0 - src[i]
			}
			return len(dst)
		},
	} {
		assert.Regexp(t, want, Compare(twin, negate))
	}
}

func TestPanicsAreComparedExactly(t *testing.T) {
	needsVectorLevel(t)
	for want, twin := range map[string]func(dst, src []float32) int{
		"after the panic": func(dst, src []float32) int {
			if len(src) < len(dst) {
				_ = src[len(src)]
			}
			return negate(dst, src)
		},
		"panic is other": func(dst, src []float32) int {
			if n := negate(dst[:min(len(dst), len(src))], src); n < len(dst) {
				panic("other")
			}
			return len(dst)
		},
	} {
		assert.ErrorContains(t, Compare(twin, negate), want)
		assert.NoError(t, Compare(twin, negate, AnyPanic()))
	}
}

func TestOnlyALostConstantIsExcused(t *testing.T) {
	const prefix = "runtime error: index out of range "
	for twin, excused := range map[string]bool{
		"[70] with length 0": true, "[-1]": true, "[31] with length 0": false, "[70] with length 1": false,
	} {
		assert.Equal(t, excused, lostConstant(prefix+twin, prefix+"[0] with length 0"), twin)
	}
	assert.False(t, lostConstant(prefix+"[70] with length 2", prefix+"[2] with length 2"))
}

func TestViewsOfTwoTypesOverlap(t *testing.T) {
	needsVectorLevel(t)
	fill := func(dst []int16, p *uint64) {
		for i := range dst {
			dst[i] += int16(*p)
		}
	}
	loadsOnce := func(dst []int16, p *uint64) {
		if len(dst) > 0 {
			x := *p
			fill(dst, &x)
		}
	}
	assert.ErrorContains(t, Compare(loadsOnce, fill), "overlapping")
}

func TestAStoreCanChangeALength(t *testing.T) {
	needsVectorLevel(t)
	source := func(rows [][]byte, words []int) int {
		words[1] = 0
		return len(rows[0])
	}
	loadsFirst := func(rows [][]byte, words []int) int {
		n := len(rows[0])
		words[1] = 0
		return n
	}
	assert.ErrorContains(t, Compare(loadsFirst, source, Len(0, 1), Len(0, 3).Headers(), AnyPanic()), "overlapping: result0")
}

func TestPointersAreSometimesNil(t *testing.T) {
	needsVectorLevel(t)
	source := func(x []int8, p *int8) (sum int8) {
		for range x {
			sum += *p
		}
		return sum
	}
	assert.ErrorContains(t, Compare(func(x []int8, p *int8) int8 { return int8(len(x)) * *p }, source), "nil pointer")
}

func TestNaNsAreEqual(t *testing.T) {
	assert.NoError(t, Compare(func() float64 { return math.Float64frombits(1<<64 - 1) }, math.NaN))
}

func TestCallingTheSourceIsNoTwin(t *testing.T) {
	needsVectorLevel(t)
	assert.NoError(t, Compare(negate, negate))
	assert.ErrorContains(t, newChecker(negate, negate, nil).provesAssembly(), "does not run")
}

func TestACaseThatAlwaysPanicsProvesNothing(t *testing.T) {
	assert.ErrorContains(t, Compare(negate, negate, Len(2, 0)), "describe its arguments")
}

func TestLaunchersGetPartialTiles(t *testing.T) {
	needsVectorLevel(t)
	source := func(it esimd.Item, out []int) { out[it.GlobalLinearID()] = it.TileDim().X }
	twin := func(ctx context.Context, q *esimd.Queue, r esimd.Range, out []int) error {
		return q.ParallelFor(ctx, r, func(it esimd.Item) { out[it.GlobalLinearID()] = it.LocalRange().X })
	}
	assert.NoError(t, Compare(twin, source, Tile(4, 2), WholeTiles()))
	assert.ErrorContains(t, Compare(twin, source, Tile(4, 2)), "is 4 (0x4), want 1")
}
