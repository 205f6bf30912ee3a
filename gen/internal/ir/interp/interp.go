// Package interp runs IR at any stage of the pipeline, so that a test can name the pass that broke it.
//
// It is strict where hardware is lenient: an access outside its object or its Span, a zero
// divisor and a counter that wraps are errors, and fresh memory holds garbage.
package interp

import (
	"errors"
	"fmt"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// Panic is the error of a run that reached a Panic or failed a Check.
type Panic struct {
	Site, A, B int64
	Item       int64 // in a kernel, the item's linear id
}

func (p *Panic) Error() string { return fmt.Sprintf("panic at site %d with %d, %d", p.Site, p.A, p.B) }

// Errors that a run wraps. Any other but a *Panic means that the IR did what no program may.
var (
	ErrStepLimit  = errors.New("too many steps")
	ErrDivergence = errors.New("the items do not all reach the same barrier")
)

// DefaultStepLimit is some seconds of work.
const DefaultStepLimit = 50_000_000

// Machine runs functions. The zero value is ready.
type Machine struct {
	StepLimit int             // operations and loop trips in one run; DefaultStepLimit if 0
	Trace     func(*ir.Value) // if set, sees each operation before it runs
}

// Run calls a plain function with a zero Machine.
func Run(f *ir.Func, args ...Value) ([]Value, error) { return Machine{}.Run(f, args...) }

// Run calls f and returns its results. Memory is changed in place.
func (m Machine) Run(f *ir.Func, args ...Value) ([]Value, error) {
	return m.newRun().newThread(f).call(args)
}

// run is what the threads of one call share.
type run struct {
	Machine
	steps int
}

func (m Machine) newRun() *run {
	if m.StepLimit == 0 {
		m.StepLimit = DefaultStepLimit
	}
	return &run{Machine: m}
}

// thread is one call of a function.
type thread struct {
	*run
	f      *ir.Func
	values []Value // by ID
	item   *item   // nil unless work-item operations may run
}

func (r *run) newThread(f *ir.Func) *thread {
	return &thread{run: r, f: f, values: make([]Value, f.NumValues())}
}

// abort unwinds a thread.
type abort struct{ err error }

func fail(v *ir.Value, format string, args ...any) {
	panic(abort{fmt.Errorf("%s: %w", v.Describe(), fmt.Errorf(format, args...))})
}

func (t *thread) call(args []Value) (results []Value, err error) {
	params := t.f.Body.Params
	if len(args) != len(params) {
		return nil, fmt.Errorf("%s takes %d arguments, not %d", t.f.Name, len(params), len(args))
	}
	defer func() {
		switch r := recover().(type) {
		case nil:
		case abort:
			err = r.err
		default:
			panic(r)
		}
	}()
	for i, p := range params {
		arg := args[i]
		arg.Lanes = wrap(p.Type.Kind, slices.Clone(arg.Lanes))
		t.values[p.ID] = arg
	}
	results, _ = t.region(t.f.Body)
	return results, nil
}

func wrap(k ir.Kind, lanes []uint64) []uint64 {
	for i, x := range lanes {
		lanes[i] = k.Wrap(x)
	}
	return lanes
}

func (t *thread) get(v *ir.Value) Value {
	if v.Op == ir.Const {
		return Bits(v.Table...)
	}
	x := t.values[v.ID]
	if x.Lanes == nil {
		fail(v, "used before it is defined")
	}
	return x
}

func (t *thread) getAll(values []*ir.Value) []Value {
	all := make([]Value, len(values))
	for i, v := range values {
		all[i] = t.get(v)
	}
	return all
}

func (t *thread) setAll(values []*ir.Value, to []Value) {
	for i, v := range values {
		t.values[v.ID] = to[i]
	}
}

func (t *thread) step(v *ir.Value) {
	if t.steps++; t.steps > t.StepLimit {
		fail(v, "%w", ErrStepLimit)
	}
}

// region returns the outputs of r, or the values of the Exit that left it.
func (t *thread) region(r *ir.Region) (out []Value, exited bool) {
	for _, v := range r.Ops {
		t.step(v)
		if t.Trace != nil {
			t.Trace(v)
		}
		args := t.getAll(v.Args)
		switch v.Op {
		case ir.Exit:
			if last := len(args) - 1; args[last].Int() != 0 {
				return args[:last], true
			}
		case ir.If:
			results, _ := t.region(v.Regions[1-args[0].Int()])
			t.setAll(v.Results, results)
		case ir.For, ir.Loop:
			t.loop(v, args)
		default:
			t.values[v.ID] = t.operate(v, args)
		}
	}
	return t.getAll(r.Out), false
}

func (t *thread) loop(v *ir.Value, args []Value) {
	body, carried := v.Body(), args[:len(v.Results)]
	var i, end int64 = 0, 1
	if v.Op == ir.For {
		i, end = args[len(carried)].Int(), args[len(carried)+1].Int()
	}
	for i < end {
		t.step(v)
		t.setAll(body.Params, carried)
		if v.Op == ir.For {
			t.values[body.Index.ID] = Int(i)
		}
		var exited bool
		if carried, exited = t.region(body); exited {
			break
		}
		if v.Op == ir.For {
			if i+v.Aux < i {
				fail(v, "the counter wraps")
			}
			i += v.Aux
		}
	}
	t.setAll(v.Results, carried)
	if v.Op == ir.For {
		t.values[v.Final.ID] = Int(i)
	}
}

func (t *thread) operate(v *ir.Value, args []Value) Value {
	switch v.Op {
	case ir.Map:
		return t.mapLanes(v, args)
	case ir.Check, ir.Implied:
		if args[0].Int() == 0 {
			raise(v, args[1:])
		}
		return Value{}
	case ir.Panic:
		raise(v, args)
	case ir.Poll, ir.Prefetch, ir.Precheck:
		return Value{}
	case ir.Active:
		lanes := slices.Clone(args[0].Lanes)
		for i := range lanes {
			lanes[i] &= args[1].Lanes[i]
		}
		return Bits(lanes...)
	case ir.Alloca, ir.Data, ir.Span, ir.PtrAdd, ir.PtrDiff, ir.Addr:
		return pointerOp(v, args)
	case ir.BoxField:
		return place{v, t.get(t.f.Body.Params[0]), v.Aux}.load(v.Type)
	case ir.LocalID, ir.ArenaOffset, ir.Barrier, ir.Collective:
		return t.itemOp(v, args)
	case ir.Select:
		if v.Type.Kind == ir.Ptr {
			return args[2-args[0].Int()]
		}
	}
	if v.Op.Reads() || v.Op.Writes() {
		return access(v, args)
	}
	lanes := make([][]uint64, len(args))
	for i, arg := range args {
		lanes[i] = arg.Lanes
	}
	out, ok := ir.Eval(v, lanes)
	if !ok {
		fail(v, "has no value for %v", args)
	}
	return Bits(out...)
}

func raise(v *ir.Value, args []Value) {
	p := &Panic{Site: v.Aux, A: args[0].Int(), B: args[1].Int()}
	if len(args) > 2 {
		p.Item = args[2].Int()
	}
	panic(abort{p})
}

func (t *thread) mapLanes(v *ir.Value, vectors []Value) Value {
	lanes := make([]uint64, v.Type.Count())
	for i := range lanes {
		for j, p := range v.Body().Params {
			t.values[p.ID] = Bits(vectors[j].Lanes[i])
		}
		out, _ := t.region(v.Body())
		lanes[i] = out[0].Lanes[0]
	}
	return Bits(lanes...)
}
