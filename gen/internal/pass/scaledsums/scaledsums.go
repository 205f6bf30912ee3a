// Package scaledsums keeps a sum of scaled inner sums in lanes. A product with quantised weights is one:
//
//	for b := range blocks { sum += scale[b] * float32(dot(w[b], x[b])) }
//
// The vectoriser leaves a reduction for each block. Since a sum is linear, the lanes can be scaled and added up
// instead, and reduced once after the loop. Where a block's lanes then fill only part of a register, an iteration
// takes several blocks. Integers wrap alike in any order; for floats this needs fast.
package scaledsums

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/ranges"
	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
)

// maxDepth bounds the loops, one around another, through which a reduction moves out.
const maxDepth = 3

// Run returns f with the reductions of its scaled sums after their loops.
func Run(f *ir.Func, traits target.Traits) *ir.Func {
	for range maxDepth {
		if f.Kernel != nil || !f.Body.Has(func(v *ir.Value) bool { return v.Op == ir.For && slices.ContainsFunc(v.Body().Ops, isSumOfLanes) }) {
			break
		}
		s := &sinker{Copier: simplify.NewCopier(f), source: f, ranges: ranges.Analyze(f), uses: f.Uses(), registerBytes: traits.VectorBytes}
		s.Visit = s.visit
		sunk := s.Run(f)
		if len(s.loops) == 0 {
			break
		}
		f = simplify.Run(widen(sunk, s.loops, traits.VectorBytes))
	}
	return f
}

func isSumOfLanes(v *ir.Value) bool { return v.Op == ir.Reduce && ir.Op(v.Aux) == addOf(v.Type.Kind) }

func mayReorder(f *ir.Func, v *ir.Value) bool { return v.Type.Kind.IsInt() || f.MayReorder(v) }

func addOf(k ir.Kind) ir.Op { return choose(k.IsFloat(), ir.FAdd, ir.Add) }
func mulOf(k ir.Kind) ir.Op { return choose(k.IsFloat(), ir.FMul, ir.Mul) }
func subOf(k ir.Kind) ir.Op { return choose(k.IsFloat(), ir.FSub, ir.Sub) }

// seed returns the zeros from which so many lanes of a sum start, and what is left of its start to be added to them.
// Only -0 adds nothing to a float, so a start of +0 moves into the lanes.
func seed(b *ir.Builder, start *ir.Value, lanes int) (zeros, left *ir.Value) {
	k := start.Type.Kind
	if start.Is(0) {
		return b.Const(k.Vector(lanes), 0), b.Bits(start.Type, ir.Identity(addOf(k), k))
	}
	return b.Bits(k.Vector(lanes), ir.Identity(addOf(k), k)), start
}

// folded adds the halves of v together until it has at most so many lanes.
func folded(b *ir.Builder, v *ir.Value, lanes int) *ir.Value {
	for half := v.Type.Lanes / 2; half >= lanes; half /= 2 {
		v = b.Do(addOf(v.Type.Kind), b.Slice(v, 0, half), b.Slice(v, half, half))
	}
	return v
}

func choose[T any](cond bool, x, y T) T {
	if cond {
		return x
	}
	return y
}
