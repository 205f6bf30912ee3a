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

const source = `package p

const (
	zero = iota
	one
)

//lanes:compile F
func (t *T[E]) f(x []int) { g(x, 0XF); g(nil, one) }

func unrelated() {}
`

func TestSumSeesMeaningAndNotLayout(t *testing.T) {
	sum := func(old, text string) string {
		require.Contains(t, source, old)
		dir := t.TempDir()
		require.NoError(t, os.WriteFile(filepath.Join(dir, "p.go"), []byte(strings.ReplaceAll(source, old, text)), 0o666))
		read, err := digest.Read(dir)
		require.NoError(t, err)
		return read.Sum([]string{"T.f", "one"})
	}
	const recorded = "93d4e4329c6e244c" // generated tests hold such sums
	for old, text := range map[string]string{
		"\n": "\r\n", "package": "\ufeff// Doc.\npackage", "//lanes": "// f does.\n//\n//lanes", "0XF": "0xF",
		"; g(nil, one) }": "\n// why\ng(\nnil,\none,\n)\n}", "unrelated": "renamed",
	} {
		assert.Equal(t, recorded, sum(old, text), "%q", text)
	}
	for old, text := range map[string]string{
		"compile F": "compile F fast", "0XF": "14", "\tzero = iota\n": "\tzero = iota\n\thalf\n", "{ g": "{\n//lanes:simd\ng", ") f(": ") h(",
	} {
		assert.NotEqual(t, recorded, sum(old, text), "%q", text)
	}
}
