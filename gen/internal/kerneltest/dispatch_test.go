//go:build !race && !purego && (amd64 || arm64)

package kerneltest_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	assemblyCall = regexp.MustCompile(`(?m)^\t.*\blanes_\w+_(AVX2|AVX512)\(`)
	levelCheck   = regexp.MustCompile(`\blevel >= abi\.(\w+)`)
)

// The back end refuses an instruction beyond its level's features, and its tests compare those with what
// the CPU is asked for. This is the last link: each committed function is called only at its level.
func TestCommittedFunctionsAreCalledAtTheirLevel(t *testing.T) {
	calls := 0
	require.NoError(t, filepath.WalkDir("../../..", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() != "zlanes_amd64.go" {
			return err
		}
		lintAMD64(t, filepath.Dir(path))
		text, err := os.ReadFile(path)
		from := 0
		for _, call := range assemblyCall.FindAllSubmatchIndex(text, -1) {
			checks := levelCheck.FindAllSubmatch(text[from:call[0]], -1)
			require.NotEmpty(t, checks, "%s: %s", path, text[call[0]:call[1]])
			// AVX-512 includes AVX2.
			assert.Contains(t, []string{string(text[call[2]:call[3]]), "AVX512"}, string(checks[len(checks)-1][1]), "%s: %s", path, text[call[0]:call[1]])
			from, calls = call[1], calls+1
		}
		return err
	}))
	assert.Positive(t, calls)
}
