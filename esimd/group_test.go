package esimd_test

import (
	"math"
	"runtime"
	"strconv"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/esimd"
	"github.com/lanes/lanes/privmem"
)

// collect runs one group of n items, and returns what each computed.
func collect[T any](t *testing.T, n int, f func(it esimd.Item, l int) T) []T {
	t.Helper()
	out := make([]T, n)
	run(t, esimd.Over(n).Tile(n), func(it esimd.Item) { out[it.LocalLinearID()] = f(it, it.LocalLinearID()) })
	return out
}

func TestLocalMemoryIsSharedAcrossBarriers(t *testing.T) {
	assert.Equal(t, []int{1, 2, 3, 0}, collect(t, 4, func(it esimd.Item, l int) int {
		slots := esimd.Local[[4]int](it)
		slots[l] = l
		it.Barrier()
		return slots[(l+1)%4]
	}))
}

func TestMemoryIsZeroedAndSeparate(t *testing.T) {
	run(t, esimd.Over(50).Tile(4).WithLocal(40).WithPrivate(8), func(it esimd.Item) {
		a, b := esimd.Local[[4]byte](it), esimd.Local[[4]int32](it)
		c, d := esimd.LocalSlice[byte](it, 5), esimd.LocalSlice[int64](it, 4)
		own, l := privmem.Alloc[int64](it.Private(), 1, 0), it.LocalID().X
		a[l], b[l], c[l], d[l], own[0] = a[l]+1, b[l]+2, c[l]+3, d[l]+4, own[0]+int64(l)
		it.Barrier()
		assert.Equal(t, []int{1, 2, 3, 4, l, 20, 60},
			[]int{int(a[0]), int(b[0]), int(c[0]), int(d[0]), int(own[0]), it.StaticLocalSize(), it.LocalSize()})
	})
}

func TestMisuseIsAKernelError(t *testing.T) {
	short := make([]int, 4)
	for cause, kernel := range map[string]func(esimd.Item){
		"24 more bytes in a dynamic segment of 16":  func(it esimd.Item) { esimd.LocalSlice[int64](it, 3) },
		"4097 more bytes in an arena of 4096 bytes": func(it esimd.Item) { privmem.Alloc[byte](it.Private(), 4097, 0) },
		"negative length":                           func(it esimd.Item) { esimd.LocalSlice[byte](it, -1) },
		"holds pointers":                            func(it esimd.Item) { esimd.Local[[2]struct{ s string }](it) },
		"the same Local and LocalSlice":             func(it esimd.Item) { esimd.LocalSlice[byte](it, it.LocalID().X) },
		"need integers":                             func(it esimd.Item) { esimd.Reduce(it.Group(), 1.5, esimd.Xor) },
		"unknown Op":                                func(it esimd.Item) { esimd.Reduce(it.Group(), 1, 99) },
		"Broadcast from item 4":                     func(it esimd.Item) { esimd.Broadcast(it.Group(), 1, 4) },
		"stride of 0":                               func(it esimd.Item) { esimd.AsyncCopyIn(it.Group(), short, short, 0) },
		"slice of length 4":                         func(it esimd.Item) { esimd.AsyncCopyOut(it.Group(), short, short[:3], 2) },
	} {
		err := esimd.Default().ParallelFor(t.Context(), esimd.Over(4).Tile(4).WithLocal(16), kernel)
		assert.ErrorAs(t, err, new(*esimd.KernelError), cause)
		assert.ErrorAs(t, err, new(runtime.Error), cause)
		assert.ErrorContains(t, err, cause)
	}
}

func TestDivergenceIsReportedAndItemsUnwind(t *testing.T) {
	q := newQueue(t)
	barrierUnless := func(skips int, g func(esimd.Item) esimd.Group) func(esimd.Item, int) {
		return func(it esimd.Item, l int) {
			if l != skips {
				g(it).Barrier()
			}
		}
	}
	for name, kernel := range map[string]func(esimd.Item, int){
		"first returns":        barrierUnless(0, esimd.Item.Group),
		"last returns":         barrierUnless(69, esimd.Item.Group),
		"part of a sub-group":  barrierUnless(40, esimd.Item.SubGroup),
		"different operations": func(it esimd.Item, l int) { esimd.Reduce(it.Group(), 1, esimd.Op(l%2)) },
		"different sources":    func(it esimd.Item, l int) { esimd.Broadcast(it.Group(), 1, l) },
		"different copies":     func(it esimd.Item, _ int) { esimd.AsyncCopyIn(it.Group(), []int{0}, []int{1}, 1) },
		"item i loops i+1 times": func(it esimd.Item, l int) {
			for range l + 1 {
				it.Barrier()
			}
		},
	} {
		var live atomic.Int32
		err := q.ParallelFor(t.Context(), esimd.Grid(3).Tile(70), func(it esimd.Item) {
			live.Add(1)
			defer live.Add(-1)
			kernel(it, it.LocalLinearID())
		})
		assert.ErrorIs(t, err, esimd.ErrBarrierDivergence, name)
		assert.Zero(t, live.Load(), name)
		requireWorks(t, q)
	}
}

