//go:build goexperiment.simd && go1.27 && amd64

package gopeers

import (
	"math"
	"simd/archsimd"
)

type four = [4][8]float32

func saxpy(y, x []float32, a float32) {
	factor := splat(a)
	for i, p, q := len(x), at[four](x, 0), at[four](y, 0); i > 0; i, p, q = i-32, next(p), next(q) {
		load(&p[0]).MulAdd(factor, load(&q[0])).StoreArray(&q[0])
		load(&p[1]).MulAdd(factor, load(&q[1])).StoreArray(&q[1])
		load(&p[2]).MulAdd(factor, load(&q[2])).StoreArray(&q[2])
		load(&p[3]).MulAdd(factor, load(&q[3])).StoreArray(&q[3])
	}
	archsimd.ClearAVXUpperBits()
}

func dotF32(x, y []float32) float32 {
	var a, b, c, d floats
	for i, p, q := len(x), at[four](x, 0), at[four](y, 0); i > 0; i, p, q = i-32, next(p), next(q) {
		a, b = load(&p[0]).MulAdd(load(&q[0]), a), load(&p[1]).MulAdd(load(&q[1]), b)
		c, d = load(&p[2]).MulAdd(load(&q[2]), c), load(&p[3]).MulAdd(load(&q[3]), d)
	}
	sum := total(a.Add(b).Add(c.Add(d))).GetLo().GetElem(0)
	archsimd.ClearAVXUpperBits()
	return sum
}

func mandelbrot(out []int32, w, h, limit int, x0, y0, dx, dy float32) {
	lanes := archsimd.LoadInt32x8Array(&[8]int32{0, 1, 2, 3, 4, 5, 6, 7})
	left, top, across, down := splat(x0), splat(y0), splat(dx), splat(dy)
	column := func(x int) floats {
		return lanes.Add(archsimd.BroadcastInt32x8(int32(x))).ConvertToFloat32().MulAdd(across, left)
	}
	for y := range h {
		ci := archsimd.BroadcastInt32x8(int32(y)).ConvertToFloat32().MulAdd(down, top)
		for x := 0; x < w; x += 24 {
			escape(at[[3][8]int32](out, y*w+x), &[3]floats{column(x), column(x + 8), column(x + 16)}, ci, limit)
		}
	}
	archsimd.ClearAVXUpperBits()
}

// escape follows three vectors at once, to hide the latency of a step.
// A point that has left the circle never returns, so no mask is carried.
//
//go:noinline
func escape(counts *[3][8]int32, cr *[3]floats, ci floats, limit int) {
	var r0, r1, r2, i0, i1, i2 floats
	edge := splat(4)
	step := func(k int, r, i floats) (floats, floats, archsimd.Mask32x8) {
		square := i.Mul(i)
		inside := r.MulAdd(r, square).LessEqual(edge)
		archsimd.LoadInt32x8Array(&counts[k]).Sub(inside.ToInt32x8()).StoreArray(&counts[k])
		return r.MulAdd(r, cr[k]).Sub(square), r.Add(r).MulAdd(i, ci), inside
	}
	for k := range counts {
		archsimd.Int32x8{}.StoreArray(&counts[k])
	}
	for range limit {
		var m0, m1, m2 archsimd.Mask32x8
		r0, i0, m0 = step(0, r0, i0)
		r1, i1, m1 = step(1, r1, i1)
		r2, i2, m2 = step(2, r2, i2)
		if m0.Or(m1).Or(m2).ToBits() == 0 {
			break
		}
	}
}

func stencil(out, in []float32, w, h int, c0, c1 float32) {
	centre, around := splat(c0), splat(c1)
	for y := 1; y < h-1; y++ {
		up, row, down, dst := in[(y-1)*w:], in[y*w:], in[(y+1)*w:], out[y*w:]
		step := func(x int) {
			sum := load(at[[8]float32](row, x-1)).Add(load(at[[8]float32](row, x+1))).Add(load(at[[8]float32](up, x)).Add(load(at[[8]float32](down, x))))
			sum.MulAdd(around, load(at[[8]float32](row, x)).Mul(centre)).StoreArray(at[[8]float32](dst, x))
		}
		step(1) // the first and last steps overlap their neighbours, so that the others are aligned
		for x := 8; x < w-8; x += 8 {
			step(x)
		}
		step(w - 9)
	}
	archsimd.ClearAVXUpperBits()
}

// exp sets dst to e to the power (src-offset), which is above -87, and returns their sum.
// The Go compiler inlines nothing this long, so exp and log are passes of their own.
func exp(dst, src []float32, offset floats) floats {
	toTwo, back, round := splat(math.Log2E), splat(-math.Ln2), splat(3<<22)
	one, c2, c3, c4, c5 := splat(1), splat(1.0/2), splat(1.0/6), splat(1.0/24), splat(1.0/120)
	var sum floats
	for i := 0; i < len(src); i += 8 {
		x := load(at[[8]float32](src, i)).Sub(offset)
		n := x.MulAdd(toTwo, round) // the power of two, in the low bits
		r := n.Sub(round).MulAdd(back, x)
		p := r.MulAdd(c5, c4).MulAdd(r, c3).MulAdd(r, c2).MulAdd(r, one).MulAdd(r, one)
		p = p.ToBits().Add(n.ToBits().ShiftAllLeft(23)).BitsToFloat32()
		p.StoreArray(at[[8]float32](dst, i))
		sum = sum.Add(p)
	}
	return total(sum)
}

