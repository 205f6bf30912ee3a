//go:build !race && !purego && (amd64 || arm64)

package fuzz

import (
	"flag"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/test/kerneltest"
	"github.com/lanes/lanes/gen/internal/test/scratch"
	"github.com/lanes/lanes/internal/gputest"
)

var gpuLoops = flag.Int("gpu-loops", 30, "how many random parallel loops to run on the GPU")

// noBuffer matches the slices for which difftest makes no buffer.
var noBuffer = regexp.MustCompile(`\[\]([^bfiu]|b[^oy])`)

func TestLoopsOnGPU(t *testing.T) {
	gputest.UnlessSaved(t, scratch.SaveVar)
	var kernels []*Kernel
	for seed := uint64(0); len(kernels) < *gpuLoops; seed++ {
		k := Generate(seed)
		if text := k.String(); strings.Contains(text, parallelMark) && !noBuffer.MatchString(text) {
			k.withBuffers = true
			kernels = append(kernels, k)
		}
	}
	results, err := OnGPU()(t.Context(), kernels)
	require.NoError(t, err)
	counts := map[kerneltest.Status]int{}
	for i, result := range results {
		counts[result.Status]++
		excused := kernels[i].Excuses(result) || result.Status == kerneltest.Refused && strings.Contains(result.Output, "GPU")
		if result.Status != kerneltest.Passed && result.Status != kerneltest.NotRun && !excused {
			t.Errorf("seed %d: %s\n%s", kernels[i].Seed, result.Status, result.Output)
		}
	}
	t.Log(counts)
	require.Less(t, counts[kerneltest.Refused], 3*len(kernels)/4)
}
