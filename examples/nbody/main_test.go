package main

import (
	"image/png"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/esimd"
	"github.com/lanes/lanes/internal/gputest"
)

func TestAdvanceMatchesItsSource(t *testing.T) {
	gputest.OnEach(t, func(t *testing.T, q *esimd.Queue) {
		now, velocities := galaxies(300)
		r, got, want, wantVelocities := esimd.Over(len(now)).Tile(groupSize), slices.Clone(now), slices.Clone(now), slices.Clone(velocities)
		require.NoError(t, Advance(t.Context(), q, r, got, now, velocities, dt))
		require.NoError(t, esimd.Default().ParallelFor(t.Context(), r, func(it esimd.Item) { advance(it, want, now, wantVelocities, dt) }))
		assert.Equal(t, want, got)
		assert.Equal(t, wantVelocities, velocities)
	})
}

func TestTwoBodiesAttract(t *testing.T) {
	now, next, velocities := []body{{x: -1, mass: 4}, {x: 1, mass: 8}}, make([]body, 2), make([]vector, 2)
	require.NoError(t, Advance(t.Context(), esimd.Default(), esimd.Over(2).Tile(groupSize), next, now, velocities, 1))
	assert.InDelta(t, 2, velocities[0].x, 0.001)
	assert.InDelta(t, -1, velocities[1].x, 0.001)
}

func TestRun(t *testing.T) {
	path := filepath.Join(t.TempDir(), "picture.png")
	var progress strings.Builder
	require.NoError(t, run(t.Context(), "cpu", 50, 15, path, &progress))
	assert.Contains(t, progress.String(), "step 15 of 15")
	written, err := os.ReadFile(path)
	require.NoError(t, err)
	picture, err := png.DecodeConfig(strings.NewReader(string(written)))
	require.NoError(t, err)
	assert.Equal(t, side, picture.Width)

	assert.ErrorContains(t, run(t.Context(), "tpu", 50, 1, path, io.Discard), "cpu or cuda")
	assert.ErrorContains(t, run(t.Context(), "cpu", 1, 1, path, io.Discard), "-bodies")
	assert.ErrorIs(t, run(t.Context(), "cpu", 50, 1, filepath.Join(path+".d", "x.png"), io.Discard), os.ErrNotExist)
}
