package arm64_test

import (
	"encoding/binary"
	"flag"
	"fmt"
	"go/constant"
	"go/token"
	"go/types"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/arch/arm64/arm64asm"

	"github.com/lanes/lanes/gen/internal/backend/arm64"
	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/backend/template"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/legalize/vectortest"
	"github.com/lanes/lanes/gen/internal/test/irtest"
	"github.com/lanes/lanes/internal/isa"
)

var vectorSeed = flag.Uint64("vectorseed", 1, "picks the lengths, shuffles and inputs of TestVectors")

var (
	wordMacro = regexp.MustCompile(`#define (\w+)\((.*)\) WORD \$(.*) // (.*)`)
	macroUse  = regexp.MustCompile(`(?m)^\t(\w+)\(([\d, ]*)\)`)
	parameter = regexp.MustCompile(`[DNMIJ](\+\d)?`)
	reserved  = regexp.MustCompile(`(?m)^\t[A-Z].*\b[Rxw](18|27|28|29|30)\b`)
	factors   = regexp.MustCompile(`(, v\d+)\.4s`)
	// twice matches an ORR of a register with itself, which is also written as a move.
	twice = regexp.MustCompile(`^orr (\S+ )(\S+), (\S+)$`)
)

// spell returns the vector instructions of text in ARM's syntax. It decodes every word, and compares it with its macro's comment.
func spell(t *testing.T, text string) string {
	t.Helper()
	assert.Empty(t, reserved.FindString(text))
	macros := map[string][]string{}
	for _, match := range wordMacro.FindAllStringSubmatch(text, -1) {
		macros[match[1]] = match[2:]
	}
	return macroUse.ReplaceAllStringFunc(text, func(line string) string {
		use := macroUse.FindStringSubmatch(line)
		macro := macros[use[1]]
		if macro == nil {
			return line
		}
		params, args := strings.Split(macro[0], ", "), strings.Split(use[2], ", ")
		require.Len(t, args, len(params), line)
		bind := func(text string) string {
			return parameter.ReplaceAllStringFunc(text, func(p string) string {
				return fmt.Sprint(evaluate(t, args[slices.Index(params, p[:1])]+p[1:]))
			})
		}
		spelled := bind(macro[2])
		want := spelled
		if m := twice.FindStringSubmatch(want); m != nil && m[2] == m[3] {
			want = "mov " + m[1] + m[2]
		}
		require.Equal(t, want, decode(t, evaluate(t, bind(macro[1]))), line)
		return "\t// " + spelled
	})
}

// evaluate computes a constant expression.
func evaluate(t *testing.T, expression string) uint32 {
	result, err := types.Eval(token.NewFileSet(), nil, token.NoPos, expression)
	require.NoError(t, err)
	value, _ := constant.Uint64Val(result.Value)
	return uint32(value)
}

func spellCode(t *testing.T, code *target.Code) string {
	_, text, _ := strings.Cut(spell(t, strings.Join(slices.Collect(maps.Values(code.Macros)), "")+code.Text), "TEXT")
	return text
}

// decode returns the text of a word. arm64asm lacks SDOT and UDOT, which are one bit away from MLA and MLS, and USDOT, which is one from SDOT.
func decode(t *testing.T, bits uint32) string {
	const dotMask, dot, toMultiply = 0xdfe0fc00, 0x4e809400, 1 << 21
	const mixedSigns = 1 << 11
	if bits&(dotMask|1<<29) == dot|mixedSigns {
		return "u" + decode(t, bits&^mixedSigns)
	}
	if bits&dotMask == dot {
		return strings.NewReplacer("mla", "sdot", "mls", "udot").Replace(factors.ReplaceAllString(decode(t, bits|toMultiply), "$1.16b"))
	}
	decoded, err := arm64asm.Decode(binary.LittleEndian.AppendUint32(nil, bits))
	require.NoError(t, err, "%#x", bits)
	return arm64asm.GNUSyntax(decoded)
}

// The words are those that llvm-mc 19 assembles.
func TestDotsDecode(t *testing.T) {
	assert.Equal(t, "sdot v1.4s, v2.16b, v31.16b", decode(t, 0x4e9f9441))
	assert.Equal(t, "udot v30.4s, v17.16b, v4.16b", decode(t, 0x6e84963e))
	assert.Equal(t, "usdot v30.4s, v17.16b, v4.16b", decode(t, 0x4e849e3e))
}

// checked returns the target, which also checks each text that it assembles and adds it to all.
func checked(t *testing.T, tgt *target.Target, all *strings.Builder) *target.Target {
	assemble, with := tgt.Assemble, tgt.With
	tgt.With = func(features isa.Features) *target.Target { return checked(t, with(features), all) }
	tgt.Assemble = func(f *ir.Func, link target.Link) (*target.Code, error) {
		code, err := assemble(f, link)
		if err == nil {
			text := spellCode(t, code)
			assert.Equal(t, regexp.MustCompile(`\b[su]dot v`).MatchString(text), code.Needs.Has(isa.DotProd))
			assert.Equal(t, strings.Contains(text, "usdot v"), code.Needs.Has(isa.I8MM))
			assert.Equal(t, strings.Contains(text, ".1q"), code.Needs.Has(isa.PMULL))
			assert.True(t, tgt.Features.Has(code.Needs))
			all.WriteString(text)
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
	t.Run("ARMv8.0", func(t *testing.T) { irtest.Run(t, checked(t, arm64.NEON(), &all), cases) })
	vectortest.RunBundles(t, checked(t, arm64.NEON(), &all), *vectorSeed)
}

func TestCommittedWordsMatchTheirComments(t *testing.T) {
	err := filepath.WalkDir("../../../..", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, "_arm64.s") {
			return err
		}
		text, err := os.ReadFile(path)
		spell(t, template.Expand(string(text)))
		return err
	})
	require.NoError(t, err)
}
