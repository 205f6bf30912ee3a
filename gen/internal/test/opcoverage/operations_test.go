//go:build !race && !purego && (amd64 || arm64)

package opcoverage_test

import (
	"fmt"
	"strings"
)

// operation is a kernel to be made for many vector types. Its text may use the names of cell.types
// and cell.parameters, and the numbers of cell.expand.
type operation struct {
	name   string
	fits   func(cell) bool
	result string
	body   string
}

// each returns several values of one type. Those that can panic stand alone, or the first would hide the rest.
func each(name string, fits func(cell) bool, typ string, values ...string) operation {
	array := fmt.Sprintf("[%d]%s", len(values), typ)
	return operation{name, fits, array, "return " + array + "{" + strings.Join(values, ", ") + "}"}
}

func anyCell(cell) bool             { return true }
func integers(c cell) bool          { return c.class == integer }
func floats(c cell) bool            { return c.class == float }
func smallFloats(c cell) bool       { return c.class == smallFloat }
func numbers(c cell) bool           { return c.class != smallFloat }
func bytesOnly(c cell) bool         { return c.name == "uint8" }
func atomics(c cell) bool           { return numbers(c) && c.size >= 4 }
func atomicIntegers(c cell) bool    { return integers(c) && c.size >= 4 }
func doubles(c cell) bool           { return exists(2 * c.lanes) }
func triples(c cell) bool           { return exists(3 * c.lanes) }
func quadruples(c cell) bool        { return exists(4 * c.lanes) }
func asBytes(c cell) bool           { return exists(c.size * c.lanes) }
func integerDoubles(c cell) bool    { return integers(c) && doubles(c) }
func integerQuadruples(c cell) bool { return integers(c) && quadruples(c) }

