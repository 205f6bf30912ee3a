package emit

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/vectorize/plan"
)

// emitter makes the vector form of a loop's body at one width.
// The Copier holds lane 0 of each value that is not varying.
type emitter struct {
	*loopBuilder
	guard     *guard
	lanes     int
	vectors   map[*ir.Value]*ir.Value
	pointers  map[*ir.Value][]*ir.Value  // varying roots, a scalar for each lane
	exports   map[*ir.Value]*ir.Value    // Allocas, which simplify makes results of the branches
	forwarded map[*plan.Access]*ir.Value // likewise, the elements of the plan's Forwardings; nil in a speculative pass

	tail        *ir.Value   // the lanes that are iterations; nil for all
	mask        *ir.Value   // the lanes that are active; nil for all. Scalar effects run only if one is.
	undone      []*ir.Value // what the vector loop carries into this vector iteration
	trial       *trial
	speculation *speculation
	unknown     uint64 // the carried values that a speculative pass has to do without

	seeks      ir.Type   // of matchLanes, if the loop is a search
	matchLanes *ir.Value // of its vector iteration
	probes     bool      // that vector iteration is the only one, and in no loop
}

func (b *loopBuilder) newEmitter(lanes int) *emitter {
	b.hasVectorLoop = true
	return &emitter{
		loopBuilder: b, lanes: lanes,
		vectors: map[*ir.Value]*ir.Value{}, pointers: map[*ir.Value][]*ir.Value{}, exports: map[*ir.Value]*ir.Value{},
	}
}

func (e *emitter) wide(t ir.Type) ir.Type { return t.Kind.Vector(e.lanes) }

func (e *emitter) isUnknown(v *ir.Value) bool { return e.plan.Depends[v]&e.unknown != 0 }

// vector returns every lane of an old value.
func (e *emitter) vector(old *ir.Value) *ir.Value {
	s := e.plan.Shapes[old]
	switch {
	case e.isUnknown(old) || e.plan.IsUpdate(old):
		return e.Const(e.wide(old.Type), 0)
	case s.Varying:
		return e.vectors[old]
	case e.plan.IsSmallCounter(old):
		return e.Convert(ir.SExt, old.Type.Kind, e.series(e.Convert(ir.Trunc, ir.I32, e.Get(old)), s.Stride))
	}
	return e.series(e.Get(old), s.Stride)
}

func (e *emitter) series(first *ir.Value, stride int64) *ir.Value {
	v := e.Splat(first, e.lanes)
	if stride == 0 {
		return v
	}
	return e.Do(ir.Add, v, e.Steps(v.Type, stride))
}

// as returns old in the form that partner has: a vector if that is varying, and otherwise lane 0.
func (e *emitter) as(partner, old *ir.Value) *ir.Value {
	if e.plan.Varies(partner) {
		return e.vector(old)
	}
	if e.isUnknown(old) || e.plan.IsUpdate(old) {
		return e.Const(old.Type, 0)
	}
	return e.Get(old)
}

func (e *emitter) allAs(partners, old []*ir.Value) []*ir.Value {
	values := make([]*ir.Value, len(partners))
	for k, partner := range partners {
		values[k] = e.as(partner, old[k])
	}
	return values
}

func (e *emitter) bind(old, values []*ir.Value) {
	for k, v := range old {
		if e.plan.Varies(v) {
			e.vectors[v] = values[k]
		} else {
			e.Set(v, values[k])
		}
	}
}

// maskWord is the most lanes that MaskBits takes.
const maskWord = 64

func (e *emitter) active() *ir.Value {
	if e.mask == nil {
		return e.Const(ir.Bool.Vector(e.lanes), 1)
	}
	return e.mask
}

// orElse returns v in the lanes of mask, which is nil for all, and otherwise elsewhere.
func (e *emitter) orElse(mask, v, otherwise *ir.Value) *ir.Value {
	if mask == nil {
		return v
	}
	return e.Do(ir.Select, mask, v, otherwise)
}

// contribution returns what the iterations of a vector iteration give to a carried value: v, and in the other lanes nothing.
func (e *emitter) contribution(v, nothing *ir.Value) *ir.Value { return e.orElse(e.tail, v, nothing) }

// linear returns every lane of a linear form of old values.
func (e *emitter) linear(l affine.Linear, k ir.Kind) *ir.Value {
	return l.Build(e.Builder, k.Vector(e.lanes), e.vector)
}

// region emits r, which the active lanes enter.
func (e *emitter) region(r *ir.Region) {
	e.passed(r.Entry)
	for _, v := range r.Ops {
		e.op(v)
	}
}

// op emits v, unless a speculative pass has to do without it.
func (e *emitter) op(v *ir.Value) {
	if e.isSkipped(v) {
		return
	}
	e.Pos = v.Pos
	e.widen(v)
	e.settle()
	if v.Op.IsCheck() || v.Op == ir.Exit || v.Regions != nil {
		e.passed(v)
	}
	for _, def := range v.Defs() {
		if cell := e.exports[def]; cell != nil {
			e.Store(cell, e.Int(0), e.vector(def))
		}
	}
}

