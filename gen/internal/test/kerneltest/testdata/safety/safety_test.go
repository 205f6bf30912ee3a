package safety

import (
	"fmt"
	"math"
	"reflect"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"
	"unsafe"

	"github.com/lanes/lanes/asm"
	. "github.com/lanes/lanes/gen/internal/test/difftest"
	"github.com/lanes/lanes/internal/isatest"
)

// gives runs a call on each instruction set, and compares what it returns with want.
func gives[T any](t *testing.T, want T, call func() T) {
	t.Helper()
	isatest.Each(t, func(t *testing.T) {
		if got := call(); !reflect.DeepEqual(got, want) {
			t.Errorf("on %v: got %v, want %v", asm.Active(), got, want)
		}
	})
}

// panicOf returns the text of what call panics with.
func panicOf(call func()) (text string) {
	defer func() { text = fmt.Sprint(recover()) }()
	call()
	return ""
}

func keysWith(end uint32) []uint32 {
	keys := make([]uint32, 100)
	keys[3] = end
	return keys
}

func TestSumUntil(t *testing.T) {
	gives(t, 3, func() int32 { return SumUntil(keysWith(math.MaxUint32), []int32{1}, 1000) })
	Check(t, SumUntil, sumUntil, Any.Below(1, 0).Strays(), In(0, 9), In(0, 400))
}

//go:noinline
func keep(*[1 << 14]int32) {}

func TestMark(t *testing.T) {
	gives(t, 0, func() int32 {
		var canary [1 << 14]int32
		keep(&canary)
		Mark(keysWith(200), 1000)
		keep(&canary)
		return slices.Max(canary[:])
	})
}

func TestPoly(t *testing.T) {
	gives(t, make([]float32, 100), func() []float32 {
		x := slices.Repeat([]float32{1}, 100)
		Poly(x, nil)
		return x
	})
}

func TestSameLength(t *testing.T) {
	gives(t, make([]int32, 100), func() []int32 {
		out := make([]int32, 100)
		SameLength(slices.Repeat([][]int32{{1}}, 100), nil, out)
		return out
	})
}

func TestPlanes(t *testing.T) {
	gives(t, "<nil>", func() string { return panicOf(func() { Planes(nil, nil) }) })
}

func TestAddFirst(t *testing.T) { Check(t, AddFirst, addFirst, Any, Len(0, 2).AtMost()) }

func TestDivideIf(t *testing.T) {
	Check(t, DivideIf, divideIf, Any, Len(0, 2).AtMost(), In(-1, 1), In(-1, 2))
}

func TestFirstLong(t *testing.T) {
	gives(t, 0, func() int { return FirstLong(append([]uint32{16}, make([]uint32, 63)...)) })
}

func TestShifts(t *testing.T) {
	gives(t, "runtime error: index out of range [4] with length 2", func() string {
		return panicOf(func() { Shifts(make([]uint8, 2), append([]uint32{16}, make([]uint32, 63)...)) })
	})
}

func TestFind(t *testing.T) { gives(t, -1, func() int { return Find([]byte("abc"), 0) }) }

func TestSumExp(t *testing.T) { gives(t, 1, func() float32 { return SumExp([]uint8{0}) }) }

// The world can be stopped only at a poll, so the stops during a call count its polls, up to enough.
func TestNest(t *testing.T) {
	const enough = 20
	gives(t, enough, func() (stops int) {
		var done atomic.Bool
		started, ended := make(chan struct{}), make(chan struct{})
		go func() {
			close(started)
			Nest([]uint8{127, 127, 127, 127}, 2)
			done.Store(true)
			close(ended)
		}()
		for <-started; stops < enough && !done.Load(); stops++ {
			runtime.ReadMemStats(new(runtime.MemStats))
		}
		<-ended
		return stops
	})
}

func TestAtMost(t *testing.T) { Check(t, AtMost, atMost, Any, Any, Is(uint64(math.MaxUint64))) }

func TestRoomy(t *testing.T) {
	gives(t, slices.Repeat([]uint8{13, 0}, 40), func() []uint8 {
		x := slices.Repeat([]uint8{7, 8}, 40)
		Roomy(x, 7)
		return x
	})
}

func TestMerged(t *testing.T) {
	gives(t, []int32{0, 2, 4, 6}, func() []int32 {
		x, k := make([]int32, 400), make([]int, 64)
		for i := range k {
			k[i] = 201 + i
		}
		Merged(x, x[200:], k, 200)
		return x[200:204]
	})
}

func TestShift(t *testing.T) {
	gives(t, []point{{0, 6}, {5, 6}}, func() []point {
		p := slices.Repeat([]point{{5, 6}}, 32)
		Shift(unsafe.Slice(&p[0].X, 64), &p[0])
		return p[:2]
	})
}

func TestFade(t *testing.T) {
	gives(t, signal{n: 1, gain: 1}, func() signal {
		s := signal{n: 2, gain: 1}
		Fade(unsafe.Slice((*uint32)(unsafe.Pointer(&s)), 2), &s)
		return s
	})
	gives(t, slices.Repeat([]uint32{3}, 70), func() []uint32 {
		out := make([]uint32, 70)
		Fade(out, &signal{n: 70, gain: 3})
		return out
	})
}

