package parallel

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/ir"
)

// axis is a loopframe.Dim.
type axis struct {
	step, count, shortfall *ir.Value

	loop   *ir.Value // whose iterations it counts, or nil
	stride affine.Polynomial
}

// trimTiles finds the pairs of a loop over tiles and one from i to min(i+size, n). Taken as whole, the last tile of a row would reach into the next.
func (f *footprint) trimTiles(axes []*axis) {
	var paired []*axis
	for _, inner := range axes[len(f.levels):] {
		if inner.loop == nil || inner.loop.Aux != 1 {
			continue
		}
		for _, distance := range distancesOf(inner.loop) {
			for _, outer := range axes {
				if outer.loop == nil || slices.Contains(paired, outer) || slices.Contains(paired, inner) {
					continue
				}
				slope, rest := distance.Around(outer.loop.Body().Index)
				size, length := slope.Times(affine.Constant(-outer.loop.Aux)), rest.Plus(slope.Times(expand(outer.loop.Start())))
				if len(size) > 0 && f.isListed(size) && f.isListed(length) && size.Times(inner.stride).Equal(outer.stride) {
					f.trim(outer, inner, f.polynomial(size), f.polynomial(length))
					paired = append(paired, outer, inner)
				}
			}
		}
	}
}

// trim notes that size times outer's number, plus inner's, stays below length.
func (f *footprint) trim(outer, inner *axis, size, length *ir.Value) {
	sound := f.Bool(true)
	for _, x := range []*ir.Value{size, length, outer.count, inner.count, inner.step} {
		sound = f.Do(ir.And, sound, f.DoInt(ir.LtU, x, small))
	}
	inner.count = f.Do(ir.Select, sound, f.Do(ir.MinS, inner.count, length), inner.count)
	end := f.Do(ir.Add, f.Do(ir.Mul, size, f.DoInt(ir.Sub, outer.count, 1)), inner.count)
	beyond := f.DoInt(ir.MinS, f.DoInt(ir.MaxS, f.Do(ir.Sub, end, length), 0), small)
	outer.shortfall = f.Do(ir.Select, sound, f.Do(ir.Mul, beyond, inner.step), f.Int(0))
}
