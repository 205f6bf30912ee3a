package vectorize

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/ranges"
	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/ir"
)

// sum is an integer reduction that gains one term in each iteration. A trip adds its terms together in
// the narrowest lanes that hold them, and widens only what is left, so one register accumulates.
type sum struct {
	slot
	term affine.Linear
}

// summed is a sum, or a recurrence that is made from one.
type summed interface{ summedIn() slot }

func (s *sum) summedIn() slot { return s.slot }

// gain returns what an integer gains in each iteration, if that does not depend on the integer itself.
func (p *plan) gain(k slot) (affine.Linear, bool) {
	term := affine.Decompose(p.next(k)).Minus(affine.Decompose(p.param(k)))
	circular := slices.ContainsFunc(term.Terms, func(t affine.Term) bool { return p.follows(t.Value, k) })
	return term, p.param(k).Type.Kind.IsInt() && !circular
}

func (p *plan) asSum(k slot) recurrence {
	if term, ok := p.gain(k); ok && !p.observed(1<<k) {
		return p.orCount(&sum{k, term})
	}
	return nil
}

// soleTerm returns the value that l is, or nil.
func soleTerm(l affine.Linear) *ir.Value {
	if len(l.Terms) != 1 || l.Const != 0 || l.Terms[0].Scale != 1 {
		return nil
	}
	return l.Terms[0].Value
}

func (e *emitter) perRegister(k ir.Kind) int { return e.target.VectorBytes / k.Size() }

func (s *sum) start(e *emitter, _ []*ir.Value) []*ir.Value {
	k := e.param(s.slot).Type.Kind
	return []*ir.Value{e.Const(k.Vector(min(e.lanes, e.perRegister(k))), 0)}
}

func (s *sum) enter(e *emitter, _ []*ir.Value) {
	param := e.param(s.slot)
	e.vectors[param] = e.Const(e.wide(param.Type), 0)
}

func (s *sum) advance(e *emitter, state []*ir.Value) []*ir.Value {
	t := state[0].Type
	v := e.widenedTo(t.Kind, s.firstLanes(e, t.Kind))
	for v.Type.Lanes > t.Lanes {
		v = e.halvesAdded(v)
	}
	if n := v.Type.Lanes; n < t.Lanes {
		v = e.Shuffle(append(ir.Picks(n, 0, 1), slices.Repeat([]uint64{ir.Zero}, t.Lanes-n)...), v)
	}
	return []*ir.Value{e.Do(ir.Add, state[0], v)}
}

func (s *sum) finish(e *emitter, state, scalars []*ir.Value) {
	scalars[s.slot] = e.Do(ir.Add, scalars[s.slot], e.Reduce(ir.Add, state[0]))
}

// partial is lanes whose sum is wanted, and the range of the numbers that they stand for.
type partial struct {
	v *ir.Value
	ranges.Range
}

var two = ranges.Exactly(2)

// firstLanes returns the trip's terms, by the cheapest means that their form allows.
func (s *sum) firstLanes(e *emitter, total ir.Kind) partial {
	zeroTail := func(v *ir.Value) *ir.Value { return e.contribution(v, e.Const(v.Type, 0)) }
	term, r := soleTerm(s.term), e.ranges.OfLinear(s.term).Union(ranges.Exactly(0))
	isShort := func(v *ir.Value) bool { return e.ranges.Of(v).In(ranges.Full(ir.I16)) }
	switch {
	case term != nil && term.Op == ir.ZExt && term.Args[0].Type.Kind == ir.Bool:
		// A true lane is already -1, so add the masks and negate the total.
		v := e.Convert(ir.SExt, ir.I8, zeroTail(e.vector(term.Args[0])))
		for ; v.Type.Lanes > e.perRegister(ir.I8); r = r.Times(two) {
			v = e.halvesAdded(v)
		}
		return partial{e.Do(ir.Neg, v), r}
	case term != nil && total >= ir.I32 && e.lanes%2 == 0:
		product := term
		if (term.Op == ir.SExt || term.Op == ir.ZExt && e.ranges.Of(term.Args[0]).Lo >= 0) && term.Args[0].Type.Kind == ir.I32 {
			product = term.Args[0]
		}
		if signs, ok := e.byteFactors(product); ok {
			t, bytes := ir.I32.Vector(e.lanes/4), func(i int) *ir.Value { return e.Convert(ir.Trunc, ir.I8, e.vector(product.Args[i])) }
			return partial{e.OpAux(ir.DotAdd, t, signs, e.Const(t, 0), zeroTail(bytes(0)), bytes(1)), r.Times(ranges.Exactly(4))}
		}
		if product.Op == ir.Mul && ir.All(product.Args, isShort) && (total == ir.I32 || r.Times(two).In(ranges.Full(ir.I32))) {
			short := func(v *ir.Value) *ir.Value { return e.Convert(ir.Trunc, ir.I16, e.vector(v)) }
			return partial{e.pairsAdded(zeroTail(short(product.Args[0])), short(product.Args[1])), r.Times(two)}
		}
	}
	k, _ := r.Narrowest()
	if term != nil && term.Op == ir.PopCount {
		k = term.Type.Kind // packing the counts would cost more than it saves
	}
	return partial{zeroTail(e.Convert(ir.Trunc, min(k, total), e.linear(s.term, total))), r}
}

