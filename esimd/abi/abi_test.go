package abi_test

import (
	"context"
	"math/bits"
	"sync/atomic"
	"testing"
	"time"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/asm"
	"github.com/lanes/lanes/esimd"
	"github.com/lanes/lanes/esimd/abi"
	"github.com/lanes/lanes/internal/groupframe"
	"github.com/lanes/lanes/internal/isatest"
)

// boxKernel has Go that reads the frame in the place of assembly.
func boxKernel(t testing.TB, needs abi.Needs, body func(*abi.Box, *groupframe.Frame)) *abi.Kernel[int] {
	if asm.Active() == asm.PureGo {
		t.Skip("launchers run their source")
	}
	return &abi.Kernel[int]{Name: "Boxes", Needs: needs,
		Compiled: func(_ uint32, b *abi.Box, _ *int) { body(b, (*groupframe.Frame)(b.Frame())) }}
}

func TestPureGoRunsTheSource(t *testing.T) {
	k := abi.Kernel[*asm.ISA]{
		Source:   func(_ esimd.Item, ran **asm.ISA) { **ran = asm.PureGo },
		Compiled: func(_ uint32, _ *abi.Box, ran **asm.ISA) { **ran = "compiled" },
		Needs:    abi.Needs{Groups: true},
	}
	isatest.Each(t, func(t *testing.T) {
		var ran asm.ISA
		require.ErrorIs(t, k.Launch(t.Context(), esimd.Default(), esimd.Over(1), &ran), esimd.ErrInvalidRange)
		require.Empty(t, ran)
		require.NoError(t, k.Launch(t.Context(), esimd.Default(), esimd.Over(1).Tile(1), &ran))
		assert.Equal(t, asm.Active() == asm.PureGo, ran == asm.PureGo)
	})
}

func TestUnalignedTilesRunTheSource(t *testing.T) {
	rows, tiles := abi.Needs{AlignedRows: true}, abi.Needs{AlignedRows: true, AlignedTiles: true}
	for _, c := range []struct {
		needs    abi.Needs
		r        esimd.Range
		compiled bool
	}{
		{rows, esimd.Over(100, 3).Tile(50), true}, {rows, esimd.Over(96, 3).Tile(64, 2), true},
		{rows, esimd.Over(100, 3).Tile(64, 2), false}, {rows, esimd.Over(96, 1, 2).Tile(48, 1, 2), false},
		{tiles, esimd.Over(100).Tile(64), true}, {tiles, esimd.Over(100).Tile(50), false},
	} {
		var compiled, source atomic.Bool
		k := boxKernel(t, c.needs, func(*abi.Box, *groupframe.Frame) { compiled.Store(true) })
		k.Source = func(esimd.Item, *int) { source.Store(true) }
		require.NoError(t, k.Launch(t.Context(), esimd.Default(), c.r, 0))
		assert.Equal(t, [2]bool{c.compiled, !c.compiled}, [2]bool{compiled.Load(), source.Load()}, "%+v", c)
	}
}

func TestChunksCoverTheRange(t *testing.T) {
	q, c := esimd.NewQueue(esimd.Workers(3)), esimd.NewSpecConst(1)
	defer func() { assert.NoError(t, q.Close()) }()
	for _, shape := range []struct {
		x      int
		arenas abi.Arenas
		most   int64
	}{{1<<(bits.UintSize/2+1) + 5, abi.OneArena, 1 << 20}, {100_001, abi.ArenaPerItem, 1024}} {
		var items atomic.Int64
		k := boxKernel(t, abi.Needs{Arenas: shape.arenas}, func(b *abi.Box, f *groupframe.Frame) {
			items.Add(f.Size[0] * f.Size[1] * f.Size[2] * int64(abi.Spec(b, c)))
			assert.True(t, f.Size[0] <= shape.most && f.Origin[0]%256 == 0 && f.PrivateStride == 512)
			for _, p := range []unsafe.Pointer{f.Local, f.Dynamic, f.Scratch, f.Private} {
				assert.True(t, p != nil && uintptr(p)%groupframe.Align == 0)
			}
		})
		require.NoError(t, k.Launch(t.Context(), q, esimd.Over(shape.x, 3).WithPrivate(300).With(c.Set(2)), 0))
		assert.Equal(t, int64(shape.x)*3*2, items.Load())
	}
}

