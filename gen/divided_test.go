package gen_test

import (
	"encoding/json"
	"go/format"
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
lanes: nothing in storeFirst (plain.go:31) gains, so StoreFirst just calls it
	left to Go, since a value of type any does not compile (leaving.go:19)
`, notices.String())
	assert.NotRegexp(t, "lanes_(Count|Hash|Rescue)_", m.read("zlanes_amd64.s"))
	twins := m.read("zlanes_amd64.go")
	assert.Contains(t, twins, "{}.Sum(x), shadowing{}.sum(x)")
	assert.Contains(t, twins, "//go:nocheckptr\n")
	formatted, err := format.Source([]byte(twins))
	require.NoError(t, err)
	assert.Equal(t, string(formatted), twins)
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

func block() (b [8]byte) { return b }

//lanes:compile Total
func total() any {
	x, n, b := load(), 0, block()
	const size = len(b)
	for _, v := range x {
		n += int(v) * size
	}
	return n
}
`)
	m.generate()
	m.run("build", ".")
	m.edit("a.go", "[]int32", "[]int8")
	m.edit("a.go", "[8]byte", "[9]byte")
	out, err := m.try("build", ".")
	require.Error(t, err)
	assert.Contains(t, out, "cannot use x (variable of type []int8) as []int32")
	assert.Contains(t, out, "cannot use &b (value of type *[9]byte) as *[8]uint8")
}

func TestAMarkBehindADeferredCallIsNotIgnored(t *testing.T) {
	m := newModule(t)
	m.write("a.go", `package user

func wipe(x []byte) {
	//lanes:simd
	for i := range x {
		x[i] ^= 1
	}
}

//lanes:compile Use
func use(x []byte) { defer wipe(x) }
`)
	require.ErrorContains(t, gen.Generate(m.dir), "put //lanes:compile above wipe too")
}
