package gen_test

import (
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/lanes/lanes/gen/internal/backend/template"
)

// function returns the assembly of one symbol.
func (m module) function(file, symbol string) string {
	_, rest, found := strings.Cut(template.Expand(m.read(file)), "TEXT ·"+symbol+"(")
	assert.True(m, found, symbol)
	text, _, _ := strings.Cut(rest, "TEXT ")
	return text
}

func TestCodeIsNotRepeated(t *testing.T) {
	m := newModule(t)
	m.extract("testdata/size.txtar")
	m.generate()
	for arch, level := range map[string]string{"amd64": "AVX2", "arm64": "NEON"} {
		file := "zlanes_" + arch + ".s"
		assert.Contains(t, m.read(file), "\nLIKE_Add_int32_"+level+"(·lanes_Add_int64_"+level+",", "instances share a macro")
		assert.Less(t, strings.Count(m.function(file, "lanes_Spread_"+level), "\n"), 500, "a loop of wide vectors stays a loop")
	}
	assert.Equal(t, 2, strings.Count(m.function("zlanes_amd64.s", "lanes_Squares_AVX2"), "VSQRTPS"), "a large nest has no cold copy")
	m.run("vet", ".")
	if runtime.GOARCH == "amd64" || runtime.GOARCH == "arm64" {
		m.run("test", "-vet=off", "-ldflags=-w", "-gcflags=-N -l", ".") // such wrappers leave a keeper the least of the stack
	}
}
