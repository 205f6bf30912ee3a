package vectorize

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

type set map[*ir.Value]bool

// plan is all that is known of one loop before any vector code is made.
type plan struct {
	*vectorizer
	loop *ir.Value // nil for a Map
	body *ir.Region

	exits  []*ir.Value // of loop
	stores []*ir.Value // the Stores in loop

	shapes    map[*ir.Value]shape
	invariant set // computed once, in the guard
	ofCounter set // a pure function of the counter and invariants
	assumed   []assumption

	hoisted     set // checks that the guard answers for
	admitted    set // points at the top of the body up to which it answers for all
	speculative set // loads that cannot fault in any lane, active or not

	checking              checking
	ignoresPanics         bool // it is made only to tell whether they are all that stands in the way
	keepsLoads            bool // invariant ones too stay in the loop
	early                 set  // what a dry run acts on
	budgeted, budgetedDry set  // inner loops whose trips are counted

	depends            map[*ir.Value]uint64 // the carried values that a value follows from, as bits
	tested, testedUpTo map[*ir.Value]uint64 // those that a check or an exit tests; and all in its region up to it
	carried            []recurrence
	unchanged          []*assumedUnchanged
	scans              []*scan
	buffers            []*compressBuffer

	accesses            []*access
	accessOf            map[*ir.Value]*access
	tests               []overlapTest
	lateTests           map[*access][]*access // loads that are tested against stores on every trip
	widths              []int                 // of the vector loops
	maxLanes            int
	needsScalarEpilogue bool // a load reads on into the next iteration's element
	chained             bool // the body is a long chain of multiplications
	singleIteration     bool // one trip takes all the iterations
	guardAdmitsAll      bool // the guard gives the vector loops every iteration, if there are leastTrips
	noScalarRemainder   bool // the guard and what it holds leave no iteration undone

	notes []Note
}

func (v *vectorizer) newPlan(body *ir.Region) *plan {
	return &plan{
		vectorizer: v, body: body, maxLanes: ir.MaxLoopLanes,
		shapes: map[*ir.Value]shape{}, invariant: set{}, ofCounter: set{}, hoisted: set{}, speculative: set{},
		admitted: set{}, budgeted: set{}, budgetedDry: set{}, tested: map[*ir.Value]uint64{}, testedUpTo: map[*ir.Value]uint64{},
		accessOf: map[*ir.Value]*access{}, lateTests: map[*access][]*access{},
	}
}

// planLoop leaves a loop scalar if only the order of its panics keeps it from the lanes.
func (v *vectorizer) planLoop(loop *ir.Value) (*plan, error) {
	p := v.newPlan(loop.Body())
	if p.analyse(loop) == nil {
		return p, nil
	}
	p = v.newPlan(loop.Body())
	// Items are independent, so only a load that leaves the loop can conflict with a store.
	p.ignoresPanics, p.keepsLoads = true, loop.Mode == ir.Items
	if err := p.analyse(loop); err != nil {
		return nil, err
	}
	if !p.keepsLoads {
		p.widths, p.notes = nil, []Note{{loop.Pos, KeptForPanics}}
	}
	return p, nil
}

func (p *plan) analyse(loop *ir.Value) (err error) {
	defer ir.Catch(&err)
	p.loop, p.exits = loop, loop.Exits()
	p.body.Walk(func(v *ir.Value) {
		if v.Op == ir.Store {
			p.stores = append(p.stores, v)
		}
		if v.Mode == ir.Marked {
			p.note(v, InnerMark)
		}
	})
	p.findShapes()
	p.refuseUnspreadable()
	p.findAccesses()
	p.checking = p.findChecking()
	p.classifyCarried()
	p.planAccesses()
	p.findDependences()
	p.findBudgets()
	p.chooseWidths()
	p.findBuffers()
	return nil
}

func (p *plan) refuseUnspreadable() {
	p.body.Walk(func(v *ir.Value) {
		isVarying := func(v *ir.Value) bool { return !p.uniform(v) }
		holdsVector := v.Type.IsVector() || slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return arg.Type.IsVector() })
		if holdsVector && (v.Op.Writes() || v.Regions != nil || slices.ContainsFunc(v.Args, isVarying)) {
			panic(ir.Errorf(v.Pos, "a Vec cannot be used inside a marked loop, whose iterations already fill the lanes; "+
				"remove the mark, or work on single elements"))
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

func (p *plan) choosesPrivate(ptr *ir.Value) bool {
	choices := ir.Choices(ptr)
	if ptr.Op == ir.Result && ptr.Owner.IsLoop() {
		choices = slices.Concat(ptr.Owner.Args, ptr.Owner.Body().Out)
	}
	return slices.ContainsFunc(choices, p.isPrivate)
}

// isPrivate reports whether ptr points into an array that each iteration has for itself.
func (p *plan) isPrivate(ptr *ir.Value) bool {
	return ptr.Root().Op == ir.Alloca && p.body.Contains(ptr.Root())
}

// note records what costs time at v, unless it is on a path that is rarely taken.
func (p *plan) note(v *ir.Value, kind NoteKind) {
	for r := v.Region; r != nil && r.Depth > p.body.Depth; r = r.Parent {
		if r.Role == ir.Cold {
			return
		}
	}
	if n := (Note{v.Pos, kind}); !slices.Contains(p.notes, n) {
		p.notes = append(p.notes, n)
	}
}

func (p *plan) report() Report {
	lanes := 1
	if len(p.widths) > 0 {
		lanes = p.widths[0]
	}
	return Report{Pos: p.loop.Pos, Items: p.loop.Mode == ir.Items, Lanes: lanes, Notes: p.notes}
}

// report adds r, or merges it into the report of another piece or copy of the same loop.
func (v *vectorizer) report(r Report) {
	i := slices.IndexFunc(*v.reports, func(old Report) bool { return old.Pos == r.Pos })
	if i < 0 {
		*v.reports = append(*v.reports, r)
		return
	}
	old := &(*v.reports)[i]
	old.Lanes = max(old.Lanes, r.Lanes)
	for _, n := range r.Notes {
		if !slices.Contains(old.Notes, n) {
			old.Notes = append(old.Notes, n)
		}
	}
}
