package gen_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen"
)

func TestGoRunsTheFunctionAndAssemblyItsLoops(t *testing.T) {
	m := newModule(t)
	require.NoError(t, os.CopyFS(m.dir, os.DirFS(filepath.Join("testdata", "divided"))))
	m.write("lines.go", m.read("lines.txt"))
	var notices, explained strings.Builder
	require.NoError(t, gen.Options{Notices: &notices}.Generate(m.dir))
	assert.Equal(t, `lanes: nothing in count (plain.go:9) gains, so Count just calls it
	left to Go, since a value of type map[byte]int does not compile (plain.go:11)
lanes: nothing in hash (plain.go:16) gains, so Hash just calls it
	left scalar, since h depends on itself in a way that lanes cannot share (plain.go:18)
lanes: nothing in rescue (plain.go:24) gains, so Rescue just runs its statements
`, notices.String())
	assert.NotRegexp(t, "Count|Hash|Rescue", m.read("zlanes_amd64.s"))
	m.run("vet", ".")
	m.run("test", ".")
	m.run("test", "-tags=purego", "-run=Recover", ".")
	m.run("GOARCH=arm64", "vet", ".")

	type loop struct {
		Lanes int
		InGo  bool
	}
	var functions []struct {
		Name, File string
		Targets    []struct{ Loops []loop }
	}
	require.NoError(t, gen.ExplainJSON(&explained, m.dir))
	require.NoError(t, json.Unmarshal([]byte(explained.String()), &functions))
	for _, f := range functions {
		for _, target := range f.Targets {
			hasLanes := slices.ContainsFunc(target.Loops, func(l loop) bool { return l.Lanes > 1 && !l.InGo })
			assert.Equal(t, f.File != "plain.go", hasLanes, f.Name)
		}
	}
}

func TestAVariableThatChangesItsTypeStopsTheBuild(t *testing.T) {
	m := newModule(t)
	m.write("a.go", `package user

func load() []int32 { return nil }

//lanes:compile Total
func total() any {
	x, n := load(), 0
	for _, v := range x {
		n += int(v)
	}
	return n
}
`)
	m.generate()
	m.run("build", ".")
	m.edit("a.go", "[]int32", "[]int8")
	out, err := m.try("build", ".")
	require.Error(t, err)
	assert.Contains(t, out, "cannot use x (variable of type []int8) as []int32")
}
