// Package versioning is loop versioning: it finds the tests under which a nest makes no check and its classes of
// accesses do not overlap, and gives the nest as it is then. Whatever fails them runs the source's nest instead.
package versioning

import (
	"go/token"
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/alias"
	"github.com/lanes/lanes/gen/internal/analysis/deps"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
)

// Version is an idealised nest and its tests.
type Version struct {
	Nest *deps.Nest
	// Checked says that some checks depend on data, and stay in the nest.
	Checked bool
	// Doubtful says that ordinary input may fail the tests.
	Doubtful bool

	ideal   *ir.Func
	needs   deps.Needs
	slacks  []affine.Polynomial // by how much loops are longer than they must be
	tested  map[*ir.Value]bool
	conds   []*ir.Value // of checks; each is fixed, or follows from one loop's rows
	lengths []lengthTest
	pairs   [][2]*extent
	tables  map[int]*table // by class
}

// lengthTest says that the length of each row is at least so much.
type lengthTest struct {
	length *ir.Value
	least  affine.Polynomial
}

// New returns the version of an idealised draft, or nil.
func New(ideal *ir.Func) *Version {
	n := deps.Analyze(ideal.Body)
	n.Separate()
	v := &Version{Nest: n, ideal: ideal, tested: map[*ir.Value]bool{}, tables: map[int]*table{}}
	if !ir.All(n.Loops, v.testLoop) || ideal.Body.Has(v.isUntestable) || !v.testExtents() || v.needs.IsImpossible() {
		return nil
	}
	return v
}

// Require adds tests of values from outside the nest.
func (v *Version) Require(needs deps.Needs) {
	v.needs.Add(needs)
	v.Doubtful = v.Doubtful || len(needs.Naturals) > 0
}

// RequireLength adds the test that the loops at a position make at least so many iterations, if their bounds are fixed.
// It reports whether they can.
func (v *Version) RequireLength(pos token.Pos, least int64) bool {
	for _, loop := range v.Nest.Loops {
		slack := affine.Expand(loop.End()).Minus(affine.Expand(loop.Start())).Shifted(-least)
		switch known, isKnown := slack.Int(); {
		case loop.Pos != pos || !v.isRectangular(loop):
		case isKnown && known < 0:
			return false
		case slack.Has(v.Nest.Region.Contains):
			v.needs.Require(slack)
		default:
			v.slacks = append(v.slacks, slack)
		}
	}
	return true
}

// ComparesRows reports whether the tests look rows up among each other, which takes longer than all the rest.
func (v *Version) ComparesRows() bool { return len(v.tables) > 0 }

func (v *Version) testLoop(loop *ir.Value) bool {
	start, end := affine.Expand(loop.Start()), affine.Expand(loop.End())
	_, bounded := v.Nest.Bounds(affine.Atom(loop.Body().Index), &v.needs)
	if v.isRectangular(loop) {
		v.needs.Require(end.Minus(start).Shifted(-1))
	}
	v.Doubtful = v.Doubtful || len(loop.Exits()) > 0
	return bounded && loop.Aux == 1
}

func (v *Version) isRectangular(loop *ir.Value) bool {
	return v.Nest.IsFixed(loop.Start()) && v.Nest.IsFixed(loop.End())
}

// isUntestable notes the test of a check, and matches what no version may hold.
func (v *Version) isUntestable(op *ir.Value) bool {
	switch op.Op {
	case ir.Check:
		v.tested[op] = !v.isAtEdge(op) && v.testCheck(op.Args[0])
		v.Checked = v.Checked || !v.tested[op]
		return !v.tested[op] && (op.Aux == assumedSite || len(v.Nest.Loops) > 1)
	case ir.Load, ir.Store:
		return op.Accessed().IsVector()
	}
	return op.Op == ir.Loop || op.Op == ir.Map || op.Op == ir.Alloca || op.Op.Reads() || op.Op.HasEffect()
}

// isAtEdge reports whether a check lies behind a test of counters, as that of x[i-1] does behind i > 0.
// It would fail in iterations that do not reach it.
func (v *Version) isAtEdge(check *ir.Value) bool {
	for r := check.Region; r != v.Nest.Region; r = r.Parent {
		if r.Owner.Op == ir.If && (r.Role == ir.Cold || v.isOfCounters(r.Owner.Cond())) {
			return true
		}
	}
	return false
}

