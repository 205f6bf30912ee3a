package plan

import (
	"math"
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/predicate"
	"github.com/lanes/lanes/gen/internal/analysis/ranges"
	"github.com/lanes/lanes/gen/internal/ir"
)

// Shape is how a value changes from lane to lane: by a constant stride, which is 0 for a uniform
// value, or in any way. A value that is not varying is computed as a scalar, for lane 0.
type Shape struct {
	Stride  int64
	Varying bool
}

var varying = Shape{Varying: true}

func (s Shape) join(t Shape) Shape {
	if s != t {
		return varying
	}
	return s
}

// Assumption is a range that the guard keeps a value in, so that it can be taken as linear or as narrow.
type Assumption struct {
	Value *ir.Value
	In    ranges.Range
}

// Uniform reports whether v is the same in every lane.
func (p *Plan) Uniform(v *ir.Value) bool { return p.Shapes[v] == Shape{} }

// Varies reports whether v has no constant stride from lane to lane, and so needs a vector.
func (p *Plan) Varies(v *ir.Value) bool { return p.Shapes[v].Varying }

func (p *Plan) isInvariant(v *ir.Value) bool { return p.Invariant[v] || !p.Body.Contains(v) }

// IsOfCounter reports whether v is a pure function of the counter and of invariants.
func (p *Plan) IsOfCounter(v *ir.Value) bool { return p.ofCounter[v] || p.isInvariant(v) }

// findShapes also finds what the guard can take over: invariants, and checks that are linear in the counter.
func (p *Plan) findShapes() {
	if p.Body.Index != nil {
		p.Shapes[p.Body.Index], p.ofCounter[p.Body.Index] = Shape{Stride: 1}, true
	}
	for _, param := range p.Body.Params {
		p.Shapes[param] = varying
	}
	p.shapeRegion(p.Body, p.Loop != nil)
	p.assumeSmallCounters()
}

// shapeRegion analyses r. Code is open unless it lies behind a test of the counter or of a uniform value, as
// x[i-1] does behind i > 0. Its checks may then fail in iterations that do not reach them, so the guard leaves them alone.
func (p *Plan) shapeRegion(r *ir.Region, open bool) {
	admitted := r == p.Body && open
	for _, v := range r.Ops {
		switch {
		case v.Op == ir.If:
			p.shapeIf(v, open)
		case v.IsLoop():
			p.shapeLoop(v, open)
		case v.Op == ir.Implied:
			p.Hoisted[v] = true
		case v.Op.IsCheck():
			ok := v.Args[0]
			p.Hoisted[v] = open && ok.Op != ir.Const && (p.IsLinearTest(ok, p.IsOfCounter) || p.isPatternTest(ok))
			open = open && (p.Hoisted[v] || !p.testsCounterOrUniform(ok))
		case v.Op == ir.Exit:
			open = open && (r == p.Body && p.limitsCounter(v) || !p.testsCounterOrUniform(v.Cond()))
		default:
			movable := v.IsPure() || open && (v.Op == ir.Load && !p.keepsLoads && !p.IsPrivate(v.Args[0]) || v.Op.IsDivision()) && p.isSafeInGuard(v)
			p.Invariant[v] = movable && ir.All(v.Args, p.isInvariant)
			p.ofCounter[v] = v.IsPure() && ir.All(v.Args, p.IsOfCounter)
			p.Speculative[v] = open && v.Op == ir.Load && !p.spanVaries(v.Args[0]) && p.IsSpeculable(v)
			p.Shapes[v] = p.shapeOf(v, open)
			p.notePeriodic(v, open)
		}
		admitted = admitted && !v.Has(p.MayFail) && (v.Op != ir.Exit || p.Hoisted[v])
		p.admitted[v] = admitted
	}
}

// limitsCounter reports whether the guard can end the vector loops before an exit is taken, and notes that it must.
func (p *Plan) limitsCounter(exit *ir.Value) bool {
	cond := exit.Cond()
	p.Hoisted[exit] = p.isInvariant(cond) || predicate.IsOrdering(cond.Op) && p.isLinearOrdering(cond, p.IsOfCounter)
	return p.Hoisted[exit]
}

