package simplify

import "github.com/lanes/lanes/gen/internal/ir"

// usualUses counts, by ID, the uses of each value other than those in a rare branch that it lies outside of.
func usualUses(f *ir.Func) []int {
	uses := f.Uses()
	f.Body.Walk(func(v *ir.Value) {
		for _, arg := range v.Args {
			for r := v.Region; r != arg.Region; r = r.Parent {
				if r.Role == ir.Cold {
					uses[arg.ID]--
					break
				}
			}
		}
	})
	return uses
}

// testOfExtremes returns whether any or all lanes of several registers pass one bound,
// by comparing only the registers' extreme. It returns nil for other masks.
func testOfExtremes(b *ir.Builder, test ir.Op, mask *ir.Value, registerBytes int) *ir.Value {
	extremes, ordered := map[ir.Op][2]ir.Op{
		ir.LtS: {ir.MinS, ir.MaxS}, ir.LeS: {ir.MinS, ir.MaxS}, ir.LtU: {ir.MinU, ir.MaxU}, ir.LeU: {ir.MinU, ir.MaxU},
	}[mask.Op]
	if !ordered || registerBytes == 0 {
		return nil
	}
	for side, x := range mask.Args {
		bound, lanes := scalarOf(b, mask.Args[1-side]), registerBytes/x.Type.Kind.Size()
		if bound == nil || x.Type.Kind > ir.I32 || x.Type.Lanes <= lanes || x.Type.Lanes%lanes != 0 {
			continue
		}
		op := extremes[side]
		if test == ir.MaskAll {
			op = extremes[1-side]
		}
		args := make([]*ir.Value, 2)
		args[side], args[1-side] = b.Slice(x, 0, lanes), b.Splat(bound, lanes)
		for first := lanes; first < x.Type.Lanes; first += lanes {
			args[side] = b.Do(op, args[side], b.Slice(x, first, lanes))
		}
		return b.Op(test, ir.Bool.Scalar(), b.Do(mask.Op, args...))
	}
	return nil
}
