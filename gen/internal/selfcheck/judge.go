package selfcheck

import (
	"errors"
	"fmt"
	"go/token"
	"slices"

	"github.com/lanes/lanes/gen/internal/pass/parallel"

	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/ir/interp"
)

// subject is a function at some stage, ready to run.
type subject struct {
	f       *ir.Func
	program *interp.Program
	args    []front.Arg
	perItem bool // a kernel before the barriers pass
}

func newSubject(f *ir.Func, args []front.Arg, perItem bool) *subject {
	return &subject{f, interp.Decode(f), args, perItem}
}

// run calls the function on a copy of an input.
func (s *subject) run(m interp.Machine, in *input) (*interp.Outcome, *memory) {
	memory := in.instantiate()
	args := memory.arguments(s.args)
	switch {
	case s.f.Spread != nil: // a zero frame asks for the whole loop, whose code the chunks run too
		frame := interp.NewObject(1<<40, make([]byte, parallel.FrameSize))
		return m.Call(s.program, slices.Insert(args, 0, frame.Start())), memory
	case s.f.Kernel == nil:
		return m.Call(s.program, args), memory
	case s.perItem:
		return m.CallItems(s.program, &in.frame, args), memory
	}
	return m.CallBox(s.program, &in.frame, args), memory
}

// symptom is how a run went wrong.
type symptom struct {
	text string
	pos  token.Pos // of the operation that showed it, if there is one
}

func symptomf(pos token.Pos, format string, args ...any) *symptom {
	return &symptom{fmt.Sprintf(format, args...), pos}
}

func faultSymptom(f *interp.Fault) *symptom {
	return symptomf(f.Op.Pos, "%s: %s", f.Op.Op, f.Problem)
}

// Compiled code may do more work than its source: whole vectors for one element, and iterations of an inner loop
// for lanes that turn out not to count. It first gets the usual steps. The first time that those are not enough,
// it gets a long run, in which it hangs if one loop goes on for longer than any in correct code.
const (
	usualRatio = 20
	usualExtra = 50_000

	tripRatio   = 4         // iterations for each step of the source
	wastedTrips = 4 * 65536 // more than the vectoriser lets an inner loop run ahead
	longSteps   = 300_000_000
)

// judge compares runs with a trial's reference run.
type judge struct {
	spent   int64
	patient bool // there has been no long run yet

	*trial
	steps   int64 // the most that a right run of the trial has taken
	dropped bool  // the trial is too costly for later stages
}

func (j *judge) begin(t *trial) {
	const variants = 3 // that share the cost of a trial
	j.trial, j.steps, j.dropped = t, t.want.Steps, false
	j.spent += t.cost / variants
}

// compare returns how s differs from the reference, or nil.
func (j *judge) compare(s *subject) *symptom {
	if j.dropped {
		return nil
	}
	_, panics := errors.AsType[*interp.Panic](j.want.Err)
	loose := panics && (s.f.Kernel != nil || s.f.LoosePanics)
	base := j.steps + ownMemory(s.f, j.input)

	got, memory := s.run(interp.Machine{StepLimit: usualRatio*base + usualExtra}, j.input)
	j.spent += got.Steps + j.input.steps()
	j.dropped = errors.Is(got.Err, interp.ErrStepLimit)
	if j.dropped && j.patient && !loose && !j.want.Unspecified {
		trips := tripRatio*base + wastedTrips
		got, memory = s.run(interp.Machine{StepLimit: longSteps, ForLimit: trips, LoopLimit: trips}, j.input)
		j.patient = false
		if errors.Is(got.Err, interp.ErrTripLimit) {
			return symptomf(token.NoPos, "a loop is still running after %d iterations, where the source ends after %d steps", trips, j.want.Steps)
		}
	}
	j.steps = max(j.steps, got.Steps)

	if fault, faulty := errors.AsType[*interp.Fault](got.Err); faulty {
		return faultSymptom(fault)
	}
	if j.want.Unspecified || errors.Is(got.Err, interp.ErrStepLimit) || errors.Is(got.Err, interp.ErrMemoryLimit) {
		return nil
	}
	if found := j.compareEnding(s, got, loose); found != nil || loose {
		return found
	}
	return j.compareMemory(memory, panics)
}

// ownMemory returns the steps that a kernel may take to clear the memory that its source gets cleared.
func ownMemory(f *ir.Func, in *input) int64 {
	if f.Kernel == nil {
		return 0
	}
	return (int64(f.Kernel.LocalBytes+f.Kernel.ScratchBytes) + in.frame.DynamicSize) / 4
}

func (j *judge) compareEnding(s *subject, got *interp.Outcome, loose bool) *symptom {
	want, panics := errors.AsType[*interp.Panic](j.want.Err)
	raised, raises := errors.AsType[*interp.Panic](got.Err)
	switch {
	case got.Err != nil && !raises:
		return symptomf(token.NoPos, "%v", got.Err)
	case panics && !raises:
		return symptomf(want.Op.Pos, "it returns, where the source has a %v", want)
	case raises && !panics:
		return symptomf(raised.Op.Pos, "it has a %v, where the source returns", raised)
	case panics && !loose && (raised.Site != want.Site || raised.A != want.A || raised.B != want.B):
		return symptomf(want.Op.Pos, "it has a %v, where the source has a %v", raised, want)
	}
	for i, result := range got.Results {
		if k := s.f.Body.Out[i].Type.Kind; k != ir.Ptr && !j.want.AdmitsResult(i, k, result) {
			return symptomf(token.NoPos, "it returns %s, where the source returns %s",
				formatNumber(k, true, result.Lanes[0]), formatNumber(k, true, j.want.Results[i].Lanes[0]))
		}
	}
	return nil
}

func (j *judge) compareMemory(got *memory, panics bool) *symptom {
	for i, e := range j.input.extents {
		if e.readOnly || panics && e.node.variable.isResult {
			continue
		}
		want, have := j.after.objects[i].Bytes, got.objects[i].Bytes
		if at := j.want.Mismatch(e.address(), want, have); at >= 0 {
			place, number, start := j.input.locate(&e, int64(at))
			return symptomf(token.NoPos, "%s%s is %s, where the source leaves %s",
				either(panics, "after the panic ", ""), place, number.format(have[start:]), number.format(want[start:]))
		}
	}
	return nil
}

func either[T any](cond bool, x, y T) T {
	if cond {
		return x
	}
	return y
}
