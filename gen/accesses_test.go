package gen_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen"
)

// explainOnAVX512 returns what explain says of a loop over in, with the given body.
func explainOnAVX512(t *testing.T, m module, body string) string {
	m.write("a.go", fmt.Sprintf("package a\n\n//lanes:compile F\nfunc f(out, in []float32, key float32) (n int) {\n"+
		"//lanes:simd\nfor i, v := range in {\n_ = i\n%s\n}\nreturn n\n}\n", body))
	var out strings.Builder
	require.NoError(t, gen.Explain(&out, m.dir))
	_, text, found := strings.Cut(out.String(), "avx512")
	require.True(t, found)
	text, _, _ = strings.Cut(text, "neon")
	return text
}

func TestStoresThatNeedNoScatter(t *testing.T) {
	m := newModule(t)
	assert.Contains(t, explainOnAVX512(t, m, "out[9*i] = v"), ": scatter")
	assert.NotContains(t, explainOnAVX512(t, m, "out[3*i], out[3*i+2] = v, key"), ": scatter")
	assert.NotContains(t, explainOnAVX512(t, m, "if v == key { continue }; out[n] = v; n++"), ": scatter")
}
