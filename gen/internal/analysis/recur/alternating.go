package recur

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// Alternating is a value that comes back after two iterations, as in sign = -sign, or a, b = b, a.
type Alternating struct{ Slot }

func (a *Analysis) asAlternating(k Slot) Recurrence {
	param, next := a.Param(k), a.Next(k)
	other := slices.Index(a.body.Params, next)
	if next != param && other >= 0 && a.Next(Slot(other)) == param || a.isInvolution(next, param) {
		return &Alternating{k}
	}
	return nil
}

// isInvolution reports whether v is f(x) for an invariant f with f(f(x)) = x.
func (a *Analysis) isInvolution(v, x *ir.Value) bool {
	i := slices.Index(v.Args, x)
	if i < 0 {
		return false
	}
	switch v.Op {
	case ir.Neg, ir.Not, ir.FNeg:
		return true
	case ir.Xor:
		return !a.body.Contains(v.Args[1-i])
	case ir.Sub:
		return i == 1 && !a.body.Contains(v.Args[0])
	case ir.FMul:
		bits, constant := v.Args[1-i].Bits()
		return constant && v.Type.Kind.Float(bits) == -1
	}
	return false
}
