package parallel

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/ranges"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/internal/loopframe"
)

// nest is a parallel loop and what surrounds it.
type nest struct {
	old    *ir.Func
	loop   *ir.Value
	levels []*ir.Value // the loops that form the range, from loop inward
	ranges *ranges.Analysis
	uses   []int

	// accesses are those of the loop, and the loads in front of it, which each chunk makes again. None is to a variable of the frame.
	accesses  []*ir.Value
	late      map[*ir.Value][]*ir.Value // for an operation after the loop, all such in its region
	loops     []*ir.Value               // all Fors, the outer ones first
	sources   map[*ir.Value]source
	evaluated []*ir.Value // the loads that any evaluator has made
}

const uncounted = "a parallel loop must be counted: its condition must compare a bound that stays the same " +
	"with a counter or a length that every iteration moves toward it by the same amount"

// findLoop returns the outermost marked loop. A copy of it for unusual bounds or overlaps stays on one core.
func findLoop(f *ir.Func) (found *ir.Value) {
	var other *ir.Value
	f.Body.Walk(func(v *ir.Value) {
		switch {
		case !v.OnCores || found != nil:
		case v.Op == ir.For && v.Aux == 1 && v.Region.Loop() == nil:
			found = v
		case other == nil:
			other = v
		}
	})
	if found == nil && other != nil {
		panic(ir.Errorf(other.Pos, uncounted))
	}
	if found != nil && len(found.Exits()) > 0 {
		panic(&ir.Error{Pos: found.Exits()[0].Pos, Other: found.Pos, OtherMessage: "this loop is parallel",
			Message: "a parallel loop cannot be left early, since later iterations may have run: record what was found, and test it after the loop"})
	}
	return found
}

func analyze(f *ir.Func, loop *ir.Value) *nest {
	n := &nest{old: f, loop: loop, ranges: ranges.Analyze(f), uses: f.Uses(), late: map[*ir.Value][]*ir.Value{}, sources: map[*ir.Value]source{}}
	f.Body.Walk(func(v *ir.Value) {
		if v.Op == ir.For {
			n.loops = append(n.loops, v)
		}
	})
	n.surround(loop)
	loop.Body().Walk(func(v *ir.Value) {
		switch {
		case !isAccess(v):
		case v.Args[0].Root().Op != ir.Alloca:
			n.accesses = append(n.accesses, v)
		case v.Op.Writes() && !loop.Body().Contains(v.Args[0].Root()):
			n.refuse(v, "the iterations of a parallel loop cannot share a part of "+ir.Subject+": declare it in the loop, or use a slice")
		}
	})
	for level := loop; level != nil && len(n.levels) < loopframe.MaxDepth; level = n.directlyNested(level) {
		n.levels = append(n.levels, level)
	}
	return n
}

func isAccess(v *ir.Value) bool { return v.Op.Reads() || v.Op.Writes() }

func (n *nest) refuse(at *ir.Value, message string) {
	panic(&ir.Error{Pos: at.Pos, Message: message, Other: n.loop.Pos, OtherMessage: "this loop is parallel"})
}

// surround looks at what runs before v, since every call of the assembly runs that again, and notes what runs after it.
func (n *nest) surround(v *ir.Value) {
	at := slices.Index(v.Region.Ops, v)
	for _, op := range v.Region.Ops[:at] {
		op.Has(func(inner *ir.Value) bool {
			if !isAccess(inner) || n.isOwn(inner) {
				return false
			}
			if inner.Op.Writes() {
				n.refuse(inner, "the header of a parallel loop may only read: declare its counter in the header, and compute its bounds in front of it")
			}
			n.accesses = append(n.accesses, inner)
			return false
		})
	}
	for _, op := range v.Region.Ops[at+1:] {
		n.late[op] = v.Region.Ops[at+1:]
	}
	if v.Region.Owner != nil {
		n.surround(v.Region.Owner)
	}
}

// directlyNested returns the marked loop that is all that outer does, if it has the same bounds in every iteration.
func (n *nest) directlyNested(outer *ir.Value) *ir.Value {
	body := outer.Body()
	at := slices.IndexFunc(body.Ops, func(v *ir.Value) bool { return v.OnCores })
	if at < 0 {
		return nil
	}
	inner := body.Ops[at]
	isFixed := func(v *ir.Value) bool { return n.sourceOf(v) == fixed }
	if inner.Op != ir.For || inner.Aux != 1 || len(inner.Exits()) > 0 || !isFixed(inner.Start()) || !isFixed(inner.End()) {
		return nil
	}
	// What stands in front of it runs again for each piece of a row.
	repeats := func(v *ir.Value) bool {
		return !v.Has(func(op *ir.Value) bool { return op.Op.Writes() && !n.isOwn(op) })
	}
	handedOn := slices.Equal(body.Params, inner.Carried()) && slices.Equal(body.Out, inner.Results)
	if !ir.All(body.Ops[:at], repeats) || at != len(body.Ops)-1 || !handedOn || inner.Has(func(v *ir.Value) bool {
		return v.Op.Writes() && n.isOwn(v) && !inner.Body().Contains(v.Args[0].Root())
	}) {
		return nil
	}
	return inner
}

// isOwn reports whether an access is to a variable that each call of the assembly has for itself.
func (n *nest) isOwn(access *ir.Value) bool { return access.Args[0].Root().Op == ir.Alloca }

// isVisible reports whether v has been computed where the loop starts.
func (n *nest) isVisible(v *ir.Value) bool { return v.Region.Contains(n.loop) }

// same reports whether two values are equal, given that nothing writes what they are loaded from.
func (n *nest) same(x, y *ir.Value) bool {
	if x == y {
		return true
	}
	isDerived := x.IsPure() && len(x.Args) > 0 || x.Op == ir.Load && n.sourceOf(x) != unknown
	return isDerived && x.Op == y.Op && x.Type == y.Type && x.Aux == y.Aux && slices.Equal(x.Table, y.Table) && slices.EqualFunc(x.Args, y.Args, n.same)
}
