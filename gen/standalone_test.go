package gen_test

import (
	"flag"
	"go/format"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen"
	"github.com/lanes/lanes/internal/isa"
)

var oldGo = flag.Bool("oldgo", false, "also build standalone files with Go 1.20 and 1.21, which the go command downloads")

var standalone, linked = gen.Options{Standalone: new(true)}, gen.Options{Standalone: new(false)}

// bareModule returns a module that does not require Lanes.
func bareModule(t *testing.T, goVersion string) module {
	m := newModule(t)
	m.write("go.mod", "module example.com/old\n\ngo "+goVersion+"\n")
	require.NoError(t, os.Remove(m.path("go.sum")))
	return m
}

func oldLibrary(t *testing.T) module {
	m := bareModule(t, "1.18")
	m.extract("testdata/standalone.txtar")
	require.NoError(t, standalone.Generate(m.dir, "./..."))
	return m
}

// oldOutput is what the program of oldLibrary prints if all its twins run on one instruction set.
func oldOutput(isa string) string {
	return "198 328350 2.7183 6 3 4950\n-89 10 89\n[68 12] <nil> at 1\nmap[" + isa + ":true]\nruntime error: index out of range [70] with length 70\n"
}

// execute runs a program that was built in the module.
func (m module) execute(name string, env ...string) string {
	cmd := exec.Command(m.path(name))
	cmd.Env = slices.Concat(os.Environ(), []string{"LANES_ISA=", "GODEBUG="}, env)
	out, err := cmd.CombinedOutput()
	require.NoError(m, err, "%s", out)
	return string(out)
}

func bestISA() string { return slices.Max(isa.Available()).String() }

func TestStandaloneChoosesItsInstructionSet(t *testing.T) {
	m := oldLibrary(t)
	m.run("build", "-ldflags=-w", "-o", "program.exe", ".")
	assert.Equal(t, oldOutput(bestISA()), m.execute("program.exe"))
	for _, level := range isa.Available() {
		assert.Equal(t, oldOutput(level.String()), m.execute("program.exe", "LANES_ISA="+level.String()))
	}
	// Go's runtime warns of the names that it does not use.
	assert.Contains(t, m.execute("program.exe", "GODEBUG=cpu.avx2=off,cpu.asimd=off"), oldOutput("purego"))
	assert.Equal(t, oldOutput("purego"), m.execute("program.exe", "GODEBUG=cpu.all=off"))
	assert.Equal(t, oldOutput("purego"), m.run("run", "-tags=purego", "-ldflags=-w", "."))
	if bestISA() != "purego" {
		warning := `: LANES_ISA: unknown ISA "sse" \(available: purego .*\); using ` + bestISA() + "\n"
		assert.Regexp(t, "^lanes in example.com/old/ring"+warning+"lanes in example.com/old/lib"+warning+"198 ", m.execute("program.exe", "LANES_ISA=sse"))
	}
}

func TestStandaloneFiles(t *testing.T) {
	m := oldLibrary(t)
	assert.Equal(t, "module example.com/old\n\ngo 1.18\n", m.read("go.mod"))
	assert.NoFileExists(t, m.path("go.sum"))
	imports := map[string]bool{}
	for name, text := range m.generated() {
		if !strings.HasSuffix(name, ".go") {
			continue
		}
		formatted, err := format.Source([]byte(text))
		require.NoError(t, err)
		assert.Equal(t, string(formatted), text, name)
		file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.ImportsOnly)
		require.NoError(t, err)
		for _, spec := range file.Imports {
			if filepath.Dir(name) == "ring" && !strings.HasSuffix(name, "_test.go") {
				imports[strings.Trim(spec.Path.Value, `"`)] = true
			}
		}
	}
	assert.Equal(t, []string{"runtime", "sync/atomic", "syscall", "unsafe"}, slices.Sorted(maps.Keys(imports)), "packages that os imports can take these")
	assert.NotContains(t, m.read("ring/zlanes_runtime.go"), "FastGathers", "only what is reached is copied")
	m.run("vet", "-tags=extra", "./...")

	before := m.generated()
	require.NoError(t, gen.Check(m.dir, "./..."))
	m.generate("./...")
	assert.Equal(t, before, m.generated(), "the choice is kept")

	test := []string{"test", "-v", "-vet=off", "-ldflags=-w", "./lib"}
	assert.Contains(t, m.run(test...), "--- PASS: TestLanesUpToDate")
	m.edit("lib/lib.go", "y[i] += v", "y[i] -= v")
	m.edit("ring/ring.go", "r.items[i] = v", "r.items[i] = -v")
	out, err := m.try(test...)
	require.Error(t, err)
	assert.Contains(t, out, "the source of Add, Fill has changed since it was compiled: run go generate")
	m.edit("lib/lib.go", "y, x []int32", "y, x []int64")
	assert.Contains(t, m.stops("./lib"), "add")
}

