// Package scratch builds and runs temporary Go modules that depend on this checkout.
package scratch

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"time"
)

// Import paths. The temporary module lies under gen, so that it may import internal packages.
const (
	Lanes = "github.com/lanes/lanes"
	Path  = Lanes + "/gen/temp"
)

// Environment variables, each naming a folder.
const (
	KeepVar = "LANES_TEST_KEEP" // modules are made there, and stay
	SaveVar = "LANES_TEST_SAVE" // programs are built there, to be run on another machine, and not run
)

// Errors of Program.Run that are reasons to skip a test.
var (
	ErrSaved      = errors.New("saved and not run")
	ErrNoEmulator = errors.New("cannot run programs of that architecture here")
)

type toolchain struct{ root, hostArch string }

var locate = sync.OnceValues(func() (toolchain, error) {
	root, rootErr := run(exec.Command("go", "list", "-m", "-f", "{{.Dir}}", Lanes))
	arch, archErr := run(exec.Command("go", "env", "GOHOSTARCH"))
	if err := errors.Join(rootErr, archErr); err != nil {
		return toolchain{}, err
	}
	found := toolchain{strings.TrimSpace(root), strings.TrimSpace(arch)}
	// Listing the sources tells go test's cache that the result depends on them.
	return found, filepath.WalkDir(found.root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && path != found.root && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		return err
	})
})

func run(cmd *exec.Cmd) (string, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%s: %w\n%s%s", strings.Join(cmd.Args, " "), err, out, &stderr)
	}
	return string(out), err
}

// Module is a temporary module.
type Module struct {
	Dir string
	toolchain
}

// New makes an empty module in a folder whose name starts with name.
func New(name string) (*Module, error) {
	tools, err := locate()
	if err != nil {
		return nil, err
	}
	parent := os.Getenv(KeepVar)
	if parent != "" {
		if err := os.MkdirAll(parent, 0o777); err != nil {
			return nil, err
		}
	}
	dir, err := os.MkdirTemp(parent, strings.NewReplacer("/", "-", "=", "-").Replace(name)+"-")
	if err != nil {
		return nil, err
	}
	m := &Module{dir, tools}
	mod, modErr := os.ReadFile(filepath.Join(m.root, "go.mod"))
	sum, sumErr := os.ReadFile(filepath.Join(m.root, "go.sum"))
	text := strings.Replace(string(mod), "module "+Lanes, "module "+Path, 1) +
		fmt.Sprintf("\nrequire %s v0.0.0\n\nreplace %[1]s => %q\n", Lanes, m.root)
	return m, errors.Join(modErr, sumErr, m.Write("go.mod", text), m.Write("go.sum", string(sum)))
}

// Checkout returns the folder of the Lanes module that m depends on.
func (m *Module) Checkout() string { return m.root }

// Close removes the module, unless KeepVar is set.
func (m *Module) Close() error {
	if os.Getenv(KeepVar) != "" {
		return nil
	}
	return os.RemoveAll(m.Dir)
}

// Write makes a file, and the folders above it.
func (m *Module) Write(name, text string) error {
	path := filepath.Join(m.Dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(text), 0o666)
}

// Go runs the go command in the module, for arch.
func (m *Module) Go(arch string, args ...string) (string, error) {
	return m.goUntil(context.Background(), arch, args...)
}

func (m *Module) goUntil(ctx context.Context, arch string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "go", args...)
	// The go command passes an interrupt on to a tool, which would outlive it if it were killed.
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = time.Minute
	cmd.Dir = m.Dir
	// Collecting less often saves the Go compiler a quarter of its time.
	cmd.Env = append(cmd.Environ(), "GOARCH="+arch, "GOWORK=off", "CGO_ENABLED=0", "GOGC=400", "LANES_ASSEMBLE=all")
	return run(cmd)
}

// Lanes runs this checkout's lanes command in the module, natively even when the caller is emulated.
func (m *Module) Lanes(args ...string) (string, error) {
	return m.LanesUntil(context.Background(), args...)
}

// LanesUntil is Lanes, and stops the command when ctx ends.
func (m *Module) LanesUntil(ctx context.Context, args ...string) (string, error) {
	return m.goUntil(ctx, m.hostArch, append([]string{"tool", "lanes"}, args...)...)
}

// Program is a static executable.
type Program struct {
	Path  string
	Arch  string
	Env   []string // beside the caller's own
	host  string
	saved bool
}

// Build links a program for arch. After its name, the arguments are those of the go command: "build", ".".
func (m *Module) Build(arch, name, verb string, args ...string) (*Program, error) {
	dir, saved := m.Dir, false
	if save := os.Getenv(SaveVar); save != "" {
		dir, saved = save, true
	}
	path, err := filepath.Abs(filepath.Join(dir, filepath.Base(m.Dir)+"-"+name+"."+arch))
	if err != nil {
		return nil, err
	}
	if runtime.GOOS == "windows" {
		path += ".exe"
	}
	// Debug information takes half of the linker's time.
	_, err = m.Go(arch, append([]string{verb, "-o", path, "-ldflags=-w"}, args...)...)
	return &Program{Path: path, Arch: arch, host: m.hostArch, saved: saved}, err
}

// EmulatorVar and then AMD64 or ARM64 names a program that runs those for that architecture, on a CPU of its own.
const EmulatorVar = "LANES_TEST_EMULATOR_"

var emulators = map[string]string{"amd64": "qemu-x86_64", "arm64": "qemu-aarch64"}

// Emulated reports whether p is for another architecture than this machine's.
func (p *Program) Emulated() bool { return p.Arch != p.host }

// Run runs p, under qemu if it is emulated, and returns all that it printed.
func (p *Program) Run(ctx context.Context, args ...string) (string, error) {
	if p.saved {
		return "", fmt.Errorf("%s: %w", p.Path, ErrSaved)
	}
	command := append([]string{p.Path}, args...)
	chosen := os.Getenv(EmulatorVar + strings.ToUpper(p.Arch))
	if p.Emulated() || chosen != "" {
		emulator, err := exec.LookPath(cmp.Or(chosen, emulators[p.Arch]))
		if err != nil {
			return "", fmt.Errorf("%s: %w: %w", p.Arch, ErrNoEmulator, err)
		}
		command = append([]string{emulator}, command...)
	}
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Env = append(cmd.Environ(), p.Env...)
	out, err := cmd.CombinedOutput()
	return string(out), err
}

// NotRun reports whether err says that a program was never started, for a reason that is no failure.
// In CI a missing emulator is one, or an architecture could go untested while every check passes.
func NotRun(err error) bool {
	return errors.Is(err, ErrSaved) || errors.Is(err, ErrNoEmulator) && !InCI()
}

// InCI reports whether the tests run under continuous integration, which by custom sets CI.
func InCI() bool { return os.Getenv("CI") != "" }
