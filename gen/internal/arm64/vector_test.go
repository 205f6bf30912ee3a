package arm64_test

import (
	"encoding/binary"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/arch/arm64/arm64asm"

	"github.com/lanes/lanes/gen/internal/arm64"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/irtest"
	"github.com/lanes/lanes/gen/internal/legalize/vectortest"
	"github.com/lanes/lanes/gen/internal/target"
)

var vectorSeed = flag.Uint64("vectorseed", 1, "picks the lengths, shuffles and inputs of TestVectors")

var (
	wordLine = regexp.MustCompile(`WORD \$0x(\w+) // (.*)`)
	reserved = regexp.MustCompile(`(?m)^\t[A-Z].*\b[Rxw](18|27|28|29|30)\b`)
	// twice matches an ORR of a register with itself, which is also written as a move.
	twice = regexp.MustCompile(`^orr (\S+ )(\S+), (\S+)$`)
)

// checkText decodes every word, and compares it with its comment.
func checkText(t *testing.T, text string) {
	t.Helper()
	assert.Empty(t, reserved.FindString(text))
	for _, match := range wordLine.FindAllStringSubmatch(text, -1) {
		bits, err := strconv.ParseUint(match[1], 16, 32)
		require.NoError(t, err)
		decoded, err := arm64asm.Decode(binary.LittleEndian.AppendUint32(nil, uint32(bits)))
		require.NoError(t, err, match[0])
		if m := twice.FindStringSubmatch(match[2]); m != nil && m[2] == m[3] {
			match[2] = "mov " + m[1] + m[2]
		}
		require.Equal(t, match[2], arm64asm.GNUSyntax(decoded), match[0])
	}
}

// checked returns the target, which also checks each text that it assembles and adds it to all.
func checked(t *testing.T, all *strings.Builder) *target.Target {
	tgt := arm64.NEON()
	assemble := tgt.Assemble
	tgt.Assemble = func(f *ir.Func, link target.Link) (*target.Code, error) {
		code, err := assemble(f, link)
		if err == nil {
			checkText(t, code.Text)
			all.WriteString(code.Text)
		}
		return code, err
	}
	return tgt
}

func TestVectors(t *testing.T) {
	var all strings.Builder
	cases := vectortest.Cases(*vectorSeed)
	for _, f := range allForms() {
		cases = append(cases, f.testCase())
	}
	defer func() {
		if *vectorSeed != 1 {
			return
		}
		for _, name := range arm64.Mnemonics() {
			assert.True(t, strings.Contains(all.String(), "// "+name+" ") || strings.Contains(all.String(), "// "+name+"2 "), "no case has %s", name)
		}
	}()
	irtest.Run(t, checked(t, &all), cases)
}

func TestCommittedWordsMatchTheirComments(t *testing.T) {
	err := filepath.WalkDir("../../..", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, "_arm64.s") {
			return err
		}
		text, err := os.ReadFile(path)
		checkText(t, string(text))
		return err
	})
	require.NoError(t, err)
}
