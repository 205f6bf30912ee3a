//go:build !race && !purego && (amd64 || arm64)

package fuzz

import (
	"flag"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/test/kerneltest"
	"github.com/lanes/lanes/gen/internal/test/scratch"
)

var arch = flag.String("arch", runtime.GOARCH, "the architecture to run the kernels on")

func TestFixedBatch(t *testing.T) {
	kernels := append(Batch(Generate, 0, 50), Batch(Tangle, 0, 30)...)
	results, err := On(*arch)(t.Context(), kernels)
	require.NoError(t, err)
	excused := 0
	for i, result := range results {
		switch k := kernels[i]; {
		case result.Status == kerneltest.NotRun && !scratch.InCI():
			t.Skip(result.Output)
		case k.Excuses(result):
			excused++
		default:
			assert.Equal(t, kerneltest.Passed, result.Status,
				"%s\nto shrink it: go run ./gen/internal/test/fuzz/campaign -count 1 -first %d -tangles=%t", result.Output, k.Seed, k.Kind == tangleKind)
		}
	}
	assert.Less(t, excused, 20, "most tangles should compile")
}