func (v *Version) isOfCounters(cond *ir.Value) bool {
	if cond.Op == ir.And || cond.Op == ir.Or || cond.Op == ir.Not {
		return slices.ContainsFunc(cond.Args, v.isOfCounters)
	}
	return v.Nest.IsFixed(cond) || cond.Op.IsCompare() && ir.All(cond.Args, func(arg *ir.Value) bool {
		return v.Nest.SourceOf(arg).Known || arg.Type.Kind == ir.I64 && v.Nest.IsAffine(affine.Expand(arg))
	})
}

// testCheck reports whether ok can be tested for all iterations at once, and if so notes how.
func (v *Version) testCheck(ok *ir.Value) bool {
	source := v.Nest.SourceOf(ok)
	switch {
	case ok.Op == ir.Const:
		return false
	case v.Nest.IsFixed(ok):
	case ok.Op == ir.And:
		return ir.All(ok.Args, v.testCheck)
	case v.testOrdering(ok):
		return true
	case !source.Known || !v.picksRows(source.Loop):
		return false
	}
	v.conds = append(v.conds, ok)
	return true
}

// testOrdering is for x < y or x <= y, unsigned. Both hold throughout if the least x, and the least y - x, are large enough.
func (v *Version) testOrdering(ok *ir.Value) bool {
	if ok.Op != ir.LtU && ok.Op != ir.LeU || ok.Args[0].Type.Kind != ir.I64 {
		return false
	}
	x, y := affine.Expand(ok.Args[0]), affine.Expand(ok.Args[1])
	var gap int64
	if ok.Op == ir.LtU {
		gap = 1
	}
	xs, bounded := v.Nest.Bounds(x, &v.needs)
	if !bounded {
		return false
	}
	if room, bounded := v.Nest.Bounds(y.Minus(x), &v.needs); bounded {
		v.needs.Require(room.Lo.Shifted(-gap))
	} else if v.picksRows(v.Nest.SourceOf(ok.Args[1]).Loop) {
		v.lengths = append(v.lengths, lengthTest{ok.Args[1], xs.Hi.Shifted(gap)})
	} else {
		return false
	}
	v.needs.Require(xs.Lo)
	return true
}

// picksRows reports whether loop loads headers. Its tests then take a pass over them.
func (v *Version) picksRows(loop *ir.Value) bool {
	return loop != nil && slices.ContainsFunc(v.Nest.Accesses, func(a *deps.Access) bool { return v.Nest.SourceOf(a.Value).Loop == loop })
}

// Clean returns the nest as it is where the tests pass: without their checks, and with a Restrict for each class.
func (v *Version) Clean() *ir.Func {
	c := simplify.NewCopier(v.ideal)
	scope, classes := c.Op(ir.AliasScope, ir.I64.Scalar()), map[*ir.Value]int{}
	for _, a := range v.Nest.Accesses {
		classes[a.Value] = a.Class
	}
	var restricted func(ptr *ir.Value, class int) *ir.Value
	restricted = func(ptr *ir.Value, class int) *ir.Value {
		if ptr.Op == ir.Span {
			return c.Op(ir.Span, ptr.Type, restricted(ptr.Args[0], class), c.Get(ptr.Args[1]), c.Get(ptr.Args[2]))
		}
		return c.OpAux(ir.Restrict, ptr.Type, int64(class), c.Get(ptr), scope)
	}
	c.Visit = func(old *ir.Value) {
		class, isAccess := classes[old]
		switch {
		case v.tested[old]:
			c.Hand(old, c.Func.Body.Entry.Passed().With(c.InBounds()))
		case isAccess && alias.IsGlobal(old.Args[0]):
			args := c.GetAll(old.Args)
			args[0] = restricted(old.Args[0], class)
			c.Set(old, c.Guarded(guardsIn(c, old), func() *ir.Value { return c.Like(old, old.Type, args...) }))
		default:
			c.Copy(old)
		}
		if old.Op == ir.For {
			loop := c.Get(old.Final).Owner
			loop.Entered = v.isRectangular(old)
			loop.Transforms |= ir.Versioned
		}
	}
	return ir.Prune(c.Run(v.ideal))
}

// guardsIn returns the guards of an access in a clean nest. Where only loops lie between it and the tests, and
// nothing has been checked or left, all that holds is those tests and that the loops were entered.
func guardsIn(c *ir.Copier, old *ir.Value) ir.Guards {
	for r := c.Current(); r != c.Func.Body; r = r.Parent {
		if r.Role != ir.Repeat || slices.ContainsFunc(r.Ops, func(v *ir.Value) bool { return v.Op == ir.Exit || v.Has(ir.Check.Is) }) {
			return c.GuardsOf(old)
		}
	}
	return c.Func.Body.Entry.After().With(c.InBounds())
}
