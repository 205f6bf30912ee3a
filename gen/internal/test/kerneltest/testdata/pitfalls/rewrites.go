package pitfalls

import "github.com/lanes/lanes/simd/vmath"

// Each kernel here sits on the edge of a rewrite that is made for speed.

// weighBytes has weights that just fit, and just miss, each form of a multiplication of bytes in pairs.
//
//lanes:compile WeighBytes
func weighBytes(out []int32, in []uint8) {
	//lanes:simd
	for i := range out {
		a, b, c, d := int32(in[4*i]), int32(in[4*i+1]), int32(in[4*i+2]), int32(in[4*i+3])
		out[i] = (127*a + b - 128*c) ^ (127*a+2*b-128*c+d)<<1 ^ (255*a+b+128*c+128*d+7)<<2 ^ (255*a+2*b+c)<<3 ^ (a+b-128*c-d)<<4
	}
}

// shiftedSum stores away from the start of its slice, so it steps back to an aligned address.
//
//lanes:compile ShiftedSum T=uint8,float64
func shiftedSum[T uint8 | float64](out, in []T, from int) {
	//lanes:simd
	for i := from; i < len(out)-1; i++ {
		out[i] = in[i] + in[i+1]
	}
}

//lanes:compile SumsOfProducts fast
func sumsOfProducts(out, x, y []float32, c float32) {
	//lanes:simd
	for i := range x {
		p, q := x[i]*x[i], y[i]*c
		out[4*i], out[4*i+1], out[4*i+2], out[4*i+3] = p+q+c, p-q-c, c-(p-x[i]*y[i]), y[i]+(2*q-x[i]*c)
	}
}

// halvings has an inner loop with little state, so a trip takes three or four registers of it.
//
//lanes:compile Halvings
func halvings(out []int32, x, y []float32) {
	//lanes:simd
	for i := range out {
		a, b, k := x[i], y[i], 0
		for ; k < 40 && a > b; k++ {
			a, b = float32(a*0.5)-b, b+0.125
		}
		out[i] = int32(k)
	}
}

// expSum is a long chain with a rare branch, beside a sum.
//
//lanes:compile ExpSum fast
func expSum(out, in []float32) (sum float32) {
	//lanes:simd
	for i, v := range in {
		out[i] = vmath.Exp(v)
		sum += out[i]
	}
	return sum
}

//lanes:compile LookUp T=int32,uint32
func lookUp[T int32 | uint32](out, table []float32, index []T) {
	//lanes:simd
	for i, j := range index {
		out[i] = table[j]
	}
}

// dropZeros filters in place, from any position.
//
//lanes:compile DropZeros
func dropZeros(s []int16, n int) int {
	rest := s[n:]
	//lanes:simd
	for _, v := range rest {
		if v != 0 {
			s[n] = v
			n++
		}
	}
	return n
}

// blends has weights that add up to a constant, and one pair that only looks so.
//
//lanes:compile Blends
func blends(out []uint32, x, y, alpha []uint8) {
	//lanes:simd
	for i, a := range alpha {
		p, q, w := uint32(x[i]), uint32(y[i]), uint32(a)
		out[i] = (p*w+q*(255-w)+127)/255 ^ (p*w+q*uint32(255-a))/255<<8 ^ (p*w+q*(200-w))/255<<16 ^ (p*w+q*(255-p))/255<<20
	}
}

//lanes:compile Distances T=uint8,int8,int16
func distances[T uint8 | int8 | int16](out []int32, x, y []T) (sum int) {
	//lanes:simd
	for i, v := range x {
		d := int32(v) - int32(y[i])
		if d < 0 {
			d = -d
		}
		out[i] = d
		sum += int(d)
	}
	return sum
}

// wholeParts converts to int, which has a quick path for small numbers.
//
//lanes:compile WholeParts T=float32,float64
func wholeParts[T float32 | float64](whole []int, back, x []T) {
	//lanes:simd
	for i, v := range x {
		whole[i], back[i] = int(v), T(int(v))
	}
}

//lanes:compile CountBetween
func countBetween(x []float32, lo, hi float32) (all int, few uint8) {
	//lanes:simd
	for _, v := range x {
		if lo < v && v < hi {
			all++
			few++
		}
	}
	return all, few
}

// sharpen widens bytes only to narrow them again, so its even and odd lanes go apart, and its loads share their bytes.
//
//lanes:compile Sharpen T=uint8,int8
func sharpen[T uint8 | int8](wrapped, clamped []uint8, in []T, gain int8) {
	//lanes:simd
	for i := range wrapped {
		a, b, c, d, e := int16(in[i]), int16(in[i+1]), int16(in[i+2]), int16(in[i+3]), int16(in[i+4])
		sum := 5*c - a - b - d - e
		if sum > 700 {
			sum = int16(gain)
		}
		wrapped[i], clamped[i] = uint8(sum>>1), uint8(min(max(sum, 0), 255))
	}
}

// The scalar loop may start at the lane that was found, unless an earlier lane would have panicked.
//
//lanes:compile Seek T=uint8,float32,int64
func seek[T uint8 | float32 | int64](x []T, v T, divisors []int32) (plain, checked int) {
	plain, checked = -1, -1
	//lanes:simd
	for i := range x {
		if x[i] == v {
			plain = i
			break
		}
	}
	//lanes:simd
	for i := range x {
		if x[i] == v {
			checked = i
			break
		}
		_ = 1 / divisors[i]
	}
	return plain, checked
}

// Some registers of these loops go round the divider on amd64.
//
//lanes:compile Divider
func divider(scaled, thirds []float64, roots []float32, by float64) {
	//lanes:simd
	for i := range scaled {
		scaled[i] = (scaled[i] - 1) / by
	}
	//lanes:simd
	for i := range thirds {
		thirds[i] /= 3
	}
	//lanes:simd
	for i, v := range roots {
		roots[i] = vmath.Sqrt(v - 1)
	}
}

// The next value of last is chosen by flags that the comparisons for at then overwrite.
//
//lanes:compile LastChange
func lastChange(x []float64) (last float64, at int) {
	//lanes:simd
	for i := len(x) - 1; i >= 0; i-- {
		if x[i] < last {
			last, at = x[i], i
		}
		if x[i] > last {
			last, at = x[i], i
		}
	}
	return last, at
}