var arithmetic = []operation{
	each("Arithmetic", anyCell, "V", "a.Add(b)", "a.Sub(b)", "a.Mul(b)", "a.MulAdd(b, c)", "a.Neg()", "a.Abs()"),
	each("Extremes", anyCell, "V", "a.Min(b)", "a.Max(b)", "simd.Clamp(a, b, c)", "simd.AbsDiff(a, b)"),
	each("Bitwise", anyCell, "V", "a.And(b)", "a.Or(b)", "a.Xor(b)", "a.AndNot(b)", "a.Not()"),
	each("Div", anyCell, "V", "a.Div(b.IfElse(b.ToMask(), simd.Splat[V](simd.Cast[T](i))))", "a.Div(simd.Splat[V](simd.Cast[T](7)))"),
	each("Rem", integers, "V", "simd.Rem(a, b.IfElse(b.ToMask(), simd.Splat[V](T(i))))", "simd.Rem(a, simd.Splat[V](10))"),
	each("Folds", anyCell, "T", "a.Sum()", "a.Product()", "a.MinLane()", "a.MaxLane()"),
	each("PrefixSum", numbers, "V", "simd.PrefixSum(a)"),
	each("Makers", anyCell, "V", "simd.Splat[V](x)", "simd.Iota[V](x, y)", "simd.Of[V]($SCALARS)", "a.IfElse(m, b)", "a.Masked(m)"),
	each("Compare", anyCell, "V", "c.Masked(a.Equal(b))", "c.Masked(a.NotEqual(b))", "c.Masked(a.Less(b))",
		"c.Masked(a.LessEqual(b))", "c.Masked(a.Greater(b))", "c.Masked(a.GreaterEqual(b))", "c.Masked(a.ToMask())"),
	each("DotBFloat16", func(c cell) bool { return c.name == "float32" && doubles(c) }, "V",
		"simd.DotAddBFloat16(a, simd.Convert[simd.Vec[simd.BFloat16, [2*$N]simd.BFloat16]](simd.Concat[Double](b, c)), "+
			"simd.Convert[simd.Vec[simd.BFloat16, [2*$N]simd.BFloat16]](simd.Interleave[Double](c, a)))"),
	each("MatMulAdd", anyCell, "V", "simd.MatMulAdd(a, simd.Select[Column](b, 0, 1), simd.Select[Row](c, 0, 1), $ROW+i/$N)"),
	each("MatMulAddDeep", anyCell, "Row", "simd.MatMulAdd(simd.Select[Row](c, 0, 1), simd.Select[Column](b, 0, 1), a, $ROW)"),

	each("Saturating", integers, "V", "simd.AddSaturated(a, b)", "simd.SubSaturated(a, b)", "simd.MulHigh(a, b)", "simd.Average(a, b)"),
	each("BitCounts", integers, "V", "simd.OnesCount(a)", "simd.LeadingZeros(a)", "simd.TrailingZeros(a)", "simd.ReverseBits(a)"),
	each("ShiftAll", integers, "V", "simd.ShiftAllLeft(a, count)", "simd.ShiftAllRight(a, count)"),
	each("ShiftByConstants", integers, "V", "simd.ShiftAllLeft(a, 3)", "simd.ShiftAllRight(a, 7)", "simd.ShiftAllRight(a, 33)",
		"simd.RotateAllLeft(a, 5)", "simd.RotateAllRight(a, 8)", "simd.ExtractBits(a, 2, 5)"),
	each("Shift", integers, "V", "simd.ShiftLeft(a, at)", "simd.ShiftRight(a, at)"),
	each("ShiftFar", integers, "V", "simd.ShiftLeft(a, b.Max(V{}))", "simd.ShiftRight(a, b.Max(V{}))"),
	each("Rotate", integers, "V", "simd.RotateAllLeft(a, count)", "simd.RotateAllRight(a, x)", "simd.RotateLeft(a, b)", "simd.RotateRight(a, junk)"),
	each("Fields", integers, "V", "simd.ExtractBits(a, count, j&15)", "simd.InsertBits(a, b, count, j&15)"),

	each("Rounding", floats, "V", "simd.Floor(a)", "simd.Ceil(a)", "simd.Trunc(a)", "simd.RoundToEven(a)"),
	each("Roots", floats, "V", "simd.Sqrt(a)", "simd.Rsqrt(a)", "simd.Inv(a)"),
	each("Exponentials", floats, "V", "simd.Exp(a)", "simd.Exp2(a)", "simd.Log(a)", "simd.Log2(a)"),
	each("Circular", floats, "V", "simd.Sin(a)", "simd.Cos(a)", "simd.Tan(a)"),
	each("Sigmoids", floats, "V", "simd.Atan(a)", "simd.Tanh(a)", "simd.Erf(a)"),
	each("Arcs", floats, "V", "simd.Asin(a)", "simd.Acos(a)"),
	each("TwoArguments", floats, "V", "simd.Pow(a, b)", "simd.Atan2(a, b)", "simd.Mod(a, b)"),
	{"Scalars", smallFloats, "(float32, uint64)", "return x.Float32(), uint64(x.Bits())"},
}

var masks = []operation{
	each("MaskLogic", anyCell, "V", "b.Masked(m.And(a.Less(b)))", "b.Masked(m.Or(junk.ToMask()))", "b.Masked(m.Xor(a.Less(b)))",
		"b.Masked(m.AndNot(a.Less(b)))", "b.Masked(m.Not())", "b.Masked(simd.FirstN(i, a.Len()))"),
	{"MaskQueries", anyCell, "(bool, bool, [3]int, uint64)", "m = a.LessEqual(b)\nreturn m.Any(), m.All(), [3]int{m.Count(), m.First(), m.Len()}, m.Bits()"},
	each("MaskLane", anyCell, "bool", "m.Lane(i)"),
	{"Bitmaps", anyCell, "", "m = simd.LoadMask(raw, $N).Xor(a.ToMask())\nm.CopyTo(raw[len(raw)/2:])"},
}

