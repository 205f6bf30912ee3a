package unitstride

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
)

// maxBlockNest bounds the operations of a nest that is copied for the sizes of its blocks.
const maxBlockNest = 150

// BlockSizes versions a product with quantised weights, whose blocks have a size that is known only at run time,
// for the usual sizes. Only where that is a constant can package scaledsums save the reduction of each block.
func BlockSizes(f *ir.Func) *ir.Func {
	versions, room := map[*ir.Value][][]stride{}, maxCopied
	f.Body.Walk(func(v *ir.Value) {
		size, usual := blockSize(f, v)
		if size == nil {
			return
		}
		var nest *ir.Value
		for body := v.Region.Loop(); body != nil && !body.Contains(size) && body.Size() <= min(room, maxBlockNest); body = body.Parent.Loop() {
			nest = body.Owner
		}
		if nest == nil || versions[nest] != nil {
			return
		}
		for _, n := range usual {
			versions[nest], room = append(versions[nest], []stride{{size, n}}), room-nest.Body().Size()
		}
	})
	if len(versions) == 0 {
		return f
	}
	c := simplify.NewCopier(f)
	c.Visit = func(old *ir.Value) { version(c, old, versions[old], 0) }
	return simplify.Run(c.Run(f))
}

// blockSize returns the variable that gives v its iterations, and its usual values, if v converts a sum of bytes' products for a float sum around it.
func blockSize(f *ir.Func, v *ir.Value) (size *ir.Value, usual []int64) {
	if !f.Fast || f.Kernel != nil || v.Op != ir.SToF || v.Args[0].Op != ir.Result || !v.IsFree() {
		return nil, nil
	}
	loop, around := v.Args[0].Owner, v.Region.Loop()
	if loop.Op != ir.For || around == nil || !slices.ContainsFunc(around.Params, func(p *ir.Value) bool { return p.Type == v.Type }) ||
		loop.Body().Has(func(op *ir.Value) bool {
			return op.IsLoop() || op.Op.Writes() || op.Op.Reads() && op.Type != ir.I8.Scalar()
		}) {
		return nil, nil
	}
	trips := affine.Decompose(loop.End()).Minus(affine.Decompose(loop.Start()))
	if len(trips.Terms) != 1 || trips.Terms[0].Scale != 1 || trips.Const != 0 {
		return nil, nil
	}
	for size, usual = trips.Terms[0].Value, []int64{32, 64}; ; size = size.Args[0] {
		switch {
		case size.Op == ir.Length:
		case (size.Op == ir.DivS || size.Op == ir.DivU) && size.Args[1].Is(2), (size.Op == ir.ShrS || size.Op == ir.ShrU) && size.Args[1].Is(1):
			usual = []int64{32, 64, 128} // two weights in each byte
		default:
			return size, usual
		}
	}
}
