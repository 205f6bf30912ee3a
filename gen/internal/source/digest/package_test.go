package digest_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/source/digest"
)

const constrained = `//go:build a || b

package p

import (
	"example.com/go-geom/v2"
	"example.com/odd-name"
	lib "example.com/z"
)

const (
	zero = iota
	one
	two
)

func max(a, b int) int { return a }

//lanes:compile F T=lib.Real
func f[T any](p geom.Point) int { return max(p.X, one) + min(1, 2) }

func g() int { return odd.N }
`

func TestPackageSumSeesWhatNamesMean(t *testing.T) {
	sum := func(old, text string) string {
		require.Contains(t, constrained, old)
		dir := t.TempDir()
		require.NoError(t, os.WriteFile(filepath.Join(dir, "p_linux.go"), []byte(strings.ReplaceAll(constrained, old, text)), 0o666))
		read, err := digest.ReadPackage(dir)
		require.NoError(t, err)
		return read.Sum([]string{"F", "T.absent", "g", "one"})
	}
	const recorded = "92c3a99111d7d394" // generated tests hold such sums
	for old, text := range map[string]string{
		"\n": "\r\n", "a || b": "(a||b)", "\ttwo\n": "\ttwo\n\tthree\n", "\tlib ": "\tmore \"more\"\n\tlib ", "return a": "return b",
	} {
		assert.Equal(t, recorded, sum(old, text), "%q", text)
	}
	for old, text := range map[string]string{
		"a || b": "a", "/v2": "/v3", "odd-name": "odd-name2", "com/z": "com/y", "\tone\n": "\thalf\n\tone\n", "= iota": "= 2 * iota",
		"func max": "func min", "func g": "func (T) absent() {}\n\nfunc g",
	} {
		assert.NotEqual(t, recorded, sum(old, text), "%q", text)
	}
}
