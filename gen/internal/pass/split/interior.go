package split

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/predicate"
	"github.com/lanes/lanes/gen/internal/analysis/ranges"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
)

// withinTile bounds what the items of one tile add to an index.
var withinTile = ranges.Range{Lo: -1 << 20, Hi: 1 << 20}

// byInterior gives each nest of loops over a constant tile a copy without its edge guards, such as x < width,
// for the tiles in which all of them pass. The other tiles keep their guards, as masks.
func byInterior(f *ir.Func) *ir.Func {
	if f.Kernel == nil {
		return f
	}
	c, intervals, changed := simplify.NewCopier(f), ranges.Analyze(f), false
	var visit func(old *ir.Value)
	visit = func(old *ir.Value) {
		if !isTile(old) {
			c.Copy(old)
			return
		}
		in := interior{Copier: c, ranges: intervals, nest: old.Body(), passes: map[*ir.Value]bool{}, holds: c.Bool(true)}
		old.Body().Walk(in.findGuard)
		changed = changed || len(in.passes) > 0
		copyWith := func(visit func(*ir.Value)) func() []*ir.Value {
			return func() []*ir.Value {
				c.Visit = visit
				c.Copy(old)
				return c.GetAll(old.Defs())
			}
		}
		c.SetAll(old.Defs(), c.Rarely(c.Do(ir.Not, in.holds), copyWith(c.Copy), copyWith(in.visit)))
		c.Visit = visit
	}
	c.Visit = visit
	if versions := c.Run(f); changed {
		return simplify.Run(versions)
	}
	return f
}

// isTile reports whether v is a loop over items, or over rows of them, with constant bounds throughout.
func isTile(v *ir.Value) bool {
	overItems := func(v *ir.Value) bool { return v.Mode == ir.Items || v.Mode == ir.Rows }
	return overItems(v) && !v.Has(func(loop *ir.Value) bool { return overItems(loop) && !hasConstantBounds(loop) })
}

// isAtEdge reports whether a loop over items is in the copy that keeps its guards.
func isAtEdge(loop *ir.Value) bool {
	r := loop.Region
	for r.Owner != nil && r.Owner.Mode == ir.Rows {
		r = r.Parent
	}
	return r.Role == ir.Cold && hasConstantBounds(loop)
}

type interior struct {
	*ir.Copier
	ranges *ranges.Analysis
	nest   *ir.Region
	passes map[*ir.Value]bool // the value of each guard's tests in the interior
	holds  *ir.Value          // every item of this tile passes all the edge tests
}

// visit copies an operation for the interior.
func (in *interior) visit(old *ir.Value) {
	if holds, known := in.passes[old]; known {
		in.Set(old, in.Bool(holds))
	} else {
		in.Copy(old)
	}
}

// findGuard takes the arm that does more to memory as the one for the interior.
func (in *interior) findGuard(v *ir.Value) {
	if v.Op != ir.If {
		return
	}
	var accesses [2]int
	for i, arm := range v.Regions {
		arm.Walk(func(op *ir.Value) {
			if touchesMemory(op) {
				accesses[i]++
			}
		})
	}
	if accesses[0] != accesses[1] {
		in.require(v.Cond(), accesses[0] > accesses[1])
	}
}

func (in *interior) require(cond *ir.Value, holds bool) {
	switch _, known := in.passes[cond]; {
	case known || !in.nest.Contains(cond):
	case cond.Op == ir.Not:
		in.require(cond.Args[0], !holds)
	case cond.Op == ir.And && holds, cond.Op == ir.Or && !holds:
		in.require(cond.Args[0], holds)
		in.require(cond.Args[1], holds)
	case predicate.IsOrdering(cond.Op) && cond.Args[0].Type == ir.I64.Scalar():
		op, x, y := cond.Op, cond.Args[0], cond.Args[1]
		if !holds {
			op, x, y = predicate.Inverse(op), y, x
		}
		if always := in.always(op, x, y); always != nil {
			in.passes[cond], in.holds = holds, in.Do(ir.And, in.holds, always)
		}
	}
}

// always returns whether x op y holds for every item, or nil if that is no test of where the tile lies.
func (in *interior) always(op ir.Op, x, y *ir.Value) *ir.Value {
	var least, most [2]*ir.Value
	unwrapped, order, isEdge := in.Bool(true), ir.LeS, false
	if op == ir.LtU || op == ir.LeU {
		order = ir.LeU
	}
	for i, side := range []*ir.Value{x, y} {
		own, shared := affine.Decompose(side).Split(in.nest.Contains)
		r := in.ranges.OfLinear(own)
		if !r.In(withinTile) {
			return nil
		}
		base := shared.Build(in.Builder, side.Type, in.Get)
		least[i], most[i] = in.DoInt(ir.Add, base, r.Lo), in.DoInt(ir.Add, base, r.Hi)
		unwrapped = in.Do(ir.And, unwrapped, in.Do(order, least[i], most[i]))
		// A test against nothing but a value that a loop carries is a step of a tree, and most items fail it.
		isEdge = isEdge || slices.ContainsFunc(shared.Terms, func(t affine.Term) bool { return t.Value.Region.Loop() == nil })
	}
	if !isEdge {
		return nil
	}
	return in.Do(ir.And, unwrapped, in.Do(op, most[0], least[1]))
}
