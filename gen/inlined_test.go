package gen_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen"
)

const inlinedHelpers = `package a

import (
	"bytes"
	"iter"
	"slices"
)

var _ = bytes.Equal

type reader struct{ buf []int32 }

func (r *reader) next() int32 { v := r.buf[0]; r.buf = r.buf[1:]; return v }

func positive(all iter.Seq[int32]) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for v := range all {
			if v > 0 && !yield(v) {
				return
			}
		}
	}
}
`

// explainEach returns what lanes explain says of AVX2 for a function with each body.
func explainEach(t *testing.T, bodies ...string) []string {
	source := inlinedHelpers
	for i, body := range bodies {
		source += fmt.Sprintf("\n//lanes:compile F%d\nfunc f%[1]d(x, y []int32, b []byte, r *reader) (s int32) {\n%s\nreturn s\n}\n", i, body)
	}
	m := newModule(t)
	m.write("a.go", source)
	var text strings.Builder
	require.NoError(t, gen.Explain(&text, m.dir))
	var all []string
	for _, part := range regexp.MustCompile(`(?s)\n  avx2\n(.*?)\n  avx512`).FindAllStringSubmatch(text.String(), -1) {
		all = append(all, regexp.MustCompile(`\S*\.go:\d+:\d+: `).ReplaceAllString(part[1], ""))
	}
	require.Len(t, all, len(bodies))
	return all
}

func TestInlinedLoopsHaveThePlansOfPlainOnes(t *testing.T) {
	pairs := []string{
		"for v := range slices.Values(x) { s += v }",
		"for _, v := range x { s += v }",

		"for i, v := range slices.All(x) { if v == 0 { return -s }; if v < 0 { continue }; y[i] = v; s++ }",
		"for i, v := range x { if v == 0 { return -s }; if v < 0 { continue }; y[i] = v; s++ }",

		"for i, v := range slices.Backward(x) { if v == 0 { s = int32(i); break } }",
		"for i := len(x) - 1; i >= 0; i-- { if x[i] == 0 { s = int32(i); break } }",

		"for v := range positive(slices.Values(x)) { if v > 99 { break }; s += v }",
		"for _, v := range x { if v > 0 { if v > 99 { break }; s += v } }",

		"for c := range slices.Chunk(x, 2) { s += c[0] * c[1] }",
		"for k := range len(x) / 2 { s += x[2*k] * x[2*k+1] }",

		"add := func(v int32) { s += v }; for _, v := range x { add(v) }",
		"for _, v := range x { s += v }",
	}
	plans := explainEach(t, pairs...)
	for i := 0; i < len(pairs); i += 2 {
		assert.Regexp(t, `loop: \d\d+ lanes`, plans[i], pairs[i])
		assert.Equal(t, plans[i+1], plans[i], pairs[i])
	}
}

func TestLibraryCallsAndReslicesTakeLanes(t *testing.T) {
	bodies := []string{
		"for len(r.buf) > 0 { s += r.next() }",
		"for i := range x { x[i] = r.next() }",
		"for len(r.buf) > 0 && r.buf[len(r.buf)-1] == 0 { r.buf = r.buf[:len(r.buf)-1] }",
		"s = int32(bytes.LastIndexByte(b, 0)) + slices.Max(x)",
		"s = int32(slices.IndexFunc(x, func(v int32) bool { return v > 9 }))",
		"s = int32(bytes.Count(b, []byte{1}))",
	}
	plans := explainEach(t, bodies...)
	for i, plan := range plans {
		assert.Regexp(t, `loop: \d\d+ lanes`, plan, bodies[i])
		assert.Equal(t, strings.Contains(bodies[i], "Count"), strings.Contains(plan, "no gain by itself"), bodies[i])
	}
}
