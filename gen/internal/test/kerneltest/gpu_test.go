//go:build !race && !purego && (amd64 || arm64)

package kerneltest_test

import (
	"os"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/test/kerneltest"
	"github.com/lanes/lanes/gen/internal/test/scratch"
	"github.com/lanes/lanes/internal/gputest"
)

func TestReferenceProgramsOnGPU(t *testing.T) {
	gputest.UnlessSaved(t, scratch.SaveVar)
	assert.Contains(t, runReference(t, " gpu", "testdata/reference_gpu.txt"), "/gpu")
}

func TestGroupsOnGPU(t *testing.T) {
	gputest.UnlessSaved(t, scratch.SaveVar)
	m, err := scratch.New("gpu")
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, m.Close()) })
	p, err := kerneltest.Read("groups", os.DirFS("testdata/groups"))
	require.NoError(t, err)
	kernels := chosen(p)
	report, err := kerneltest.Run(t.Context(), m, runtime.GOARCH, p.OnGPU(), kernels)
	require.NoError(t, err)
	for _, k := range kernels {
		t.Run(k.Twin, func(t *testing.T) { judge(t, k, report.Results[k.Twin]) })
	}
}