func TestDrain(t *testing.T) {
	gives(t, 3, func() int64 {
		s := signal{samples: []int64{1, 2, 4, 8}}
		return Drain((*[3]int)(unsafe.Pointer(&s.samples))[1:2], &s)
	})
}

func TestSmear(t *testing.T) {
	gives(t, 16, func() float32 {
		in := [16]float32(slices.Repeat([]float32{1}, 16))
		return Smear((*[16]uint32)(unsafe.Pointer(&in))[:], &in)
	})
}

func TestCopyChecked(t *testing.T) {
	gives(t, "negative [1 0 0]", func() string {
		dst := make([]int32, 3)
		return fmt.Sprint(panicOf(func() { CopyChecked(dst, []int32{1, -2, 3, 4}) }), " ", dst)
	})
}

func TestBoth(t *testing.T) { Check(t, Both, both, Any, Any, N) }

func TestCopyAndLook(t *testing.T) {
	Check(t, CopyAndLook, copyAndLook, Any, Any, Any, Any.Below(1, 0).Strays())
}

func TestLookTwice(t *testing.T) {
	Check(t, LookTwice, lookTwice, Any, In(0, 60), Any.Below(1, 0).Strays(), Any.Below(1, 0).Strays())
}

func TestColumns(t *testing.T) { Check(t, Columns, columns, Len(3, 0).AtMost(), N, Len(0, 3)) }

func TestLeap(t *testing.T) {
	gives(t, "runtime error: index out of range [4611686018427387904] with length 3 [1 0 0]", func() string {
		x := make([]int32, 3)
		return fmt.Sprint(panicOf(func() { Leap(x, 1<<62, 5) }), " ", x)
	})
	Check(t, Leap, leap, Len(2, 0), In(-1, 3), N, Arbitrary())
}

func TestStrides(t *testing.T) {
	ones, fives := slices.Repeat([]int32{1}, 10), slices.Repeat([]uint8{5}, 64)
	gives(t, "runtime error: index out of range [14] with length 10 [2 0 0]", func() string {
		out := make([]int32, len(fives))
		return fmt.Sprint(panicOf(func() { Strides(out, ones, fives, 1, 7) }), " ", out[:3])
	})
	Check(t, Strides, strides, Any, Len(0, 300).AtMost(), Any, In(0, 2), In(-1, 3), Arbitrary())
}

func TestStridesThenLookup(t *testing.T) {
	ones, fives := slices.Repeat([]int32{1}, 10), slices.Repeat([]uint8{5}, 64)
	for _, c := range []struct {
		step, lenY int
		want       string
	}{
		{7, 10, "[14] with length 10"},
		{1 << 62, 10, "[4611686018427387904] with length 10"},
		{3, 2, "[2] with length 2"},
	} {
		gives(t, "runtime error: index out of range "+c.want, func() string {
			return panicOf(func() { StridesThenLookup(make([]int32, len(fives)), ones, ones[:c.lenY], fives, c.step) })
		})
	}
	gives(t, len(fives), func() int { return int(StridesThenLookup(make([]int32, len(fives)), ones, ones, fives, 2)) })
}

func TestKeepMost(t *testing.T) {
	x := slices.Repeat([]int64{7}, 4096)
	gives(t, x, func() []int64 {
		out := make([]int64, len(x))
		return out[:KeepMost(out, x)]
	})
	Check(t, KeepMost, keepMost)
}

func TestHalve(t *testing.T) { Check(t, Halve, halve, Any, Len(3, 0).AtMost(), Arbitrary()) }

func TestChase(t *testing.T) { Check(t, Chase, chase, In(0, 9), Any, Len(0, 100)) }

func TestPair(t *testing.T) {
	Check(t, Pair, pair, Len(0, 3).AtMost(), Any.OrNil(), In(-1, 3), Arbitrary())
}

func TestMessages(t *testing.T) {
	x, a := make([]int32, 2, 4), new([4]int32)
	edges := []int{-1, 0, 1, 3, 5}
	all := func(call func([]int32, *[4]int32, string, uint8, int, int, int) int) (texts []string) {
		for n := range 10 * 125 {
			texts = append(texts, panicOf(func() { call(x, a, "abcd", uint8(n/125), edges[n%5], edges[n/5%5], edges[n/25%5]) }))
		}
		return texts
	}
	gives(t, all(messages), func() []string { return all(Messages) })
}

func TestRoundAgain(t *testing.T) {
	gives(t, 106, func() int {
		x := slices.Repeat([]uint8{1}, 256)
		x[100] = 0
		return RoundAgain(x, 255)
	})
}

func TestNormalize(t *testing.T) {
	gives(t, []float32{0, 0.5, 0.5, 1}, func() []float32 {
		x, y := []float32{0, 1e-39, 1e-39}, []float32{41}
		Normalize(x, x[1]+x[2])
		Normalize(y, 41)
		return append(x, y...)
	})
}

func TestThirds(t *testing.T) { Check(t, Thirds, thirds) }
