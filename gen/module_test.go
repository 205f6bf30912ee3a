package gen_test

import (
	"flag"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen"
)

const lanes = "github.com/lanes/lanes"

// module is a user's module outside the checkout, which it gets through a replace.
type module struct {
	testing.TB
	dir string
}

func newModule(t *testing.T) module {
	if testing.Short() {
		t.Skip("runs the go command")
	}
	t.Parallel()
	return emptyModule(t)
}

func emptyModule(t testing.TB) module {
	m := module{t, filepath.Join(t.TempDir(), "a path with spaces")}
	root, err := filepath.Abs("..")
	require.NoError(t, err)
	own := module{t, root}
	m.write("go.mod", strings.Replace(own.read("go.mod"), "module "+lanes, "module example.com/user", 1)+
		"\nrequire "+lanes+" v0.0.0\n\nreplace "+lanes+" => "+strconv.Quote(root)+"\n")
	m.write("go.sum", own.read("go.sum"))
	return m
}

var cgo = flag.Bool("cgo", false, "run the tests that need a C compiler, each of which compiles the runtime once more")

var cross = flag.Bool("cross", false, "also build for other platforms and experiments, which needs qemu-aarch64 and a C compiler")

func newCgoModule(t *testing.T) module {
	if !*cgo {
		t.Skip("needs -cgo")
	}
	return newModule(t)
}

func (m module) path(name string) string { return filepath.Join(m.dir, name) }

func (m module) read(name string) string {
	text, err := os.ReadFile(m.path(name))
	require.NoError(m, err)
	return string(text)
}

func (m module) write(name, text string) {
	require.NoError(m, os.MkdirAll(filepath.Dir(m.path(name)), 0o777))
	require.NoError(m, os.WriteFile(m.path(name), []byte(text), 0o666))
}

func (m module) edit(name, old, text string) {
	require.Contains(m, m.read(name), old)
	m.write(name, strings.ReplaceAll(m.read(name), old, text))
}

// generated returns the files that the tool has left anywhere in the module, temporary ones too.
func (m module) generated() map[string]string {
	files := map[string]string{}
	require.NoError(m, fs.WalkDir(os.DirFS(m.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && strings.Contains(entry.Name(), "zlanes") {
			files[name] = m.read(name)
		}
		return err
	}))
	return files
}

func (m module) generate(patterns ...string) {
	m.Helper()
	require.NoError(m, gen.Generate(m.dir, patterns...))
}

// try runs the go command for this machine, even if the test is emulated. Leading arguments may set variables.
func (m module) try(args ...string) (string, error) {
	cmd := exec.Command("go")
	cmd.Dir, cmd.Env = m.dir, append(os.Environ(), "GOARCH=", "GOWORK=", "LANES_ISA=", "GOGC=400")
	for ; strings.Contains(args[0], "="); args = args[1:] {
		cmd.Env = append(cmd.Env, args[0])
	}
	cmd.Args = append(cmd.Args, args...)
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func (m module) run(args ...string) string {
	m.Helper()
	out, err := m.try(args...)
	require.NoError(m, err, "go %s\n%s", strings.Join(args, " "), out)
	return out
}
