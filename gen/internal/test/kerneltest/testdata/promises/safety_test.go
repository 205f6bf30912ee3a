package promises

import (
	"math"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/esimd"
	. "github.com/lanes/lanes/gen/internal/test/difftest"
	"github.com/lanes/lanes/internal/guardpage"
	"github.com/lanes/lanes/internal/isatest"
)

func TestAdd(t *testing.T) {
	Check(t, Add, add)
	isatest.Each(t, func(t *testing.T) {
		for distance := range 161 {
			got := make([]int32, 260)
			for i := range got {
				got[i] = int32(i)
			}
			want := slices.Clone(got)
			Add(got[80:180], got[distance:], got[80:])
			add(want[80:180], want[distance:], want[80:])
			require.Equal(t, want, got, "dst - a is %d", 80-distance)
		}
	})
}

func TestWiden(t *testing.T) {
	Check(t, Widen, widen)
	isatest.Each(t, func(t *testing.T) {
		for first := range 100 {
			got, want := make([]uint16, 100), make([]uint16, 100)
			Widen(got, unsafe.Slice((*uint8)(unsafe.Pointer(&got[0])), 200)[first:first+100])
			widen(want, unsafe.Slice((*uint8)(unsafe.Pointer(&want[0])), 200)[first:first+100])
			require.Equal(t, want, got, "slices of different types overlap from byte %d", first)
		}
	})
}

func TestScaleRows(t *testing.T) { Check(t, ScaleRows, scaleRows, Len(0, 3)) }

func TestDivideAndShift(t *testing.T) {
	Check(t, DivideAndShift, divideAndShift, Any, In(1, 1000), In(0, 40))
	Check(t, DivideAndShift, divideAndShift, Arbitrary())
}

func TestStrided(t *testing.T) {
	Check(t, Strided, strided, Any, Len(6, 0), Len(3, 0), In(-3, 3))
	Check(t, Strided, strided, Arbitrary())
	isatest.Each(t, func(t *testing.T) {
		// The first and the last index are 0, and those between are not.
		requireRuntimeError(t, func() { Strided(make([]int32, 65), make([]int32, 8), 0, 1<<58) })
	})
}

func TestReslice(t *testing.T) {
	Check(t, Reslice, reslice, Any, In(-1, 3), Any.Below(1, 2))
	isatest.Each(t, func(t *testing.T) { requireRuntimeError(t, func() { Reslice(make([]int16, 8), math.MinInt, 4) }) })
}

func TestDeref(t *testing.T) {
	Check(t, Deref, deref)
	isatest.Each(t, func(t *testing.T) {
		Deref(nil, nil)
		requireRuntimeError(t, func() { Deref(make([]int64, 40), nil) })
	})
}

func requireRuntimeError(t *testing.T, f func()) {
	t.Helper()
	panicked, fault := guardpage.Catch(f)
	require.False(t, fault)
	require.Implements(t, (*runtime.Error)(nil), panicked)
}

// An index that changes between its check and its use must not get past the check.
func TestLookup(t *testing.T) {
	Check(t, Lookup, lookup, Any, Any.Below(0, 5), Len(0, 5))
	isatest.Each(t, func(t *testing.T) {
		dst, index, table := make([]uint8, 64), make([]int, 64), guardpage.Make[uint8](t, guardpage.End, 5)
		defer race(func() {
			atomic.StoreInt64((*int64)(unsafe.Pointer(&index[40])), 100)
			atomic.StoreInt64((*int64)(unsafe.Pointer(&index[40])), 4)
		})()
		for range 3000 {
			_, fault := guardpage.Catch(func() { Lookup(dst, index, table) })
			require.False(t, fault)
		}
	})
}

// race calls step over and over on another goroutine, until stop.
func race(step func()) (stop func()) {
	var done atomic.Bool
	started, ended := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(ended)
		for close(started); !done.Load(); {
			step()
		}
	}()
	<-started
	return func() { done.Store(true); <-ended }
}

// Elements that the source leaves alone lie in a guard page, where even rewriting them faults.
func leavesAlone[T comparable](t *testing.T, fill func([]T, []bool), one T) {
	isatest.Each(t, func(t *testing.T) {
		mapped := guardpage.Make[T](t, guardpage.End, 70)
		for n := 1; n <= len(mapped); n++ {
			where := append(slices.Repeat([]bool{true}, n), make([]bool, 100)...)
			panicked, _ := guardpage.Catch(func() { fill(unsafe.Slice(&mapped[70-n], len(where)), where) })
			require.Nil(t, panicked)
			require.Equal(t, one, mapped[70-n])
		}
	})
}

func TestFillWhere(t *testing.T) {
	Check(t, FillWhere[uint8], fillWhere[uint8])
	leavesAlone(t, FillWhere[uint8], 1)
	leavesAlone(t, FillWhere[int16], 1)
	leavesAlone(t, FillWhere[float32], 1)
	leavesAlone(t, FillWhere[int64], 1)
}

func TestFillEven(t *testing.T) {
	Check(t, FillEven, fillEven)
	isatest.Each(t, func(t *testing.T) {
		x := make([]int32, 64)
		stop := race(func() { FillEven(x) })
		const additions = 200_000
		for range additions {
			atomic.AddInt32(&x[21], 1)
		}
		stop()
		assert.Equal(t, int32(additions), x[21], "a rewrite of the odd elements would lose some additions")
	})
}

func TestStoreAt(t *testing.T) {
	Check(t, StoreAt, storeAt, Any, Any.Below(1, 0))
	isatest.Each(t, func(t *testing.T) {
		index := make([]int32, 100)
		index[77] = 1
		var failed *esimd.KernelError
		require.ErrorAs(t, StoreAt(t.Context(), esimd.Default(), esimd.Over(100).Tile(64), make([]int32, 1), index), &failed)
		assert.Equal(t, esimd.Dim3{X: 77}, failed.GlobalID)
		assert.ErrorContains(t, failed, "index out of range [1] with length 1")
	})
}
