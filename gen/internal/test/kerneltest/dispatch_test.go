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
	assemblyCall = regexp.MustCompile(`(?m)^\t.*\blanes_\w+_(AVX2|AVX512)(?:_\w+)?\((box\.Frame)?`)
	featureCall  = regexp.MustCompile(`\bHas\(([^)]*)\).*\n(?://line .*\n)?\t.*?\b(lanes_\w+)\(`)
	// A parallel loop's entries pass its frame to the assembly. It is their callers that check the CPU.
	framedCall  = regexp.MustCompile(`\blanes_\w+\((frame|unsafe\.Pointer\(&frame\))`)
	entrySuffix = regexp.MustCompile(`_(parallel|device)$`)
	levelCheck  = regexp.MustCompile(`\blevel >= abi\.(\w+)`)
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
		text, from := framedCall.ReplaceAll(text, nil), 0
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

// instructionsOf matches, for each feature, the instructions that need it.
var instructionsOf = map[string]*regexp.Regexp{
	"VNNI":       regexp.MustCompile(`\tVPDP(BUS|WSS)D[ .]`),
	"AVXVNNI":    regexp.MustCompile(`\tVPDP(BUS|WSS)D_VEX`),
	"BF16":       regexp.MustCompile(`\tVDPBF16PS`),
	"I8MM":       regexp.MustCompile(`\tUSDOT_`),
	"VBMI":       regexp.MustCompile(`\tVPERM([IT]2)?B|\tVPMULTISHIFTQB`),
	"VBMI2":      regexp.MustCompile(`\tVP(COMPRESS|EXPAND)[BW]|\tVPSH[LR]DV?[WDQ]`),
	"VPOPCNTDQ":  regexp.MustCompile(`\tVPOPCNT[DQ]`),
	"BITALG":     regexp.MustCompile(`\tVPOPCNT[BW]|\tVPSHUFBITQMB`),
	"GFNI":       regexp.MustCompile(`\tVGF2P8`),
	"VPCLMULQDQ": regexp.MustCompile(`\tVPCLMULQDQ.*[YZ]\d`),
	"PMULL":      regexp.MustCompile(`\tPMULL2?_QUAD`),
	"DotProd":    regexp.MustCompile(`\t[SU]DOT_`),
}

func TestCommittedFeaturesAreBehindTheirCheck(t *testing.T) {
	uses := 0
	require.NoError(t, filepath.WalkDir("../../../..", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == "frozen" {
			return fs.SkipDir
		}
		if err != nil || !strings.HasPrefix(entry.Name(), "zlanes_") || filepath.Ext(path) != ".s" {
			return err
		}
		assembly, err := os.ReadFile(path)
		require.NoError(t, err)
		twins, err := os.ReadFile(strings.TrimSuffix(path, ".s") + ".go")
		checked := map[string]string{}
		for _, call := range featureCall.FindAllStringSubmatch(string(twins), -1) {
			checked[entrySuffix.ReplaceAllString(call[2], "")] = call[1] + "|"
		}
		for _, fn := range strings.Split(template.Expand(string(assembly)), "\nTEXT ·")[1:] {
			name, _, _ := strings.Cut(fn, "(")
			for feature, instructions := range instructionsOf {
				if instructions.MatchString(fn) {
					assert.Contains(t, checked[name], "abi."+feature+"|", "%s: %s", path, name)
					uses++
				}
			}
		}
		return err
	}))
	assert.Positive(t, uses)
}
