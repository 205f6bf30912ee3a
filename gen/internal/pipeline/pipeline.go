// Package pipeline lists the compiler's passes, from the front end's IR to assembly.
package pipeline

import (
	"fmt"
	"os"

	"github.com/lanes/lanes/gen/internal/backend/amd64"
	"github.com/lanes/lanes/gen/internal/backend/arm64"
	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/address"
	"github.com/lanes/lanes/gen/internal/pass/barriers"
	"github.com/lanes/lanes/gen/internal/pass/bounds"
	"github.com/lanes/lanes/gen/internal/pass/checks"
	"github.com/lanes/lanes/gen/internal/pass/leadin"
	"github.com/lanes/lanes/gen/internal/pass/narrow"
	"github.com/lanes/lanes/gen/internal/pass/preempt"
	"github.com/lanes/lanes/gen/internal/pass/schedule"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
	"github.com/lanes/lanes/gen/internal/pass/split"
	"github.com/lanes/lanes/gen/internal/pass/tiles"
	"github.com/lanes/lanes/gen/internal/pass/vectorize"
)

// DumpVar names the environment variable that makes the pipeline print one function after each pass.
const DumpVar = "LANES_DUMP"

// The passes that change how a function is interpreted.
const (
	Barriers  = "barriers"  // a kernel then runs a whole box
	Vectorize = "vectorize" // inactive lanes are poison, until the next pass
)

// Pass is one step. It may panic with an *ir.Error.
type Pass struct {
	Name string
	Run  func(*ir.Func) *ir.Func
}

// Targets returns the CPU targets, each architecture's from the lowest level up.
func Targets() []*target.Target { return []*target.Target{amd64.AVX2(), amd64.AVX512(), arm64.NEON()} }

// Shared returns the passes that all CPU targets share.
func Shared() []Pass {
	return []Pass{
		{"simplify", simplify.Run},
		{"storable", simplify.RefuseUnstorable},
		{Barriers, barriers.Run},
		{"simplify", simplify.Run},
		{"leadin", leadin.Run},
		{"unread", tiles.DropUnread},
		{"split", split.Run},
		{"bounds", bounds.Hoist},
	}
}

// For returns the passes that follow Shared on t. They append to reports.
func For(t *target.Target, reports *[]vectorize.Report) []Pass {
	return []Pass{
		{Vectorize, func(f *ir.Func) *ir.Func { return vectorize.Run(f, t, reports) }},
		{"simplify", simplify.Run},
		{"bounds", bounds.HoistInKernel},
		{"jam", func(f *ir.Func) *ir.Func { return tiles.Jam(f, t) }},
		{"narrow", narrow.Run},
		{"simplify", simplify.Run},
		{"unread", tiles.DropUnread},
		{"unmask", func(f *ir.Func) *ir.Func { return tiles.Unmask(f, t) }},
		{"prefetch", tiles.Prefetch},
		{"strength", func(f *ir.Func) *ir.Func { return simplify.ReduceStrength(f, t.Traits) }},
		{"parity", func(f *ir.Func) *ir.Func { return narrow.ByParity(f, t.Traits) }},
		{"frame", refuseLargeFrame},
		{"preempt", preempt.Run},
		{"checks", checks.Lower},
		{"legalize", t.Legalize},
		{"lower", t.Lower},
		{"address", func(f *ir.Func) *ir.Func { return address.Run(f, t.IndexScales) }},
		{"schedule", func(f *ir.Func) *ir.Func { return schedule.Run(f, t.VectorRegisters) }},
	}
}

// Stage is a function after a pass.
type Stage struct {
	Index int // of the pass in its list
	Pass  string
	Func  *ir.Func
}

// Inspector may refuse what a target's passes made; a nil one never does. The checkpoints are the function after vectorize,
// and at the last stage that has none of the target's own instructions.
type Inspector func(t *target.Target, checkpoints []Stage) error

// Tamper is for tests of the self-check. If set, it may replace what any pass gives.
var Tamper func(Stage) *ir.Func

// Prepare runs the shared passes. A kernel's needs are then final.
func Prepare(f *ir.Func) (*ir.Func, error) { return Apply(f, Shared()) }

// Compile turns a prepared function, which it leaves as it is, into assembly for t.
func Compile(prepared *ir.Func, t *target.Target, link target.Link, inspect Inspector) (*target.Code, []vectorize.Report, error) {
	f, reports, err := Finish(prepared, t, inspect)
	if err != nil {
		return nil, nil, err
	}
	code, err := t.Assemble(f, link)
	return code, reports, err
}

// Finish runs the passes for t, and returns what Assemble takes.
func Finish(prepared *ir.Func, t *target.Target, inspect Inspector) (*ir.Func, []vectorize.Report, error) {
	var reports []vectorize.Report
	var vectorized, portable Stage
	f, err := Trace(prepared, For(t, &reports), func(stage Stage) {
		if stage.Pass == Vectorize {
			vectorized = stage
		}
		if !stage.Func.Body.Has(ir.Native.Is) {
			portable = stage
		}
	})
	if err == nil && inspect != nil {
		err = inspect(t, []Stage{vectorized, portable})
	}
	return f, reports, err
}

// Apply runs passes in order, and verifies what each one gives.
func Apply(f *ir.Func, passes []Pass) (*ir.Func, error) { return Trace(f, passes, func(Stage) {}) }

// Trace is Apply that shows each stage to watch.
func Trace(f *ir.Func, passes []Pass, watch func(Stage)) (_ *ir.Func, err error) {
	defer ir.Catch(&err)
	dump := os.Getenv(DumpVar) == f.Name
	for i, pass := range passes {
		f = pass.Run(f)
		if Tamper != nil {
			f = Tamper(Stage{i, pass.Name, f})
		}
		if dump {
			fmt.Fprintf(os.Stderr, "after %s: %s\n", pass.Name, f)
		}
		if err := ir.Verify(f); err != nil {
			panic(fmt.Errorf("after %s: %w", pass.Name, err))
		}
		watch(Stage{i, pass.Name, f})
	}
	return f, nil
}
