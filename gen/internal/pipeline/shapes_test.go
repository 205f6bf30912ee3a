package pipeline_test

import (
	"fmt"
	"go/types"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/source/load"
)

// repeat returns n copies of text, with # replaced by 0 to n-1 and @ by 1 to n.
func repeat(n int, text string) string {
	var all strings.Builder
	for i := range n {
		all.WriteString(strings.NewReplacer("#", fmt.Sprint(i), "@", fmt.Sprint(i+1)).Replace(text))
	}
	return all.String()
}

// shapes holds statements of any size, as a program might write them. They may use x, y, v, s and i.
var shapes = map[string]func(n int) string{
	"switch": func(n int) string {
		return "switch v {\ndefault: s = -1\n" + repeat(n, "case #: s = v*@; y[i] = s\n") + "}"
	},
	"elseIf":  func(n int) string { return repeat(n, "if v <= # { s = v*@; y[i] = s } else ") + "{ s = -1 }" },
	"returns": func(n int) string { return repeat(n, "a# := v*@\nif v == # { return a# }\n") + "s = -1" },
	"continues": func(n int) string {
		return "for range 1 {\n" + repeat(n, "s = v*@\nif v == # { continue }\n") + "s = -1\n}"
	},
	"and":      func(n int) string { return "if " + repeat(n, "x[i+#] != v && ") + "true { s++ }" },
	"calls":    func(n int) string { return repeat(n, "s = distance(s, #)\n") },
	"stores":   func(n int) string { return repeat(n, "y[#] = v + #\n") },
	"loads":    func(n int) string { return repeat(n, "s += x[i+#]\n") },
	"reslices": func(n int) string { return repeat(n, "s += x[0]\nx = x[1:]\n") },
	"loops":    func(n int) string { return repeat(n, "for range v { s = s*3 + # }\n") },
	"delayLine": func(n int) string {
		return repeat(n+1, "var a# int32\n") + "for j := range v {\n" + repeat(n, "a# = a@\n") + fmt.Sprintf("a%d = j\n}\ns = a0", n)
	},
}

func marked(body string) string {
	return "//lanes:simd\nfor i, v := range x {\ns := v\n" + body + "\ny[i] = s\n}"
}

// generated is a package that holds a function for each of some bodies.
type generated struct{ *load.Program }

func generate(t *testing.T, bodies map[string]string) generated {
	source := "package empty\nfunc distance(a, b int32) int32 {\nif a > b { return a - b }\nreturn b - a\n}\n"
	for name, body := range bodies {
		source += "func _" + name + "(v int32, x, y []int32) int32 {\ns, i := v, 0\n_ = i\n" + body + "\nreturn s\n}\n"
	}
	path, err := filepath.Abs("testdata/empty/generated.go")
	require.NoError(t, err)
	program, err := load.Packages(load.Config{Overlay: map[string][]byte{path: []byte(source)}}, "./testdata/empty")
	require.NoError(t, err)
	return generated{program}
}

func (g generated) lower(name string) (*front.Lowered, error) {
	fn := g.Roots[0].Types.Scope().Lookup("_" + name).(*types.Func)
	return front.New(g.Program, fn.Pkg()).Lower(front.Request{Func: fn, ISA: "avx2"})
}
