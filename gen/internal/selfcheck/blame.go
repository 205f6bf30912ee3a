package selfcheck

import (
	"errors"
	"fmt"
	"go/token"
	"strings"

	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/ir/interp"
	"github.com/lanes/lanes/gen/internal/pass"
	"github.com/lanes/lanes/gen/internal/pass/vectorize"
	"github.com/lanes/lanes/gen/internal/pipeline"
)

// frontEnd is the Pass of a Difference when the front end's own IR does what no program may.
const frontEnd = "front"

// Difference is a fault of the compiler: an input on which compiled code does not do what its source does.
type Difference struct {
	Func    string
	Pass    string // the first after which the IR is wrong
	ISA     string
	Symptom string
	Pos     token.Pos // of the operation that shows the symptom, if there is one
	Input   []string  // a line for each variable
}

func (d *Difference) Error() string {
	return fmt.Sprintf("internal compiler error in %s, please report it: the self-check fails after pass %s for %s\n\t%s\n\ton this input:\n\t\t%s",
		d.Func, d.Pass, d.ISA, d.Symptom, strings.Join(d.Input, "\n\t\t"))
}

// Unwrap returns the difference in the form that is shown to the user.
func (d *Difference) Unwrap() error {
	return &ir.Error{Message: d.Error(), Other: d.Pos, OtherMessage: "the fault shows here"}
}

func (c *Checker) difference(t *target.Target, pass string, trial *trial, found *symptom) *Difference {
	isa := strings.Join(append([]string{t.ISA}, t.Features.Names()...), "+")
	return &Difference{c.lowered.Func.Name, pass, isa, found.text, found.pos, trial.input.describe()}
}

// shrink returns a trial with the shortest slices on which s still goes wrong.
func (c *Checker) shrink(s *subject, wrong *trial, found *symptom) (*trial, *symptom) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for length := int64(1); length < wrong.recipe.n; length *= 2 {
		r := wrong.recipe.clone()
		for i := range r.choices {
			r.choices[i].length = min(r.choices[i].length, length)
		}
		shorter, j := c.search.run(r), &judge{patient: true}
		if _, faulty := errors.AsType[*interp.Fault](shorter.want.Err); faulty || !shorter.ended() {
			continue
		}
		j.begin(shorter)
		if again := j.compare(s); again != nil {
			return shorter, again
		}
	}
	return wrong, found
}

// blame compiles the function again, and runs the trial after each pass up to the one at which it was found wrong.
// The pass at fault is the one from which it stays wrong: between the checkpoints, Spans may be out of date.
func (c *Checker) blame(t *target.Target, wrong pass.Stage, trial *trial, found *symptom) error {
	var first *Difference
	perItem, args := true, c.lowered.Args
	j := &judge{}
	j.begin(trial)
	watch := func(stage pass.Stage) {
		perItem = perItem && stage.Pass != pipeline.ItemLoops
		f := *stage.Func
		f.LoosePanics = wrong.Func.LoosePanics
		j.patient, j.dropped = true, false
		switch again := j.compare(newSubject(&f, args, perItem)); {
		case again == nil:
			first = nil
		case first == nil:
			first = c.difference(t, stage.Pass, trial, again)
		}
	}
	if _, err := pass.Trace(c.lowered.Func, pipeline.Shared(), watch); err != nil {
		return err
	}
	args = c.args
	if _, err := pass.Trace(c.prepared, pipeline.For(t, new([]vectorize.Report))[:wrong.Index+1], watch); err != nil {
		return err
	}
	if first == nil {
		return c.difference(t, wrong.Pass, trial, found)
	}
	return first
}
