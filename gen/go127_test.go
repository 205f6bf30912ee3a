//go:build go1.27

package gen_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"
)

// The sources end in .txt, since Go 1.26's tools cannot parse them.
func TestGo127(t *testing.T) {
	m := newModule(t)
	m.edit("go.mod", "\ngo 1.26.0\n", "\ngo 1.27.0\n")
	for _, name := range []string{"kernels.go", "kernels_test.go"} {
		text, err := os.ReadFile("testdata/go127/" + name + ".txt")
		require.NoError(t, err)
		m.write(name, string(text))
	}
	m.generate(".")
	m.run("test", ".")
	m.run("test", "-tags", "lanescheck", ".")
}
