package gen_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen"
)

func TestAMarkPicksTheLanes(t *testing.T) {
	for name, c := range map[string]struct{ body, want string }{
		"narrow":    {"//lanes:simd 2\nfor i := range x { y[i] = x[i] + 1 }", `loop: 2 lanes\n`},
		"wide":      {"//lanes:simd 128\nfor i := range x { y[i] = x[i] + 1 }", `loop: 128 lanes\n`},
		"peeled":    {"//lanes:simd 4\nfor i, v := range x { if i == 0 || v > s { s = v } }", `loop: 4 lanes\n`},
		"split":     {"//lanes:simd 4\nfor i := range x { if i > 0 { y[i] = x[i-1] } }", `loop: 4 lanes\n`},
		"distance":  {"//lanes:simd 16\nfor i := 4; i < len(x); i++ { x[i] = x[i-4] + 1 }", `loop: 4 lanes\n(.*\n)?.*: fewer lanes than its mark asks for`},
		"scalar":    {"//lanes:simd 1\nfor _, v := range x { s = s*31 + v }", `loop: 1 lane, run by Go\n.*: left scalar, as its mark asks`},
		"uncounted": {"//lanes:simd 1\nfor x[s] > 0 { s = x[s] }", `loop: 1 lane, run by Go\n.*: left scalar, as its mark asks`},
		"outer":     {"//lanes:simd 1\nfor range y {\n//lanes:simd 8\nfor i := range x { x[i]++ }\n}", `:8:1: loop: 8 lanes\n`},
		"inner":     {"//lanes:simd 8\nfor i := range y {\n//lanes:simd 4\nfor _, v := range x { y[i] += v }\n}", `:8:1: this mark has no effect`},
	} {
		t.Run(name, func(t *testing.T) {
			m := newModule(t)
			m.write("a.go", "package a\n\n//lanes:compile F\nfunc f(x, y []int32) (s int32) {\n"+c.body+"\nreturn s\n}\n")
			var out strings.Builder
			require.NoError(t, gen.Explain(&out, m.dir))
			for _, isa := range []string{"avx2", "avx512", "neon"} {
				assert.Regexp(t, `\n  `+isa+`\n(    .*\n)*    .*`+c.want, out.String())
			}
		})
	}
}

func TestAMarkWithASpaceIsRefused(t *testing.T) {
	m := newModule(t)
	m.write("a.go", "package a\n\n//lanes:compile F\nfunc f(x []int32) {\n// lanes:simd 8\nfor i := range x { x[i]++ }\n}\n")
	assert.ErrorContains(t, gen.Generate(m.dir), "in lower case and without spaces")
}
