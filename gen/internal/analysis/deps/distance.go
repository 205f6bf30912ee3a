package deps

import (
	"math"
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/alias"
	"github.com/lanes/lanes/gen/internal/ir"
)

// Distance bounds how many iterations of a loop one access comes after another, where the two touch the same byte.
type Distance struct{ Lo, Hi int64 }

var anyDistance = Distance{math.MinInt64, math.MaxInt64}

// Dependence holds the distances, by loop, that are known.
type Dependence map[*ir.Value]Distance

// In returns the distance in a loop that is around both accesses.
func (d Dependence) In(loop *ir.Value) Distance {
	if distance, known := d[loop]; known {
		return distance
	}
	return anyDistance
}

// subscript is one dimension of a pair of accesses. They meet only if x..x+xSize and y..y+ySize overlap in each.
type subscript struct {
	x, y         affine.Polynomial
	xSize, ySize int64
}

// Dependence returns how far b comes after a where they meet, or false if they never do, or if both only read.
func (n *Nest) Dependence(a, b *Access) (Dependence, bool) {
	if !a.Op.Writes() && !b.Op.Writes() || a.Class != b.Class || !alias.MayAlias(a.Args[0], b.Args[0]) {
		return nil, false
	}
	subscripts, needs := n.subscripts(a, b)
	n.Needs.Add(needs)
	d := Dependence{}
	for _, s := range subscripts {
		loop, distance, ok := n.solve(s)
		if !ok {
			continue
		}
		old := d.In(loop)
		d[loop] = Distance{max(old.Lo, distance.Lo), min(old.Hi, distance.Hi)}
		if d[loop].Lo > d[loop].Hi {
			return nil, false
		}
	}
	return d, true
}

// solve is the test for a subscript with no counter or with one (ZIV and strong SIV). With x = step*i + p and y = step*j + q,
//
//	-ySize < step*(j-i) + q-p < xSize.
//
// Without a counter the loop is nil, and the distance is empty or 0.
func (n *Nest) solve(s subscript) (loop *ir.Value, d Distance, ok bool) {
	gap, known := s.y.Minus(s.x).Int()
	loops := n.loopsOf(s.x)
	lo, hi := 1-s.ySize-gap, s.xSize-1-gap
	switch {
	case !known || len(loops) > 1:
		return nil, d, false
	case len(loops) == 0:
		return nil, Distance{max(lo, 0), min(hi, 0)}, true
	}
	slope, _ := s.x.Around(loops[0].Body().Index)
	step, known := slope.Int()
	if !known {
		return nil, d, false
	}
	if step < 0 {
		step, lo, hi = -step, -hi, -lo
	}
	return loops[0], Distance{-floorDiv(-lo, step), floorDiv(hi, step)}, true
}

func floorDiv(x, y int64) int64 { return (x - (x%y+y)%y) / y }

func (n *Nest) loopsOf(p affine.Polynomial) []*ir.Value {
	return slices.DeleteFunc(slices.Clone(n.Loops), func(loop *ir.Value) bool {
		return !p.Has(func(v *ir.Value) bool { return v == loop.Body().Index })
	})
}

// subscripts returns none if nothing is known of where the two lie.
func (n *Nest) subscripts(a, b *Access) ([]subscript, Needs) {
	flat := subscript{a.Offset, b.Offset, a.Size, b.Size}
	switch {
	case !a.Affine || !b.Affine:
		return nil, Needs{}
	case n.sameTable(a, b):
		// Versioning has tested that the rows of a class which is written do not overlap.
		return []subscript{{a.Header.Offset, b.Header.Offset, 1, 1}, flat}, Needs{}
	case a.Root() != b.Root() || !n.IsFixed(a.Root()):
		return nil, Needs{}
	}
	if split, needs := n.delinearize(flat); split != nil {
		return split, needs
	}
	return []subscript{flat}, Needs{}
}

func (n *Nest) sameTable(a, b *Access) bool {
	x, y := a.Header, b.Header
	return x != nil && y != nil && x.Root() == y.Root() && n.IsFixed(x.Root()) && x.Affine && y.Affine
}

// delinearize writes both offsets as row*pitch + column, or returns nil. If all their columns lie within one pitch,
// which it adds to needs, then offsets that overlap have the same row.
func (n *Nest) delinearize(s subscript) (split []subscript, needs Needs) {
	pitch, ok := n.pitchOf(s)
	if !ok {
		return nil, needs
	}
	xRow, xColumn := divide(s.x, pitch)
	yRow, yColumn := divide(s.y, pitch)
	x, hasX := n.Bounds(xColumn, &needs)
	y, hasY := n.Bounds(yColumn, &needs)
	needs.Require(affine.Polynomial{pitch}.Minus(x.Hi.Shifted(s.xSize).Minus(y.Lo)))
	needs.Require(affine.Polynomial{pitch}.Minus(y.Hi.Shifted(s.ySize).Minus(x.Lo)))
	if !hasX || !hasY || needs.IsImpossible() || needs.Has(n.Region.Contains) {
		return nil, Needs{}
	}
	return []subscript{{xRow, yRow, 1, 1}, {xColumn, yColumn, s.xSize, s.ySize}}, needs
}

// pitchOf returns the shortest step of a counter that is longer than another's, or is known only at run time.
func (n *Nest) pitchOf(s subscript) (pitch affine.Monomial, ok bool) {
	var steps []affine.Monomial
	for _, p := range []affine.Polynomial{s.x, s.y} {
		for _, loop := range n.loopsOf(p) {
			step, _ := p.Around(loop.Body().Index)
			for _, m := range step {
				steps = append(steps, affine.Monomial{Factors: m.Factors, Scale: max(m.Scale, -m.Scale)})
			}
		}
	}
	slices.SortFunc(steps, func(x, y affine.Monomial) int {
		return (len(x.Factors)-len(y.Factors))<<scaleBits + int(x.Scale-y.Scale)
	})
	for _, m := range steps {
		if len(m.Factors) > 0 || m.Scale > steps[0].Scale {
			return m, true
		}
	}
	return pitch, false
}

// divide returns p as quotient*pitch + rest. A constant pitch leaves each scale the rest that is nearest to 0.
func divide(p affine.Polynomial, pitch affine.Monomial) (quotient, rest affine.Polynomial) {
	quotient = p
	for _, factor := range pitch.Factors {
		quotient, _ = quotient.Around(factor)
	}
	var rows affine.Polynomial
	for _, m := range quotient {
		rows = rows.Plus(affine.Polynomial{{Factors: m.Factors, Scale: floorDiv(m.Scale+pitch.Scale/2, pitch.Scale)}})
	}
	return rows, p.Minus(rows.Times(affine.Polynomial{pitch}))
}
