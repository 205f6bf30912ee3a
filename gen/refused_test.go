package gen_test

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/lanes/lanes/gen"
)

var expectation = regexp.MustCompile(`// (want|above) (.*)`)

func TestRefusals(t *testing.T) {
	m := newModule(t)
	archive, err := txtar.ParseFile("testdata/refused/cases.txtar")
	require.NoError(t, err)
	for _, file := range archive.Files {
		m.write(file.Name, string(file.Data))
	}
	err = gen.Generate(m.dir, "./...")
	require.Error(t, err)
	assert.Empty(t, m.generated())

	left := slices.DeleteFunc(strings.Split(err.Error(), "\n"), func(line string) bool { return strings.HasPrefix(line, "\t") })
	for _, file := range archive.Files {
		for i, line := range strings.Split(string(file.Data), "\n") {
			want := expectation.FindStringSubmatch(line)
			if want == nil {
				continue
			}
			if want[1] == "want" {
				i++
			}
			pattern := regexp.MustCompile(fmt.Sprintf(`^%s:%d:\d+: .*%s`, regexp.QuoteMeta(filepath.FromSlash(file.Name)), i, regexp.QuoteMeta(want[2])))
			if at := slices.IndexFunc(left, pattern.MatchString); assert.GreaterOrEqual(t, at, 0, "no error matches %s", pattern) {
				left = slices.Delete(left, at, at+1)
			}
		}
	}
	assert.Empty(t, left)
}

func TestBadPatterns(t *testing.T) {
	m := newModule(t)
	assert.ErrorContains(t, gen.Generate(m.dir, "./missing"), "missing")
	assert.ErrorIs(t, gen.Generate(m.dir, "missing.go"), fs.ErrNotExist)
	assert.ErrorContains(t, gen.Generate(m.dir, "./..."), "no packages match ./...")
	assert.ErrorContains(t, gen.Generate(m.dir, "math/bits"), "not a package of the current module")
	assert.ErrorContains(t, gen.Generate(t.TempDir()), "go.mod")
}

func TestImportsNothingGenerated(t *testing.T) {
	m := newModule(t)
	assert.NotContains(t, m.run("list", "-deps", "-f={{.GoFiles}}", lanes+"/cmd/lanes"), "zlanes")
	assert.Empty(t, strings.TrimSpace(m.run("list", "-deps", `-f={{if and .Module (ne .Module.Path "`+lanes+`")}}{{.ImportPath}}{{end}}`, lanes+"/gen/stale")))
}
