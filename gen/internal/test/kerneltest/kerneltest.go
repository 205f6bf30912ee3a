// Package kerneltest takes packages of kernels through the real tool and runs their tests.
// A kernel that is refused, fails or crashes does not keep the others from running.
//
// Its own test is the end-to-end suite, the packages under testdata. To run some kernels and
// keep what was generated for them:
//
//	LANES_TEST_KEEP=/tmp/kept go test ./gen/internal/test/kerneltest -kernels 'everyday/Hex'
//
// Add -arch arm64 to run them under qemu. With LANES_TEST_SAVE=folder the test programs are
// built there and not run; on another machine they need no arguments and no files.
package kerneltest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lanes/lanes/gen/internal/test/scratch"
)

// Status is how far a kernel got.
type Status uint8

// The statuses.
const (
	NotRun  Status = iota // it was built, and the program was saved or cannot run here
	Refused               // the tool refused it or panicked, or its output does not build
	Crashed               // its test ended the process, or hung
	Failed
	Passed
)

func (s Status) String() string {
	return [...]string{"not run", "refused", "crashed", "failed", "passed"}[s]
}

// Result is what came of a kernel.
type Result struct {
	Status Status
	Output string
}

// Report is what came of a package.
type Report struct {
	Results map[string]Result // by twin
	Program *scratch.Program  // nil if no kernel was built
	Dir     string            // holds the generated files
}

type runner struct {
	Report
	module *scratch.Module
	arch   string
	pkg    *Package
}

// Run generates, builds and tests some kernels of p, in a folder of m. Packages may run at once.
func Run(ctx context.Context, m *scratch.Module, arch string, p *Package, kernels []Kernel) (*Report, error) {
	r := &runner{Report{Results: map[string]Result{}, Dir: filepath.Join(m.Dir, p.Name)}, m, arch, p}
	built, err := r.buildMost(kernels)
	for err == nil && len(built) > 0 {
		built, err = r.test(ctx, built)
	}
	return &r.Report, err
}

// buildMost leaves a program of the kernels that can be built, and returns them.
func (r *runner) buildMost(kernels []Kernel) ([]Kernel, error) {
	for len(kernels) > 0 {
		err := r.build(kernels)
		if err == nil {
			return kernels, nil
		}
		r.Program = nil
		if !r.blame(kernels, err) {
			if err := r.build(nil); err != nil {
				return nil, fmt.Errorf("%s does not build even without kernels: %w", r.pkg.Name, err)
			}
			r.bisect(kernels, err)
		}
		left := r.withoutResult(kernels)
		if len(left) == len(kernels) {
			return nil, fmt.Errorf("the kernels of %s fail only together: %w", r.pkg.Name, err)
		}
		kernels = left
	}
	r.Program = nil
	return nil, nil
}

func (r *runner) withoutResult(kernels []Kernel) []Kernel {
	return slices.DeleteFunc(slices.Clone(kernels), func(k Kernel) bool { return r.Results[k.Twin].Status != NotRun })
}

func (r *runner) build(kernels []Kernel) error {
	files, err := r.pkg.only(kernels)
	err = errors.Join(err, os.RemoveAll(r.Dir))
	for name, text := range files {
		err = errors.Join(err, r.module.Write(filepath.Join(r.pkg.Name, name), text))
	}
	if err == nil && len(kernels) > 0 {
		err = r.generate(len(kernels))
	}
	if err == nil {
		r.Program, err = r.module.Build(r.arch, r.pkg.Name, "test", "-c", "-vet=off", "./"+r.pkg.Name)
	}
	return err
}

// timeToStart lets the go command build the tool, even on a busy machine.
const timeToStart = 3 * time.Minute

func (r *runner) generate(kernels int) error {
	ctx := context.Background()
	if r.pkg.TimePerKernel > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, timeToStart+r.pkg.TimePerKernel*time.Duration(kernels))
		defer cancel()
	}
	_, err := r.module.LanesUntil(ctx, "gen", "./"+r.pkg.Name)
	if ctx.Err() != nil {
		return errors.New("the tool hangs")
	}
	return err
}

var testEvent = regexp.MustCompile(`^(?:=== RUN +|--- (PASS|SKIP|FAIL): )Test(\w+)\s`)

// test runs the tests of kernels until one ends the process, and returns those that are still to run.
func (r *runner) test(ctx context.Context, kernels []Kernel) ([]Kernel, error) {
	limit := time.Minute // only a hang should reach it, even on a busy machine
	if r.Program.Emulated() {
		limit *= 4
	}
	// Code that never yields can stop the program's own timer.
	limited, cancel := context.WithTimeout(ctx, limit+5*time.Second)
	defer cancel()
	var twins []string
	for _, k := range kernels {
		twins = append(twins, k.Twin)
	}
	short := r.Program.Emulated() || testing.Testing() && testing.Short()
	out, err := r.Program.Run(limited, "-test.v", fmt.Sprint("-test.short=", short), "-test.timeout", limit.String(),
		"-test.run", "^Test("+strings.Join(twins, "|")+")$")
	if scratch.NotRun(err) {
		for _, twin := range twins {
			r.Results[twin] = Result{NotRun, err.Error()}
		}
		return nil, nil
	}
	running, output := r.parse(out)
	timedOut := limited.Err() != nil || strings.Contains(output, "panic: test timed out")
	// A test that ran out of time gets it all to itself before it is said to hang.
	if running != "" && (!timedOut || len(r.withoutResult(kernels)) == len(kernels)) {
		r.Results[running] = Result{Crashed, fmt.Sprintf("%v\n%.4000s", err, output)}
	}
	left := r.withoutResult(kernels)
	if err == nil {
		for _, k := range left {
			r.Results[k.Twin] = Result{Failed, "it compiles, and has no test"}
		}
		return nil, nil
	}
	if len(left) == len(kernels) {
		return nil, fmt.Errorf("the tests of %s do not start: %w\n%s", r.pkg.Name, err, out)
	}
	return left, ctx.Err()
}

// parse records the tests that ended, and returns the one that did not, with its output.
func (r *runner) parse(out string) (running, output string) {
	last := ""
	for line := range strings.Lines(out) {
		switch event := testEvent.FindStringSubmatch(line); {
		case event == nil:
			output += line
		case event[1] == "":
			running, output = event[2], ""
		case event[1] == "FAIL":
			r.Results[event[2]], last, running, output = Result{Failed, output}, event[2], "", ""
		default:
			r.Results[event[2]], last, running, output = Result{Passed, output}, "", "", ""
		}
	}
	// The testing package reports a failure before it prints the panic that caused it.
	if running == "" && last != "" && strings.Contains(output, "panic: ") {
		r.Results[last] = Result{Crashed, fmt.Sprintf("%s%.4000s", r.Results[last].Output, output)}
	}
	return running, output
}
