package countloops

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/predicate"
	"github.com/lanes/lanes/gen/internal/analysis/ranges"
	"github.com/lanes/lanes/gen/internal/ir"
)

// induction is an input of a loop's body that is first + t*step in iteration t, wrapping as its type does.
type induction struct {
	first *ir.Value
	step  affine.Linear // of values from outside the loop
	// extension, if set, is the SExt or ZExt under which it does not wrap while the tests pass.
	extension ir.Op
}

// side is an operand of a test.
type side struct {
	value *ir.Value
	slope affine.Linear // what an iteration adds
	first ranges.Range
	// widened lists the extensions of narrow inductions that it is made of. The slope holds only until one of those wraps.
	widened []*ir.Value
}

// test is a condition x op y, an ordering or Ne, under which the loop goes on.
type test struct {
	op   ir.Op
	x, y side
}

// count is what ends a loop after a number of iterations that is known in front of it.
type count struct {
	loop       *ir.Value
	intervals  *ranges.Analysis
	given      assumption
	inductions map[*ir.Value]*induction
	exits      []*ir.Value // no other exit stands between two of them
	tests      []test
	exact      bool // a test fails in the first iteration that is not counted
	divides    bool // by a step that is known only at run time
}

// assumption says that a value from outside a loop is a constant.
type assumption struct {
	value *ir.Value
	is    int64
}

// countOf returns the count of a loop, or nil. If given has a value, the count is right only where that holds.
func countOf(loop *ir.Value, intervals *ranges.Analysis, given assumption) *count {
	n := &count{loop: loop, intervals: intervals, given: given, inductions: inductionsOf(loop, given), exact: true}
	for _, exit := range loop.Exits() {
		tests := n.testsOf(exit)
		if tests == nil && n.exits != nil {
			break
		}
		if tests != nil {
			n.exits, n.tests = append(n.exits, exit), append(n.tests, tests...)
		}
	}
	if n.exits == nil {
		return nil
	}
	for _, t := range n.tests {
		n.exact = n.exact && t.isExact()
		n.divides = n.divides || len(t.closing().Terms) > 0
		n.noteExtensions(t)
	}
	return n
}

// byOne returns the count for when the step that is known only at run time brings the sides of a test nearer by 1, or nil.
func (n *count) byOne() *count {
	for _, t := range n.tests {
		if d := t.closing(); len(d.Terms) == 1 && (d.Terms[0].Scale == 1 || d.Terms[0].Scale == -1) && n.strides(d.Terms[0].Value) {
			return countOf(n.loop, n.intervals, assumption{d.Terms[0].Value, (1 - d.Const) * d.Terms[0].Scale})
		}
	}
	return nil
}

// strides reports whether an access moves with an induction that step moves. Only then is a step of 1 special.
func (n *count) strides(step *ir.Value) bool {
	hasStep := func(t affine.Term) bool { return t.Value == step }
	moves := func(t affine.Term) bool {
		v := t.Value
		if v.Op == ir.SExt || v.Op == ir.ZExt {
			v = v.Args[0]
		}
		return n.inductions[v] != nil && slices.ContainsFunc(n.inductions[v].step.Terms, hasStep)
	}
	return n.loop.Body().Has(func(v *ir.Value) bool {
		return (v.Op == ir.Load || v.Op == ir.Store) && slices.ContainsFunc(affine.Decompose(v.Args[1]).Terms, moves)
	})
}

// isOneWay reports whether every test is an ordering, and so tells which way the loop must go.
func (n *count) isOneWay() bool { return ir.All(n.tests, func(t test) bool { return t.op != ir.Ne }) }

func (n *count) isCounted(v *ir.Value) bool { return v.Op == ir.Exit && slices.Contains(n.exits, v) }

// head returns the operations of the body up to the last counted exit.
func (n *count) head() []*ir.Value {
	ops := n.loop.Body().Ops
	return ops[:slices.Index(ops, n.exits[len(n.exits)-1])+1]
}

func inductionsOf(loop *ir.Value, given assumption) map[*ir.Value]*induction {
	body, found := loop.Body(), map[*ir.Value]*induction{}
	for k, param := range body.Params {
		if !param.Type.Kind.IsInt() || param.Type.IsVector() {
			continue
		}
		gain := affine.Decompose(body.Out[k]).Minus(affine.Decompose(param))
		assumed, step := gain.Split(func(v *ir.Value) bool { return v == given.value })
		for _, term := range assumed.Terms {
			step.Const += term.Scale * given.is
		}
		step.Const = param.Type.Kind.Signed(uint64(step.Const))
		if inner, _ := step.Split(body.Contains); len(inner.Terms) == 0 && !isZero(step) {
			found[param] = &induction{first: loop.Args[k], step: step}
		}
	}
	if loop.Op == ir.For {
		found[body.Index] = &induction{first: loop.Start(), step: affine.Linear{Const: loop.Aux}}
	}
	return found
}

func isZero(l affine.Linear) bool { return len(l.Terms) == 0 && l.Const == 0 }

// testsOf returns tests that all pass just when an exit is not taken, or nil.
func (n *count) testsOf(exit *ir.Value) (tests []test) {
	for _, c := range predicate.Conjuncts(exit.Cond(), false) {
		if c.Op != ir.Ne && !predicate.IsOrdering(c.Op) || !c.X.Type.Kind.IsInt() {
			return nil
		}
		x, xIsLinear := n.sideOf(c.X)
		y, yIsLinear := n.sideOf(c.Y)
		t := test{c.Op, x, y}
		if !xIsLinear || !yIsLinear || !t.closes() {
			return nil
		}
		tests = append(tests, t)
	}
	return tests
}

