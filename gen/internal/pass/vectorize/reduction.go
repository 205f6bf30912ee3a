package vectorize

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// reduction is a value that is only ever combined with others by one associative operation.
// Each lane reduces its own iterations, and the lanes are combined after the loop.
type reduction struct {
	slot
	op ir.Op
}

// combiner returns the associative operation that v applies to its operand at position i, or Invalid.
func (p *plan) combiner(v *ir.Value, i int) ir.Op {
	switch v.Op {
	case ir.Add, ir.Mul, ir.And, ir.Or, ir.Xor, ir.MinS, ir.MinU, ir.MaxS, ir.MaxU, ir.FAdd, ir.FMul, ir.FMin, ir.FMax, ir.FMinInf, ir.FMaxInf:
		return v.Op
	case ir.FLesser, ir.FGreater:
		// Against a constant that is not a zero, ties are between equal bits.
		bits, constant := v.Args[0].Bits()
		if x := v.Type.Kind.Float(bits); p.Func.Fast || i == 1 && constant && (x < 0 || x > 0) {
			return v.Op
		}
	case ir.Not:
		return ir.Xor
	case ir.Neg:
		return ir.Mul
	case ir.FMA:
		if i == 2 {
			return ir.FAdd
		}
	case ir.Sub, ir.FSub, ir.AndNot:
		if i == 0 {
			return map[ir.Op]ir.Op{ir.Sub: ir.Add, ir.FSub: ir.FAdd, ir.AndNot: ir.And}[v.Op]
		}
	}
	return ir.Invalid
}

func (p *plan) asReduction(k slot) recurrence {
	r, seen := &reduction{slot: k}, set{p.param(k): true}
	follows := func(v *ir.Value) bool { return p.follows(v, k) }
	var chain func(v *ir.Value) bool
	chain = func(v *ir.Value) bool {
		if seen[v] {
			return true
		}
		seen[v] = true
		if !follows(v) {
			return false
		}
		if sources := sourcesOf(v); sources != nil {
			return (ir.Choices(v) == nil || !follows(v.Definer().Args[0])) && ir.All(sources, chain)
		}
		if v.Op == ir.Result || v.Op == ir.Param {
			return false
		}
		i := slices.IndexFunc(v.Args, follows)
		op := p.combiner(v, i)
		if op == ir.Invalid || slices.ContainsFunc(v.Args[i+1:], follows) || r.op != ir.Invalid && r.op != op {
			return false
		}
		r.op = op
		return chain(v.Args[i])
	}
	if p.observed(1<<k) || !chain(p.next(k)) || r.op == ir.Invalid {
		return nil
	}
	p.needFast(r.op, k)
	return r
}

func (r *reduction) start(e *emitter, _ []*ir.Value) []*ir.Value {
	k, lanes := e.param(r.slot).Type.Kind, e.lanes
	if r.sharesRegister(e.plan) && !e.singleIteration && e.lanes > 2*e.perRegister(k) {
		lanes = e.perRegister(k)
	}
	return []*ir.Value{r.identity(e, lanes)}
}

// hidesLatency is the work beside which one accumulator is as good as several, and leaves more registers.
const hidesLatency = 12

func (r *reduction) sharesRegister(p *plan) bool {
	return r.op == ir.FAdd && p.workAt(p.body, p.target.VectorBytes/ir.I32.Size()) >= hidesLatency
}

func (r *reduction) identity(e *emitter, lanes int) *ir.Value {
	k := e.param(r.slot).Type.Kind
	return e.Bits(k.Vector(lanes), ir.Identity(r.op, k))
}

func (r *reduction) enter(e *emitter, state []*ir.Value) {
	e.vectors[e.param(r.slot)] = state[0]
	if state[0].Type.Lanes < e.lanes {
		e.vectors[e.param(r.slot)] = r.identity(e, e.lanes)
	}
}

func (r *reduction) advance(e *emitter, state []*ir.Value) []*ir.Value {
	next := e.vector(e.next(r.slot))
	if next.Type == state[0].Type {
		return []*ir.Value{e.contribution(next, state[0])}
	}
	next = e.contribution(next, r.identity(e, e.lanes))
	for next.Type != state[0].Type {
		next = e.halvesCombined(r.op, next)
	}
	return []*ir.Value{e.Do(r.op, state[0], next)}
}

func (r *reduction) finish(e *emitter, state, scalars []*ir.Value) {
	var total *ir.Value
	switch v := state[0]; {
	case v.Type.Kind != ir.Bool:
		total = e.Reduce(r.op, v)
	case r.op == ir.Or:
		total = e.Any(v)
	case r.op == ir.And:
		total = e.All(v)
	default:
		total = e.DoInt(ir.Ne, e.DoInt(ir.And, e.countSet(v), 1), 0)
	}
	scalars[r.slot] = e.Do(r.op, total, scalars[r.slot])
}
