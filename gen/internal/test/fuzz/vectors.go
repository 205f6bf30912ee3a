package fuzz

import (
	"fmt"
	"slices"
)

// Templates of vectors, as in expressions.go.
var (
	vectorForms = []string{
		"$x.Add($x)", "$x.Sub($x)", "$x.Mul($x)", "$x.Min($x)", "$x.Max($x)", "$x.Neg()", "$x.Abs()", "$x.MulAdd($x, $x)",
		"$x.IfElse($m, $x)", "$x.IfElse($m, $x)", "$x.Masked($m)", "$x.WithLane($l, $e)", "$x.WithLane(int(uint($n)%$N), $e)",
		"simd.Splat[$T]($e)", "simd.Splat[$T]($c)", "simd.Iota[$T]($e, $c)", "simd.Convert[$T]($v)", "simd.Convert[$T]($v)",
		"simd.AbsDiff($x, $x)", "simd.PrefixSum($x)", "simd.Slide($x, $x, $l)", "simd.Slide($x, $x, int(uint($n)%$N))",
		"simd.Select[$T]($x, $N-1, -1)", "simd.Select[$T]($x, $l, 0)", "simd.Compress($x, $m)", "simd.Expand($x, $m)",
		"simd.Permute[$T]($x, simd.Rem(simd.Convert[simd.Vec[uint8, [$N]uint8]]($i), simd.Splat[simd.Vec[uint8, [$N]uint8]]($N)))",
	}
	integerVectorForms = []string{
		"$x.And($x)", "$x.Or($x)", "$x.Xor($x)", "$x.AndNot($x)", "$x.Not()", "$x.Div(simd.Splat[$T]($c))", "$x.Div($x.Or(simd.Splat[$T](1)))",
		"simd.AddSaturated($x, $x)", "simd.SubSaturated($x, $x)", "simd.MulHigh($x, $x)", "simd.Average($x, $x)", "simd.Saturate[$T]($v)",
		"simd.ShiftAllLeft($x, $s)", "simd.ShiftAllRight($x, $s)", "simd.ShiftAllRight($x, uint8($n))", "simd.RotateLeft($x, $i)",
		"simd.ShiftLeft($x, $x.And(simd.Splat[$T](71)))", "simd.ShiftRight($x, $x.And(simd.Splat[$T](15)))",
		"simd.OnesCount($x)", "simd.LeadingZeros($x)", "simd.TrailingZeros($x)", "simd.ReverseBits($x)",
		"$x.Masked(simd.ShiftRight(simd.Splat[$T]($x.Lane(0)), simd.Iota[$T](2, 1)).And(simd.Splat[$T](1)).ToMask())",
		"simd.ShiftAllLeft($x, 5).Or(simd.ShiftAllRight($x, 11))", "simd.ShiftAllRight($x, 9).Or(simd.ShiftAllLeft($x, 23))",
		"simd.ShiftAllRight($x.Mul($x), $s).And(simd.Splat[$T](127)).Add(simd.ShiftAllRight($x, 40))",
	}
	floatVectorForms = []string{"$x.Div($x)", "simd.Sqrt($x)", "simd.Floor($x)", "simd.Ceil($x)", "simd.Trunc($x)", "simd.RoundToEven($x)", "simd.Exp($x)"}
	maskForms        = []string{
		"$x.Less($x)", "$x.LessEqual($x)", "$x.Greater($x)", "$x.GreaterEqual($x)", "$x.Equal($x)", "$x.NotEqual($x)",
		"$m.And($m)", "$m.Or($m)", "$m.Xor($m)", "$m.AndNot($m)", "$m.Not()", "simd.FirstN(int($n), $N)", "simd.MaskOf($N, uint64($n))",
		"[2]simd.Mask{$m, $m}[1]",
	}
	laneCounts = []int{1, 2, 3, 4, 5, 6, 7, 8, 8, 9, 11, 12, 13, 15, 16, 16, 17, 20, 24, 27, 31, 32, 48, 64, 96}
)

// vectorKernel works on explicit vectors of one length, which it also carries round its loop.
func (g *generator) vectorKernel() *node {
	g.lanes = pick(g, laneCounts...)
	// The Go compiler is slow to instantiate each type of vector.
	g.types = g.types[:min(len(g.types), 2)]
	g.declare("n", intType, false)
	before := g.statements(2)
	loop := g.observed(func() *node {
		g.indexed, g.mayReturn = true, true
		g.declare("i", intType, false)
		// Declared again, the carried variables are stored on each trip.
		g.scope = append(g.scope, g.visible(func(v variable) bool { return v.mutable })...)
		return block(g.crowd(), g.statements(g.budget+2))
	})
	return block(before, compose(fmt.Sprintf("for i := 0; i < n; i += %d {\n¤}", g.lanes), loop))
}

func (g *generator) vectorExpression(t typ, depth int) *node {
	forms := vectorForms
	switch {
	case t.class == boolean:
		return g.fill(g.numberType().times(t.lanes), depth, pick(g, maskForms...))
	case t.lanes == g.lanes && g.chance(8):
		return g.reshaped(t, depth)
	case t.isInteger() && g.chance(24):
		return g.galois(t, depth)
	case t.isInteger() && g.chance(2):
		forms = integerVectorForms
	case t.class == float && g.chance(4):
		forms = floatVectorForms
	}
	return g.fill(t, depth, pick(g, forms...))
}

