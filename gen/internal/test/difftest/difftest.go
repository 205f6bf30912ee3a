// Package difftest tests a generated twin against its Go source.
//
//	func TestGray(t *testing.T) { difftest.Check(t, Gray, gray, difftest.Any, difftest.Len(4, 0)) }
//
// Check makes arguments by reflection: every size from 0 to 130 and some large ones, edge values,
// slices against guard pages on either side, unaligned, too short, nil, and overlapping, also
// under two types. On each instruction set, results and memory must match bit for bit, with all NaNs
// equal. After a panic, so must its text and the memory. A launcher is compared with ParallelFor of
// its source, over ranges with partial tiles; if that panics, it need only panic too.
package difftest

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"runtime"
	"runtime/debug"
	"slices"
	"testing"
	"time"

	"github.com/klauspost/cpuid/v2"

	"github.com/lanes/lanes/esimd"
	"github.com/lanes/lanes/internal/guardpage"
	"github.com/lanes/lanes/internal/isa"
	"github.com/lanes/lanes/internal/loopwatch"
)

// Check fails the test unless twin does what source does. It must not run in parallel with other tests.
func Check(t testing.TB, twin, source any, options ...Option) {
	t.Helper()
	if Device != nil {
		checkOn(t, Device(t), newChecker(twin, source, options))
		return
	}
	cutsBefore := loopwatch.Cut.Load()
	if err := Compare(twin, source, options...); err != nil {
		t.Fatal(err)
	}
	if len(isa.Available()) == 1 && cpuHasVectors() {
		t.Fatal("the CPU has vector instructions, and no twin uses them")
	}
	if loopwatch.Cut.Load() > cutsBefore { // only assembly is cut into chunks
		return
	}
	if err := newChecker(twin, source, options).provesAssembly(); err != nil {
		t.Fatal(err)
	}
}

func cpuHasVectors() bool {
	return runtime.GOARCH == "arm64" || cpuid.CPU.X64Level() >= 3
}

// Compare is the part of Check that compares: it returns the first difference.
func Compare(twin, source any, options ...Option) error {
	c := newChecker(twin, source, options)
	err := c.runTrials()
	if err != nil || !c.onCores {
		return err
	}
	cuts := loopwatch.Cuts(func() { err = c.runTrials() })
	if err == nil && cuts == 0 && !c.arbitrary && len(isa.Available()) > 1 {
		return errors.New("no trial was cut into chunks")
	}
	return err
}

func (c *checker) runTrials() error {
	dog := startWatchdog()
	defer dog.stop()
	tried, finished := 0, 0
	for i, t := range c.trials {
		t.seed = uint64(i)
		in := newInputs(t, c.params, c.args)
		before := snapshot(in.segments)
		start := time.Now()
		want := c.call(in, c.callSource)
		took := time.Since(start)
		if t.n > 0 && t.flaw == sound {
			tried++
			if want.panicked == nil {
				finished++
			}
		}
		try := func(bundle isa.Bundle) error {
			in.restore(before)
			defer isa.Use(bundle)()
			failure := func(what string) error {
				return fmt.Errorf("%s (%s), %s: %s\narguments:%s", bundle.Level, bundle.Name, t, what, in.describe(before))
			}
			dog.watch(&watched{took, failure})
			got := c.call(in, c.callTwin)
			dog.watch(nil)
			if diff := c.compare(t, got, want); diff != "" {
				return failure(diff)
			}
			return nil
		}
		for _, bundle := range bundlesFor(i) {
			err := try(bundle)
			if err != nil {
				return err
			}
		}
	}
	if finished*5 < tried && !c.arbitrary {
		return fmt.Errorf("the source panicked in %d of %d sound trials: describe its arguments", tried-finished, tried)
	}
	return nil
}

// bundlesFor returns those that a trial runs on: each level's best, and one of its others in turn.
// PureGo is rare among them, since there the twin only calls the source.
func bundlesFor(trial int) (chosen []isa.Bundle) {
	all := isa.AvailableBundles()
	if trial%16 == 5 {
		chosen = append(chosen, all[0])
	}
	for _, level := range isa.Available()[1:] {
		own := slices.DeleteFunc(slices.Clone(all), func(b isa.Bundle) bool { return b.Level != level })
		best := len(own) - 1
		chosen = append(chosen, own[best])
		if best > 0 {
			chosen = append(chosen, own[trial%best])
		}
	}
	return chosen
}

