//go:build !race && !purego && (amd64 || arm64)

package kerneltest_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/backend/template"
	"github.com/lanes/lanes/gen/internal/test/scratch"
)

var (
	legacySSE    = regexp.MustCompile(`^[^V]\w*\s.*\bX\d+\b`)
	framePointer = regexp.MustCompile(`\bBP\b`)
	lateFrame    = regexp.MustCompile(`\tPUSHQ BP\n\tMOVQ SP, BP\n\tADJSP .*|\tADJSP .*\n\tPOPQ BP`)
	needsAVX512  = regexp.MustCompile(`\b(Z\d+|K[0-7]|[XY](1[6-9]|[23]\d))\b|^\w+\.(BCST|Z)\b`)
	wideRegister = regexp.MustCompile(`\b[YZ]\d+\b`)
)

// lintAMD64 looks for faults that leave the results right on this machine.
func lintAMD64(t *testing.T, dir string) {
	files, err := filepath.Glob(filepath.Join(dir, "*amd64*.s"))
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		text, err := os.ReadFile(file)
		require.NoError(t, err)
		for _, fn := range strings.Split(template.Expand(string(text)), "\nTEXT ·")[1:] {
			name, body, _ := strings.Cut(fn, "\n")
			assert.Empty(t, lintFunc(body, strings.Contains(name, "AVX2")), name)
		}
	}
}

// lintFunc returns the first faulty line.
func lintFunc(body string, isAVX2 bool) string {
	body, dirtyLabels := lateFrame.ReplaceAllString(body, ""), map[string]bool{}
	for known := -1; known < len(dirtyLabels); {
		known = len(dirtyLabels)
		dirty := false // whether the upper halves may be in use
		for line := range strings.Lines(body) {
			line = strings.TrimSpace(line)
			name, operands, _ := strings.Cut(line, " ")
			switch {
			case legacySSE.MatchString(line), framePointer.MatchString(line), isAVX2 && needsAVX512.MatchString(line):
				return line
			case dirty && (name == "RET" || strings.HasPrefix(line, "CALL ·")): // a keeper has its own
				return line + " without VZEROUPPER"
			case dirty && strings.HasPrefix(name, "J"):
				dirtyLabels[operands+":"], dirty = true, name != "JMP"
			case name == "VZEROUPPER", strings.HasPrefix(name, "PANIC"):
				dirty = false
			case dirtyLabels[line], wideRegister.MatchString(line):
				dirty = true
			}
		}
	}
	return ""
}

func TestLintFindsFaults(t *testing.T) {
	for _, body := range []string{
		"MOVQ AX, X1", "MOVQ AX, BP", "VPXORD Y16, Y1, Y1", "VPXOR Y0, Y0, Y0\nJEQ exit\nVZEROUPPER\nexit:\nRET",
		"top:\nJEQ exit\nVPXOR Y0, Y0, Y0\nJMP top\nexit:\nRET",
	} {
		assert.NotEmpty(t, lintFunc(body, true), body)
	}
	assert.Empty(t, lintFunc("JEQ exit\nVPXOR Y0, Y0, Y0\nVZEROUPPER\nexit:\nRET", true))
}

func checkOtherSettings(t *testing.T, m *scratch.Module, pitfalls *scratch.Program) {
	// In a plugin, a reference to a global overwrites R15, and the assembler rejects a later use of it.
	t.Run("dynlink", func(t *testing.T) {
		_, err := m.Go("amd64", "build", "-asmflags=-dynlink", "./pitfalls")
		assert.NoError(t, err)
	})
	// One CPU has no AVX at all, and the other has AVX2 and nothing later.
	for _, cpu := range []string{"Nehalem", "Haswell"} {
		t.Run(cpu, func(t *testing.T) {
			qemu, err := exec.LookPath("qemu-x86_64")
			if err != nil || runtime.GOOS != "linux" {
				t.Skip("no qemu-x86_64")
			}
			out, err := exec.Command(qemu, "-cpu", cpu, pitfalls.Path, "-test.run", "Sequence|Fused|ReadNext").CombinedOutput()
			assert.NoError(t, err, "%s", out)
		})
	}
}
