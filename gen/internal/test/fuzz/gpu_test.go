//go:build !race && !purego && (amd64 || arm64)

package fuzz

import (
	"flag"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/test/kerneltest"
	"github.com/lanes/lanes/gen/internal/test/scratch"
	"github.com/lanes/lanes/internal/gputest"
)

var gpuKernels = flag.Int("gpu-kernels", 30, "how many random work-item kernels to run on the GPU")

func TestBatchOnGPU(t *testing.T) {
	gputest.UnlessSaved(t, scratch.SaveVar)
	var kernels []*Kernel
	for seed := uint64(0); len(kernels) < *gpuKernels; seed++ {
		if k := Generate(seed); k.isItem && !k.cpuOnly {
			kernels = append(kernels, k)
		}
	}
	results, err := OnGPU()(t.Context(), kernels)
	require.NoError(t, err)
	counts := map[kerneltest.Status]int{}
	for i, result := range results {
		counts[result.Status]++
		nested := result.Status == kerneltest.Refused && strings.Contains(result.Output, "a GPU cannot follow a slice")
		if result.Status != kerneltest.Passed && result.Status != kerneltest.NotRun && !nested {
			t.Errorf("seed %d: %s\n%s", kernels[i].Seed, result.Status, result.Output)
		}
	}
	t.Log(counts)
	require.Less(t, counts[kerneltest.Refused], len(kernels)/2)
}