// reshaped goes by way of a vector of another length.
func (g *generator) reshaped(t typ, depth int) *node {
	double := t.times(2 * t.lanes)
	if double.lanes > 32 && !slices.Contains(laneCounts, double.lanes) {
		return g.fill(t, depth, "simd.SelectRegion[$T]($x, simd.Region{Width: 3, RowStride: 1, Stride: 2})")
	}
	joined := fmt.Sprintf("simd.%s[%s]($x, $x)", pick(g, "Concat", "Interleave"), double)
	if t.elem == "float32" && g.chance(2) {
		factor := fmt.Sprintf("simd.Convert[simd.Vec[simd.BFloat16, [%d]simd.BFloat16]](%s)", double.lanes, joined)
		return g.fill(t, depth, "simd.DotAddBFloat16($x, "+factor+", "+factor+")")
	}
	if t.isInteger() && g.chance(3) {
		return g.fill(t, depth, fmt.Sprintf("simd.DotAdd($x, simd.Convert[%s](%s), simd.Convert[%s](%[2]s))",
			pick(g, integers[0], integers[1], byteType).times(double.lanes), joined, integers[g.IntN(2)].times(double.lanes)))
	}
	return g.fill(t, depth, fmt.Sprintf("simd.Select[$T](%s, %s)", joined, pick(g, "0, 2", "1, 2", "$l, 1")))
}

// fromVector returns a scalar of type t.
func (g *generator) fromVector(t typ, depth int) *node {
	forms := []string{"$x.Sum()", "$x.Product()", "$x.MinLane()", "$x.MaxLane()", "$x.Lane($l)", "$x.Lane(int(uint($n)%$N))"}
	switch {
	case t.class == boolean:
		forms = []string{"$m.Any()", "$m.All()", "$m.Lane($l)"}
	case !slices.Contains(g.types, t) || g.chance(3):
		forms = []string{"$E($m.Count())", "$E($m.First())", "$E($m.Bits())"}
	}
	return g.fill(t.times(g.lanes), depth, pick(g, forms...))
}

// vectorSlice returns a slice with room for a whole vector at i, or for a part of one.
func (g *generator) vectorSlice(t typ, whole bool) string {
	p := pattern{index: "i:", per: 1}
	if whole {
		p.extra = t.lanes - 1
	}
	elem := "vectors of " + t.elem
	usable := slices.DeleteFunc(slices.Clone(g.slices), func(s *slice) bool { return s.elem != elem || s.pattern != p })
	if len(usable) == 0 || g.chance(1+2*len(usable)) {
		usable = []*slice{{name: g.newSlice(t.elem, 1, p.extra), elem: elem, pattern: p}}
		g.slices = append(g.slices, usable[0])
	}
	return pick(g, usable...).name + "[i:]"
}

// inRange is a template of a mask whose lanes lie below n.
const inRange = "$m.And(simd.FirstN(n-i, $N))"

func (g *generator) vectorLoad(t typ, depth int) *node {
	if t.class == boolean {
		t = g.numberType().times(t.lanes)
		return g.fill(t, depth-1, "simd.Load[$T]("+g.vectorSlice(t, true)+").Greater($T{})")
	}
	switch choice := g.IntN(8); {
	case choice == 0:
		const part = "[V any](v V, _ int) V { return v }"
		return text("part%s(simd.LoadPart[%s](%s))", g.shared("part", part), t, g.vectorSlice(t, false))
	case choice == 1 && depth >= 0:
		return g.fill(t, depth-1, "simd.LoadMasked("+g.vectorSlice(t, false)+", "+inRange+", $x)")
	case choice == 3 && t.lanes <= 4 && t.isInteger():
		const windows = "[V simd.Vector[V, T], T simd.Elem](v V) V {\nfor k := range 9 {\n" +
			"v = v.Add(v).Add(simd.LoadBytes[V](\"a window slides over the letters of this constant\"[k:]))\n}\nreturn v\n}"
		return text("windows%s(simd.Load[%s](%s))", g.shared("windows", windows), t, g.vectorSlice(t, true))
	case choice == 2 && depth >= 0:
		table := g.newSlice(t.elem, 0, 16)
		return g.fill(t, depth-1, pick(g, "simd.Gather[$T]("+table+", "+g.below16(t)+")", "simd.GatherMasked("+table+", "+g.below16(t)+", $m, $x)"))
	}
	return text("simd.Load[%s](%s)", t, g.vectorSlice(t, true))
}

// below16 returns a template of indices for the lanes of t.
func (g *generator) below16(t typ) string {
	return fmt.Sprintf("simd.Convert[%s]($i).And(simd.Splat[%[1]s](15))", g.integerType().times(t.lanes))
}

func (g *generator) vectorStore(t typ, x *node) *node {
	if t.class == boolean {
		return compose("¤.CopyTo("+g.newSlice("byte", 1, t.lanes/8+1)+"[i:])", x)
	}
	var before, after string
	switch g.IntN(8) {
	case 0:
		after = ".CopyPart(" + g.vectorSlice(t, false) + ")"
	case 1:
		before, after = "simd.StoreMasked("+g.vectorSlice(t, false)+", ", ", "+inRange+")"
	case 2:
		after = ".CompressTo(" + g.vectorSlice(t, false) + ", " + inRange + ")"
	case 3:
		before, after = "simd.ScatterMasked("+g.newSlice(t.elem, 0, 16)+", "+g.below16(t)+", ", ", $m)"
	default:
		whole := g.vectorSlice(t, true)
		after = ".Add(simd.Load[$T](" + whole + ")).CopyTo(" + whole + ")"
	}
	return compose("¤¤¤", g.fill(t, 1, before), x, g.fill(t, 1, after))
}
