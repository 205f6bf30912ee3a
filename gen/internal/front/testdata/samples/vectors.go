package samples

import "github.com/lanes/lanes/simd"

// Vectors lists the samples of package simd.
var Vectors = []any{
	laneArithmetic, integerLanes, floatLanes, convertsIntegers, convertsFloats, smallScalars, dots, masks, wideMasks, maskLoops,
	maskArrays, bitmaps, blocksOfMemory, parts, maskedMemory, gathers, atomics, selects, setsLanes, regions, shuffles, derived,
	galois,
}

type x5[T simd.Elem] = simd.Vec[T, [5]T]

type results[T simd.Elem] struct {
	vectors [16]x5[T]
	scalars [4]T
	masks   [6]uint64
}

func everyLaneOp[T simd.Elem](v, w x5[T]) results[T] {
	one := simd.Splat[x5[T]](simd.Cast[T](1))
	return results[T]{
		[...]x5[T]{
			v.Add(w), v.Sub(w), v.Mul(w), v.Div(w.IfElse(w.ToMask(), one)), v.Min(w), v.Max(w), v.Neg(), v.Abs(), v.MulAdd(w, v),
			v.And(w), v.Or(w), v.Xor(w), v.AndNot(w), v.Not(), simd.Iota[x5[T]](v.Lane(0), w.Lane(4)), simd.Of[x5[T]](v.Lane(1), one.Lane(0), w.Lane(2), v.Lane(3), w.Lane(0)),
		},
		[...]T{v.Sum(), v.Product(), v.MinLane(), v.MaxLane()},
		[...]uint64{v.Equal(w).Bits(), v.NotEqual(w).Bits(), v.Less(w).Bits(), v.LessEqual(w).Bits(), v.Greater(w).Bits(), v.GreaterEqual(w).Bits()},
	}
}

func laneArithmetic(a [2]x5[int8], b [2]x5[uint32], c [2]x5[float32], d [2]x5[simd.Float16], e [2]x5[simd.BFloat16], f [2]x5[simd.TFloat32]) (
	results[int8], results[uint32], results[float32], results[simd.Float16], results[simd.BFloat16], results[simd.TFloat32],
) {
	return everyLaneOp(a[0], a[1]), everyLaneOp(b[0], b[1]), everyLaneOp(c[0], c[1]), everyLaneOp(d[0], d[1]), everyLaneOp(e[0], e[1]), everyLaneOp(f[0], f[1])
}

func everyIntegerOp[T simd.Integer](v, w x5[T], counts x5[int32], n int) [15]x5[T] {
	return [...]x5[T]{
		simd.Rem(v, w.Or(simd.Splat[x5[T]](1))), simd.AddSaturated(v, w), simd.SubSaturated(v, w), simd.MulHigh(v, w), simd.Average(v, w),
		simd.RotateAllLeft(v, n), simd.RotateLeft(v, counts), simd.ShiftAllLeft(v, uint(n)), simd.ShiftAllRight(v, n),
		simd.ShiftLeft(v, simd.Convert[x5[uint16]](counts)), simd.ShiftRight(v, counts.Abs()),
		simd.OnesCount(v), simd.LeadingZeros(v), simd.TrailingZeros(v), simd.PrefixSum(v),
	}
}

func integerLanes(a, b x5[int8], c, d x5[uint64], counts x5[int32], n int) ([15]x5[int8], [15]x5[uint64]) {
	return everyIntegerOp(a, b, counts, n), everyIntegerOp(c, d, counts, n)
}

func floatLanes(v, w simd.F32x2) [22]simd.F32x2 {
	return [...]simd.F32x2{
		simd.Floor(v), simd.Ceil(v), simd.Trunc(v), simd.RoundToEven(v), simd.Sqrt(v), simd.Exp(v), simd.Exp2(v), simd.Log(v), simd.Log2(v),
		simd.Sin(v), simd.Cos(v), simd.Tan(v), simd.Atan(v), simd.Tanh(v), simd.Erf(v), simd.Pow(v, w), simd.Atan2(v, w),
		simd.Asin(v), simd.Acos(v), simd.Mod(v, w), simd.PrefixSum(v), simd.Rsqrt(v),
	}
}

type converted struct {
	a, b x5[int8]
	c, d x5[uint16]
	e, f x5[int32]
	g, h x5[uint32]
	i, j x5[uint64]
	k    x5[int64]
	l    x5[float32]
	m    x5[float64]
	n    x5[simd.Float16]
	o    x5[simd.BFloat16]
	p    x5[simd.TFloat32]
}

func everyConversion[T simd.Elem](v x5[T]) converted {
	return converted{
		simd.Convert[x5[int8]](v), simd.Saturate[x5[int8]](v), simd.Convert[x5[uint16]](v), simd.Saturate[x5[uint16]](v),
		simd.Convert[x5[int32]](v), simd.Saturate[x5[int32]](v), simd.Convert[x5[uint32]](v), simd.Saturate[x5[uint32]](v),
		simd.Convert[x5[uint64]](v), simd.Saturate[x5[uint64]](v), simd.Saturate[x5[int64]](v), simd.Convert[x5[float32]](v), simd.Convert[x5[float64]](v),
		simd.Convert[x5[simd.Float16]](v), simd.Convert[x5[simd.BFloat16]](v), simd.Convert[x5[simd.TFloat32]](v),
	}
}

