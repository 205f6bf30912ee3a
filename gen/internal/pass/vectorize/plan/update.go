package plan

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// An update such as sums[key] += value may meet that of any other lane. The vector code computes keys and values,
// and ends each vector iteration with the updates, lane after lane and in the source's order. So float sums round as they did.

// Updates is the part of the body that runs lane after lane.
type Updates struct {
	// Ops are the accesses to what is updated, and all that follows from them. An If among them runs whole.
	Ops Set
	// Region is the innermost that holds them all.
	Region *ir.Region
	// Inputs are the values that they take from the vector code. They compute the others themselves.
	Inputs []*ir.Value
	Fold   *Fold // if set, it stands for them
}

// Fold is a lone update at an index such as i/8, whose lanes are combined in groups before they go to memory.
type Fold struct {
	Store   *Access
	Pattern *Pattern
	Op      ir.Op     // of the element and Term
	Term    *ir.Value // or, if Shift is set, the 0 or 1 that it shifts
	Shift   *ir.Value // whose count follows from the counter
}

// maxUpdateLanes is the lanes whose mask fits a word.
const maxUpdateLanes = 64

// IsUpdate reports whether v is done lane after lane.
func (p *Plan) IsUpdate(v *ir.Value) bool { return p.Updates != nil && p.Updates.Ops[v] }

// findUpdates sets Updates if the loop has some, and nothing that the vector code needs follows from them.
func (p *Plan) findUpdates() {
	var roots []*ir.Value
	for _, store := range p.Accesses {
		if p.isUpdateByKey(store) {
			roots = append(roots, store.Ptr().Root())
		}
	}
	if roots == nil {
		return
	}
	u := &Updates{Ops: Set{}}
	isUpdate := func(v *ir.Value) bool { return u.Ops[v] }
	sound := p.markUpdates(u, p.Body, roots, false)
	inLoop := func(v *ir.Value) bool {
		found := false
		if v.IsLoop() {
			v.EachUse(func(used *ir.Value) { found = found || u.Ops[used] })
		}
		return found
	}
	if !sound || slices.ContainsFunc(p.Body.Out, isUpdate) || p.Body.Has(inLoop) {
		return
	}
	p.Updates, p.maxLanes = u, min(p.maxLanes, maxUpdateLanes)
	p.findUpdateInputs()
	p.findFold()
}

// markUpdates adds to u what in r touches roots or follows from that, or if whole all of r. It reports whether all that may run by lane.
func (p *Plan) markUpdates(u *Updates, r *ir.Region, roots []*ir.Value, whole bool) bool {
	isUpdate := func(v *ir.Value) bool { return u.Ops[v] }
	for _, v := range r.Ops {
		a := p.AccessOf[v]
		u.Ops[v] = slices.ContainsFunc(v.Args, isUpdate) || whole && !p.Invariant[v] || a != nil && slices.Contains(roots, a.Ptr().Root())
		if u.Ops[v] && !p.mayRunByLane(v) || !ir.All(v.Regions, func(inner *ir.Region) bool { return p.markUpdates(u, inner, roots, u.Ops[v]) }) {
			return false
		}
		for _, result := range v.Results {
			u.Ops[result] = u.Ops[v] || slices.ContainsFunc(ir.Choices(result), isUpdate)
		}
	}
	return true
}

// isUpdateByKey reports whether a stores where the loop loads, at an index that follows no line.
func (p *Plan) isUpdateByKey(a *Access) bool {
	if a.Op != ir.Store || !p.isLoop() || a.IsAffine() || p.IsPrivate(a.Ptr()) || !p.isInvariant(a.Ptr().Root()) || p.AffineAccessOf(a) != nil {
		return false
	}
	return slices.ContainsFunc(p.Accesses, func(load *Access) bool {
		d, known := load.Distance(a.Access)
		return load.Op == ir.Load && known && d == 0
	})
}

// mayRunByLane reports whether v can wait for the end of the vector iteration. By then the iteration cannot be given up.
func (p *Plan) mayRunByLane(v *ir.Value) bool {
	switch {
	case v.Region.Loop() != p.Body || p.Invariant[v]:
		return false
	case v.Op == ir.Load || v.Op == ir.Store:
		return p.isInvariant(v.Args[0].Root())
	}
	return v.IsPure() && (v.Type.Kind != ir.Ptr || v.Op == ir.Span) || v.Op == ir.If || v.Op.IsDivision() || v.Op.IsCheck() && p.Hoisted[v]
}