var shuffles = []operation{
	each("Lane", anyCell, "T", "a.Lane($N-1)", "a.Lane(i)", "a.Array()[$N/2]"),
	each("WithLane", anyCell, "V", "a.WithLane($N/2, x)", "a.WithLane(i, x)"),
	each("ConstantShuffles", anyCell, "V", "simd.Permute[V](a, simd.Of[Index]($PICKS))", "simd.Select[V](a, $N-1, -1)", "simd.Slide(a, b, $N/3)",
		"simd.SelectRegion[V](a, simd.Region{Width: $ROW, RowStride: 1, Stride: $N/$ROW})"),
	each("Select", anyCell, "Half", "simd.Select[Half](a, 0, 2)", "simd.Select[Half](a, i/2, 1)"),
	each("SelectStride", anyCell, "Half", "simd.Select[Half](a, i/2, step)"),
	each("SelectRegion", anyCell, "Half", "simd.SelectRegion[Half](a, simd.Region{Offset: i/2, Width: j+1, RowStride: step, Stride: 1})"),
	{"SetSelect", anyCell, "V", "simd.SetSelect(&a, 0, 2, half)\nsimd.SetSelect(&a, i/2, 1, half.Not())\nreturn a"},
	{"SetSelectStride", anyCell, "V", "simd.SetSelect(&a, i/2, step, half)\nreturn a"},
	{"SetRegion", anyCell, "V", "simd.SetRegion(&a, simd.Region{Offset: i/2, Width: 2, RowStride: 1, Stride: 1}, half)\nreturn a"},
	each("Permute", anyCell, "V", "simd.Permute[V](a, at)"),
	{"SetPermute", anyCell, "(V, V)", "simd.SetPermute(&a, at.IfElse(m, junk), c, m)\nsimd.SetPermute(&b, simd.Of[Index]($PICKS), c, simd.FirstN($N, $N))\nreturn a, b"},
	each("Lookup", bytesOnly, "V", "simd.Lookup(a, b)", "simd.Lookup(half, b)", "simd.Lookup(simd.Iota[simd.U8x16](x, 3), b)"),
	each("Slide", anyCell, "V", "simd.Slide(a, b, i)"),
	each("Concat", doubles, "Double", "simd.Concat[Double](a, b)", "simd.Interleave[Double](a, b)"),
	each("Interleave3", triples, "Triple", "simd.Interleave[Triple](a, b, c)"),
	each("Interleave4", quadruples, "Quadruple", "simd.Interleave[Quadruple](a, b, c, a.Not())"),
	{"BitCast", asBytes, "(Bytes, V)", "w := simd.BitCast[Bytes](a)\nreturn w, simd.BitCast[V](w.Add(w))"},
}

