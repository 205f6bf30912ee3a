package vectorize

import (
	"math"
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/predicate"
	"github.com/lanes/lanes/gen/internal/analysis/ranges"
	"github.com/lanes/lanes/gen/internal/ir"
)

// shape is how a value changes from lane to lane: by a constant stride, which is 0 for a uniform
// value, or in any way. A value that is not varying is computed as a scalar, for lane 0.
type shape struct {
	stride  int64
	varying bool
}

var varying = shape{varying: true}

func (s shape) join(t shape) shape {
	if s != t {
		return varying
	}
	return s
}

// assumption is a range that the guard keeps a value in, so that it can be taken as linear or as narrow.
type assumption struct {
	value *ir.Value
	in    ranges.Range
}

func (p *plan) uniform(v *ir.Value) bool { return p.shapes[v] == shape{} }

func (p *plan) varies(v *ir.Value) bool { return p.shapes[v].varying }

func (p *plan) isInvariant(v *ir.Value) bool { return p.invariant[v] || !p.body.Contains(v) }

func (p *plan) isOfCounter(v *ir.Value) bool { return p.ofCounter[v] || p.isInvariant(v) }

// findShapes also finds what the guard can take over: invariants, and checks that are linear in the counter.
func (p *plan) findShapes() {
	if p.body.Index != nil {
		p.shapes[p.body.Index], p.ofCounter[p.body.Index] = shape{stride: 1}, true
	}
	for _, param := range p.body.Params {
		p.shapes[param] = varying
	}
	p.shapeRegion(p.body, p.loop != nil)
	p.assumeSmallCounters()
}

// shapeRegion analyses r. Code is open unless it lies behind a test of the counter or of a uniform value, as
// x[i-1] does behind i > 0. Its checks may then fail in iterations that do not reach them, so the guard leaves them alone.
func (p *plan) shapeRegion(r *ir.Region, open bool) {
	admitted := r == p.body && open
	for _, v := range r.Ops {
		switch {
		case v.Op == ir.If:
			p.shapeIf(v, open)
		case v.IsLoop():
			p.shapeLoop(v, open)
		case v.Op == ir.Implied:
			p.hoisted[v] = true
		case v.Op.IsCheck():
			ok := v.Args[0]
			p.hoisted[v] = open && ok.Op != ir.Const && p.isLinearTest(ok, p.isOfCounter)
			open = open && (p.hoisted[v] || !p.testsCounterOrUniform(ok))
		case v.Op == ir.Exit:
			open = open && (r == p.body && p.limitsCounter(v) || !p.testsCounterOrUniform(v.Cond()))
		default:
			movable := v.IsPure() || open && (v.Op == ir.Load && !p.keepsLoads && !p.isPrivate(v.Args[0]) || v.Op.IsDivision()) && p.isSafeInGuard(v)
			p.invariant[v] = movable && ir.All(v.Args, p.isInvariant)
			p.ofCounter[v] = v.IsPure() && ir.All(v.Args, p.isOfCounter)
			p.speculative[v] = open && v.Op == ir.Load && !p.spanVaries(v.Args[0]) && p.isSpeculable(v)
			p.shapes[v] = p.shapeOf(v, open)
		}
		admitted = admitted && !v.Has(p.mayFail) && (v.Op != ir.Exit || p.hoisted[v])
		p.admitted[v] = admitted
	}
}

// limitsCounter reports whether the guard can end the vector loops before an exit is taken, and notes that it must.
func (p *plan) limitsCounter(exit *ir.Value) bool {
	cond := exit.Cond()
	p.hoisted[exit] = p.isInvariant(cond) || predicate.IsOrdering(cond.Op) && p.isLinearOrdering(cond, p.isOfCounter)
	return p.hoisted[exit]
}

func (p *plan) spanVaries(ptr *ir.Value) bool {
	return p.varies(ptr) || ptr.Op == ir.Span && (p.varies(ptr.Args[1]) || p.varies(ptr.Args[2]) || p.spanVaries(ptr.Args[0]))
}

