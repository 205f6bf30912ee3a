//go:build !purego && !race && (amd64 || arm64)

package asm_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// It also shows that a named type reaches the assembly.
func TestLinksOnlyWhatIsCalled(t *testing.T) {
	program := filepath.Join(t.TempDir(), "caller")
	out, err := exec.Command("go", "build", "-o", program, "./testdata/caller").CombinedOutput()
	require.NoError(t, err, "%s", out)
	symbols, err := exec.Command("go", "tool", "nm", program).Output()
	require.NoError(t, err)
	var kernels []string
	for _, match := range regexp.MustCompile(`/(?:asm|bulk)\.lanes_(\w+)_[A-Z0-9]+\b`).FindAllSubmatch(symbols, -1) {
		kernels = append(kernels, string(match[1]))
	}
	slices.Sort(kernels)
	assert.Equal(t, []string{"Add_float32", "Gather_float32_int32", "extremeOf_int32"}, slices.Compact(kernels))
	assert.NotRegexp(t, `/(asm|bulk)\.(Add|Gather|Max|extremeOf)\[|lanesInline|/abi\.(Active|Has)`, string(symbols), "a call that is not inlined takes a fifth longer")
}

func TestAssemblySize(t *testing.T) {
	files, err := filepath.Glob("*.s")
	require.NoError(t, err)
	shared, err := filepath.Glob("../internal/bulk/*.s")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	require.NotEmpty(t, shared)
	var total int64
	for _, name := range append(files, shared...) {
		info, err := os.Stat(name)
		require.NoError(t, err)
		total += info.Size()
	}
	assert.Less(t, total, int64(1_550_000), "everyone who imports asm downloads and assembles this")
}