var memory = []operation{
	{"Load", anyCell, "V", "simd.Prefetch(mem, i*1000)\nreturn simd.Load[V](mem)"},
	each("Of", anyCell, "V", "simd.Of[V](mem[:min(len(mem), $N)]...)"),
	{"CopyTo", anyCell, "", "a.CopyTo(mem)"},
	each("BlockLoad", anyCell, "V", "simd.BlockLoad[V](mem, step)"),
	{"BlockStore", anyCell, "", "simd.BlockStore(mem, step, a)"},
	{"Parts", anyCell, "(V, int)", "v, n := simd.LoadPart[V](mem[max(len(mem)-j, 0):])\nreturn v, 1000*n + a.CopyPart(mem[max(len(mem)-i, 0):])"},
	each("LoadMasked", anyCell, "V", "simd.LoadMasked(mem, m, a)"),
	{"StoreMasked", anyCell, "", "simd.StoreMasked(mem, a, m)"},
	each("CompressTo", anyCell, "int", "a.CompressTo(mem[len(mem)/3:], m)"),
	{"CompressToLocal", anyCell, "(V, V, int)", "local := b.Array()\nn := a.CompressTo(local[:], m)\nreturn simd.Load[V](local[:]), simd.Compress(a, m), n"},
	each("Expand", anyCell, "V", "simd.Expand(a, m)"),
	each("LoadBytes", anyCell, "V", "simd.LoadBytes[V](text)"),
	{"LoadBytesPart", anyCell, "(V, int)", "return simd.LoadBytesPart[V](raw[min(len(raw), 3*j):])"},
	{"StoreBytes", anyCell, "", "simd.StoreBytes(raw, a)"},

	each("Gather", anyCell, "V", "simd.Gather[V](mem, at)"),
	each("GatherMasked", anyCell, "V", "simd.GatherMasked(mem, at.IfElse(m, junk), m, a)"),
	each("GatherBytes", anyCell, "V", "simd.GatherBytes[V](mem, offsets)"),
	each("GatherBytesMasked", anyCell, "V", "simd.GatherBytesMasked(mem, offsets.IfElse(m, junk), m, a)"),
	{"Scatter", anyCell, "", "simd.Scatter(mem, at, a)"},
	{"ScatterMasked", anyCell, "", "simd.ScatterMasked(mem, at.IfElse(m, junk), a, m)"},
	{"ScatterBytes", anyCell, "", "simd.ScatterBytes(mem, offsets, a)"},
	{"ScatterBytesMasked", anyCell, "", "simd.ScatterBytesMasked(mem, offsets.IfElse(m, junk), a, m)"},
	{"GatherRGBA", anyCell, "(V, V, V, V)", "return simd.GatherRGBA[V](mem, at, m)"},
	{"ScatterRGBA", anyCell, "", "simd.ScatterRGBA(mem, at, a, b, c, a.Not(), m)"},
	each("BlockLoad2D", anyCell, "V", "simd.BlockLoad2D[V, Row](mem, simd.Surface{Width: $ROW, Height: $N/$ROW, Pitch: $ROW+1-$ROW/$N}, i%5-2, step)"),
	{"BlockStore2D", anyCell, "", "simd.BlockStore2D[Row](mem, simd.Surface{Width: $ROW, Height: $N/$ROW, Pitch: $ROW}, i%5-2, step, a)"},

	each("AtomicAdd", atomics, "V", "simd.AtomicAdd(mem, at.IfElse(m, junk), a, m)"),
	each("AtomicExtremes", atomics, "V", "simd.AtomicMin(mem, at, a, m)", "simd.AtomicMax(mem, at, b, m)"),
	each("AtomicBits", atomicIntegers, "V", "simd.AtomicAnd(mem, at, a, m)", "simd.AtomicOr(mem, at, b, m)", "simd.AtomicXor(mem, at, c, m)"),
	each("AtomicSwaps", atomics, "V", "simd.AtomicSwap(mem, at, a, m)", "simd.AtomicCAS(mem, at, a, b, m)", "simd.AtomicLoad[V](mem, at, m)"),
}

// withSecondType lists the operations that also take the element type U.
var withSecondType = []operation{
	{"Convert", anyCell, "(W, U)", "return simd.Convert[W](a), simd.Cast[U](x)"},
	each("Saturate", func(c cell) bool { return c.second.class == integer }, "W", "simd.Saturate[W](a)"),
	each("Widen", func(c cell) bool { return c.second.size == 2*c.size }, "W", "simd.AddWiden[W](a, b)", "simd.MulWiden[W](a, b)"),
	each("Dot2", func(c cell) bool { return integerDoubles(c) && c.second.sumsOf(c.element) }, "W", "simd.DotAdd(sums, double, double.Not())",
		"simd.DotAdd(sums, double, simd.BitCast[simd.Vec[$OTHER, [2*$N]$OTHER]](simd.Concat[Double](a, b)))"),
	each("Dot4", func(c cell) bool { return integerQuadruples(c) && c.second.sumsOf(c.element) }, "W", "simd.DotAdd(sums, quadruple, quadruple.Not())",
		"simd.DotAdd(sums, quadruple, simd.BitCast[simd.Vec[$OTHER, [4*$N]$OTHER]](simd.Interleave[Quadruple](a, b, c, a)))"),
}