// isSkipped reports whether v needs a carried value that the speculative pass does not know.
func (e *emitter) isSkipped(v *ir.Value) bool {
	switch {
	case e.plan.Hoisted[v]:
		return false
	case v.Regions != nil:
		return e.plan.Steering(v)&e.unknown != 0
	case v.Op == ir.Exit:
		return e.isUnknown(v.Cond())
	}
	return e.isUnknown(v) || slices.ContainsFunc(v.Args, e.isUnknown)
}

func (e *emitter) widen(v *ir.Value) {
	switch {
	case e.isRestored(v):
		e.check(v)
	case e.plan.Invariant[v] && e.plan.Loop != nil || e.plan.Hoisted[v], v.Op == ir.Precheck && e.restoresChecks():
	case e.plan.IsUpdate(v):
	case e.plan.Periodic[v] != nil:
		e.periodic(e.plan.Periodic[v])
	case v.Op == ir.If:
		e.branch(v)
	case v.IsLoop():
		e.innerLoop(v)
	case v.Op == ir.Exit:
		e.exit(v)
	case v.Op.IsCheck():
		e.check(v)
	case v.Op == ir.Alloca:
		e.Set(v, e.Alloca(int(v.Aux)*e.lanes))
	case v.Op == ir.Span:
		e.span(v)
	case v.Op.Reads() || v.Op.Writes():
		e.memory(v)
	case v.Op == ir.Prefetch:
		e.Like(v, v.Type, e.lane(v.Args[0], 0), e.lane(v.Args[1], 0))
	case v.Op.IsDivision() && !v.IsPure():
		e.divide(v)
	case !e.plan.Varies(v):
		e.Copy(v)
	case slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return arg.Type.Kind == ir.Ptr }):
		e.laneByLane(v)
	default:
		e.lanewise(v)
	}
}

func (e *emitter) span(v *ir.Value) {
	switch {
	case e.plan.Varies(v):
	case ir.All(v.Args, e.plan.Uniform):
		e.Copy(v)
	default:
		e.Set(v, e.Get(v.Args[0]))
	}
}

func (e *emitter) lanewise(v *ir.Value) {
	if v.Op == ir.Length {
		e.vectors[v] = e.vector(v.Args[0])
		return
	}
	args := make([]*ir.Value, len(v.Args))
	for i, arg := range v.Args {
		args[i] = e.vector(arg)
	}
	if reversed := e.inMemoryOrder(v, args); reversed != nil {
		e.vectors[v] = reversed
		return
	}
	e.vectors[v] = e.Like(v, e.wide(v.Type), args...)
}

func (e *emitter) divide(v *ir.Value) {
	switch {
	case !e.plan.Varies(v):
		e.Set(v, e.unlessFailed(v.Type, func() *ir.Value { return e.like(v, v.Type, e.GetAll(v.Args)...) }))
	case e.vector(v.Args[1]).Is(0): // no lane gets past its check
		e.vectors[v] = e.vector(v.Args[1])
	default:
		divisor := e.vector(v.Args[1])
		divisor = e.orElse(e.mask, divisor, e.Const(divisor.Type, 1))
		e.vectors[v] = e.unlessFailed(divisor.Type, func() *ir.Value { return e.like(v, divisor.Type, e.vector(v.Args[0]), divisor) })
	}
}

// laneByLane does an operation that has no vector form once for each active lane, in order.
func (e *emitter) laneByLane(v *ir.Value) {
	var results []*ir.Value
	for lane := range e.lanes {
		args := make([]*ir.Value, len(v.Args))
		for i, arg := range v.Args {
			args[i] = e.lane(arg, lane)
		}
		if a := e.plan.AccessOf[v]; a != nil && e.plan.IsPrivate(v.Args[0]) {
			args[1] = e.privateOffset(a, args[1], lane)
		}
		results = append(results, e.inLane(v, lane, args)...)
	}
	switch v.Type.Kind {
	case ir.Void:
	case ir.Ptr:
		e.pointers[v] = results
	default:
		all := e.Const(e.wide(v.Type), 0)
		for lane, x := range results {
			all = e.OpAux(ir.Insert, all.Type, int64(lane), all, x)
		}
		e.vectors[v] = all
	}
}

func (e *emitter) inLane(v *ir.Value, lane int, args []*ir.Value) []*ir.Value {
	runs := e.Bool(true)
	if !v.IsPure() {
		runs = e.Extract(e.active(), lane)
		if e.isUnsure() {
			runs = e.Do(ir.AndNot, runs, e.hasFailed())
		}
	}
	return e.If(runs, func() []*ir.Value {
		if e.speculation != nil && v.Op == ir.Load {
			e.testLate(e.plan.AccessOf[v], extent{args[0], args[1], e.DoInt(ir.Add, args[1], int64(v.Type.Size()))})
		}
		result := e.like(v, v.Type, args...)
		if v.Type.Kind != ir.Void {
			return []*ir.Value{result}
		}
		return nil
	}, func() []*ir.Value { return e.zeros(v.Defs(), false) })
}

// zeros returns a zero for each old value, as a vector if wide.
func (e *emitter) zeros(old []*ir.Value, wide bool) []*ir.Value {
	var zeros []*ir.Value
	for _, v := range old {
		t := v.Type
		if wide {
			t = e.wide(t)
		}
		zeros = append(zeros, e.Const(t, 0))
	}
	return zeros
}
