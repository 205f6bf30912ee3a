package front_test

import (
	"errors"
	"reflect"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/esimd"
	"github.com/lanes/lanes/gen/internal/front/testdata/samples"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/ir/interp"
	"github.com/lanes/lanes/internal/groupframe"
)

const tileX, tileY, localBytes, privateBytes = 9, 4, 512, 512

func TestKernelsKeepTheirMeaning(t *testing.T) {
	queue := esimd.NewQueue(esimd.Workers(1))
	defer func() { require.NoError(t, queue.Close()) }()
	x, y := samples.KernelItems[0], samples.KernelItems[1]
	launch := esimd.Over(x, y).Tile(tileX, tileY).WithLocal(localBytes).WithPrivate(privateBytes)
	forEach(t, samples.Kernels, func(t *testing.T, s subject) {
		finished := 0
		for _, n := range []int{-11, 0, 1, 3, 7} {
			want, got := kernelArguments(32*x*y, n), kernelArguments(32*x*y, n)
			var panicked any
			err := queue.ParallelFor(t.Context(), launch, func(it esimd.Item) {
				s.source.Call([]reflect.Value{reflect.ValueOf(it), want[1], want[2]})
			})
			if failure, ok := errors.AsType[*esimd.KernelError](err); ok {
				panicked = failure.Value
			} else {
				require.NoError(t, err)
			}
			if s.sameOutcome(t, n, want, got, panicked, s.launch(int64(x), int64(y), got)) {
				finished++
			}
		}
		require.Positive(t, finished)
	})
}

// kernelArguments returns a stand-in for the item, an output and n.
func kernelArguments(size, n int) []reflect.Value {
	out := make([]int64, size)
	for i := range out {
		out[i] = int64(i*i - 7)
	}
	return []reflect.Value{reflect.ValueOf(0), reflect.ValueOf(out), reflect.ValueOf(&n).Elem()}
}

func (s subject) launch(x, y int64, params []reflect.Value) error {
	groups := [3]int64{(x + tileX - 1) / tileX, (y + tileY - 1) / tileY, 1}
	for g := range groups[0] * groups[1] {
		id := [3]int64{g % groups[0], g / groups[0]}
		origin := [3]int64{id[0] * tileX, id[1] * tileY}
		err := interp.Machine{}.RunItems(s.Func, groupframe.Frame{
			Origin: origin, Size: [3]int64{min(tileX, x-origin[0]), min(tileY, y-origin[1]), 1}, GroupID: id, GroupRange: groups,
			LocalRange: [3]int64{tileX, tileY, 1}, GlobalRange: [3]int64{x, y, 1},
			DynamicSize: localBytes, PrivateSize: privateBytes, PrivateStride: 2 * privateBytes,
		}, s.arguments(params, nil)...)
		if err != nil {
			return err
		}
	}
	return nil
}

func TestKernelsSayWhatTheyNeed(t *testing.T) {
	require.Equal(t, ir.Kernel{Groups: true, StaticLocal: 161, LocalBytes: 224}, *lower(t, "neighbours", false).Func.Kernel)
	require.Equal(t, ir.Kernel{Arenas: ir.OneArena}, *lower(t, "scratch", false).Func.Kernel)
	require.Equal(t, ir.Kernel{}, *lower(t, "counters", false).Func.Kernel)
}