func TestStandaloneAndBack(t *testing.T) {
	m := newModule(t)
	m.write("a.go", small)
	m.generate()
	before := m.generated()
	require.Error(t, standalone.Check(m.dir))
	require.NoError(t, standalone.Generate(m.dir))
	assert.NotContains(t, m.run("list", "-deps", "-test", "."), lanes)
	assert.NotContains(t, m.read("zlanes_amd64.go"), "go1.21", "the twins keep the module's loop variables")
	require.NoError(t, linked.Generate(m.dir))
	assert.Equal(t, before, m.generated())

	m.write("alias/alias.go", "package alias\n\nimport \""+lanes+"/esimd\"\n\ntype Item = esimd.Item\n")
	m.write("a.go", "package small\n\nimport \"example.com/user/alias\"\n\n//lanes:compile K\nfunc k(alias.Item) {}\n")
	assert.ErrorContains(t, standalone.Generate(m.dir), "uses "+lanes+"/esimd through another package")
}

func TestStandaloneRefusals(t *testing.T) {
	m := bareModule(t, "1.21")
	m.write("a.go", small)
	for _, run := range []func(string, ...string) error{gen.Generate, gen.Check, linked.Generate} {
		assert.ErrorContains(t, run(m.dir), "example.com/old: the generated files would import "+lanes+", which go.mod does not require: run lanes gen -standalone")
	}
	require.NoError(t, gen.Explain(&strings.Builder{}, m.dir))

	for _, pkg := range []string{"simd", "esimd", "asm", "privmem", "simd/vmath"} {
		m.write("b.go", "package small\n\nimport _ \""+lanes+"/"+pkg+"\"\n")
		assert.ErrorContains(t, standalone.Generate(m.dir), "b.go:3:10: a standalone package cannot import "+pkg+", which is part of Lanes")
	}
	m.write("b.go", "package small\n\nfunc println() {}\n")
	assert.ErrorContains(t, standalone.Generate(m.dir), "b.go:3:1: this hides Go's own println")

	m.edit("a.go", "func bump(x lane) lane { return x + step }", "")
	m.write("b.go", "//go:build go1.23\n\npackage small\n\nfunc bump(x lane) lane { return x + 1 }\n")
	m.write("c.go", "//go:build !go1.23\n\npackage small\n\nfunc bump(x lane) lane { return x + 2 }\n")
	assert.ErrorContains(t, standalone.Generate(m.dir), "this one is for !go1.23", "Go 1.21 runs the assembly too")
	assert.Empty(t, m.generated())
}

func TestStandaloneOnOtherPlatforms(t *testing.T) {
	if !*cross {
		t.Skip("needs -cross")
	}
	m := oldLibrary(t)
	for _, platform := range []string{"linux/386", "wasip1/wasm", "windows/arm64", "darwin/arm64"} {
		goos, goarch, _ := strings.Cut(platform, "/")
		m.run("GOOS="+goos, "GOARCH="+goarch, "build", "-gcflags=all=-N -l", "./lib") // unoptimised, as the other cross builds of CI are
	}
	m.run("GOARCH=arm64", "vet", "./lib")
	assert.Equal(t, oldOutput("purego"), m.run("run", "-race", "."))
	assert.Equal(t, oldOutput("neon"), m.run("GOARCH=arm64", "run", "-exec=qemu-aarch64", "."))
}

func TestStandaloneWithOldReleases(t *testing.T) {
	if !*oldGo {
		t.Skip("needs -oldgo")
	}
	const go120, go121 = "GOTOOLCHAIN=go1.20.14", "GOTOOLCHAIN=go1.21.13"
	m := oldLibrary(t)
	assert.Contains(t, m.run(go120, "run", "."), oldOutput("purego"))
	assert.Contains(t, m.run(go121, "run", "-tags=extra", "."), oldOutput(bestISA()))
	assert.Contains(t, m.run(go121, "test", "-v", "-vet=off", "./lib"), "--- PASS: TestLanesUpToDate")
	if runtime.GOOS == "linux" {
		assert.Contains(t, m.run(go121, "GOARCH=arm64", "run", "-exec=qemu-aarch64", "."), oldOutput("neon"))
	}

	// Package asm has most of the instructions that the back ends write.
	include := filepath.Join(strings.TrimSpace(m.run(go121, "env", "GOROOT")), "pkg", "include")
	for _, arch := range []string{"amd64", "arm64"} {
		m.write("_all.s", regexp.MustCompile(`PCALIGN +\$32`).ReplaceAllString(module{t, ".."}.read("asm/zlanes_"+arch+".s"), ""))
		m.run(go121, "GOARCH="+arch, "tool", "asm", "-p", "asm", "-I", include, "-o", "_all.o", "_all.s")
	}
}
