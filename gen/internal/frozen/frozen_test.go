package frozen

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/esimd"
	"github.com/lanes/lanes/gen/internal/frozen/testdata/format1"
	"github.com/lanes/lanes/internal/isatest"
)

func TestFilesAreUnchanged(t *testing.T) {
	names, err := filepath.Glob("testdata/format1/*")
	require.NoError(t, err)
	sum := sha256.New()
	for _, name := range names {
		text, err := os.ReadFile(name)
		require.NoError(t, err)
		sum.Write(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")))
	}
	assert.Equal(t, "a849b39685798cc7", fmt.Sprintf("%.8x", sum.Sum(nil)), "restore testdata/format1 from git")
}

func TestResults(t *testing.T) {
	isatest.Each(t, func(t *testing.T) {
		y := []float32{1, 2}
		format1.Axpy(3, []float32{1, 2}, y)
		assert.Equal(t, []float32{4, 8}, y)
		assert.PanicsWithError(t, "runtime error: index out of range [2] with length 2", func() { format1.Axpy(3, make([]float32, 3), y) })

		x := []int32{1, 2, 3, 4, 5, 6, 7, 8}
		assert.EqualValues(t, 36, format1.Square(x))
		assert.EqualValues(t, 204, format1.Sum(x))
		assert.EqualValues(t, 3, format1.Sum([]int8{1, 2}))

		q, r := esimd.Default(), esimd.Over(8).Tile(5)
		require.NoError(t, format1.Reverse(t.Context(), q, r, x))
		assert.Equal(t, []int32{25, 16, 9, 4, 1, 64, 49, 36}, x)

		buffer, err := esimd.NewBuffer[int32](q, 8)
		require.NoError(t, err)
		require.NoError(t, buffer.Write(t.Context(), x))
		require.NoError(t, format1.ReverseOn(t.Context(), q, r, buffer))
		require.NoError(t, buffer.Read(t.Context(), x))
		assert.Equal(t, []int32{1, 4, 9, 16, 25, 36, 49, 64}, x)
		assert.NoError(t, buffer.Close())
	})
}

// An upgrade must not make users' generated tests call their code stale.
func TestGeneratedTestPasses(t *testing.T) {
	if testing.Short() {
		t.Skip("runs the go command")
	}
	cmd := exec.CommandContext(t.Context(), "go", "test", "-v", "-vet=off", "-ldflags=-w", "./testdata/format1")
	cmd.Env = append(cmd.Environ(), "GOARCH=")
	out, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", out)
	assert.Contains(t, string(out), "--- PASS: TestLanesUpToDate")
}
