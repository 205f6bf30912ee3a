// Package plan decides whether and how a loop goes across the lanes: how each value changes from lane to lane, which
// dependences need a test at run time, the form of each access and recurrence, and the widths. It makes no code.
package plan

import (
	"errors"
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/ranges"
	"github.com/lanes/lanes/gen/internal/analysis/recur"
	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/ir"
)

// Set is a set of values.
type Set map[*ir.Value]bool

// Plan is all that is known of one loop before any vector code is made.
type Plan struct {
	*Function
	*recur.Analysis           // of the carried values
	Loop            *ir.Value // nil for a Map
	Body            *ir.Region

	exits  []*ir.Value // of loop
	stores []*ir.Value // the Stores in loop

	maskBytes map[*ir.Value]int // what MaskBytes has found
	Shapes    map[*ir.Value]Shape
	Invariant Set // computed once, in the guard
	ofCounter Set // a pure function of the counter and invariants
	Assumed   []Assumption

	Anchor     affine.Linear // of the Periodic values
	Periodic   map[*ir.Value]*Periodic
	Alignment  int64 // what the Anchor is a multiple of where the vector loops start, or 0
	leastLanes int

	Hoisted     Set // checks that the guard answers for
	admitted    Set // points at the top of the body up to which it answers for all
	Speculative Set // loads that cannot fault in any lane, active or not

	Checking                Checking
	ignoresPanics           bool // it is made only to tell whether they are all that stands in the way
	keepsLoads              bool // invariant ones too stay in the loop
	early                   Set  // what a speculative pass acts on
	Budgeted, BudgetedAhead Set  // inner loops whose iterations are counted

	tested, testedUpTo map[*ir.Value]uint64 // the carried values that a check or an exit tests; and all in its region up to it
	Carried            []recur.Recurrence
	unchanged          []*recur.Unchanged
	Seldom             *recur.Seldom // nil if it carries none
	Scans              []*recur.Scan
	buffers            []*CompressBuffer

	Accesses            []*Access
	AccessOf            map[*ir.Value]*Access
	Updates             *Updates // nil if it has none
	Appends             *Appends // likewise
	Forwardings         []*Forwarding
	Tests               []OverlapTest
	LateTests           map[*Access][]*Access // loads that are tested against stores on every vector iteration
	Widths              []int                 // of the vector loops
	maxLanes            int
	NeedsScalarEpilogue bool // a load reads on into the next iteration's element
	Descends            bool // all its vectors run down through memory, and it stores some
	Chained             bool // the body is a long chain of multiplications
	SingleIteration     bool // one vector iteration takes all the iterations
	breakEven           int  // fewer iterations stay scalar
	Prologue            int  // scalar iterations in front of the guard
	Probe               int  // the lanes of a single vector iteration in front of a search's widest loop

	Notes    []Note
	obstacle NoteKind // what a refusal is about
}

// Function is what the plans for the loops of one function share.
type Function struct {
	source *ir.Func
	Target *target.Target
	Ranges *ranges.Analysis
	uses   []int // by ID
}

// NewFunction analyses f, to plan its loops for t.
func NewFunction(f *ir.Func, t *target.Target) *Function {
	return &Function{source: f, Target: t, Ranges: ranges.Analyze(f), uses: f.Uses()}
}

// PlanMap plans the region of a Map, which has no loop around it.
func (f *Function) PlanMap(m *ir.Value) *Plan {
	p := f.newPlan(m)
	p.findShapes()
	p.refuseUnspreadable()
	p.findAccesses()
	p.planAccesses()
	return p
}

func (f *Function) newPlan(owner *ir.Value) *Plan {
	p := &Plan{
		Function: f, Body: owner.Body(), maxLanes: ir.MaxLoopLanes, obstacle: Unsupported, maskBytes: map[*ir.Value]int{},
		Shapes: map[*ir.Value]Shape{}, Invariant: Set{}, ofCounter: Set{}, Hoisted: Set{}, Speculative: Set{},
		admitted: Set{}, Budgeted: Set{}, BudgetedAhead: Set{}, tested: map[*ir.Value]uint64{}, testedUpTo: map[*ir.Value]uint64{},
		Periodic: map[*ir.Value]*Periodic{},
		AccessOf: map[*ir.Value]*Access{}, LateTests: map[*Access][]*Access{},
	}
	p.Analysis = recur.New(f.source, owner, p.Hoisted)
	return p
}

// WithFast returns f as it would be with the option fast.
func (f *Function) WithFast() *Function {
	source, fast := *f.source, *f
	source.Fast, fast.source = true, &source
	return &fast
}