func convertsIntegers(a x5[int8], b x5[uint16], c x5[int32], d x5[uint32], e x5[int64], f x5[uint64]) [7]converted {
	nearTies := simd.Of[x5[int64]](257<<40+1, -257<<40-1, -257<<40+1, -1<<63, -1<<30+1)
	return [...]converted{
		everyConversion(a), everyConversion(b), everyConversion(c), everyConversion(d), everyConversion(e), everyConversion(f), everyConversion(nearTies),
	}
}

func convertsFloats(a x5[float32], b x5[float64], c x5[simd.Float16], d x5[simd.BFloat16]) ([4]converted, simd.Vec[uint8, [20]uint8]) {
	return [...]converted{everyConversion(a), everyConversion(b), everyConversion(c), everyConversion(d)}, simd.BitCast[simd.Vec[uint8, [20]uint8]](a)
}

func smallScalars(x float32, y float64, bits uint16) ([3]float32, [3]uint32, simd.BFloat16, simd.TFloat32, int8) {
	h, b, t := simd.Float16FromBits(bits), simd.BFloat16FromBits(bits), simd.TFloat32FromBits(uint32(bits)<<11)
	return [...]float32{h.Float32(), b.Float32(), t.Float32()}, [...]uint32{uint32(h.Bits()), uint32(b.Bits()), t.Bits()},
		simd.Cast[simd.BFloat16](y), simd.TruncateTFloat32(x), simd.Cast[int8](x)
}

func dots(acc simd.I32x4, a simd.U8x16, b simd.I8x16, c simd.I16x8, d simd.U64x8) (simd.I32x4, simd.I32x4) {
	return simd.DotAdd(acc, a, b), simd.DotAdd(acc, c, d)
}

func masks(v simd.I32x8, word uint64, n, lane int) ([5]uint64, [4]int, [5]bool) {
	var zero simd.Mask
	m, k := v.Less(simd.Splat[simd.I32x8](3)), simd.MaskOf(8, word)
	return [...]uint64{m.And(k).Bits(), zero.Or(k).Bits(), m.Xor(zero.Not()).Bits(), simd.FirstN(n, v.Len()).AndNot(m).Bits(), zero.Bits()},
		[...]int{m.Count(), m.First(), m.Len(), zero.First()}, [...]bool{m.Any(), m.All(), zero.Any(), zero.Not().All(), m.Lane(lane)}
}

func wideMasks(a, b uint64, n, lane uint8) (int, int, bool) {
	words := [...]uint64{0, a, b}
	m := simd.MaskOf(144, words[:]...).Xor(simd.FirstN(int(n)*20-100, 144))
	return m.Count(), m.First(), m.Lane(int(lane) * 20)
}

func maskLoops(x []int16, stop int) (uint64, uint64) {
	var seen, last simd.Mask
	for i := 0; i+4 <= len(x); i += 4 {
		m := simd.Load[simd.I16x4](x[i:]).Equal(simd.Splat[simd.I16x4](1))
		if i == 4*stop {
			last = m
			break
		}
		if m.Count() < 2 {
			seen = seen.Or(m)
		}
	}
	return seen.Bits(), last.Bits()
}

func maskArrays(v simd.I32x8, i int) uint64 {
	var all [8]simd.Mask
	for k := range 5 {
		all[k] = v.Greater(simd.Splat[simd.I32x8](int32(k)))
	}
	return all[i].Bits()
}

func bitmaps(in, out []byte) {
	simd.LoadMask(in, 117).Not().CopyTo(out)
	simd.LoadMask(in[1:], 3).CopyTo(out[15:])
}

func blocksOfMemory(x []float32, b []byte, s string, i, j int) {
	simd.BlockStore(x, j, simd.BlockLoad[simd.F32x8](x, i).Add(simd.Load[simd.F32x8](x)))
	simd.Of[simd.F32x4](x[i:4]...).CopyTo(x[j:])
	simd.StoreBytes(b[1:], simd.LoadBytes[simd.U32x4](b).Add(simd.LoadBytes[simd.U32x4]("0123456789abcdef"+digits)))
	simd.Prefetch(x, i)
}

func parts(x []int32, s string, i int) (int, simd.U16x8, int) {
	v, n := simd.LoadPart[simd.I32x4](x[:i])
	w, m := simd.LoadBytesPart[simd.U16x8](s)
	return v.CopyPart(x[3:3+i/2]) + 10*n, w, m
}

func maskedMemory(x []int16, v simd.I16x8, word uint8, i int) int {
	m := simd.MaskOf(8, uint64(word))
	simd.StoreMasked(x[9:], simd.LoadMasked(x[:i], m, v), m.Not())
	return v.CompressTo(x[2:2+i], m)
}

