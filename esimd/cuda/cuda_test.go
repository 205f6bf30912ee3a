package cuda_test

import (
	"errors"
	"math"
	"os/exec"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/esimd"
	"github.com/lanes/lanes/esimd/cuda"
	"github.com/lanes/lanes/internal/gputest"
)

func TestWithoutAGPU(t *testing.T) {
	devices, err := cuda.Devices()
	if err == nil {
		t.Skip("this machine has ", devices[0])
	}
	assert.True(t, errors.Is(err, cuda.ErrNoDriver) || errors.Is(err, cuda.ErrNoDevice), err)
	q, queueErr := cuda.NewQueue(0)
	assert.Nil(t, q)
	assert.Equal(t, err, queueErr)
}

func TestOnlyImportersLinkTheLoader(t *testing.T) {
	if _, err := exec.LookPath("go"); err != nil {
		t.Skip(err)
	}
	deps, err := exec.Command("go", "list", "-deps", "..", "../abi", "../../simd", "../../cmd/lanes").Output()
	require.NoError(t, err)
	assert.Contains(t, string(deps), "lanes/esimd/abi")
	assert.NotContains(t, string(deps), "purego")
	assert.NotContains(t, string(deps), "esimd/cuda")
}

func TestDevices(t *testing.T) {
	gputest.Queue(t)
	devices, err := cuda.Devices()
	require.NoError(t, err)
	t.Logf("%#v", devices)
	assert.NotEmpty(t, devices[0].Name)
	assert.Greater(t, devices[0].Memory, 1<<28)
	assert.GreaterOrEqual(t, devices[0].LocalMemory, 48<<10)
	for _, index := range []int{-1, len(devices)} {
		_, err = cuda.NewQueue(index)
		assert.ErrorIs(t, err, cuda.ErrNoDevice)
	}
}

func TestBuffers(t *testing.T) {
	q := gputest.Queue(t)
	for _, n := range []int{0, 1, 1000, 5<<20 + 7} {
		b, err := esimd.NewBuffer[int32](q, n)
		require.NoError(t, err)
		want, got := make([]int32, n), slices.Repeat([]int32{-1}, n)
		for i := n / 3; i < n; i++ {
			want[i] = int32(i)
		}
		require.NoError(t, b.Slice(n/3, n).Write(t.Context(), want[n/3:]))
		require.NoError(t, b.Read(t.Context(), got))
		assert.True(t, slices.Equal(want, got), n)

		view := b.Slice(0, n)
		require.NoError(t, b.Close())
		assert.NoError(t, b.Close())
		assert.ErrorIs(t, b.Read(t.Context(), got), esimd.ErrClosed)
		assert.ErrorIs(t, view.Write(t.Context(), got), esimd.ErrClosed)
	}
}

func TestTooLittleMemory(t *testing.T) {
	q := gputest.Queue(t)
	devices, err := cuda.Devices()
	require.NoError(t, err)
	for _, n := range []int{devices[0].Memory / 8, math.MaxInt} {
		_, err = esimd.NewBuffer[int64](q, n)
		assert.ErrorIs(t, err, cuda.ErrOutOfMemory)
		assert.ErrorContains(t, err, "are free")
	}
	b, err := esimd.NewBuffer[int64](q, 1)
	require.NoError(t, err)
	assert.NoError(t, b.Close())
}
