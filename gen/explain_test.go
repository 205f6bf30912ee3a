package gen_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen"
)

// explainedLoop has the fields that docs/tool.md promises.
type explainedLoop struct {
	File                               string
	Line, Lanes, MinIterations, Spills int
	Marked                             bool
	Gain                               float64
	Notes                              []struct{ Kind, Text, Advice string }
}

func (l explainedLoop) notes() string { return fmt.Sprint(l.Notes) }

// explainLoops compiles a function for each body, and returns its loops on AVX2.
func explainLoops(t *testing.T, bodies map[string]string) map[string][]explainedLoop {
	m, source := newModule(t), "package a\n\nimport \"math/bits\"\n"
	for name, body := range bodies {
		source += fmt.Sprintf("\n//lanes:compile %s\nfunc f%[1]s(x, y []int32, z []float32, text string) (s int32, total float32) {\n%s\nreturn\n}\n", name, body)
	}
	m.write("a.go", source)
	var out strings.Builder
	require.NoError(t, gen.ExplainJSON(&out, m.dir))
	var functions []struct {
		Name    string
		Targets []struct {
			ISA   string
			Loops []explainedLoop
		}
	}
	require.NoError(t, json.Unmarshal([]byte(out.String()), &functions))
	loops := map[string][]explainedLoop{}
	for _, f := range functions {
		require.Equal(t, "avx2", f.Targets[0].ISA)
		loops[f.Name] = f.Targets[0].Loops
	}
	return loops
}

func TestExplainSaysWhatBecameOfEachLoop(t *testing.T) {
	var crowd strings.Builder
	for k := range 24 {
		fmt.Fprintf(&crowd, "var a%d int32\n", k)
	}
	crowd.WriteString("//lanes:simd\nfor i := range len(x) - 24 {\n")
	for k := range 24 {
		fmt.Fprintf(&crowd, "a%d ^= x[i+%[1]d]\n", k)
	}
	crowd.WriteString("}\n")
	for k := range 24 {
		fmt.Fprintf(&crowd, "y[%d] = a%[1]d\n", k)
	}
	loops := explainLoops(t, map[string]string{
		"Plain":    "for i := range x { y[i] += x[i] }",
		"Sum":      "for _, v := range z { total += v }",
		"Hopeless": "for i, k := range x { total += z[i]; y[k]++; s = s*s + k }",
		"Square":   "for _, v := range x { s = s*s + v }",
		"Unrolled": "for i := range 3 { y[i] = s }",
		"Once":     "//lanes:simd\nfor i := range 1 { y[i] = x[i] }",
		"Three":    "//lanes:simd\nfor i := range 3 { y[i] = x[i] + 1 }",
		"Never":    "//lanes:simd\nfor i := range 0 { y[i] = x[i] }",
		"Gather":   "//lanes:simd\nfor i, k := range x { z[i] = float32(y[k]) }",
		"Crowd":    crowd.String(),
		"Runes":    "for _, r := range text { s += r }",
		"Few":      "for i := range 10 { if x[i] == 0 { break }; s++ }",
		"First":    "//lanes:simd\nfor i := 0; i < len(x); i++ { return x[i], 0 }",
		"Stepping": "for i := 0; i < len(y); i += 2 {\nfor _, v := range x { s = s*s + v }\ny[i] = s }",
		"Divide":   "for i := range x { q, _ := bits.Div64(1, uint64(x[i]), uint64(y[i])); x[i] = int32(q) }",
	})
	plain := loops["Plain"][0]
	assert.Equal(t, "a.go", plain.File)
	assert.False(t, plain.Marked)
	assert.Equal(t, [3]int{32, 8, 0}, [3]int{plain.Lanes, plain.MinIterations, plain.Spills})
	assert.Greater(t, plain.Gain, 4.0)

	assert.Regexp(t, `needs-fast .* total would round differently .* add fast`, loops["Sum"][0].notes())
	assert.NotContains(t, loops["Hopeless"][0].notes(), "add fast", "it would stay scalar all the same")
	assert.Contains(t, loops["Square"][0].notes(), "since s depends on itself")
	assert.Contains(t, loops["Unrolled"][0].notes(), "gone")
	for _, name := range []string{"Once", "Never"} {
		assert.True(t, loops[name][0].Marked, name)
		assert.Equal(t, 1, loops[name][0].Lanes, name)
		assert.NotEmpty(t, loops[name][0].Notes, name)
	}
	assert.LessOrEqual(t, loops["Three"][0].Lanes, 2)
	assert.Contains(t, loops["Gather"][0].notes(), "{gather gather }", "nothing can be advised")
	assert.Positive(t, loops["Crowd"][0].Spills)
	assert.NotContains(t, loops["Runes"][0].notes(), "lanes-inside")
	assert.Contains(t, loops["Few"][0].notes(), "too-short")
	assert.Contains(t, loops["First"][0].notes(), "too-short")
	assert.Contains(t, loops["Stepping"][0].notes(), "only if its step is 1")
	assert.Regexp(t, "no-gain.*lane-by-lane", loops["Divide"][0].notes())
}

func TestARefusalNamesTheVariable(t *testing.T) {
	m := newModule(t)
	for want, body := range map[string]string{
		": state depends on itself":       "next := state*state + v\nstate = next",
		": other depends on itself":       "state, other = state+v, other*other+v",
		": p.sum is a float sum":          "p.sum += float32(v)",
		"the element of p.rows that this": "p.rows[v*v] = p.rows[v] * 3\ny := p.rows[v+1]\nstate += y",
	} {
		m.write("a.go", "package a\n\ntype point struct {\nsum float32\nrows []int32\n}\n\n//lanes:compile F\n"+
			"func f(x []int32, p point) (state, other int32, sum float32) {\n//lanes:simd\nfor _, v := range x[1:] {\n"+body+"\n}\nreturn state, other, p.sum\n}\n")
		assert.ErrorContains(t, gen.Generate(m.dir), want, body)
	}
}
