package gen_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// In a plugin the assembler may use R15 to reach a global, and our frames use it as their aligned base.
func TestPlugin(t *testing.T) {
	m := newCgoModule(t)
	require.NoError(t, os.CopyFS(m.dir, os.DirFS("testdata/plugin")))
	m.generate()
	require.Regexp(t, `(?s)\(R15\).*<>(\+\d+)?\(SB\).*\(R15\)`, m.read("zlanes_amd64.s"), "a constant is loaded while R15 is in use")
	m.run("build", "-buildmode=plugin", "-ldflags=-w", "-o", "kernels.so", ".")
	assert.Equal(t, "vectors: true equal: true panics: true\n", m.run("run", "-ldflags=-w", "./host", m.path("kernels.so")))
}
