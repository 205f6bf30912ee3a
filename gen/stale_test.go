package gen_test

import (
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/lanes/lanes/gen"
)

// extract writes the files of an archive, and returns their names.
func (m module) extract(path string) (names []string) {
	archive, err := txtar.ParseFile(path)
	require.NoError(m, err)
	for _, file := range archive.Files {
		m.write(file.Name, string(file.Data))
		names = append(names, file.Name)
	}
	return names
}

// enter makes the edits of a phase of edits.txtar.
func (m module) enter(phase string, files []string) {
	edit := regexp.MustCompile(`(?m)^.*//` + phase + `>(.*)$`)
	for _, name := range files {
		m.write(name, edit.ReplaceAllString(m.read(name), "$1"))
	}
}

// stops builds for amd64, which must fail, and returns what the errors say has changed.
func (m module) stops(args ...string) []string {
	m.Helper()
	out, err := m.try(slices.Concat([]string{"GOARCH=amd64", "build", "-gcflags=-e"}, args)...)
	require.Error(m, err)
	return submatches(`(?m)^(?:\S*/)?(.*) has changed, so run go generate:`, out)
}

func submatches(pattern, text string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func TestEditsAreNoticed(t *testing.T) {
	m := newModule(t)
	files := m.extract("testdata/stale/edits.txtar")
	m.write("go.mod", m.read("go.mod")+"\nrequire example.com/other v0.0.0\n\nreplace example.com/other => ./other\n")
	m.generate("./app")
	m.run("vet", "./app")
	test := []string{"test", "-v", "-vet=off", "-ldflags=-w", "./app"}

	m.enter("same", files)
	m.enter("test", files)
	m.enter("hidden", files)
	out, err := m.try(test...)
	require.Error(t, err)
	assert.Contains(t, out, "--- PASS: TestHiddenFields", "twins run their source")
	noticed := "//lanes:compile Unseen\n//lanes:compile Fill\n"
	for _, name := range files {
		if strings.HasPrefix(name, "app/noticed") {
			noticed += m.read(name)
		}
	}
	changed := submatches(`the source of (.*) has changed since it was compiled: run go generate`, out)
	require.Len(t, changed, 1, out)
	assert.ElementsMatch(t, submatches(`//lanes:compile (\w+)`, noticed), strings.Split(changed[0], ", "))

	m.enter("build", files)
	assert.Subset(t, m.stops("./app"), strings.Split(strings.TrimSpace(m.read("stops.txt")), "\n"))
	m.generate("./app")
	assert.Contains(t, m.run(test...), "--- PASS: TestLanesUpToDate")
}

func TestBuildsThatDiffer(t *testing.T) {
	m := newModule(t)
	m.extract("testdata/stale/builds.txtar")
	m.generate("./...")
	require.NoError(t, gen.Check(m.dir, "./arch"))
	assert.Contains(t, m.generated(), "imports/zlanes_amd64.s")
	assert.Contains(t, m.read("arch/zlanes_amd64.go"), "-72]")
	assert.Contains(t, m.read("arch/zlanes_arm64.go"), "-136]")

	assert.Contains(t, m.run("list", "-tags=race", "-f={{.GoFiles}}", "./raced"), "zlanes_other.go")
	m.run("vet", "./raced")
	m.run("test", "-ldflags=-w", "./arch")
	m.run("build", "-tags=debug", "./tags", "./settled")
	m.run("build", "-tags=single", "./settled")
	assert.Subset(t, m.stops("-tags=single,big", "./tags"), []string{"num.Real", "num.Size", "block"})

	// Each of these compiles the standard library once more.
	if !*cross {
		return
	}
	m.run("GOARCH=386", "vet", "./arch", "./tags")
	m.run("GOARCH=arm64", "vet", "-tags=purego", "./arch")
	m.run("GOARCH=amd64", "GOEXPERIMENT=simd", "build", "./imports")
	if runtime.GOOS == "linux" {
		assert.Contains(t, m.stops("-tags=single,purego", "./tags"), "num.Real", "a GPU runs the PTX all the same")
	}
	out, err := m.try("GOOS=windows", "GOARCH=amd64", "build", "./tags")
	require.Error(t, err)
	assert.Contains(t, out, "os.PathSeparator has changed, so run go generate")
	_, err = exec.LookPath("qemu-aarch64")
	require.NoError(t, err)
	m.run("GOARCH=arm64", "LANES_ISA=neon", "test", "-exec=qemu-aarch64", "./arch")
}

// A copy of a module lies elsewhere, and the modules that it imports may be vendored or out of reach.
func TestACopyIsUpToDate(t *testing.T) {
	m := newModule(t)
	m.write("go.mod", m.read("go.mod")+"\nrequire example.com/other v0.0.0\n\nreplace example.com/other => ./other\n")
	m.write("other/go.mod", "module example.com/other\n")
	m.write("other/a.go", "package other\n\nfunc F() int { return 1 }\n")
	m.write("other/b.go", "//go:build ignore\n\npackage main\n\nfunc F() {}\n")
	m.write("b/b.go", "package b\n\nfunc G() int { return 2 }\n")
	m.write("a/a.go", "package a\n\nimport (\n\"example.com/other\"\n\"example.com/user/b\"\n)\n\n"+
		"//lanes:compile Sum\nfunc sum() int { return other.F() + b.G() }\n")
	m.generate("./a")
	m.run("test", "-c", "-vet=off", "-ldflags=-w", "-o", "a.test", "./a")
	m.run("mod", "vendor")
	require.NoError(t, os.RemoveAll(m.path("other")))

	moved := module{t, m.dir + "@v1.0.0"}
	require.NoError(t, os.Rename(m.dir, moved.dir))
	test := func() error {
		cmd := exec.Command(moved.path("a.test"))
		cmd.Dir = moved.path("a")
		return cmd.Run()
	}
	require.NoError(t, test())
	moved.edit("vendor/example.com/other/a.go", "1", "3")
	require.Error(t, test())
	require.NoError(t, os.RemoveAll(moved.path("vendor")))
	require.NoError(t, test())
}
