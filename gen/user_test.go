package gen_test

import (
	"fmt"
	"go/format"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen"
)

func TestUsersModule(t *testing.T) {
	m := newModule(t)
	require.NoError(t, os.CopyFS(m.path("app"), os.DirFS("testdata/user")))
	m.write("app/kernels.go", "\ufeff"+strings.ReplaceAll(m.read("app/kernels.go"), "\n", "\r\n"))
	m.run("generate", "./app")
	require.NoError(t, gen.Check(m.dir, "./..."), "another process gives the same bytes")
	for name, text := range m.generated() {
		if strings.HasSuffix(name, ".go") {
			formatted, err := format.Source([]byte(text))
			require.NoError(t, err)
			assert.Equal(t, string(formatted), text, name)
		}
	}

	_, best, _ := strings.Cut(m.run("tool", "lanes", "info"), "active:")
	best = strings.Fields(best)[0]
	assert.Contains(t, m.run("test", "-short", "-v", "-vet=all", "-ldflags=-w", "./app"), "isa: "+best+"\n")
	assert.Contains(t, m.run("list", "-tags=extra", "-f={{.SFiles}}", "./app"), " ", "a tag brings its own assembly")
	if best == "purego" {
		return
	}

	m.write("main.go", "package main\n\nimport user \"example.com/user/app\"\n\nfunc main() { user.Saxpy(1, nil, nil); user.Extra(make([]int32, 2)) }\n")
	m.run("build", "-tags=extra", "-ldflags=-w", "-o", "program", ".")
	program := m.read("program")
	assert.True(t, strings.Contains(program, "lanes_Saxpy_"))
	assert.False(t, strings.Contains(program, "lanes_Unused_") || strings.Contains(program, "lanes_Enlist_"), "the linker drops what is not called")

	m.write("main.go", "package main\n\nimport user \"example.com/user/app\"\n\nfunc main() { user.Saxpy(1, make([]float32, 40), nil) }\n")
	trace, err := m.try("run", "-ldflags=-w", ".")
	require.Error(t, err)
	above, _, _ := strings.Cut(m.read("app/kernels.go"), "y[i] +=")
	assert.Regexp(t, fmt.Sprintf(`\bkernels.go:%d\b.*\n.*lanes_Saxpy_`, 1+strings.Count(above, "\n")), trace)

	checked := []string{"test", "-tags=lanescheck", "-vet=off", "-ldflags=-w", "./app", "-run"}
	m.run(append(checked, "Twins|Launchers|Panics")...)
	m.edit("app/kernels.go", "y[i] +=", "y[i] -=")
	m.edit("app/kernels.go", "X] += ctx", "X] -= ctx")
	out, err := m.try(append(checked, "TestCall$|UpToDate", "-v")...)
	require.Error(t, err)
	assert.Contains(t, out, "--- PASS: TestCall")
	assert.Contains(t, out, "the source of Saxpy, Shift has changed since it was compiled: run go generate")
}

const small = `package small

const step = 1

type lane int32

func bump(x lane) lane { return x + step }

func other() {}

//lanes:compile Bump
func bumpAll(x []lane, index []uint8) {
	//lanes:simd
	for i := range index {
		x[i] = bump(table[index[i]])
	}
}

var table []lane
`

func TestOtherPlatformsBuild(t *testing.T) {
	m := newModule(t)
	m.write("a.go", small)
	m.write("b_386.go", "package small\n\n//lanes:compile Narrow\nfunc narrow(x []int) int { return x[0] }\n")
	m.write("c_386.go", "package small\n\nvar _ = Narrow\n")
	m.write("d.go", "package small\n\nvar _ = Bump\n")
	m.generate()
	for _, variant := range [][]string{{"GOARCH=386", "list"}, {"GOOS=darwin", "GOARCH=arm64", "list"}, {"list", "-tags=purego"}} {
		files := m.run(append(variant, "-f={{.GoFiles}}")...)
		assert.Equal(t, 1+strings.Count(files, "b_386.go"), strings.Count(files, "zlanes"), "%v: %s", variant, files)
	}
	m.run("vet", "-tags=purego", ".")
}

func TestWorkspace(t *testing.T) {
	m := newModule(t)
	m.write("go.work", "go 1.26.0\n\nuse (\n\t.\n\t./lib\n)\n")
	m.write("lib/go.mod", "module example.com/lib\n\ngo 1.26.0\n")
	m.write("lib/a.go", small)
	m.generate("example.com/lib")
	m.run("build", "example.com/lib")
	assert.Contains(t, m.generated(), "lib/zlanes_amd64.s")
}

func TestVendoredBeforeTheFirstGeneration(t *testing.T) {
	m := newModule(t)
	m.write("a.go", "package a\n\nimport \"math\"\n\n//lanes:compile Exp fast\nfunc exp(x float64) float64 { return math.Exp(x) }\n")
	m.run("mod", "vendor")
	m.generate()
	assert.NotContains(t, m.run("list", "-deps", "-test", "-f={{.Error}}", "."), "vendor")
	assert.DirExists(t, m.path("vendor/"+lanes+"/esimd/abi"))
}

func TestExplain(t *testing.T) {
	m := newModule(t)
	m.write("a.go", small)
	var out strings.Builder
	require.NoError(t, gen.Explain(&out, m.dir))
	assert.Regexp(t, `^a.go:12:6: Bump\n  avx2\n    a.go:14:2: loop: \d+ lanes\n`, out.String())
	assert.Regexp(t, `a.go:15:\d+: gather\n`, out.String())
	assert.Empty(t, m.generated())

	m.write("a.go", "package a\n\nimport \"math\"\n\n//lanes:compile Sin fast\nfunc sin(x []float32) {\n//lanes:simd\nfor i, v := range x { x[i] = float32(math.Sin(float64(v))) }\n}\n")
	out.Reset()
	require.NoError(t, gen.Explain(&out, m.dir, "a.go"))
	assert.Contains(t, out.String(), "no gather, scatter or check in the loop")
	assert.NotContains(t, out.String(), ": gather", "the table for huge arguments is rarely read")
}
