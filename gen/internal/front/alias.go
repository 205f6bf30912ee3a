package front

import (
	"math"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// Loads of slice headers, fields and package variables leave their loops here, if their types say that no store in
// the loop changes them. Types only suggest that, since one memory may be viewed as two: overlap.go tests it.

// access is a kind of memory. Its class is one of those below, ".name" for a field, or a package variable's name.
type access struct {
	kind  ir.Kind // Void for every kind
	class string
}

const (
	anyClass     = "*" // behind a pointer, which may point to any of the others
	elementClass = "[]"
	headerClass  = "[:]" // a pointer, length or capacity
)

// anything is what a barrier or an atomic lets other items change.
var anything = access{ir.Void, anyClass}

// anyHeader is what that leaves out, and only a reslice changes.
var anyHeader = access{ir.Void, headerClass}

func (a access) overlaps(b access) bool {
	if a.class == headerClass || b.class == headerClass {
		return a.class == b.class
	}
	return (a.kind == b.kind || a.kind == ir.Void || b.kind == ir.Void) &&
		(a.class == b.class || a.class == anyClass || b.class == anyClass)
}

func (l *lowerer) accesses(p place) []access {
	lay := l.layoutOf(p.typ)
	switch {
	case lay.unlisted() && lay.pointers && l.facts.resliced != nil:
		return []access{anything, anyHeader}
	case lay.unlisted():
		return []access{anything}
	}
	var all []access
	for _, lf := range lay.leaves {
		if a := (access{lf.typ.Kind, choose(lf.class == "", p.class, lf.class)}); !slices.Contains(all, a) {
			all = append(all, a)
		}
	}
	return all
}

// wrote records stores in the open loops.
func (l *lowerer) wrote(stores ...access) {
	l.noteEffect(-1)
	for _, lp := range l.loops {
		for _, a := range stores {
			learn(l, lp.stores, a, true)
		}
	}
	for _, w := range l.watches {
		w.effects = true
	}
	for f := l.frame; f != nil && !f.writes; f = f.caller {
		f.writes, l.mustRetry = true, l.mustRetry || f.shares
	}
}

// synchronize records a barrier or a collective in the open loops.
func (l *lowerer) synchronize() {
	l.wrote(anything)
	for _, lp := range l.loops {
		l.noteUntestable(lp)
	}
}

// mayHoist reports whether loads may be made in front of a loop, provided that their addresses pass a test there.
func (l *lowerer) mayHoist(f *loopFacts, loads []access) bool {
	if l.cautious || f.untestable {
		return len(f.stores) == 0
	}
	return !f.changes(loads)
}

// changes reports whether the types let the loop change any of the loads.
func (f *loopFacts) changes(loads []access) bool {
	for stored := range f.stores {
		if slices.ContainsFunc(loads, stored.overlaps) {
			return true
		}
	}
	return false
}

// hoistKey identifies a load in front of a loop.
type hoistKey struct {
	loop                *loop
	root, offset, guard *ir.Value
	first               leaf
	leaves              int
}

// loadEarly reads p in front of the outermost loop that cannot change it, or else here.
func (l *lowerer) loadEarly(p place) []*ir.Value {
	leaves := l.layoutOf(p.typ).leaves
	// A header outside the frame is changed only by a reslice, or through a view of another type.
	loads := slices.DeleteFunc(l.accesses(p), func(a access) bool { return a.class == headerClass })
	used := append(values(p.root, p.offset), p.conds...)
	if len(leaves) == 0 || l.locals[p.root.Root()] != nil || len(loads) > 0 && (p.indexed || leaves[0].typ.IsVector()) {
		return l.describe(p, l.loadLeaves(p))
	}
	after := slices.Clone(used)
	for _, g := range p.guards {
		after = append(after, g.At)
	}
	lp := l.loopAround(after, func(lp *loop) bool { return l.mayHoist(lp.loopFacts, loads) && !l.mayReslice(lp.loopFacts, p) })
	if lp == nil || l.layoutOf(p.typ).pointers && l.mayDifferByLane(used) {
		return l.describe(p, l.loadLeaves(p))
	}
	l.noteUnchanged(lp, p)
	key := hoistKey{lp, p.root, p.offset, l.Bool(true), leaves[0], len(leaves)}
	l.inFrontOf(lp, func() {
		for _, cond := range p.conds {
			if !l.holds(cond) {
				key.guard = l.and(key.guard, cond)
			}
		}
		if l.hoisted[key] == nil {
			l.hoisted[key] = l.loadUnlessNil(p, key.guard)
		}
	})
	return l.hoisted[key]
}

// loadUnlessNil reads p if it is valid, and otherwise gives zeros.
func (l *lowerer) loadUnlessNil(p place, valid *ir.Value) []*ir.Value {
	if l.holds(valid) {
		return l.describe(p, l.loadLeaves(p))
	}
	leaves := l.layoutOf(p.typ).leaves
	return l.describe(p, l.If(valid, func() []*ir.Value { return l.loadLeaves(p) }, func() []*ir.Value { return l.zeros(leaves) }))
}

// mayDifferByLane reports whether values may depend on the work-item, or on the iteration of a marked loop.
// There are no vectors of pointers, so one that does is best loaded where it is used.
func (l *lowerer) mayDifferByLane(values []*ir.Value) bool {
	spreadFrom := math.MaxInt
	for _, lp := range l.loops {
		if lp.marked {
			spreadFrom = min(spreadFrom, lp.body.Depth)
		}
	}
	spreadsItems := l.Func.Kernel != nil && spreadFrom == math.MaxInt // a kernel with a mark runs its items one by one
	seen := map[*ir.Value]bool{}
	var differs func(v *ir.Value) bool
	differs = func(v *ir.Value) (found bool) {
		v = v.Definer()
		if seen[v] {
			return false
		}
		seen[v] = true
		switch v.Op {
		case ir.LocalID, ir.ArenaOffset, ir.Collective, ir.Atomic, ir.Alloca:
			return spreadsItems || v.Region.Depth >= spreadFrom
		case ir.Param:
			return v.Region.Depth >= spreadFrom || spreadsItems && v.Region.Parent != nil
		}
		v.EachUse(func(used *ir.Value) { found = found || differs(used) })
		return found
	}
	return slices.ContainsFunc(values, differs)
}

// loopAround returns the outermost open loop that suits and that all the values precede, or nil.
func (l *lowerer) loopAround(used []*ir.Value, suits func(*loop) bool) *loop {
	depth := 0
	for _, v := range used {
		depth = max(depth, v.Region.Depth)
	}
	for r := l.Current(); r.Depth > depth; r = r.Parent {
		if r.Role == ir.Cold {
			depth = r.Depth
		}
	}
	for _, lp := range l.loops {
		if lp.body.Depth > depth && suits(lp) {
			return lp
		}
	}
	return nil
}

// inFrontOf runs add just before an open loop, which joins its parent only once it is complete.
func (l *lowerer) inFrontOf(lp *loop, add func()) {
	here := l.Current()
	l.Reopen(lp.body.Parent)
	add()
	l.Reopen(here)
}

// describe adds what is known of the pointers and slices that were loaded from outside the frame.
func (l *lowerer) describe(p place, loaded []*ir.Value) []*ir.Value {
	if l.locals[p.root.Root()] != nil {
		return loaded
	}
	loaded = slices.Clone(loaded)
	for i, lf := range l.layoutOf(p.typ).leaves {
		switch {
		case lf.role == offsetRole && ir.Choices(loaded[i]) != nil && ir.All(ir.Choices(loaded[i]), isZero):
			loaded[i] = l.Int(0)
		case lf.role == lengthRole:
			l.noteLength(loaded[i])
		}
	}
	l.notePointers(p, loaded)
	return loaded
}

func isZero(v *ir.Value) bool { return v.Is(0) }

// watch records what the evaluation of an expression depends on.
type watch struct {
	outer   int // the number of cells before it
	cells   []int
	loads   []access
	places  []place // of the loads
	effects bool
}

func (l *lowerer) watching(evaluate func()) *watch {
	w := &watch{outer: l.cells.len}
	l.watches = append(l.watches, w)
	evaluate()
	l.watches = l.watches[:len(l.watches)-1]
	return w
}
