package front

import (
	"go/token"
	"go/types"
	"math"

	"github.com/lanes/lanes/gen/internal/ir"
)

const (
	maxStep                 = 1 << 32
	smallLimit              = 1 << 52 // above any length
	maxStepAssumedNotToWrap = 1 << 10 // with a step up to this, a small 64-bit counter takes months to overflow
)

// progression is a loop that runs while "moving op bound", with the values on entry.
type progression struct {
	typ                    types.Type
	op                     token.Token
	counter, moving, bound *ir.Value
	step                   int64 // of the counter
	reversed               bool  // moving goes the other way
}

// count is the For that makes the trips of a progression.
type count struct {
	start, end *ir.Value
	step       int64
	counter    func(index *ir.Value) *ir.Value
	loads      []place // that its bound was read from
	// unsure is set if no test in front of the loop can tell whether a store changes the bound. It holds the fixedParts on entry.
	unsure []*ir.Value
	// stopped, if set, tells whether the condition fails at an index, as it does at the end unless the counter wrapped.
	stopped func(index *ir.Value) *ir.Value
}

func (l *lowerer) countOf(p progression, marked bool) *count {
	pace := choose(p.reversed, -p.step, p.step)
	up, stride := pace > 0, max(pace, -pace)
	if p.op == token.NEQ && stride != 1 || p.op != token.NEQ && up != (p.op == token.LSS || p.op == token.LEQ) {
		return nil
	}
	inclusive := choose[int64](p.op == token.LEQ || p.op == token.GEQ, 1, 0)
	counter, from, bound := l.wide(scalar(p.typ, p.counter)), l.wide(scalar(p.typ, p.moving)), l.wide(scalar(p.typ, p.bound))
	safe := p.op == token.NEQ || l.cannotWrap(p.typ, from, bound, up, stride-1+inclusive)
	if !safe && !marked {
		return nil
	}
	exact := safe && p.op != token.NEQ && !p.reversed && p.moving == p.counter
	c := &count{start: l.Int(0), step: 1}
	c.counter = func(t *ir.Value) *ir.Value { return l.narrow(p.typ, l.add(counter, l.scale(t, p.step)), exact) }
	if !safe {
		c.stopped = func(t *ir.Value) *ir.Value {
			return l.not(l.relate(p.op, p.typ, l.narrow(p.typ, l.add(from, l.scale(t, pace)), false), p.bound))
		}
	}
	// Unless the type is uint64, the wide values compare as signed.
	signed := !isUnsigned(p.typ) || kindOf(p.typ) != ir.I64
	small := signed && l.isSmall(from) && l.isSmall(bound)
	if p.op != token.NEQ && safe && up && !p.reversed && (stride == 1 || !marked) && (signed || l.isSmallNatural(from)) {
		c.start, c.end, c.step = from, bound, stride
		if !signed || stride-1+inclusive > 0 && !l.isSmall(bound) {
			c.end = l.DoInt(choose(signed, ir.MinS, ir.MinU), bound, math.MaxInt64-stride)
		}
		c.end = l.add(c.end, l.Int(inclusive))
		lead := choose(from == counter, l.Int(0), l.sub(from, counter))
		if small && kindOf(p.typ) == ir.I64 && l.isSmall(counter) {
			c.start, c.end, lead = counter, l.sub(c.end, l.lead(from, counter)), l.Int(0)
		}
		c.counter = func(i *ir.Value) *ir.Value { return l.narrow(p.typ, l.sub(i, lead), exact) }
		return c
	}
	distance := l.sub(choose(up, bound, from), choose(up, from, bound))
	switch {
	case p.op == token.NEQ:
		c.end = l.DoInt(ir.MinU, l.Resize(ir.ZExt, ir.I64, l.Resize(ir.ZExt, kindOf(p.typ), distance)), math.MaxInt64)
	case small && stride == 1:
		c.end = l.add(distance, l.Int(inclusive))
	case signed && !up && stride == 1 && bound.Is(0): // the distance cannot overflow
		c.end = l.add(choose(inclusive == 0, from, l.DoInt(ir.MinS, from, math.MaxInt64-1)), l.Int(inclusive))
	case small:
		c.end = l.DoInt(ir.DivU, l.DoInt(ir.MaxS, l.add(distance, l.Int(inclusive+stride-1)), 0), stride)
	default:
		more := l.DoInt(ir.MinU, l.DoInt(ir.DivU, l.sub(distance, l.Int(1-inclusive)), stride), math.MaxInt64-1)
		c.end = l.Do(ir.Select, l.relate(p.op, p.typ, p.moving, p.bound), l.DoInt(ir.Add, more, 1), l.Int(0))
	}
	return c
}

// lead returns from - counter, as a constant where from is counter plus one.
func (l *lowerer) lead(from, counter *ir.Value) *ir.Value {
	switch {
	case from == counter:
		return l.Int(0)
	case from.Op == ir.Add && from.Args[0] == counter:
		return from.Args[1]
	}
	return l.sub(from, counter)
}

// narrow returns the I64 x as a t. If that is exact, widening the result gives x back.
func (l *lowerer) narrow(t types.Type, x *ir.Value, exact bool) *ir.Value {
	v := l.Resize(ir.SExt, kindOf(t), x)
	if exact && v != x && v.Op != ir.Const {
		l.widened[extension{v, isUnsigned(t)}] = x
	}
	return v
}

// cannotWrap reports whether a t that starts at from can overshoot bound by so much and stay in range.
func (l *lowerer) cannotWrap(t types.Type, from, bound *ir.Value, up bool, overshoot int64) bool {
	kind, unsigned := kindOf(t), isUnsigned(t)
	bits, fixed := bound.Bits()
	switch {
	case overshoot == 0:
		return true
	case fixed:
		least := choose(unsigned, 0, uint64(kind.MinInt()))
		room := choose(up, kind.Wrap(least-1-bits), kind.Wrap(bits-least))
		return room >= uint64(overshoot)
	case kind != ir.I64 || unsigned && !up:
		return false
	case unsigned:
		return l.isSmallNatural(from) && overshoot <= maxStepAssumedNotToWrap
	}
	return l.isSmall(bound) || l.isSmall(from) && overshoot <= maxStepAssumedNotToWrap
}

func (l *lowerer) noteLength(n *ir.Value) {
	if !encloses(l.lengths[n], l.Current()) {
		l.lengths[n] = l.Current()
	}
}

func (l *lowerer) isSmallNatural(v *ir.Value) bool {
	bits, fixed := v.Bits()
	return fixed && bits < smallLimit
}

// isSmall reports whether the I64 v is so far from overflow that a few such values can be summed.
func (l *lowerer) isSmall(v *ir.Value) bool { return l.isSmallWithin(v, 6) }

func (l *lowerer) isSmallWithin(v *ir.Value, depth int) bool {
	if x, fixed := v.Int(); fixed {
		return -smallLimit < x && x < smallLimit
	}
	if encloses(l.lengths[v], l.Current()) || v.Op == ir.SExt || v.Op == ir.ZExt || v.Op == ir.LocalID {
		return true
	}
	if depth == 0 {
		return false
	}
	small := func(v *ir.Value) bool { return l.isSmallWithin(v, depth-1) }
	switch v.Op {
	case ir.Add, ir.Sub, ir.MinS, ir.MaxS, ir.And, ir.AndNot:
		return small(v.Args[0]) && small(v.Args[1])
	case ir.DivS, ir.RemS, ir.ShrS:
		return small(v.Args[0])
	case ir.Result:
		return v == v.Owner.Final && small(v.Owner.Start()) && small(v.Owner.End())
	}
	return false
}