func (p *Plan) spanVaries(ptr *ir.Value) bool {
	return p.Varies(ptr) || ptr.Op == ir.Span && (p.Varies(ptr.Args[1]) || p.Varies(ptr.Args[2]) || p.spanVaries(ptr.Args[0]))
}

// testsCounterOrUniform reports whether a condition tests the counter or a uniform value, as one that guards an index does.
func (p *Plan) testsCounterOrUniform(cond *ir.Value) bool {
	switch {
	case !p.Varies(cond):
		return true
	case cond.Op.IsCompare():
		return !slices.ContainsFunc(cond.Args, p.Varies)
	case cond.Op == ir.And || cond.Op == ir.Or || cond.Op == ir.Not || cond.Op == ir.AndNot:
		return slices.ContainsFunc(cond.Args, p.testsCounterOrUniform)
	}
	return false
}

// IsLinearTest reports whether the lanes in which a check holds are adjacent, and its operands are usable.
func (p *Plan) IsLinearTest(ok *ir.Value, usable func(*ir.Value) bool) bool {
	fixed := func(v *ir.Value) bool { return p.Uniform(v) && usable(v) }
	switch {
	case fixed(ok):
		return true
	case ok.Op == ir.And:
		return p.IsLinearTest(ok.Args[0], usable) && p.IsLinearTest(ok.Args[1], usable)
	case ok.Op == ir.Or:
		x, y := ok.Args[0], ok.Args[1]
		return fixed(x) && p.IsLinearTest(y, usable) || fixed(y) && p.IsLinearTest(x, usable)
	}
	return predicate.IsOrdering(ok.Op) && p.isLinearOrdering(ok, usable)
}

func (p *Plan) isLinearOrdering(cond *ir.Value, usable func(*ir.Value) bool) bool {
	return ir.All(cond.Args, func(v *ir.Value) bool {
		return v.Type.Kind == ir.I64 && !p.Varies(v) && usable(v) && StrideCannotOverflow(p.Shapes[v].Stride)
	})
}

// StrideCannotOverflow reports whether stride is small enough for the arithmetic of package affine.
func StrideCannotOverflow(stride int64) bool {
	return stride >= -affine.MaxSlope && stride <= affine.MaxSlope
}

func (p *Plan) shapeIf(v *ir.Value, open bool) {
	for _, arm := range v.Regions {
		p.shapeRegion(arm, open && arm.Role != ir.Cold && !p.testsCounterOrUniform(v.Cond()))
	}
	for _, result := range v.Results {
		choices := ir.Choices(result)
		p.Shapes[result] = p.Shapes[choices[0]].join(p.Shapes[choices[1]])
		if !p.Uniform(v.Cond()) {
			p.Shapes[result] = varying
		}
	}
}

func (p *Plan) shapeLoop(v *ir.Value, open bool) {
	body, exits := v.Body(), v.Exits()
	for k, param := range body.Params {
		p.Shapes[param] = p.Shapes[v.Args[k]]
	}
	if v.Op == ir.For {
		p.Shapes[body.Index] = p.Shapes[v.Start()]
	}
	if !p.BoundsDiverge(v) {
		p.keepsFromWrapping(v, p.assume)
	}
	// A bound that differs by lane is a test of the counter too.
	bodyOpen := open && (v.Op == ir.Loop || !p.BoundsDiverge(v))
	for changed := true; changed; {
		changed = false
		p.shapeRegion(body, bodyOpen)
		for k, param := range body.Params {
			s := p.Shapes[param].join(p.Shapes[body.Out[k]])
			for _, exit := range exits {
				// Unless lanes leave apart, one register serves a carried value and its result.
				if !p.Diverges(v) {
					s = s.join(p.Shapes[exit.Args[k]])
				}
			}
			if s != p.Shapes[param] {
				p.Shapes[param], changed = s, true
			}
		}
	}
	for k, result := range v.Results {
		p.Shapes[result] = p.Shapes[body.Params[k]]
	}
	if v.Op == ir.For {
		p.Shapes[v.Final] = p.Shapes[body.Index]
	}
	if p.Diverges(v) {
		for _, def := range v.Defs() {
			p.Shapes[def] = varying
		}
	}
}