func TestSubGroupsKeepTheirOwnPace(t *testing.T) {
	got := collect(t, 70, func(it esimd.Item, l int) int {
		x := 1
		for range l / 32 {
			x = esimd.Reduce(it.SubGroup(), x, esimd.Sum)
		}
		return x
	})
	assert.Equal(t, []int{1, 32, 32, 36}, []int{got[31], got[32], got[63], got[69]})

	got = collect(t, 70, func(it esimd.Item, l int) int {
		for range 2 - l/32 {
			it.SubGroup().Barrier()
		}
		return esimd.Reduce(it.Group(), it.SubGroup().Size(), esimd.Sum)
	})
	assert.Equal(t, 2*32*32+6*6, got[0])
}

func TestIntegerCollectivesMatchASerialLoop(t *testing.T) {
	for op, want := range map[esimd.Op]struct {
		identity int16
		combine  func(a, b int16) int16
	}{
		esimd.Sum:     {0, func(a, b int16) int16 { return a + b }},
		esimd.Product: {1, func(a, b int16) int16 { return a * b }},
		esimd.Min:     {math.MaxInt16, func(a, b int16) int16 { return min(a, b) }},
		esimd.Max:     {math.MinInt16, func(a, b int16) int16 { return max(a, b) }},
		esimd.And:     {-1, func(a, b int16) int16 { return a & b }},
		esimd.Or:      {0, func(a, b int16) int16 { return a | b }},
		esimd.Xor:     {0, func(a, b int16) int16 { return a ^ b }},
	} {
		value := func(l int) int16 { return int16(l*l*7919+5) | 1 }
		for _, n := range []int{1, 33, 100, 1024} {
			got := collect(t, n, func(it esimd.Item, l int) [3]int16 {
				g, x := it.Group(), value(l)
				return [3]int16{esimd.ExclusiveScan(g, x, op), esimd.InclusiveScan(g, x, op), esimd.Reduce(g, x, op)}
			})
			running := want.identity
			for l := range n {
				next := want.combine(running, value(l))
				require.Equal(t, [3]int16{running, next, got[n-1][1]}, got[l], "op %d, item %d of %d", op, l, n)
				running = next
			}
		}
	}
}

// 2^24 swallows a 1 that is added to it alone, so the results show what was added first.
func TestFloatCollectivesHaveAFixedOrder(t *testing.T) {
	const big = 1 << 24
	for _, apart := range []int{1, 32} {
		x := map[int]float32{0: big, apart: 1, 2 * apart: -big, 3 * apart: 1}
		got := collect(t, 3*apart+1, func(it esimd.Item, l int) [3]float32 {
			g := it.Group()
			return [3]float32{esimd.Reduce(g, x[l], esimd.Sum), esimd.InclusiveScan(g, x[l], esimd.Sum), esimd.ExclusiveScan(g, x[l], esimd.Min)}
		})
		assert.Equal(t, [3]float32{2, big, float32(math.Inf(1))}, got[0], "(big + -big) + (1 + 1)")
		assert.Equal(t, map[int]float32{1: 1, 32: 2}[apart], got[3*apart][1])
	}
}

func TestShufflesAndVotes(t *testing.T) {
	got := collect(t, 35, func(it esimd.Item, l int) string {
		g, s := it.SubGroup(), strconv.Itoa(l)+" "
		return esimd.Broadcast(g, s, 1) + esimd.Shuffle(it.Group(), s, 34-l) + esimd.ShuffleUp(g, s, 1) + esimd.ShuffleDown(g, s, 2) +
			esimd.ShuffleXor(g, s, 1) + strconv.FormatBool(esimd.Any(g, l == 5)) + " " + strconv.FormatBool(esimd.All(g, l > 5))
	})
	assert.Equal(t, []string{"1 34 0 2 1 true false", "1 3 30 31 30 true false", "33 2 32 34 33 false true", "33 0 33 34 34 false true"},
		[]string{got[0], got[31], got[32], got[34]})
}

func testAtomics[T esimd.Atomic](t *testing.T) {
	var sum, low, high, winner, wins, last, swapped T = 0, 500, 0, 0, 0, 0, 0
	run(t, esimd.Over(1000), func(it esimd.Item) {
		x := T(it.GlobalID().X + 1)
		esimd.AtomicAdd(&sum, x)
		esimd.AtomicMin(&low, x)
		esimd.AtomicMax(&high, x)
		esimd.AtomicAdd(&swapped, esimd.AtomicSwap(&last, x))
		if esimd.AtomicCAS(&winner, 0, x) == 0 {
			esimd.AtomicAdd(&wins, 1)
		}
	})
	assert.Equal(t, []T{500500, 1, 1000, 1, 500500}, []T{esimd.AtomicAdd(&sum, 1), low, high, wins, swapped + last})
}

func TestAtomics(t *testing.T) {
	testAtomics[int32](t)
	testAtomics[uint64](t)
	testAtomics[float32](t)
	testAtomics[float64](t)
	bits := int32(0b0110)
	assert.Equal(t, []int32{0b0110, 0b0111, 0b0101, 0b1001},
		[]int32{esimd.AtomicOr(&bits, 3), esimd.AtomicAnd(&bits, 13), esimd.AtomicXor(&bits, 12), esimd.AtomicAdd(&bits, 0)})
}