// sideOf reads v as a sum of inductions and invariants.
func (n *count) sideOf(v *ir.Value) (s side, ok bool) {
	sum, kind := affine.Decompose(v), v.Type.Kind
	s = side{value: v, first: ranges.Exactly(sum.Const)}
	for _, term := range sum.Terms {
		x, in := term.Value, n.inductions[term.Value]
		first := n.intervals.Of(x)
		switch {
		case in != nil:
			first = n.intervals.Of(in.first)
		case !n.loop.Body().Contains(x):
		case (x.Op == ir.SExt || x.Op == ir.ZExt) && n.inductions[x.Args[0]] != nil && len(n.inductions[x.Args[0]].step.Terms) == 0:
			in, s.widened = n.inductions[x.Args[0]], append(s.widened, x)
		default:
			return s, false
		}
		if in != nil {
			s.slope = s.slope.Minus(in.step.Times(-term.Scale))
		}
		s.first = s.first.Plus(first.Times(ranges.Exactly(term.Scale)))
	}
	s.slope.Const = kind.Signed(uint64(s.slope.Const))
	if !s.first.In(ranges.Full(kind)) || len(sum.Terms) == 0 {
		s.first = n.intervals.Of(v)
	}
	return s, n.isRecomputable(v, maxDepth)
}

// maxDepth bounds how far isRecomputable looks.
const maxDepth = 8

// isRecomputable reports whether v is a pure function of inductions. A linear form does not show the terms that cancel.
func (n *count) isRecomputable(v *ir.Value, depth int) bool {
	if n.inductions[v] != nil || !n.loop.Body().Contains(v) {
		return true
	}
	return depth > 0 && v.IsPure() && ir.All(v.Args, func(arg *ir.Value) bool { return n.isRecomputable(arg, depth-1) })
}

// closing returns how much nearer x comes to y in an iteration.
func (t test) closing() affine.Linear { return t.x.slope.Minus(t.y.slope) }

// maxStep keeps sums of steps and moderate values from overflowing.
const maxStep = 1 << 32

// closes reports whether the sides may meet, and under an ordering neither moves away from the other.
// Then, for as long as the test passes without regard to wrapping, both lie between their first values, and so have not wrapped.
func (t test) closes() bool {
	x, y := t.x.slope, t.y.slope
	switch {
	case isZero(t.closing()):
		return false
	case len(x.Terms)+len(y.Terms) > 0:
		return isZero(x) || isZero(y)
	case min(x.Const, y.Const) < -maxStep || max(x.Const, y.Const) > maxStep:
		return false
	}
	return t.op == ir.Ne || x.Const >= 0 && y.Const <= 0
}

func (t test) isSigned() bool { return t.op == ir.LtS || t.op == ir.LeS }

// strictness returns 1 for x < y and 0 for x <= y: the test is x + strictness <= y.
func (t test) strictness() int64 {
	if t.op == ir.LtS || t.op == ir.LtU {
		return 1
	}
	return 0
}

// moderate holds the I64s that can be added and subtracted without overflow.
var moderate = ranges.Range{Lo: -1 << 60, Hi: 1 << 60}

// maxPatientStep is the step up to which a moderate I64 takes months to overflow, and so is taken never to.
const maxPatientStep = 1 << 10

// isExact reports whether the test fails once the sides would have crossed. It may not if they step over each other under Ne,
// or if one wraps on its last step. That step takes x to at most y - strictness + slope, and likewise y.
func (t test) isExact() bool {
	closing, kind := t.closing(), t.x.value.Type.Kind
	switch {
	case len(closing.Terms) > 0 || len(t.x.widened)+len(t.y.widened) > 0:
		return false
	case t.op == ir.Ne:
		return closing.Const == 1 || closing.Const == -1
	}
	rise, fall := t.x.slope.Const-t.strictness(), -t.y.slope.Const-t.strictness()
	if !t.isSigned() {
		_, most := t.y.first.Unsigned(kind)
		least, _ := t.x.first.Unsigned(kind)
		return (rise <= 0 || uint64(rise) <= kind.Wrap(^most)) && (fall <= 0 || uint64(fall) <= least)
	}
	isPatient := func(s side) bool { return kind == ir.I64 && s.first.In(moderate) && closing.Const <= maxPatientStep }
	return (rise <= 0 || t.y.first.Hi <= kind.MaxInt()-rise || isPatient(t.x)) &&
		(fall <= 0 || t.x.first.Lo >= kind.MinInt()+fall || isPatient(t.y))
}

// noteExtensions finds the narrow inductions that t keeps from wrapping.
func (n *count) noteExtensions(t test) {
	for _, s := range []side{t.x, t.y} {
		if in := n.inductions[s.value]; in != nil && t.op != ir.Ne {
			in.extension = t.extension()
		}
		for _, wide := range s.widened {
			n.inductions[wide.Args[0]].extension = wide.Op
		}
	}
}

// extension returns the widening that keeps the order of the sides.
func (t test) extension() ir.Op {
	if t.isSigned() {
		return ir.SExt
	}
	return ir.ZExt
}