type checker struct {
	config
	twin, source reflect.Value
	params       []reflect.Type
	isLauncher   bool
	trials       []trial
	device       *esimd.Queue // where a launcher runs, if not on the CPU
}

func newChecker(twin, source any, options []Option) *checker {
	c := &checker{config: config{maxSize: math.MaxInt}, twin: reflect.ValueOf(twin), source: reflect.ValueOf(source)}
	for _, o := range options {
		o.apply(&c.config)
	}
	c.params = slices.Collect(c.source.Type().Ins())
	c.isLauncher = len(c.params) > 0 && c.params[0] == reflect.TypeFor[esimd.Item]()
	if c.isLauncher {
		c.params, c.trials = c.params[1:], c.launchTrials()
	} else {
		c.trials = c.plainTrials()
	}
	return c
}

// oneWorker runs compiled kernels on the calling goroutine, where a fault can be recovered.
var oneWorker = esimd.NewQueue(esimd.Workers(1))

func (c *checker) callSource(in *inputs) ([]reflect.Value, error) {
	if !c.isLauncher {
		return c.source.Call(in.args), nil
	}
	return nil, oneWorker.ParallelFor(context.Background(), in.trial.launch, func(it esimd.Item) {
		c.source.Call(append([]reflect.Value{reflect.ValueOf(it)}, in.args...))
	})
}

func (c *checker) callTwin(in *inputs) ([]reflect.Value, error) {
	if !c.isLauncher {
		return c.twin.Call(in.args), nil
	}
	q := oneWorker
	if in.trial.placement == inside {
		q = esimd.Default()
	}
	q = cmp.Or(c.device, q)
	launch := []reflect.Value{reflect.ValueOf(context.Background()), reflect.ValueOf(q), reflect.ValueOf(in.trial.launch)}
	err, _ := c.twin.Call(append(launch, in.args...))[0].Interface().(error)
	return nil, err
}

func (c *checker) call(in *inputs, f func(*inputs) ([]reflect.Value, error)) (o outcome) {
	var results []reflect.Value
	canary := cleanCanary // on the stack above the twin's frame, where an overrun of a local array lands
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if r := recover(); r != nil {
			o.panicked = r
			if o.faulted() {
				o.stack = debug.Stack()
			}
		}
		o.smashed = !isClean(&canary)
		o.state = slices.Concat(snapshot(in.segments), []segment{in.headerSegment()}, resultSegments(results))
	}()
	results, err := f(in)
	if failed, ok := errors.AsType[*esimd.KernelError](err); ok {
		return outcome{panicked: failed.Value, stack: failed.Stack}
	}
	return outcome{panicked: err}
}

var cleanCanary [4096]byte

// isClean is not inlined, or the Go compiler could tell that nothing writes the canary.
//
//go:noinline
func isClean(canary *[len(cleanCanary)]byte) bool { return *canary == cleanCanary }

// assemblyFrame matches a function in a stack trace that is in an assembly file.
var assemblyFrame = regexp.MustCompile(`(?i)(avx2|avx512|neon)\w*\(.*\)\n\t.*\.s:\d+`)

// provesAssembly shows that the twin does not just call its source: given slices that are
// not mapped, it faults in assembly. A kernel that touches no memory is let off.
func (c *checker) provesAssembly() error {
	if !guardpage.Enforced {
		return nil
	}
	defer isa.Swap(isa.Active())
	i := slices.IndexFunc(c.trials, func(t trial) bool { return t.n >= min(c.maxSize, 40) })
	t := c.trials[max(i, 0)]
	t.placement = unmapped
	for _, level := range isa.Available()[1:] {
		isa.Swap(level)
		got := c.call(newInputs(t, c.params, c.args), c.callTwin)
		if frame := assemblyFrame.FindSubmatch(got.stack); got.faulted() && (frame == nil || !bytes.EqualFold(frame[1], []byte(level.String()))) {
			return fmt.Errorf("%s: the twin does not run %[1]s assembly\n%s", level, got.stack)
		}
	}
	return nil
}
