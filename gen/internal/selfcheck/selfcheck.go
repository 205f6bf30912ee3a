// Package selfcheck validates each compilation: it interprets the front end's IR and a target's IR on the same
// inputs, and compares what they do.
//
// The inputs depend on the function's signature and IR alone, and all limits are counted in the interpreter's
// steps, so the verdict is the same on every machine. It raises no alarm over what the manual leaves open.
package selfcheck

import (
	"errors"
	"os"
	"sync"

	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/ir/interp"
	"github.com/lanes/lanes/gen/internal/pass"
)

// SwitchVar names the environment variable that turns the check off, when it is "off".
const SwitchVar = "LANES_SELFCHECK"

// Effort bounds the check of one variant.
type Effort struct {
	Inputs int
	// Fuel is the steps for each operation of the variant. The time to compile it grows with that number too.
	Fuel int64
}

// Default returns the effort of generation, which takes less time than the rest of it.
func Default() Effort {
	if os.Getenv(SwitchVar) == "off" {
		return Effort{}
	}
	return Effort{Inputs: 128, Fuel: 1300}
}

// leastSize stands for the work of compiling an empty function, in operations.
const leastSize = 100

// Checker checks the variants that are made from one lowering. They may be checked concurrently.
type Checker struct {
	lowered  *front.Lowered
	prepared *ir.Func
	args     []front.Arg // of prepared
	effort   Effort

	mu     sync.Mutex
	search *search // made when it is first needed
}

// New returns a checker for what is compiled from prepared, which came from lowered and takes args.
func New(lowered *front.Lowered, prepared *ir.Func, args []front.Arg, effort Effort) *Checker {
	return &Checker{lowered: lowered, prepared: prepared, args: args, effort: effort}
}

// Check is a pipeline.Inspector. Its error is a *Difference.
func (c *Checker) Check(t *target.Target, checkpoints []pass.Stage) error {
	if c.effort.Inputs == 0 {
		return nil
	}
	var subjects []*subject
	for _, stage := range checkpoints {
		subjects = append(subjects, newSubject(stage.Func, c.args, false))
	}
	fuel := c.effort.Fuel * int64(leastSize+checkpoints[len(checkpoints)-1].Func.Body.Size())
	j := &judge{patient: true}
	for i := 0; i < c.effort.Inputs && j.spent < fuel; i++ {
		trial := c.trial(i)
		if trial == nil {
			break
		}
		j.begin(trial)
		if fault, faulty := errors.AsType[*interp.Fault](trial.want.Err); faulty {
			return c.difference(t, frontEnd, trial, faultSymptom(fault))
		}
		for k, s := range subjects {
			if found := j.compare(s); found != nil {
				trial, found = c.shrink(s, trial, found)
				return c.blame(t, checkpoints[k], trial, found)
			}
		}
	}
	return nil
}

// trial returns the ith input and its reference run, or nil if there are no more.
func (c *Checker) trial(i int) *trial {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.search == nil {
		c.search = newSearch(c.lowered, c.prepared, c.effort)
	}
	return c.search.trial(i)
}
