package gen_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen"
)

func TestRegeneration(t *testing.T) {
	m := newModule(t)
	m.write("a.go", small)
	require.ErrorContains(t, gen.Check(m.dir), "a.go:12:6: Bump, the twin of bumpAll, is out of date: run go generate")
	require.Empty(t, m.generated())
	m.generate()
	first := m.generated()

	long := time.Unix(1e9, 0)
	require.NoError(t, os.Chtimes(m.path("zlanes_amd64.s"), long, long))
	m.edit("zlanes_amd64.go", "package small", "<<<<<<< HEAD\npackage aaa")
	m.write("zlanes_other.go", "")
	require.ErrorContains(t, gen.Check(m.dir), "zlanes_amd64.go is out of date")
	m.generate()
	assert.Equal(t, first, m.generated(), "broken files are mended")
	info, err := os.Stat(m.path("zlanes_amd64.s"))
	require.NoError(t, err)
	assert.True(t, info.ModTime().Equal(long), "a file that is right is left alone")

	m.edit("zlanes_amd64.s", "\n", "\r\n")
	require.NoError(t, gen.Check(m.dir))
	m.edit("zlanes_amd64.s", "\r\n", "\n")

	m.write("a.go", strings.Replace(small, "package", "packag", 1))
	require.ErrorContains(t, gen.Generate(m.dir), "a.go:1:1: expected 'package'")
	assert.Equal(t, first, m.generated(), "an error changes nothing")

	m.write("a.go", "package small\n")
	require.ErrorContains(t, gen.Check(m.dir), "the twin Bump has no source any more")
	m.generate()
	assert.Empty(t, m.generated())
}

// The texts that were written before the failure are in another package, which must not change either.
func TestAFailedWriteChangesNothing(t *testing.T) {
	m := newModule(t)
	m.write("a/a.go", small)
	m.write("b/b.go", small)
	m.generate("a", "b/b.go")
	before := m.generated()
	require.Contains(t, before, "b/zlanes_test.go")

	m.write("a/a.go", strings.Replace(small, "//lanes:compile Bump", "//lanes:compile Other", 1))
	m.edit("b/b.go", "step = 1", "step = 2")
	// A folder in the place of the last temporary file stops root too, as permissions would not.
	blocker := m.path(fmt.Sprintf("b/.zlanes_test.go.%d", os.Getpid()))
	require.NoError(t, os.Mkdir(blocker, 0o777))
	require.ErrorContains(t, gen.Generate(m.dir, "./..."), "cannot write "+m.path("b/zlanes_test.go")+", so no file has changed")
	require.NoError(t, os.RemoveAll(blocker))
	assert.Equal(t, before, m.generated())

	m.generate("./...")
	assert.NotEqual(t, before, m.generated())
}

func TestKeepsFilesThatItDidNotWrite(t *testing.T) {
	m := newModule(t)
	mine := map[string]string{"zlanes_amd64.s": "// mine\n", "zlanes_notes.go": "package small\n"}
	for name, text := range mine {
		m.write(name, text)
	}
	m.write("a.go", small)
	require.ErrorContains(t, gen.Generate(m.dir), "zlanes_amd64.s: lanes gen did not write this file")
	assert.Equal(t, mine, m.generated())
}

func TestRecordsWhatATwinDependsOn(t *testing.T) {
	m := newModule(t)
	m.write("a.go", strings.Replace(small, "step = 1", "step = base + 1\n\nconst base, spare = 2, 3\n\nconst unrelated = 4", 1))
	m.generate()
	assert.Contains(t, m.read("zlanes_test.go"), `From: "base bump bumpAll lane spare step table"`)
}

// Each of these loops alone would be unrolled, and together they make 16 million trips.
func TestUnrollingANestIsBounded(t *testing.T) {
	m := newModule(t)
	m.write("a.go", `package a

import "`+lanes+`/simd"

//lanes:compile Nest
func nest(v simd.X256[uint8]) (s uint8) {
	for i := range 256 {
		for j := range 256 {
			for k := range j {
				s = s*v.Lane(i) + v.Lane(j) ^ v.Lane(k)
			}
		}
	}
	return s
}
`)
	m.generate()
	assert.Less(t, len(m.read("zlanes_amd64.s")), 1<<20)
}
