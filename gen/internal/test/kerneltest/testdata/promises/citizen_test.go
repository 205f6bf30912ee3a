package promises

import (
	"context"
	"math"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/asm"
	"github.com/lanes/lanes/esimd"
	. "github.com/lanes/lanes/gen/internal/test/difftest"
	"github.com/lanes/lanes/internal/isatest"
)

// Each variable would be allocated if it escaped. The package variable is read at each call.
func TestMeasure(t *testing.T) {
	Check(t, Measure, measure)
	isatest.Each(t, func(t *testing.T) {
		assert.Zero(t, testing.AllocsPerRun(10, func() {
			var x [40]int32
			calls, name := 0, [2]byte{'h', 'i'}
			bias++
			if Measure(x[:], string(name[:]), [4]int32{}, &calls).sum != 40*int64(bias) || calls != 2 {
				t.Fail()
			}
		}))
	})
}

//go:noinline
func growStack(depth int) byte {
	var pad [4096]byte
	if depth > 0 {
		pad[depth] = growStack(depth - 1)
	}
	return pad[len(pad)-1-depth]
}

// A collection shrinks a stack that is mostly unused, which moves the rows under the running kernel.
func TestChurn(t *testing.T) {
	Check(t, Churn, churn, Len(0, 2).Rows(1, 16), In(0, 9), UpTo(20))
	isatest.Each(t, func(t *testing.T) {
		defer race(runtime.GC)()
		const rounds, moves = 3000, 3
		var a, b [16]uint32
		rows, moved := [][]uint32{a[:], b[:], a[:], b[:]}, 0
		a[0], b[0] = 1, 2
		want := churn(rows, rounds)
		for deadline := time.Now().Add(10 * time.Second); moved < moves && time.Now().Before(deadline); {
			a, b = [16]uint32{1}, [16]uint32{2}
			growStack(64)
			before := uintptr(unsafe.Pointer(&a))
			assert.Equal(t, want, Churn(rows, rounds))
			if before != uintptr(unsafe.Pointer(&a)) {
				moved++
			}
		}
		assert.Equal(t, moves, moved)
	})
}

func TestWaitFor(t *testing.T) { endsOnceFlagged(t, WaitFor) }

func TestDivideUntil(t *testing.T) {
	endsOnceFlagged(t, func(flag *int32) { DivideUntil(flag, 5, -1) })
}

// With one processor this would hang unless the kernel let the scheduler and the collector in.
func endsOnceFlagged(t *testing.T, wait func(flag *int32)) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	isatest.Each(t, func(*testing.T) {
		var flag int32
		time.AfterFunc(time.Millisecond, func() {
			runtime.GC()
			atomic.StoreInt32(&flag, 1)
		})
		wait(&flag)
	})
}

// A twin is inlined, so these loops have no stack check but those of the assembly.
func TestBump(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	isatest.Each(t, func(t *testing.T) {
		if asm.Active() == asm.PureGo {
			t.Skip("Go may inline the source too")
		}
		var turns atomic.Int32
		x := make([]int32, 64)
		go turns.Add(1)
		for turns.Load() == 0 {
			x[0] = Bump(x[0])
		}
		go turns.Add(1)
		for turns.Load() == 1 {
			Add(x, x, x)
		}
		assert.Equal(t, int32(8), Bump(7))
	})
}

func TestSpin(t *testing.T) {
	Check(t, Spin, spin, Any, In(0, 9))
	q, x := esimd.Default(), make([]uint32, 64)
	Profiled(t, "Spin", func() { assert.NoError(t, Spin(t.Context(), q, esimd.Over(64), x, 50_000)) })

	for _, procs := range []int{1, 4} {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(procs))
		cancelEndlessItems(t, Spin)
		switchWhileRunning(t, Spin)
	}
}

type spinner func(context.Context, *esimd.Queue, esimd.Range, []uint32, int) error

func cancelEndlessItems(t *testing.T, twin spinner) {
	for _, level := range asm.Available()[1:] {
		restore, err := asm.Use(level)
		require.NoError(t, err)
		for _, r := range []esimd.Range{esimd.Over(1), esimd.Over(64).Tile(16)} {
			q := esimd.NewQueue(esimd.Workers(3))
			ctx, cancel := context.WithTimeout(t.Context(), 5*time.Millisecond)
			assert.ErrorIs(t, twin(ctx, q, r, make([]uint32, 64), math.MaxInt), context.DeadlineExceeded, level)
			cancel()
			assert.NoError(t, q.Close())
		}
		restore()
	}
}

// Many goroutines launch on one queue, some from inside a kernel, while another changes the instruction set.
func switchWhileRunning(t *testing.T, twin spinner) {
	const items, rounds = 300, 200
	q, r, want := esimd.Default(), esimd.Over(items).Tile(32), make([]uint32, items)
	require.NoError(t, q.ParallelFor(t.Context(), r, func(it esimd.Item) { spin(it, want, rounds) }))
	defer race(func() {
		for _, level := range asm.Available() {
			restore, err := asm.Use(level)
			assert.NoError(t, err)
			runtime.Gosched()
			restore()
		}
	})()
	launch := func(esimd.Item) {
		got := make([]uint32, items)
		assert.NoError(t, twin(t.Context(), q, r, got, rounds))
		assert.Equal(t, want, got)
	}
	var launchers sync.WaitGroup
	for range 8 {
		launchers.Go(func() {
			runtime.LockOSThread()
			defer runtime.UnlockOSThread()
			launch(esimd.Item{})
		})
		launchers.Go(func() { assert.NoError(t, q.ParallelFor(t.Context(), esimd.Over(8), launch)) })
	}
	launchers.Wait()
}
