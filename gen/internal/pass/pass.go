// Package pass runs lists of passes. Each pass is a package below this one.
package pass

import (
	"fmt"
	"os"

	"github.com/lanes/lanes/gen/internal/ir"
)

// DumpVar names the environment variable that makes Trace print one function after each pass.
const DumpVar = "LANES_DUMP"

// Pass is one step. It may panic with an *ir.Error.
type Pass struct {
	Name string
	Run  func(*ir.Func) *ir.Func
}

// New names a pass.
func New(name string, run func(*ir.Func) *ir.Func) Pass { return Pass{name, run} }

// Stage is a function after a pass.
type Stage struct {
	Index int // of the pass in its list
	Pass  string
	Func  *ir.Func
}

// Tamper is for tests of the self-check. If set, it may replace what any pass gives.
var Tamper func(Stage) *ir.Func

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