func TestFaultNamesTheItemAndStopsTheOthers(t *testing.T) {
	k := boxKernel(t, abi.Needs{}, func(b *abi.Box, f *groupframe.Frame) {
		if f.GroupID == [3]int64{1, 0, 0} {
			f.FaultItem = 11
			panic("no room")
		}
		for {
			abi.Yield(b.Frame())
		}
	})
	q := esimd.NewQueue(esimd.Workers(2))
	defer func() { assert.NoError(t, q.Close()) }()
	assert.ErrorContains(t, k.Launch(t.Context(), q, esimd.Over(8, 2, 2).Tile(5, 3, 2), 0), "work-item {7 1 1} of Boxes panicked: no room")

	ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
	defer cancel()
	assert.ErrorIs(t, k.Launch(ctx, q, esimd.Over(1), 0), context.DeadlineExceeded)
}

func TestLaunchFinishesWithTheISAThatItBeganWith(t *testing.T) {
	boxes := 0
	k := boxKernel(t, abi.Needs{}, func(*abi.Box, *groupframe.Frame) {
		restore, err := asm.Use(asm.PureGo)
		assert.NoError(t, err)
		t.Cleanup(restore)
		boxes++
	})
	q := esimd.NewQueue(esimd.Workers(1))
	defer func() { assert.NoError(t, q.Close()) }()
	require.NoError(t, k.Launch(t.Context(), q, esimd.Grid(5).Tile(1), 0))
	assert.Equal(t, 5, boxes)
}

func TestElementsAreTheBufferItself(t *testing.T) {
	b, err := esimd.NewBuffer[int](esimd.Default(), 3)
	require.NoError(t, err)
	var on abi.Buffers
	host := abi.Elements(&on, esimd.Default(), b.Slice(1, 2))
	require.NoError(t, b.Write(t.Context(), []int{4, 5, 6}))
	assert.Equal(t, []int{5}, host[:cap(host)])
	other := esimd.NewQueue()
	err = new(abi.Kernel[[]int]).LaunchOn(t.Context(), other, esimd.Over(1), abi.Elements(&on, other, b), &on)
	assert.ErrorContains(t, err, "another queue")
}

func TestLaunchAllocatesNothing(t *testing.T) {
	k := boxKernel(t, abi.Needs{ScratchBytes: 4096, Arenas: abi.OneArena}, func(*abi.Box, *groupframe.Frame) {})
	assert.Zero(t, testing.AllocsPerRun(100, func() {
		if err := k.Launch(t.Context(), esimd.Default(), esimd.Grid(16).Tile(256).WithPrivate(1<<20), 0); err != nil {
			t.Fatal(err)
		}
	}))
}

func BenchmarkEmptyLaunch(b *testing.B) {
	k := boxKernel(b, abi.Needs{}, func(*abi.Box, *groupframe.Frame) {})
	for name, r := range map[string]esimd.Range{"1": esimd.Over(1), "16": esimd.Grid(16).Tile(1), "16384": esimd.Grid(16384).Tile(1)} {
		for form, launch := range map[string]func(context.Context) error{
			"compiled": func(ctx context.Context) error { return k.Launch(ctx, esimd.Default(), r, 0) },
			"source":   func(ctx context.Context) error { return esimd.Default().ParallelFor(ctx, r, func(esimd.Item) {}) },
		} {
			b.Run(form+"/groups="+name, func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					if err := launch(context.Background()); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
