// Package deadstore is dead-store elimination for a group's own memory.
package deadstore

import (
	"math"
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/alias"
	"github.com/lanes/lanes/gen/internal/analysis/ranges"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
	"github.com/lanes/lanes/internal/groupframe"
)

// maxSpans bounds the work of listing the bytes that an access in loops touches.
const maxSpans = 2048

// Run removes the stores to local and scratch memory whose bytes are sure to be overwritten or
// abandoned before anything reads them. Chief among them is the zeroing of a tile that the items fill.
func Run(f *ir.Func) *ir.Func {
	if f.Kernel == nil {
		return f
	}
	intervals, unread := ranges.Analyze(f), map[*ir.Value]bool{}
	f.Body.Walk(func(root *ir.Value) {
		if root.Op == ir.BoxField && (alias.IsScratch(root) || root.Aux == int64(groupframe.LocalOffset)) {
			(&liveness{root, intervals, unread}).before(f.Body, nil)
		}
	})
	if len(unread) == 0 {
		return f
	}
	c := simplify.NewCopier(f)
	c.Visit = func(old *ir.Value) {
		if !unread[old] {
			c.Copy(old)
		}
	}
	return ir.Prune(c.Run(f))
}

// liveness finds, from the end of a function backward, which bytes from root may yet be read.
type liveness struct {
	root   *ir.Value
	ranges *ranges.Analysis
	unread map[*ir.Value]bool
}

// before returns the bytes that are live at the start of r, given those at its end.
func (l *liveness) before(r *ir.Region, live bytes) bytes {
	atEnd := live
	for _, v := range slices.Backward(r.Ops) {
		switch {
		case v.Op == ir.If:
			live = l.before(v.Regions[0], live).union(l.before(v.Regions[1], live))
		case v.IsLoop():
			live = l.beforeLoop(v, live)
		case v.Op == ir.Exit:
			live = live.union(atEnd)
		case v.Op.Reads():
			live = live.union(l.read(v))
		case v.Op == ir.Store && v.Args[0].Root() == l.root:
			if touched, _ := l.footprint(v, nil); !touched.meets(live) {
				l.unread[v] = true
			} else if v.Args[1].Op == ir.Const {
				live = live.without(touched)
			}
		}
	}
	return live
}

// beforeLoop takes all that a trip reads before it writes it to be live throughout, and before the loop too.
func (l *liveness) beforeLoop(loop *ir.Value, after bytes) bytes {
	exposed := l.exposed(loop.Body())
	l.before(loop.Body(), after.union(exposed))
	return after.without(l.written(loop)).union(exposed)
}

// exposed returns the bytes that r may read before it has written them.
func (l *liveness) exposed(r *ir.Region) (live bytes) {
	for _, v := range slices.Backward(r.Ops) {
		live = live.without(l.written(v))
		if v.Op.Reads() {
			live = live.union(l.read(v))
		}
		for _, inner := range v.Regions {
			live = live.union(l.exposed(inner))
		}
	}
	return live
}

// written returns bytes that v is sure to write.
func (l *liveness) written(v *ir.Value) (sure bytes) {
	var add func(op *ir.Value)
	add = func(op *ir.Value) {
		switch {
		case op.Op == ir.Store && op.Args[0].Root() == l.root:
			if touched, exact := l.footprint(op, v.Region); exact {
				sure = sure.union(touched)
			}
		case op.Op == ir.If && op == v:
			var arms [2]bytes
			for i, arm := range op.Regions {
				for _, inner := range arm.Ops {
					arms[i] = arms[i].union(l.written(inner))
				}
			}
			sure = arms[0].without(arms[0].without(arms[1]))
		case op.ConstTrips() > 0 && len(op.Exits()) == 0:
			for _, inner := range op.Body().Ops {
				add(inner)
			}
		}
	}
	add(v)
	return sure
}

var everything = bytes{{math.MinInt64, math.MaxInt64}}

func (l *liveness) read(v *ir.Value) bytes {
	switch {
	case !alias.MayAlias(v.Args[0], l.root):
		return nil
	case v.Args[0].Root() != l.root:
		return everything
	}
	touched, _ := l.footprint(v, nil)
	return touched
}

// footprint returns the bytes that an access may touch. It is exact if the access touches all of them
// once the loops around it, of those that are within r, have made all their trips.
func (l *liveness) footprint(v *ir.Value, r *ir.Region) (touched bytes, exact bool) {
	offset, size := affine.Decompose(v.Args[1]), int64(v.Accessed().Size())
	if v.Op == ir.Gather {
		lanes := l.ranges.Of(v.Args[2]).Times(ranges.Exactly(v.Aux))
		return spanning(l.ranges.OfLinear(offset).Plus(lanes), size/int64(v.Type.Lanes)), false
	}
	whole := l.ranges.OfLinear(offset)
	if !whole.In(ranges.Full(ir.I32)) {
		return everything, false
	}
	touched, exact = spanning(ranges.Exactly(offset.Const), size), r != nil
	slices.SortFunc(offset.Terms, func(a, b affine.Term) int { return int(max(a.Scale, -a.Scale) - max(b.Scale, -b.Scale)) })
	for _, t := range offset.Terms {
		loop := t.Value.Region.Owner
		if t.Value != t.Value.Region.Index || loop.ConstTrips() == 0 {
			return spanning(whole, size), false
		}
		first, _ := loop.Start().Int()
		touched = touched.repeated(first*t.Scale, loop.Aux*t.Scale, loop.ConstTrips())
		if touched == nil {
			return spanning(whole, size), false
		}
		exact = exact && t.Value.Region.Depth > r.Depth
	}
	return touched, exact
}
