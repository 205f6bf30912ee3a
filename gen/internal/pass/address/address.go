// Package address splits each address into a pointer that is computed outside the innermost loop,
// one scaled index, and a displacement.
package address

import (
	"math"
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/alias"
	"github.com/lanes/lanes/gen/internal/ir"
)

// maxDisplacement leaves room for the back end to add the offset of a piece or a frame slot.
const maxDisplacement = math.MaxInt32 / 4

// Run rewrites the accesses of f for a target that can scale an index by scales.
func Run(f *ir.Func, scales []int64) *ir.Func {
	c := ir.NewCopier(f)
	c.Visit = func(old *ir.Value) {
		if hasCostlyEntry(old) {
			copyIfEntered(c, old)
			return
		}
		if !old.Op.Reads() && !old.Op.Writes() && old.Op != ir.Prefetch {
			c.Copy(old)
			return
		}
		model, args := *old, c.GetAll(old.Args)
		access := alias.AccessOf(&ir.Value{Op: old.Op, Aux: old.Aux, Args: args})
		base, index := split(access.Offset, c.Current().Loop())
		usable := scales
		if !access.IsContiguous() {
			usable = nil
		} else if max(base.Const, -base.Const) <= maxDisplacement {
			model.Aux, base.Const = base.Const, 0
		} else {
			model.Aux = 0
		}
		args[0], args[1] = advance(c.Builder, args[0], base), scaled(c.Builder, index, usable)
		if args[1] == nil {
			args[0], args[1] = advance(c.Builder, args[0], index), c.Int(0)
		}
		c.Set(old, c.Like(&model, old.Type, args...))
	}
	return ir.Prune(c.Run(f))
}

// split takes as the index what changes in loop; failing that, the term that is computed last.
func split(offset affine.Linear, loop *ir.Region) (base, index affine.Linear) {
	moves := func(v *ir.Value) bool { return v == offset.Terms[len(offset.Terms)-1].Value }
	if loop != nil {
		moves = loop.Contains
	}
	index, base = offset.Split(moves)
	return base, index
}

func advance(b *ir.Builder, ptr *ir.Value, by affine.Linear) *ir.Value {
	if len(by.Terms) == 0 && by.Const == 0 {
		return ptr
	}
	return b.Op(ir.PtrAdd, ptr.Type, ptr, by.Build(b, ir.I64.Scalar(), affine.Itself))
}

// scaled returns index with the greatest usable scale factored out, or nil if there is none.
func scaled(b *ir.Builder, index affine.Linear, scales []int64) *ir.Value {
	common, _ := index.Factored()
	for _, scale := range slices.Backward(slices.Sorted(slices.Values(scales))) {
		if common%scale != 0 {
			continue
		}
		for i := range index.Terms {
			index.Terms[i].Scale /= scale
		}
		v := index.Build(b, ir.I64.Scalar(), affine.Itself)
		if scale > 1 {
			v = b.DoInt(ir.Mul, v, scale)
		}
		return v
	}
	return nil
}