// logRatio sets dst to log(x/y), from the series of 2*atanh((m-1)/(m+1)) for a mantissa m near 1.
func logRatio(dst, x, y []float32) {
	low := splat(math.Sqrt2 / 2).ToBits().BitsToInt32()
	one, ln2, c1, c3, c5, c7 := splat(1), splat(math.Ln2), splat(2), splat(2.0/3), splat(2.0/5), splat(2.0/7)
	for i := 0; i < len(dst); i += 8 {
		bits := load(at[[8]float32](x, i)).Div(load(at[[8]float32](y, i))).ToBits().BitsToInt32()
		power := bits.Sub(low).ShiftAllRight(23)
		m := bits.Sub(power.ShiftAllLeft(23)).ToBits().BitsToFloat32()
		s := m.Sub(one).Div(m.Add(one))
		q := s.Mul(s)
		q.MulAdd(c7, c5).MulAdd(q, c3).MulAdd(q, c1).MulAdd(s, power.ConvertToFloat32().Mul(ln2)).StoreArray(at[[8]float32](dst, i))
	}
}

// cnd replaces d by its cumulative normal distribution, given exp(-d*d/2).
func cnd(d, bell []float32) {
	var zero floats
	one, scale, c := splat(1), splat(cndScale), &cndPolynomial
	c0, c1, c2, c3, c4 := splat(c[0]), splat(c[1]), splat(c[2]), splat(c[3]), splat(c[4])
	for i := 0; i < len(d); i += 8 {
		x := load(at[[8]float32](d, i))
		k := one.Div(x.Max(zero.Sub(x)).MulAdd(scale, one))
		tail := k.MulAdd(c0, c1).MulAdd(k, c2).MulAdd(k, c3).MulAdd(k, c4).Mul(k.Mul(load(at[[8]float32](bell, i))))
		one.Sub(tail).IfElse(x.Greater(zero), tail).StoreArray(at[[8]float32](d, i))
	}
}

func blackScholes(call, spot, strike, years []float32, rate, vol float32) {
	const n = 512
	volatility, drift, discount, half := splat(vol), splat(rate+0.5*vol*vol), splat(-rate), splat(-0.5)
	var d [2 * n]float32      // d1, then d2
	var powers [3 * n]float32 // of e: for d1, d2 and the discount
	for start := 0; start < len(call); start += n {
		logRatio(d[:n], spot[start:], strike[start:])
		for i := 0; i < n; i += 8 {
			t := load(at[[8]float32](years, start+i))
			spread := t.Sqrt().Mul(volatility)
			d1 := t.MulAdd(drift, load(at[[8]float32](d[:], i))).Div(spread)
			d2 := d1.Sub(spread)
			d1.StoreArray(at[[8]float32](d[:], i))
			d2.StoreArray(at[[8]float32](d[:], n+i))
			d1.Mul(d1).Mul(half).StoreArray(at[[8]float32](powers[:], i))
			d2.Mul(d2).Mul(half).StoreArray(at[[8]float32](powers[:], n+i))
			t.Mul(discount).StoreArray(at[[8]float32](powers[:], 2*n+i))
		}
		exp(powers[:], powers[:], floats{})
		cnd(d[:], powers[:])
		for i := 0; i < n; i += 8 {
			paid := load(at[[8]float32](strike, start+i)).Mul(load(at[[8]float32](powers[:], 2*n+i))).Mul(load(at[[8]float32](d[:], n+i)))
			load(at[[8]float32](spot, start+i)).Mul(load(at[[8]float32](d[:], i))).Sub(paid).StoreArray(at[[8]float32](call, start+i))
		}
	}
	archsimd.ClearAVXUpperBits()
}

func softmax(out, in []float32, rows, cols int) {
	for r := range rows {
		src, dst := in[r*cols:][:cols], out[r*cols:][:cols]
		top := load(at[[8]float32](src, 0))
		for i, p := cols, at[four](src, 0); i > 0; i, p = i-32, next(p) {
			top = top.Max(load(&p[0]).Max(load(&p[1])).Max(load(&p[2]).Max(load(&p[3]))))
		}
		top = top.Max(top.ConcatPermute128Scalars(1, 0, top))
		top = top.Max(top.ConcatPermuteScalarsGrouped(2, 3, 0, 1, top))
		top = top.Max(top.ConcatPermuteScalarsGrouped(1, 0, 3, 2, top))
		scale := splat(1).Div(exp(dst, src, top))
		for i, p := cols, at[[2][8]float32](dst, 0); i > 0; i, p = i-16, next(p) {
			load(&p[0]).Mul(scale).StoreArray(&p[0])
			load(&p[1]).Mul(scale).StoreArray(&p[1])
		}
	}
	archsimd.ClearAVXUpperBits()
}
