package safety

import (
	"slices"
	"testing"

	. "github.com/lanes/lanes/gen/internal/test/difftest"
)

const endless = 1 << 60

func firstThen[T any](first, rest T) []T { return append([]T{first}, slices.Repeat([]T{rest}, 99)...) }

func TestLookLate(t *testing.T) {
	gives(t, "runtime error: index out of range [9] with length 1", func() string {
		return panicOf(func() { LookLate(make([]uint8, 100), make([]uint8, 1), firstThen[int32](9, 0), make([]uint32, 100)) })
	})
}

func TestSumsUntil(t *testing.T) {
	gives(t, 16, func() int64 { return SumsUntil(firstThen[int64](3, endless), firstThen(true, true)) })
}

func TestCountsUntil(t *testing.T) {
	gives(t, 0, func() int64 { return CountsUntil(firstThen[uint8](0, 1), firstThen(true, true), endless) })
}

func TestLooksUntil(t *testing.T) {
	gives(t, 0, func() int { return LooksUntil(firstThen[uint8](0, 1), []int{1, 2}, firstThen(true, true), endless) })
}

func TestSlide(t *testing.T) {
	agree(t, Slide, slide, func(f func([]*[2]int32)) []int32 {
		x, pairs := make([]int32, 41), make([]*[2]int32, 40)
		for i := range pairs {
			pairs[i] = (*[2]int32)(x[i:])
		}
		f(pairs)
		return x
	})
}

func TestSlideRows(t *testing.T) {
	agree(t, SlideRows, slideRows, func(f func([]*[100]int32)) []int32 {
		x, rows := make([]int32, 140), make([]*[100]int32, 40)
		for i := range rows {
			rows[i] = (*[100]int32)(x[40-i:])
		}
		f(rows)
		return x
	})
}

func TestLookBack(t *testing.T) {
	agree(t, LookBack, lookBack, func(f func(tables []*[256]uint8, a, b, out []uint8)) (table [256]uint8) {
		keys := make([]uint8, 100)
		f(firstThen(&table, &table), keys, keys, table[1:])
		return table
	})
	agree(t, LookBack, lookBack, func(f func(tables []*[256]uint8, a, b, out []uint8)) []uint8 {
		table, keys, out := [256]uint8{0: 9}, make([]uint8, 101), make([]uint8, 100)
		f(firstThen(&table, &table), keys, keys[1:], out)
		return out
	})
}

func TestWidenTwo(t *testing.T) { Check(t, WidenTwo, widenTwo, Len(1, 2)) }

func TestHashAll(t *testing.T) { Check(t, HashAll, hashAll, Any, Len(0, 5)) }

func TestSwapPairs(t *testing.T) { Check(t, SwapPairs, swapPairs, Len(2, 2), Len(2, 2)) }