// PlanLoop plans a For of step 1. If the plan has no Widths then the loop stays scalar, and its Notes say why.
// The error is the refusal that a mark on the loop then gets, if it gets one.
func (f *Function) PlanLoop(loop *ir.Value) (*Plan, error) {
	p := f.newPlan(loop)
	if p.analyse(loop) == nil {
		// Only a mark may change which panic is raised.
		if p.Checking == ChecksPanic && (loop.Auto || !loop.Spreads()) {
			p.leaveScalar(Note{loop.Pos, KeptForPanics})
		}
		return p, nil
	}
	// It is no error if only the order of its panics keeps it from the lanes.
	p = f.newPlan(loop)
	// Items are independent, so only a load that leaves the loop can conflict with a store.
	p.ignoresPanics, p.keepsLoads = true, loop.Mode == ir.Items
	err := p.analyse(loop)
	if refusal, ok := errors.AsType[*ir.Error](err); ok {
		p.leaveScalar(Note{refusal.Pos, p.obstacle})
	} else if !p.keepsLoads {
		p.leaveScalar(Note{loop.Pos, KeptForPanics})
	}
	return p, err
}

func (p *Plan) leaveScalar(why Note) { p.Widths, p.Notes = nil, []Note{why} }

// isLoop reports whether the plan is for a loop of the source, and not for work-items, a copy or a Map.
func (p *Plan) isLoop() bool {
	return p.Loop != nil && p.Loop.Mode != ir.Items && p.Loop.Mode != ir.Bulk
}

func (p *Plan) analyse(loop *ir.Value) (err error) {
	defer ir.Catch(&err)
	p.Loop, p.exits = loop, loop.Exits()
	p.Body.Walk(func(v *ir.Value) {
		if v.Op == ir.Store {
			p.stores = append(p.stores, v)
		}
	})
	p.findAnchor()
	p.findShapes()
	p.refuseUnspreadable()
	p.findAccesses()
	p.findUpdates()
	p.Checking = p.findChecking()
	p.classifyCarried()
	p.findAppends()
	p.planAccesses()
	p.findDependences()
	p.findForwardings()
	p.findBudgets()
	p.chooseWidths()
	p.fitPeriods()
	p.findBuffers()
	p.Descends = p.descends()
	p.noteSlowOperations()
	return nil
}

func (p *Plan) refuseUnspreadable() {
	p.Body.Walk(func(v *ir.Value) {
		isVarying := func(v *ir.Value) bool { return !p.Uniform(v) }
		holdsVector := v.Type.IsVector() || slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return arg.Type.IsVector() })
		if holdsVector && (v.Op.Writes() || v.Regions != nil || slices.ContainsFunc(v.Args, isVarying)) {
			panic(ir.Errorf(v.Pos, "a Vec cannot be used inside a marked loop, whose iterations already fill the lanes; "+
				"remove the mark, or work on single elements"))
		}
		if v.Op == ir.AliasScope { // it vouches for one iteration, and not for several at once
			panic(ir.Errorf(v.Pos, "the loop around this one cannot be vectorised"))
		}
		for _, def := range v.Defs() {
			if def.Type.Kind != ir.Ptr {
				continue
			}
			if isVarying(def) {
				p.maxLanes = min(p.maxLanes, laneByLaneWidth)
			}
			if def.Op == ir.Result && isVarying(def) || def.Op != ir.Span && p.choosesPrivate(def) {
				panic(ir.Errorf(v.Pos, "each lane would choose another slice or array here; choose an index into one slice instead"))
			}
		}
	})
}

func (p *Plan) choosesPrivate(ptr *ir.Value) bool {
	choices := ir.Choices(ptr)
	if ptr.Op == ir.Result && ptr.Owner.IsLoop() {
		choices = slices.Concat(ptr.Owner.Args, ptr.Owner.Body().Out)
	}
	return slices.ContainsFunc(choices, p.IsPrivate)
}

// IsPrivate reports whether ptr points into an array that each iteration has for itself.
func (p *Plan) IsPrivate(ptr *ir.Value) bool {
	return ptr.Root().Op == ir.Alloca && p.Body.Contains(ptr.Root())
}

// note records what costs time at v, unless it is on a path that is rarely taken.
func (p *Plan) note(v *ir.Value, kind NoteKind) {
	for r := v.Region; r != nil && r.Depth > p.Body.Depth; r = r.Parent {
		if r.Role == ir.Cold {
			return
		}
	}
	if n := (Note{v.Pos, kind}); !slices.Contains(p.Notes, n) {
		p.Notes = append(p.Notes, n)
	}
}
