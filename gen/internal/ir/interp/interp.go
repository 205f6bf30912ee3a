// Package interp runs IR at any stage of the pipeline, short of a target's own instructions.
//
// It is strict where hardware is lenient. An access outside its object or any of its Spans, a zero divisor and
// a counter that wraps are faults, and fresh memory holds garbage. The inactive lanes of a masked load are poison,
// and it is a fault for poison to matter; poison.go has the rules.
//
// A reference run also finds out what the language leaves open, so that another run can be compared with it
// without false alarms; see reference.go.
package interp

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// Panic is the error of a run that reached a Panic or failed a Check.
type Panic struct {
	Site, A, B int64
	Item       int64 // in a kernel, the item's linear id
	Op         *ir.Value
}

func (p *Panic) Error() string { return fmt.Sprintf("panic at site %d with %d, %d", p.Site, p.A, p.B) }

// Fault is the error of a run that did what no program may.
type Fault struct {
	Op      *ir.Value
	Problem string
}

func (f *Fault) Error() string { return f.Op.Describe() + ": " + f.Problem }

// The other errors of a run.
var (
	ErrStepLimit   = errors.New("too many steps")
	ErrTripLimit   = errors.New("too many iterations")
	ErrMemoryLimit = errors.New("too much memory")
	ErrDivergence  = errors.New("the items do not all reach the same barrier")
)

const (
	// DefaultStepLimit is some seconds of work.
	DefaultStepLimit = 200_000_000
	// memoryLimit bounds the bytes that one run takes for frames, registers and a group's memory.
	memoryLimit = 32 << 20
)

// A step is about the time of one scalar operation, or of so many lanes or bytes.
const (
	lanesPerStep = 4
	BytesPerStep = 64
)

// Machine runs functions. The zero value is ready.
type Machine struct {
	StepLimit int64 // DefaultStepLimit if 0
	// The most iterations of a For, and of a Loop, each time that it is entered. There is no limit if it is 0.
	ForLimit, LoopLimit int64
	Reference           bool
}

// Outcome is how a run ended. Memory is changed in place.
type Outcome struct {
	Results []Value
	Err     error
	Steps   int64
	// Unspecified says that a reference run took a path that others need not take.
	Unspecified bool

	results []cell
	shadow  shadow
}

// Run calls a plain function with a zero Machine.
func Run(f *ir.Func, args ...Value) ([]Value, error) { return Machine{}.Run(f, args...) }

// Run is Call for a function that runs once.
func (m Machine) Run(f *ir.Func, args ...Value) ([]Value, error) {
	outcome := m.Call(Decode(f), args)
	return outcome.Results, outcome.Err
}

// Call runs a plain function.
func (m Machine) Call(p *Program, args []Value) *Outcome {
	r := m.newRun(p)
	r.Err = catch(func() { r.call(args) })
	return r.Outcome
}

// run is what the threads of one call share.
type run struct {
	Machine
	*Outcome
	program *Program

	allocated int64
	fresh     int64     // the next free address
	objects   []*Object // by the number that pointers hold; 0 is none
	numbers   map[*Object]uint64
	races     *races
	atomics   map[int64]atomicKind // of a reference run, by word
}

func (m Machine) newRun(p *Program) *run {
	m.StepLimit = cmp.Or(m.StepLimit, DefaultStepLimit)
	return &run{
		Machine: m, Outcome: &Outcome{}, program: p,
		fresh: firstFreshAddress, objects: []*Object{nil}, numbers: map[*Object]uint64{nil: 0},
	}
}

func (r *run) call(args []Value) {
	t := r.thread(0)
	t.start(args)
	t.block(r.program.body)
	for _, out := range r.program.f.Body.Out {
		at := r.program.operandOf(out)
		result := Value{Lanes: slices.Clone(t.lanes(at))}
		if out.Type.Kind == ir.Ptr {
			result = t.pointerValue(at.slot)
		}
		if !r.Reference {
			t.observe(out, at, "the caller")
		}
		r.Results, r.results = append(r.Results, result), append(r.results, t.cell(at.slot))
	}
}

func (r *run) spend(steps int64) {
	r.Steps += steps
	if r.Steps > r.StepLimit {
		panic(abort{ErrStepLimit})
	}
}

// reserve accounts for memory before it is taken.
func (r *run) reserve(bytes int64) {
	r.allocated += bytes
	if r.allocated > memoryLimit {
		panic(abort{ErrMemoryLimit})
	}
}

// abort unwinds a thread.
type abort struct{ err error }

func fail(v *ir.Value, format string, args ...any) {
	panic(abort{&Fault{v, fmt.Sprintf(format, args...)}})
}

// catch returns the error with which work aborts.
func catch(work func()) (err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case abort:
			err = r.err
		default:
			panic(r)
		}
	}()
	work()
	return nil
}