// testsCounterOrUniform reports whether a condition tests the counter or a uniform value, as one that guards an index does.
func (p *plan) testsCounterOrUniform(cond *ir.Value) bool {
	switch {
	case !p.varies(cond):
		return true
	case cond.Op.IsCompare():
		return !slices.ContainsFunc(cond.Args, p.varies)
	case cond.Op == ir.And || cond.Op == ir.Or || cond.Op == ir.Not || cond.Op == ir.AndNot:
		return slices.ContainsFunc(cond.Args, p.testsCounterOrUniform)
	}
	return false
}

// isLinearTest reports whether the lanes in which a check holds are adjacent, and its operands are usable.
func (p *plan) isLinearTest(ok *ir.Value, usable func(*ir.Value) bool) bool {
	fixed := func(v *ir.Value) bool { return p.uniform(v) && usable(v) }
	switch {
	case fixed(ok):
		return true
	case ok.Op == ir.And:
		return p.isLinearTest(ok.Args[0], usable) && p.isLinearTest(ok.Args[1], usable)
	case ok.Op == ir.Or:
		x, y := ok.Args[0], ok.Args[1]
		return fixed(x) && p.isLinearTest(y, usable) || fixed(y) && p.isLinearTest(x, usable)
	}
	return predicate.IsOrdering(ok.Op) && p.isLinearOrdering(ok, usable)
}

func (p *plan) isLinearOrdering(cond *ir.Value, usable func(*ir.Value) bool) bool {
	return ir.All(cond.Args, func(v *ir.Value) bool {
		return v.Type.Kind == ir.I64 && !p.varies(v) && usable(v) && strideCannotOverflow(p.shapes[v].stride)
	})
}

func strideCannotOverflow(stride int64) bool {
	return stride >= -affine.MaxSlope && stride <= affine.MaxSlope
}

func (p *plan) shapeIf(v *ir.Value, open bool) {
	for _, arm := range v.Regions {
		p.shapeRegion(arm, open && arm.Role != ir.Cold && !p.testsCounterOrUniform(v.Cond()))
	}
	for _, result := range v.Results {
		choices := ir.Choices(result)
		p.shapes[result] = p.shapes[choices[0]].join(p.shapes[choices[1]])
		if !p.uniform(v.Cond()) {
			p.shapes[result] = varying
		}
	}
}

func (p *plan) shapeLoop(v *ir.Value, open bool) {
	body, exits := v.Body(), v.Exits()
	for k, param := range body.Params {
		p.shapes[param] = p.shapes[v.Args[k]]
	}
	if v.Op == ir.For {
		p.shapes[body.Index] = p.shapes[v.Start()]
	}
	if !p.boundsDiverge(v) {
		p.keepsFromWrapping(v, p.assume)
	}
	// A bound that differs by lane is a test of the counter too.
	bodyOpen := open && (v.Op == ir.Loop || !p.boundsDiverge(v))
	for changed := true; changed; {
		changed = false
		p.shapeRegion(body, bodyOpen)
		for k, param := range body.Params {
			s := p.shapes[param].join(p.shapes[body.Out[k]])
			for _, exit := range exits {
				// Unless lanes leave apart, one register serves a carried value and its result.
				if !p.diverges(v) {
					s = s.join(p.shapes[exit.Args[k]])
				}
			}
			if s != p.shapes[param] {
				p.shapes[param], changed = s, true
			}
		}
	}
	for k, result := range v.Results {
		p.shapes[result] = p.shapes[body.Params[k]]
	}
	if v.Op == ir.For {
		p.shapes[v.Final] = p.shapes[body.Index]
	}
	if p.diverges(v) {
		for _, def := range v.Defs() {
			p.shapes[def] = varying
		}
	}
}

// boundsDiverge reports whether the bounds of an inner loop may give the lanes different numbers of trips.
func (p *plan) boundsDiverge(loop *ir.Value) bool {
	return loop.Op == ir.For && (p.varies(loop.Start()) || p.shapes[loop.Start()] != p.shapes[loop.End()] ||
		!p.keepsFromWrapping(loop, func(*ir.Value, ranges.Range) {}))
}

// diverges reports whether lanes may leave an inner loop at different times.
func (p *plan) diverges(loop *ir.Value) bool {
	return p.boundsDiverge(loop) || slices.ContainsFunc(loop.Exits(), func(exit *ir.Value) bool { return !p.uniform(exit.Cond()) })
}

