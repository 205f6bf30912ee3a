package gen_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen"
)

func TestUnmarkedSpellingsVectorize(t *testing.T) {
	spellings := []string{
		"for len(x) >= 2 { s += x[0] ^ x[1]; x = x[2:] }",
		"for len(x) > 0 && len(y) > 0 { y[0] += x[0]; x, y = x[1:], y[1:] }",
		"for ; len(x) != 0; x = x[1:] { s += x[0] }",
		"for len(x) > 0 { s += x[len(x)-1]; x = x[:len(x)-1] }",
		"for i := a; i != b; i += 2 { s += x[i] }",
		"for i := int32(a); i <= int32(b); i++ { s += x[i] }",
		"for i := uint(a); i < uint(b); i += 2 { s += x[i] }",
		"for i := uint32(0); int(i) < len(x); i++ { s += x[i] }",
		"for i := a; i <= b; i++ { s += x[i] }",
		"for i := len(x) - 1; i >= 0; i-- { s += x[i] }",
		"for n := len(x); n > 0; { n--; s += x[n] }",
		"for i, j := 0, len(x)-1; i < j; i, j = i+1, j-1 { s += x[i] * x[j] }",
		"for i := 0; ; i++ { if i == len(x) { break }; s += x[i] }",
		"for i := 0; ; { s += x[i]; if i++; i >= b { break } }",
		"for i := 0; i < len(x) && i < len(y); i++ { y[i] += x[i] }",
		"for i := 0; i < len(p.x); i++ { p.x[i] += 3 }",
		"for _, r := range text { s += r }",
	}
	source := "package a\n"
	for i, loop := range spellings {
		source += fmt.Sprintf("\n//lanes:compile F%d\nfunc f%[1]d(x, y []int32, p *struct{ x []int32 }, a, b int, text string) (s int32) {\n%s\nreturn s\n}\n", i, loop)
	}
	m := newModule(t)
	m.write("a.go", source)
	require.NoError(t, gen.Generate(m.dir))
	assembly := m.read("zlanes_amd64.s")
	for i, loop := range spellings {
		_, code, _ := strings.Cut(assembly, fmt.Sprintf("TEXT ·lanes_F%d_AVX2(", i))
		code, _, _ = strings.Cut(code, "TEXT ")
		assert.True(t, strings.Contains(code, "VPADDD"), loop)
	}
}
