package gen_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen"
)

func TestScalarCode(t *testing.T) {
	for name, c := range map[string]struct{ body, has, lacks string }{
		"a condition settles checks": {"for ; len(b) >= 4; b = b[4:] { y += float32(b[0] ^ b[2:][1]) }", "XOR", "CALL\\s+\\S*[pP]anic"},
		"an FMA would hold up a sum": {"//lanes:simd 1\nfor _, v := range x { y += v * v }", "VMULSS", "VFMADD"},
		"Horner's rule is fused":     {"for _, v := range x { y = y*0.5 + v }", "VFMADD", "VMULSS"},
	} {
		t.Run(name, func(t *testing.T) {
			m := newModule(t)
			m.write("a.go", "package a\n\n//lanes:compile F fast\nfunc f(b []byte, x []float32) (y float32) {\n"+c.body+"\nreturn y\n}\n")
			require.NoError(t, gen.KeepingScalarCode.Generate(m.dir))
			assert.Regexp(t, c.has, m.read("zlanes_amd64.s"))
			assert.NotRegexp(t, c.lacks, m.read("zlanes_amd64.s"))
		})
	}
}

// Each loop here stays scalar. The patterns are matched against its mnemonics, up to the function's first return.
func TestScalarLoops(t *testing.T) {
	for name, c := range map[string]struct{ body, has, lacks string }{
		"a merge branches":          {"for i, j := 0, 0; i < len(x) && j < len(y); { if x[i] < y[j] { i++ } else { j++ }; s = s*3 + uint64(i) }", "JCC|JCS", "SET|CMOV"},
		"a cursor's checks go":      {"for i, j := 0, 0; i < len(x) && j < len(y); { if x[i] < y[j] { i++ } else { j++ }; s += uint64(i) }", "JLE", "JLS"},
		"a costly arm is skipped":   {"for _, v := range x { if v == 7 { s = s*s*s + v }; s ^= s >> 3 }", "IMULQ", "CMOV"},
		"a cheap arm is selected":   {"for _, v := range x { if v&1 == 0 { s ^= v }; s *= v }", "CMOV", "SET"},
		"a small loop polls seldom": {"for _, v := range x { s = (s ^ v) * 1099511628211 }", "(IMULQ.*){4}", "(SUBQ.*){2}"},
		"a length settles a slice":  {"for ; len(x) >= 2; x = x[2:] { s = s*s + x[:2][1] }", "IMULQ", "JCS|JCC"},
		"carries stay in the flag": {
			"var a, b, c uint64\nfor _, v := range x { a, c = bits.Add64(a, v, 0); b, c = bits.Add64(b, a, c); s, _ = bits.Add64(s, b, c) }",
			"ADDQ (MOVQ )*ADCQ (MOVQ )*ADCQ", "SET",
		},
		"and so do borrows": {
			"var a, b, c uint64\nfor _, v := range x { a, c = bits.Sub64(a, v, 0); b, c = bits.Sub64(b, a, c); s, _ = bits.Sub64(s, b, c) }",
			"SUBQ (MOVQ )*SBBQ (MOVQ )*SBBQ", "SET",
		},
	} {
		t.Run(name, func(t *testing.T) {
			m := newModule(t)
			body := strings.Replace(c.body, "for ", "//lanes:simd 1\nfor ", 1)
			m.write("a.go", "package a\n\nimport \"math/bits\"\n\nvar _ = bits.Add64\n\n//lanes:compile F\nfunc f(x, y []uint64) (s uint64) {\n"+body+"\nreturn s\n}\n")
			require.NoError(t, gen.KeepingScalarCode.Generate(m.dir))
			_, code, _ := strings.Cut(m.read("zlanes_amd64.s"), "lanes_F_AVX2(SB)")
			code, _, _ = strings.Cut(code, "\tRET")
			var mnemonics string
			for _, match := range regexp.MustCompile(`(?m)^\t([A-Z]\w*)`).FindAllStringSubmatch(code, -1) {
				mnemonics += match[1] + " "
			}
			assert.Regexp(t, c.has, mnemonics)
			assert.NotRegexp(t, c.lacks, mnemonics)
		})
	}
}