// byteFactors returns the signs for a DotAdd, if v is a product of bytes and the target sums four of those at once.
func (e *emitter) byteFactors(v *ir.Value) (signs int64, ok bool) {
	if !e.target.Extras.Has(target.ByteDots) || v.Op != ir.Mul || e.lanes%4 != 0 {
		return 0, false
	}
	for i, factor := range v.Args {
		if r := e.ranges.Of(factor); r.In(ranges.Full(ir.I8)) {
			signs |= ir.DotSignedX << i
		} else if !r.In(ranges.FullUnsigned(ir.I8)) {
			return 0, false
		}
	}
	return signs, true
}

func (e *emitter) pairsAdded(x, y *ir.Value) *ir.Value {
	t := ir.I32.Vector(x.Type.Lanes / 2)
	return e.OpAux(ir.DotAdd, t, ir.DotSignedX|ir.DotSignedY, e.Const(t, 0), x, y)
}

func (e *emitter) halvesOfLanesAdded(v *ir.Value) *ir.Value {
	return e.Do(ir.Add, e.DoInt(ir.And, v, 1<<32-1), e.DoInt(ir.ShrU, v, 32))
}

func (e *emitter) halvesAdded(v *ir.Value) *ir.Value { return e.halvesCombined(ir.Add, v) }

func (e *emitter) halvesCombined(op ir.Op, v *ir.Value) *ir.Value {
	half := v.Type.Lanes / 2
	return e.Do(op, e.Slice(v, 0, half), e.Slice(v, half, half))
}

// widenedTo returns lanes of kind total with the same sum as x.
func (e *emitter) widenedTo(total ir.Kind, x partial) *ir.Value {
	k, lanes := x.v.Type.Kind, x.v.Type.Lanes
	if k >= total {
		return e.Convert(ir.Trunc, total, x.v)
	}
	unsigned := x.In(ranges.FullUnsigned(k))
	switch doubled, _ := x.Times(two).Narrowest(); {
	case lanes > e.perRegister(k) && doubled <= k:
		x = partial{e.halvesAdded(x.v), x.Times(two)}
	case k == ir.I8 && unsigned && lanes%8 == 0 && total >= ir.I32:
		eights := e.Op(ir.SumAbsDiff, ir.I64.Vector(lanes/8), x.v, e.Const(x.v.Type, 0))
		return e.Op(ir.Bitcast, total.Vector(lanes/total.Size()), eights)
	case k == ir.I16 && x.In(ranges.Full(k)) && lanes%2 == 0:
		x = partial{e.pairsAdded(x.v, e.Const(x.v.Type, 1)), x.Times(two)}
	case k == ir.I32 && e.target.CrossLaneWidenIsSlow && lanes == e.perRegister(k) && e.lanes > lanes:
		// A trip that has been folded to one register has kept the shuffle unit busy, so its pairs are added where they lie.
		const bias = 1 << 31
		pairs := e.Op(ir.Bitcast, ir.I64.Vector(lanes/2), x.v)
		if unsigned {
			return e.halvesOfLanesAdded(pairs)
		}
		return e.DoInt(ir.Sub, e.halvesOfLanesAdded(e.DoInt(ir.Xor, pairs, bias|-bias<<32)), 2*bias)
	case unsigned:
		x.v = e.Convert(ir.ZExt, k+1, x.v)
	default:
		x.v = e.Convert(ir.SExt, k+1, x.v)
	}
	return e.widenedTo(total, x)
}
