package gen_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen"
)

func TestScalarCode(t *testing.T) {
	for name, c := range map[string]struct{ body, has, lacks string }{
		"a condition settles checks": {"for ; len(b) >= 4; b = b[4:] { y += float32(b[0] ^ b[2:][1]) }", "XOR", "CALL\\s+\\S*[pP]anic"},
		"an FMA would hold up a sum": {"for _, v := range x { y += v * v }", "VMULSS", "VFMADD"},
		"Horner's rule is fused":     {"for _, v := range x { y = y*0.5 + v }", "VFMADD", "VMULSS"},
	} {
		t.Run(name, func(t *testing.T) {
			m := newModule(t)
			m.write("a.go", "package a\n\n//lanes:compile F fast\nfunc f(b []byte, x []float32) (y float32) {\n"+c.body+"\nreturn y\n}\n")
			require.NoError(t, gen.Generate(m.dir))
			assert.Regexp(t, c.has, m.read("zlanes_amd64.s"))
			assert.NotRegexp(t, c.lacks, m.read("zlanes_amd64.s"))
		})
	}
}
