package front

import (
	"go/types"
	"math"
	"strings"

	"github.com/lanes/lanes/gen/internal/ir"
)

// checkLanes panics at the lowest active lane whose index, of type t, is not below length.
func (l *lowerer) checkLanes(site Site, t types.Type, index, active, length *ir.Value) {
	kind := index.Type.Kind
	var bad *ir.Value
	switch {
	case kind == ir.I64:
		if isUnsigned(t) {
			site.Text = strings.Replace(site.Text, "%d", "%u", 1)
		}
		bad = l.Do(ir.LeU, l.spread(length, index.Type), index)
	case isUnsigned(t):
		last := l.DoInt(ir.MinU, l.DoInt(ir.Sub, length, 1), int64(kind.Wrap(math.MaxUint64)))
		bad = l.or(l.Do(ir.LtU, l.spread(last, index.Type), index), l.Splat(l.DoInt(ir.Eq, length, 0), index.Type.Lanes))
	default:
		bad = l.Do(ir.LeU, l.spread(l.DoInt(ir.MinU, length, kind.MaxInt()+1), index.Type), index)
	}
	l.failAtFirst(site, l.and(bad, active), t, index, length)
}

// failAtFirst panics if a lane is bad, with the lowest such lane of v, and b.
func (l *lowerer) failAtFirst(site Site, bad *ir.Value, t types.Type, v, b *ir.Value) {
	l.Rarely(l.Any(bad), func() []*ir.Value {
		l.check(site, l.Bool(false), l.wide(scalar(t, l.laneAt(v, l.firstSet(bad)))), b)
		return nil
	}, nil)
}

// indirect is the checked operands of a gather or scatter.
type indirect struct {
	first       place
	offset      *ir.Value
	index, mask *ir.Value
	scale       int64
}

// indirectOf checks the indices in the second argument against the slice in the first.
func (l *lowerer) indirectOf(c *call, elem types.Type, lanes int, mask *ir.Value) indirect {
	s, t, index := l.sliceArg(c, 0, elem), c.lane(1), c.arg(1)
	l.sameLanes(lanes, index.Type.Lanes)
	size := l.layoutOf(elem).size
	a := indirect{first: l.bounded(s), offset: s.first.offset, mask: l.fit(mask, lanes), scale: size}
	if strings.Contains(c.fn.Name(), "Bytes") {
		l.checkLanes(c.outOfRange(), t, index, a.mask, l.scale(s.length, size))
		l.failAtFirst(fault(c.operation()+": byte offset %d is not a multiple of the element size %d"),
			l.and(l.DoInt(ir.Ne, l.DoInt(ir.And, index, size-1), 0), a.mask), t, index, l.Int(size))
		a.scale = 1
	} else {
		l.checkLanes(c.outOfRange(), t, index, a.mask, s.length)
	}
	a.index = l.Resize(choose(isUnsigned(t), ir.ZExt, ir.SExt), max(index.Type.Kind, ir.I32), index)
	if n, fixed := s.length.Int(); isUnsigned(t) && index.Type.Kind == ir.I32 && (!fixed || n > math.MaxInt32/size) {
		// The hardware takes signed indices, so count from 2^31.
		a.index, a.offset = l.DoInt(ir.Xor, index, math.MinInt32), l.add(a.offset, l.Int(a.scale<<31))
	}
	return a
}

func gather(l *lowerer, c *call) []*ir.Value {
	t := l.vectorType(c)
	mask, otherwise := l.Bool(true), l.Const(t, 0)
	if len(c.args) > 2 {
		mask, otherwise = c.arg(2), c.arg(3)
	}
	a := l.indirectOf(c, laneType(c.result), t.Lanes, mask)
	l.willLoad(a.first)
	return values(l.orElse(l.OpAux(ir.Gather, t, a.scale, a.first.root, a.offset, a.index, a.mask), a.mask, otherwise))
}

func scatter(l *lowerer, c *call) []*ir.Value {
	mask := l.Bool(true)
	if len(c.args) > 3 {
		mask = c.arg(3)
	}
	a := l.indirectOf(c, c.lane(2), c.arg(2).Type.Lanes, mask)
	l.willStore(a.first)
	l.OpAux(ir.Scatter, ir.Type{}, a.scale, a.first.root, a.offset, c.arg(2), a.index, a.mask)
	return nil
}

// atomicLanes is an atomic of simd: its arguments are a slice, indices, up to two vectors and a mask.
func atomicLanes(l *lowerer, c *call) []*ir.Value {
	t, last := l.vectorType(c), len(c.args)-1
	a := l.indirectOf(c, laneType(c.result), t.Lanes, c.arg(last))
	old := l.Const(t, 0)
	for i := range t.Lanes {
		old = l.If(l.isLaneSet(a.mask, l.Int(int64(i))), func() []*ir.Value {
			var operands []*ir.Value
			for _, v := range c.args[2:last] {
				operands = append(operands, l.Extract(v.one(), i))
			}
			p := a.first
			p.offset = l.add(a.offset, l.scale(l.Resize(ir.SExt, ir.I64, l.Extract(a.index, i)), a.scale))
			return values(l.OpAux(ir.Insert, t, int64(i), old, l.atomic(c.fn.Name(), p, operands)))
		}, func() []*ir.Value { return values(old) })[0]
	}
	return values(old)
}

var atomicKinds = map[string]struct{ signed, unsigned ir.AtomicKind }{
	"AtomicAdd": {ir.AtomicAdd, ir.AtomicAdd}, "AtomicMin": {ir.AtomicMinS, ir.AtomicMinU}, "AtomicMax": {ir.AtomicMaxS, ir.AtomicMaxU},
	"AtomicAnd": {ir.AtomicAnd, ir.AtomicAnd}, "AtomicOr": {ir.AtomicOr, ir.AtomicOr}, "AtomicXor": {ir.AtomicXor, ir.AtomicXor},
	"AtomicSwap": {ir.AtomicSwap, ir.AtomicSwap}, "AtomicCAS": {ir.AtomicCAS, ir.AtomicCAS}, "AtomicLoad": {ir.AtomicOr, ir.AtomicOr},
}

// atomic updates the number at p and returns its old value. The operands are in the order of the Go function.
func (l *lowerer) atomic(name string, p place, operands []*ir.Value) *ir.Value {
	kind, op := kindOf(p.typ), choose(isUnsigned(p.typ), atomicKinds[name].unsigned, atomicKinds[name].signed)
	l.wrote(anything)
	l.noteStore(p)
	if len(operands) == 0 {
		if p.root.Root().Op == ir.Data {
			return l.Load(kind.Scalar(), p.root, p.offset)
		}
		operands = values(l.Const(kind.Scalar(), 0))
	}
	as := choose(op == ir.AtomicAdd || op == ir.AtomicMinS || op == ir.AtomicMaxS, kind, ir.IntKind(kind.Bits()))
	args := values(p.root, p.offset)
	for i := range operands {
		args = append(args, l.bitcast(as, operands[len(operands)-1-i]))
	}
	return l.bitcast(kind, l.OpAux(ir.Atomic, as.Scalar(), int64(op), args...))
}
