package pipeline_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/backend/amd64"
	"github.com/lanes/lanes/gen/internal/backend/arm64"
	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pipeline"
)

// usualCode returns a function's assembly up to its first return.
func (g generated) usualCode(t *testing.T, name string, tgt *target.Target) string {
	code, _, err := pipeline.Compile(g.prepare(t, name), tgt, target.Link{Symbol: "f", Panic: "raise", Yield: "yield"}, nil)
	require.NoError(t, err)
	text, _, _ := strings.Cut(code.Text, "\tRET")
	return text
}

func countOps(r *ir.Region, matches func(*ir.Value) bool) (n int) {
	r.Walk(func(v *ir.Value) {
		if matches(v) {
			n++
		}
	})
	return n
}

func TestScalarLoopsTakeFewJumps(t *testing.T) {
	interpreter := func(cases int) string {
		return "//lanes:simd 1\nfor _, op := range x {\nswitch op {\n" + repeat(cases, "case #: y[#] += s; s ^= y[@]\n") + "}\n}"
	}
	g := generate(t, map[string]string{
		"few":   interpreter(6),
		"many":  interpreter(24),
		"clamp": "//lanes:simd 1\nfor j, v := range x { if v < 0 { x[j] = 0 } else if v > 255 { x[j] = 255 } }",
		"stack": "for _, v := range x { for i > 0 && y[i-1] <= v { i-- }; y[i] = v; i++ }",
	})
	for tgt, above := range map[*target.Target]string{amd64.AVX2(): `\$\d+\n\tJHI`, arm64.NEON(): `\$\d+, R\d+\n\tBHI`} {
		assert.NotRegexp(t, above, g.usualCode(t, "few", tgt), "a few cases are tested in turn")
		assert.GreaterOrEqual(t, len(regexp.MustCompile(above).FindAllString(g.usualCode(t, "many", tgt), -1)), 3, "many are searched")
	}
	assert.Regexp(t, `JLT \w+\n\tCMPL \w+, \$255`, g.usualCode(t, "clamp", amd64.AVX2()), "one test falls into the next")
	assert.NotRegexp(t, `JMP|PCALIGN`, strings.SplitN(g.usualCode(t, "stack", amd64.AVX2()), "TESTQ", 3)[1], "the inner loop is fallen into")
}

func TestStateMachineIsNotPeeled(t *testing.T) {
	const body = "for _, c := range x {\nswitch i {\ncase 0: if c == 1 { i = 1 } else if c == 2 { s++ }\n" +
		"case 1: if c == 1 { i = 0 } else if c == 3 { i = 2 }\ncase 2: i = 1\n}\n}"
	f := generate(t, map[string]string{"states": body}).prepare(t, "states")
	assert.Equal(t, 1, countOps(f.Body, (*ir.Value).IsLoop))
	assert.False(t, f.Body.Has(ir.Exit.Is))
}

func TestTinyNestsRunAPlainCopy(t *testing.T) {
	g := generate(t, map[string]string{
		"open":  "n := int(v)\nfor r := range n { for c := range n { y[c*n+r] = x[r*n+c] } }",
		"fixed": "for r := range int(v) { for c := range 100 { y[r*100+c] = x[c] } }",
	})
	hasCopy := func(name string) bool {
		for _, v := range g.prepare(t, name).Body.Ops {
			if v.Op == ir.If && v.Regions[0].Role == ir.Cold && !v.Cond().ComparesAddresses() {
				return countOps(v.Regions[0], (*ir.Value).IsLoop) == 2 && !v.Regions[0].Has(ir.Precheck.Is)
			}
		}
		return false
	}
	assert.True(t, hasCopy("open"))
	assert.False(t, hasCopy("fixed"), "its inner loop is never short")
}

func TestSmallLoopsTestTheirCounterOnceInFourIterations(t *testing.T) {
	g := generate(t, map[string]string{"budget": "//lanes:simd 1\nfor j, v := range x { s += v; if s > 100 { return int32(j) } }"})
	assert.Regexp(t, `(?s)ADDL 12\(.*ADDQ \$4,`, g.usualCode(t, "budget", amd64.AVX2()))
}

func TestComparisonIsNotRepeated(t *testing.T) {
	g := generate(t, map[string]string{"line": "for j := range y { y[j] = int32(i); s -= 7; if s < 0 { i++; s += v } }"})
	code := g.usualCode(t, "line", amd64.AVX2())
	assert.Contains(t, code, "SETLT")
	assert.NotRegexp(t, `SETLT.*\n(\tLEA.*\n)?\tTEST`, code)
}