// BoundsDiverge reports whether the bounds of an inner loop may give the lanes different numbers of iterations.
func (p *Plan) BoundsDiverge(loop *ir.Value) bool {
	return loop.Op == ir.For && (p.Varies(loop.Start()) || p.Shapes[loop.Start()] != p.Shapes[loop.End()] ||
		!p.keepsFromWrapping(loop, func(*ir.Value, ranges.Range) {}))
}

// Diverges reports whether lanes may leave an inner loop at different times.
func (p *Plan) Diverges(loop *ir.Value) bool {
	return p.BoundsDiverge(loop) || slices.ContainsFunc(loop.Exits(), func(exit *ir.Value) bool { return !p.Uniform(exit.Cond()) })
}

func (p *Plan) shapeOf(v *ir.Value, open bool) Shape {
	switch {
	case v.Op == ir.Span:
		return p.Shapes[v.Args[0]]
	case v.Op == ir.Atomic, v.Op == ir.Load && p.IsPrivate(v.Args[0]):
		return varying
	case ir.All(v.Args, p.Uniform):
		return Shape{}
	case slices.ContainsFunc(v.Args, p.Varies) || !v.Type.Kind.IsInt() || v.Type.IsVector():
		return varying
	}
	x, y := p.Shapes[v.Args[0]].Stride, p.Shapes[v.Args[len(v.Args)-1]].Stride
	strided := func(stride int64) Shape { return Shape{Stride: v.Type.Kind.Signed(uint64(stride))} }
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
		if p.Uniform(v.Args[0]) {
			return p.Shapes[v.Args[1]].join(p.Shapes[v.Args[2]])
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
func (p *Plan) extendsLinearly(v *ir.Value, open bool) bool {
	x := v.Args[0]
	stride, r, all := p.Shapes[x].Stride, p.Ranges.Of(x), ranges.Full(x.Type.Kind)
	if r.Hi-r.Lo+max(stride, -stride) <= all.Hi-all.Lo && (v.Op == ir.SExt || r.Lo >= 0) && p.firstLaneIsInRange(x) {
		return true
	}
	if !open || x.Type.Kind != ir.I32 || !p.IsOfCounter(x) || !StrideCannotOverflow(stride) {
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
func (p *Plan) firstLaneIsInRange(v *ir.Value) bool {
	return ir.All(p.LoopsAround(v), func(loop *ir.Value) bool {
		stride := p.Shapes[loop.Start()].Stride
		return stride == 0 || !p.BoundsDiverge(loop) || stride > 0 && p.Uniform(loop.End())
	})
}

func (p *Plan) assume(v *ir.Value, in ranges.Range) {
	if a := (Assumption{v, in}); !slices.Contains(p.Assumed, a) {
		p.Assumed = append(p.Assumed, a)
	}
}

// smallCounter is the range in which a counter fits 32-bit lanes.
var smallCounter = ranges.Range{Lo: math.MinInt32, Hi: math.MaxInt32}

// assumeSmallCounters lets a counter or an item's id that is used as data take 32-bit lanes.
// Iterations beyond that range go to the scalar loop.
func (p *Plan) assumeSmallCounters() {
	consider := func(v *ir.Value) {
		plain := func(t affine.Term) bool { return t.Value == p.Body.Index || t.Value.Op == ir.BoxField }
		if s := p.Shapes[v]; v.Type.Kind != ir.I64 || s.Varying || s.Stride != 1 || !p.ofCounter[v] || p.Ranges.Of(v).In(smallCounter) {
			return
		}
		if l := affine.Decompose(v); StrideCannotOverflow(l.Const) && !slices.ContainsFunc(l.Terms, func(t affine.Term) bool { return !plain(t) }) {
			p.assume(v, smallCounter)
		}
	}
	p.Body.Walk(func(v *ir.Value) {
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

// IsSmallCounter reports whether the guard keeps v, which follows the counter, in 32 bits.
func (p *Plan) IsSmallCounter(v *ir.Value) bool {
	return slices.Contains(p.Assumed, Assumption{v, smallCounter})
}
