//go:build !race && !purego && (amd64 || arm64)

package opcoverage_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/backend/template"
)

// listing says how to read the assembly of one target.
type listing struct {
	arch, level string
	work        *regexp.Regexp // finds the mnemonics of vector instructions
	move        *regexp.Regexp // matches those that only load, store or copy a register
}

var listings = []listing{
	{"amd64", "AVX2", regexp.MustCompile(`(?m)^\t(V\w+) .*`), regexp.MustCompile(`^\tVMOV([UA]P|DQ|S)`)},
	{"arm64", "NEON", regexp.MustCompile(`(?m)^\t(?:([A-Z\d]+)_\w+\(|(FCVT\w+) ).*`), regexp.MustCompile(`^\t(LDR|STR)_`)},
}

var (
	frameAddress = regexp.MustCompile(`(?m)^\t.*\bR?SP\b.*`)
	returnsFloat = regexp.MustCompile(`\) float\d\d [={]`)
	resultStore  = regexp.MustCompile(`\tVMOV[DQ] X.*\n\tMOV[LQ] \w+, r0\+.*`) // of a float, which leaves as an integer
	firstLoop    = regexp.MustCompile(`PCALIGN \$\d+\n(\w+):\n`)
)

// hotPart returns the loop of a function that has one, since a yield saves registers in the frame.
func hotPart(function string) string {
	at := firstLoop.FindStringSubmatchIndex(function)
	if at == nil {
		return function
	}
	loop, _, _ := strings.Cut(function[at[1]:], " "+function[at[2]:at[3]]+"\n")
	return loop
}

func (l listing) mnemonics(code string) (names []string) {
	for _, match := range l.work.FindAllStringSubmatch(code, -1) {
		if !l.move.MatchString(match[0]) {
			names = append(names, strings.ToLower(strings.Join(match[1:], "")))
		}
	}
	return names
}

func TestCodeIsShortAndStaysInRegisters(t *testing.T) {
	if *counts != "" {
		t.Skip("-lanes asks for the other test")
	}
	t.Parallel()
	table, err := os.ReadFile("testdata/code.txt")
	require.NoError(t, err)
	var rows [][]string
	source := "package code\n\nimport . \"github.com/lanes/lanes/simd\"\n"
	for line := range strings.Lines(string(table)) {
		if strings.HasPrefix(line, "(") {
			row := strings.Split(line, " | ")
			require.Len(t, row, 1+len(listings), line)
			function := row[0]
			if !strings.HasSuffix(function, "}") {
				function = strings.Replace(function, " = ", " { return ", 1) + " }"
			}
			source += fmt.Sprintf("\n//lanes:compile K%d\nfunc k%[1]d%s\n", len(rows), function)
			rows = append(rows, row)
		}
	}
	m := newModule(t)
	require.NoError(t, m.Write("code/code.go", source))
	_, err = m.Lanes("gen", "./code")
	require.NoError(t, err)

	for column, l := range listings {
		text, err := os.ReadFile(filepath.Join(m.Dir, "code", "zlanes_"+l.arch+".s"))
		require.NoError(t, err)
		functions := template.Expand(string(text))
		for i, row := range rows {
			_, rest, found := strings.Cut(functions, fmt.Sprintf("TEXT ·lanes_K%d_%s(", i, l.level))
			require.True(t, found, "%s has no %s code", row[0], l.level)
			function, _, _ := strings.Cut(rest, "\nTEXT ")
			code, want := hotPart(function), strings.Fields(strings.ToLower(row[1+column]))
			if returnsFloat.MatchString(row[0]) {
				code = resultStore.ReplaceAllString(code, "")
			}
			limit, err := strconv.Atoi(want[0])
			require.NoError(t, err)
			got := l.mnemonics(code)
			assert.Empty(t, frameAddress.FindAllString(code, -1), "%s: %s uses the frame", l.level, row[0])
			assert.LessOrEqual(t, len(got), limit, "%s: %s takes %s", l.level, row[0], got)
			assert.Subset(t, got, want[1:], "%s: %s", l.level, row[0])
		}
	}
}
