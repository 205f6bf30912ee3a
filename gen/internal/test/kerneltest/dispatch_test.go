//go:build !race && !purego && (amd64 || arm64)

package kerneltest_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/backend/template"
)

var (
	assemblyCall = regexp.MustCompile(`(?m)^\t.*\blanes_\w+_(AVX2|AVX512)(?:_ByteDots)?(?:_FastGathers)?\((box\.Frame)?`)
	dotsCall     = regexp.MustCompile(`(?m)^(\t.*)\n(?://line .*\n)?\t.*_ByteDots\w*\(`)
	dot          = regexp.MustCompile(`VPDPBUSD|\t[SU]DOT_|// [su]dot `) // frozen files have the last form
	levelCheck   = regexp.MustCompile(`\blevel >= abi\.(\w+)`)
)

// The back end refuses an instruction beyond its level's features, and its tests compare those with what
// the CPU is asked for. This is the last link: each committed function is called only at its level.
func TestCommittedFunctionsAreCalledAtTheirLevel(t *testing.T) {
	calls := 0
	require.NoError(t, filepath.WalkDir("../../../..", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() != "zlanes_amd64.go" {
			return err
		}
		lintAMD64(t, filepath.Dir(path))
		text, err := os.ReadFile(path)
		from := 0
		for _, call := range assemblyCall.FindAllSubmatchIndex(text, -1) {
			checked := "nothing"
			if checks := levelCheck.FindAllSubmatch(text[from:call[0]], -1); checks != nil {
				checked = string(checks[len(checks)-1][1])
			} else if call[4] >= 0 {
				checked = "AVX2" // a launcher's boxes are never run at PureGo
			}
			// AVX-512 includes AVX2.
			assert.Contains(t, []string{string(text[call[2]:call[3]]), "AVX512"}, checked, "%s: %s", path, text[call[0]:call[1]])
			from, calls = call[1], calls+1
		}
		return err
	}))
	assert.Positive(t, calls)
}

func TestCommittedByteDotsAreBehindTheirCheck(t *testing.T) {
	functions, calls := 0, 0
	require.NoError(t, filepath.WalkDir("../../../..", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !strings.HasPrefix(entry.Name(), "zlanes_") {
			return err
		}
		text, err := os.ReadFile(path)
		for _, fn := range strings.Split(template.Expand(string(text)), "\nTEXT ·")[1:] {
			name, _, _ := strings.Cut(fn, "(")
			if assert.Equal(t, strings.Contains(name, "_ByteDots"), dot.MatchString(fn), name) && dot.MatchString(fn) {
				functions++
			}
		}
		for _, call := range dotsCall.FindAllSubmatch(text, -1) {
			assert.Contains(t, string(call[1]), "&& abi.ByteDots()", path)
			calls++
		}
		return err
	}))
	assert.Positive(t, functions)
	assert.GreaterOrEqual(t, calls, functions)
}
