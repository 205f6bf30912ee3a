package recur

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// Reduction is a value that is only ever combined with others by one associative operation.
type Reduction struct {
	Slot
	Op ir.Op
}

func (a *Analysis) combiner(v *ir.Value, i int) ir.Op { return Combiner(v, i, a.fast) }

// Combiner returns the associative operation that v applies to its operand at position i, or Invalid.
func Combiner(v *ir.Value, i int, fast bool) ir.Op {
	switch v.Op {
	case ir.Add, ir.Mul, ir.And, ir.Or, ir.Xor, ir.MinS, ir.MinU, ir.MaxS, ir.MaxU, ir.FAdd, ir.FMul, ir.FMin, ir.FMax, ir.FMinInf, ir.FMaxInf:
		return v.Op
	case ir.FLesser, ir.FGreater:
		// Against a constant that is not a zero, ties are between equal bits.
		bits, constant := v.Args[0].Bits()
		if x := v.Type.Kind.Float(bits); fast || i == 1 && constant && (x < 0 || x > 0) {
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

func (a *Analysis) asReduction(k Slot) Recurrence {
	r, seen := &Reduction{Slot: k}, map[*ir.Value]bool{a.Param(k): true}
	follows := func(v *ir.Value) bool { return a.Follows(v, k) }
	var chain func(v *ir.Value) bool
	chain = func(v *ir.Value) bool {
		if seen[v] {
			return true
		}
		seen[v] = true
		if !follows(v) {
			return false
		}
		if sources := SourcesOf(v); sources != nil {
			return (ir.Choices(v) == nil || !follows(v.Definer().Args[0])) && ir.All(sources, chain)
		}
		if v.Op == ir.Result || v.Op == ir.Param {
			return false
		}
		i := slices.IndexFunc(v.Args, follows)
		op := a.combiner(v, i)
		if op == ir.Invalid || slices.ContainsFunc(v.Args[i+1:], follows) || r.Op != ir.Invalid && r.Op != op {
			return false
		}
		r.Op = op
		return chain(v.Args[i])
	}
	if a.Observed(1<<k) || !chain(a.Next(k)) || r.Op == ir.Invalid {
		return nil
	}
	return r
}
