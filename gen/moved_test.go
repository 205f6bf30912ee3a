package gen_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen"
)

func TestCommentsAndMovesChangeOnlyLineDirectives(t *testing.T) {
	const (
		head = "package user\n\nimport \"github.com/lanes/lanes/esimd\"\n"
		add  = `
//lanes:compile Add
func add(y, x []int32) {
	for i := range x {
		y[i] += x[i]
	}
}
`
		half = `
//lanes:compile Half gpu
func half(it esimd.Item, x []float32) {
	x[it.GlobalID().X] /= 2
}
`
	)
	m := newModule(t)
	m.write("a.go", head+add+half)
	m.generate()
	before := m.generated()

	comments := strings.NewReplacer("//lanes:", "// A comment.\n//\n//lanes:", "{\n", "{ // here\n/* and\nhere */", "+=", "/* and here */ +=")
	m.write("a.go", head+comments.Replace(half+add))
	require.NoError(t, gen.Check(m.dir))
	m.generate()
	for _, name := range []string{"zlanes_amd64.s", "zlanes_arm64.s", "zlanes_test.go"} {
		assert.Equal(t, before[name], m.read(name), name)
	}
	assert.Contains(t, before["zlanes_amd64.s"], "// y[i] += x[i]\n")
	assert.Equal(t, []string{"6", "8", "14"}, lineNumbers(before))
	assert.Equal(t, []string{"16", "20", "10"}, lineNumbers(m.generated()))

	m.edit("a.go", "/= 2", "/= 3")
	require.ErrorContains(t, gen.Check(m.dir), "Half, the twin of half, is out of date")
}

// lineNumbers returns the lines of a.go that the twin and the panics name.
func lineNumbers(files map[string]string) (numbers []string) {
	for line := range strings.Lines(files["zlanes_amd64.go"]) {
		if number, ok := strings.CutPrefix(line, "//line a.go:"); ok {
			numbers = append(numbers, strings.TrimSpace(number))
		}
	}
	return slices.Compact(numbers)
}
