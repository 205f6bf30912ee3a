package ptx

import (
	"math"
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/ranges"
	"github.com/lanes/lanes/gen/internal/ir"
)

// narrow computes in 32 bits what it can of Go's 64-bit int, which costs a GPU two to four instructions for each
// operation. Every I64 gets a twin for its low half; whichever of the two goes unused is pruned.
func narrow(f *ir.Func) *ir.Func {
	n := &narrower{ranges: ranges.Analyze(f), lows: map[*ir.Value]*ir.Value{}}
	return rewrite(f, n.visit)
}

type narrower struct {
	*ir.Copier
	ranges *ranges.Analysis
	lows   map[*ir.Value]*ir.Value // by old value
}

var (
	anyInt32     = ranges.Full(ir.I32)
	naturalInt32 = ranges.Range{Lo: 0, Hi: math.MaxInt32}
)

func (n *narrower) within(r ranges.Range, old ...*ir.Value) bool {
	return !slices.ContainsFunc(old, func(v *ir.Value) bool { return v.Type != i64 || !n.ranges.Of(v).In(r) })
}

func (n *narrower) low(old *ir.Value) *ir.Value {
	if v := n.lows[old]; v != nil {
		return v
	}
	return n.Convert(ir.Trunc, ir.I32, n.Get(old))
}

// onLows is old's operation on the low halves of its operands.
func (n *narrower) onLows(old *ir.Value, t ir.Type) *ir.Value {
	return n.Op(old.Op, t, each(len(old.Args), func(i int) *ir.Value {
		if old.Args[i].Type != i64 {
			return n.Get(old.Args[i])
		}
		return n.low(old.Args[i])
	})...)
}

func (n *narrower) visit(c *ir.Copier, old *ir.Value) *ir.Value {
	n.Copier = c
	switch {
	case old.Op == ir.PtrAdd && isShared(old.Root()):
		return n.Op(ir.PtrAdd, ptr, n.Get(old.Args[0]), n.Convert(ir.SExt, ir.I64, n.low(old.Args[1])))
	case old.Op == ir.Trunc && old.Args[0].Type == i64:
		return n.Convert(ir.Trunc, old.Type.Kind, n.low(old.Args[0]))
	case (old.Op.IsCompare() || old.Op == ir.SToF) && n.within(anyInt32, old.Args...):
		return n.onLows(old, old.Type)
	case old.Type != i64:
		return nil
	}
	low := n.lowHalf(old)
	if low == nil {
		return nil
	}
	n.lows[old] = low
	if n.within(anyInt32, old) {
		return n.Convert(ir.Extension(!n.within(naturalInt32, old)), ir.I64, low)
	}
	return nil
}

// lowHalf returns the low half of the I64 old, if that needs no high halves.
func (n *narrower) lowHalf(old *ir.Value) *ir.Value {
	possible := false
	switch old.Op {
	case ir.SExt, ir.ZExt:
		return n.Convert(old.Op, ir.I32, n.Get(old.Args[0]))
	case ir.Add, ir.Sub, ir.Mul, ir.And, ir.Or, ir.Xor, ir.AndNot, ir.Neg, ir.Not, ir.Select:
		possible = true
	case ir.Shl:
		possible = n.within(naturalInt32, old.Args[1])
	case ir.MinS, ir.MaxS, ir.MinU, ir.MaxU, ir.Abs:
		possible = n.within(anyInt32, old.Args...)
	case ir.ShrS, ir.ShrU, ir.DivS, ir.DivU, ir.RemS, ir.RemU:
		possible = n.within(naturalInt32, old.Args...)
	}
	if !possible {
		return nil
	}
	return n.onLows(old, i32)
}