func gathers(x []float32, a simd.I8x4, b simd.U32x4, c simd.I64x4, word uint8) simd.F32x4 {
	m := simd.MaskOf(4, uint64(word))
	b = b.And(simd.Splat[simd.U32x4](31))
	v := simd.Gather[simd.F32x4](x, a).Add(simd.GatherMasked(x, c, m, simd.Gather[simd.F32x4](x, b)))
	simd.Scatter(x, b, v)
	simd.ScatterMasked(x[1:], c, v.Neg(), m)
	offsets := simd.ShiftAllLeft(b, 2).Add(simd.Splat[simd.U32x4](uint32(word / 7)))
	simd.ScatterBytes(x, offsets, v.Abs())
	return simd.GatherBytes[simd.F32x4](x[2:], offsets)
}

func atomics(x []uint32, y []float64, index simd.I16x4, v simd.U32x4, w simd.F64x4, word uint8) ([8]simd.U32x4, [4]simd.F64x4) {
	m := simd.MaskOf(4, uint64(word)*3)
	return [...]simd.U32x4{
			simd.AtomicAdd(x, index, v, m), simd.AtomicMin(x, index, v, m), simd.AtomicXor(x, index, v.Not(), m), simd.AtomicMax(x, index, v, m),
			simd.AtomicAnd(x, index, v, m), simd.AtomicOr(x, index, v, m), simd.AtomicCAS(x, index, v, v.Not(), m), simd.AtomicLoad[simd.U32x4](x, index, m),
		}, [...]simd.F64x4{
			simd.AtomicAdd(y, index, w, m), simd.AtomicMin(y, index, w, m), simd.AtomicSwap(y, index, w, m), simd.AtomicLoad[simd.F64x4](y, index, m),
		}
}

func selects(v simd.I8x32, wide simd.X256[uint8], offset, stride int) ([4]simd.I8x4, int8, simd.U8x4, uint8) {
	return [...]simd.I8x4{
		simd.Select[simd.I8x4](v, 1, 2), simd.Select[simd.I8x4](v, offset+6, -2), simd.Select[simd.I8x4](v, offset, stride), simd.Select[simd.I8x4](v, offset, 0),
	}, v.WithLane(stride, 9).Lane(offset), simd.Select[simd.U8x4](wide, offset*30, 9), wide.Array()[offset*30]
}

func setsLanes(v simd.I32x16, w simd.I32x4, all []simd.I32x16, offset, stride int) simd.I32x16 {
	p := &all[1]
	for i := range 2 {
		simd.SetSelect(&v, 3+i, 3, w)
	}
	simd.SetSelect(&v, 15, -1, w.Neg())
	simd.SetSelect(p, offset, 1, w)
	simd.SetSelect(p, offset+6, -2, w.Not())
	simd.SetSelect(p, offset, stride/2, w.Add(w))
	return v
}

func regions(v simd.I16x32, r simd.Region, w simd.I16x4) (simd.I16x32, simd.I16x4, simd.I16x8) {
	simd.SetRegion(&v, simd.Region{Offset: r.Offset, Width: 2, RowStride: 1, Stride: 1}, w)
	simd.SetRegion(&v, r, w.Not())
	simd.SetPermute(&v, w.And(simd.Splat[simd.I16x4](63)), w, w.Less(w.Neg()))
	return v, simd.SelectRegion[simd.I16x4](v, r), simd.SelectRegion[simd.I16x8](v, simd.Region{Offset: 2, Width: 3, RowStride: 8, Stride: 1})
}

func shuffles(v, w simd.U8x8, index simd.I32x4, n int) (simd.U8x4, simd.U8x8, simd.U8x16, simd.Vec[uint8, [24]uint8], simd.U8x8, [8]uint8, bool) {
	return simd.Permute[simd.U8x4](v, index), simd.Lookup(v, w), simd.Concat[simd.U8x16](simd.Expand(v, w.Less(v)), simd.Compress(w, v.Less(w))),
		simd.Interleave[simd.Vec[uint8, [24]uint8]](v, w, v.Not()), simd.Slide(v, w, n), simd.Permute[simd.U8x8](v, w).Array(), v == w
}

func derived(x []int32, a, b simd.I32x16, index simd.I32x16, at, n int) ([8]simd.I32x16, simd.I64x16) {
	s := simd.Surface{Width: 6, Height: 5, Pitch: 8}
	simd.BlockStore2D[simd.I32x4](x, s, at-2, n-2, a)
	r, g, _, _ := simd.GatherRGBA[simd.I32x16](x, index, a.ToMask())
	simd.ScatterRGBA(x, index, a, b, r, g, b.ToMask())
	return [...]simd.I32x16{
		simd.Clamp(a, b, r), simd.AbsDiff(a, b).Masked(r.ToMask()), simd.MatMulAdd(a, b, g, 4), simd.RotateAllRight(simd.RotateRight(a, b), n),
		simd.ExtractBits(a, at, n), simd.InsertBits(a, b, at, n), simd.ReverseBits(a), simd.BlockLoad2D[simd.I32x16, simd.I32x8](x, s, n-3, at-1),
	}, simd.MulWiden[simd.I64x16](a, b).Add(simd.AddWiden[simd.I64x16](a, b))
}