func (p *Plan) findUpdateInputs() {
	u, seen := p.Updates, Set{}
	var use func(v *ir.Value)
	use = func(v *ir.Value) {
		switch {
		case seen[v] || u.Ops[v] || p.isInvariant(v) || v == p.Body.Index || v.Type.Kind == ir.Ptr:
		case p.isRecomputed(v):
			for _, arg := range v.Args {
				use(arg)
			}
		default:
			u.Inputs = append(u.Inputs, v)
		}
		seen[v] = true
	}
	p.Body.Walk(func(v *ir.Value) {
		if u.Ops[v] && !v.Op.IsCheck() && v.Op != ir.Span {
			u.Region = commonRegion(u.Region, v.Region)
			for _, arg := range v.Args {
				use(arg)
			}
		}
	})
	p.Body.Walk(func(v *ir.Value) {
		if !p.BranchesUpdates(v) {
			return
		}
		use(v.Cond())
		for _, result := range v.Results {
			if u.Ops[result] {
				for _, choice := range ir.Choices(result) {
					use(choice)
				}
			}
		}
	})
}

// BranchesUpdates reports whether v is an If in the updates' Region that they have to follow.
func (p *Plan) BranchesUpdates(v *ir.Value) bool {
	return v.Op == ir.If && p.Updates.Region.Contains(v) && (v.Has(p.IsUpdate) || slices.ContainsFunc(v.Results, p.IsUpdate))
}

// isRecomputed reports whether the updates compute v for themselves, since it costs them no more than to load it.
func (p *Plan) isRecomputed(v *ir.Value) bool {
	switch v.Op {
	case ir.SExt, ir.ZExt, ir.Length:
		return v.Args[0].Type.Kind != ir.Bool
	case ir.Add, ir.Mul, ir.Shl:
		return v.Type.Kind == ir.I64 && (p.IsOfCounter(v) || slices.ContainsFunc(v.Args, p.isInvariant) && p.feedsAddress(v))
	}
	return false
}

func (p *Plan) feedsAddress(v *ir.Value) bool {
	return slices.ContainsFunc(p.Accesses, func(a *Access) bool {
		at := a.Args[1]
		for at != v && (at.Op == ir.Add || at.Op == ir.Mul || at.Op == ir.Shl) && slices.ContainsFunc(at.Args, p.isInvariant) {
			at = at.Args[1-slices.IndexFunc(at.Args, p.isInvariant)]
		}
		return at == v && p.IsUpdate(a.Value)
	})
}

func commonRegion(r, s *ir.Region) *ir.Region {
	for r != nil && !s.Contains(r.Entry) {
		s = s.Parent
	}
	return s
}

func (p *Plan) findFold() {
	var ops []*ir.Value
	p.Body.Walk(func(v *ir.Value) {
		if p.IsUpdate(v) {
			ops = append(ops, v)
		}
	})
	if len(ops) != 3 || ops[0].Op != ir.Load || ops[2].Op != ir.Store || ops[2].Args[2] != ops[1] || ops[0].Region != ops[2].Region {
		return
	}
	load, update, store := ops[0], ops[1], p.AccessOf[ops[2]]
	pattern := p.PatternOf(store.Offset)
	if pattern == nil || !p.Speculative[load] || !load.Type.Kind.IsInt() || pattern.At(pattern.Period) != store.Size ||
		slices.ContainsFunc(pattern.Lanes(int(pattern.Period)), func(move int64) bool { return move != 0 }) {
		return
	}
	switch update.Op {
	case ir.Add, ir.And, ir.Or, ir.Xor, ir.MinS, ir.MinU, ir.MaxS, ir.MaxU:
	case ir.Sub, ir.AndNot:
		if update.Args[0] != load {
			return
		}
	default:
		return
	}
	f := &Fold{Store: store, Pattern: pattern, Op: update.Op, Term: update.Args[1-slices.Index(update.Args, load)]}
	if f.Term == load {
		return
	}
	if r := p.Ranges.Of; f.Term.Op == ir.Shl && p.IsOfCounter(f.Term.Args[1]) && r(f.Term.Args[0]).Lo >= 0 && r(f.Term.Args[0]).Hi <= 1 {
		f.Shift, f.Term = f.Term, f.Term.Args[0]
	}
	p.Updates.Fold, p.Updates.Inputs = f, []*ir.Value{f.Term}
}