func (p *plan) shapeOf(v *ir.Value, open bool) shape {
	switch {
	case v.Op == ir.Span:
		return p.shapes[v.Args[0]]
	case v.Op == ir.Atomic, v.Op == ir.Load && p.isPrivate(v.Args[0]):
		return varying
	case ir.All(v.Args, p.uniform):
		return shape{}
	case slices.ContainsFunc(v.Args, p.varies) || !v.Type.Kind.IsInt() || v.Type.IsVector():
		return varying
	}
	x, y := p.shapes[v.Args[0]].stride, p.shapes[v.Args[len(v.Args)-1]].stride
	strided := func(stride int64) shape { return shape{stride: v.Type.Kind.Signed(uint64(stride))} }
	if factor, ok := affine.Factor(v); ok {
		return strided(x * factor)
	}
	switch v.Op {
	case ir.Add:
		return strided(x + y)
	case ir.Sub:
		return strided(x - y)
	case ir.Not:
		return strided(-x)
	case ir.Trunc, ir.Length:
		return strided(x)
	case ir.Select:
		if p.uniform(v.Args[0]) {
			return p.shapes[v.Args[1]].join(p.shapes[v.Args[2]])
		}
	case ir.SExt, ir.ZExt:
		if p.extendsLinearly(v, open) {
			return strided(x)
		}
	}
	return varying
}

// extendsLinearly reports whether the operand of an extension does not wrap from lane to lane,
// either by its range or because the guard will see to it.
func (p *plan) extendsLinearly(v *ir.Value, open bool) bool {
	x := v.Args[0]
	stride, r, all := p.shapes[x].stride, p.ranges.Of(x), ranges.Full(x.Type.Kind)
	if r.Hi-r.Lo+max(stride, -stride) <= all.Hi-all.Lo && (v.Op == ir.SExt || r.Lo >= 0) && p.firstLaneIsInRange(x) {
		return true
	}
	if !open || x.Type.Kind != ir.I32 || !p.isOfCounter(x) || !strideCannotOverflow(stride) {
		return false
	}
	if v.Op == ir.ZExt {
		all = ranges.FullUnsigned(ir.I32)
	}
	p.assume(v, all)
	return true
}

// firstLaneIsInRange reports whether the range of v holds in lane 0, from which the other lanes are computed.
// It need not if that lane has left an inner loop, and its counter has gone on past the end.
func (p *plan) firstLaneIsInRange(v *ir.Value) bool {
	return ir.All(p.loopsAround(v), func(loop *ir.Value) bool {
		stride := p.shapes[loop.Start()].stride
		return stride == 0 || !p.boundsDiverge(loop) || stride > 0 && p.uniform(loop.End())
	})
}

func (p *plan) assume(v *ir.Value, in ranges.Range) {
	if a := (assumption{v, in}); !slices.Contains(p.assumed, a) {
		p.assumed = append(p.assumed, a)
	}
}

var smallCounter = ranges.Range{Lo: math.MinInt32, Hi: math.MaxInt32}

// assumeSmallCounters lets a counter or an item's id that is used as data take 32-bit lanes.
// Iterations beyond that range go to the scalar loop.
func (p *plan) assumeSmallCounters() {
	consider := func(v *ir.Value) {
		plain := func(t affine.Term) bool { return t.Value == p.body.Index || t.Value.Op == ir.BoxField }
		if s := p.shapes[v]; v.Type.Kind != ir.I64 || s.varying || s.stride != 1 || !p.ofCounter[v] || p.ranges.Of(v).In(smallCounter) {
			return
		}
		if l := affine.Decompose(v); strideCannotOverflow(l.Const) && !slices.ContainsFunc(l.Terms, func(t affine.Term) bool { return !plain(t) }) {
			p.assume(v, smallCounter)
		}
	}
	p.body.Walk(func(v *ir.Value) {
		switch {
		case v.Op == ir.SToF || v.Op.IsDivision() || v.Op == ir.Select:
			for _, arg := range v.Args {
				consider(arg)
			}
		case v.Op == ir.If:
			for _, arg := range slices.Concat(v.Regions[0].Out, v.Regions[1].Out) {
				consider(arg)
			}
		}
	})
}
