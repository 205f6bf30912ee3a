//go:build !race && !purego && (amd64 || arm64)

package fuzz

import (
	"flag"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/test/kerneltest"
)

var arch = flag.String("arch", runtime.GOARCH, "the architecture to run the kernels on")

func TestFixedBatch(t *testing.T) {
	kernels := Batch(0, 30)
	results, err := On(*arch)(t.Context(), kernels)
	require.NoError(t, err)
	for i, result := range results {
		if result.Status == kerneltest.NotRun {
			t.Skip(result.Output)
		}
		assert.Equal(t, kerneltest.Passed, result.Status,
			"%s\nto shrink it: go run ./gen/internal/test/fuzz/campaign -count 1 -first %d", result.Output, kernels[i].Seed)
	}
}
