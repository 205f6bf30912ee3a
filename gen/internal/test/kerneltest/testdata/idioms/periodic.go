package idioms

// Code: shuffle -gather
//
//lanes:compile Upsample T=uint8,int16,float32,float64
func upsample[T number](out, in []T) {
	//lanes:simd
	for i := range out {
		out[i] = in[i/2]
	}
}

// Code: shuffle -gather
//
//lanes:compile Mask
func mask(b, key []byte) {
	//lanes:simd
	for i := range b {
		b[i] ^= key[i%4]
	}
}

// Code: shuffle -gather
//
//lanes:compile MaskFrom
func maskFrom(b, key []byte, position int) {
	//lanes:simd
	for i := range b {
		b[i] ^= key[(position+i)&7]
	}
}

// Code: -gather
//
//lanes:compile Dequantize
func dequantize(out, scales []float32, q []int8, from int) {
	//lanes:simd
	for i := from; i < len(out); i++ {
		out[i] = float32(q[i]) * scales[i/32]
	}
}

// Code: -gather
//
//lanes:compile Tiled
func tiled(out, x []int32, offset int) {
	//lanes:simd
	for i := range out {
		out[i] = x[(i+offset)&511] + x[(i+offset)/256]
	}
}

// Code: shuffle -gather -scatter
//
//lanes:compile SwapPairs
func swapPairs(out, in []int16) {
	//lanes:simd
	for i := range in {
		if in[i^3] > 0 {
			out[i^1] = in[i]
		}
	}
}

// Code: shuffle -gather
//
//lanes:compile Midpoints
func midpoints(out, in []float32) {
	//lanes:simd
	for i := len(out) - 2; i >= 0; i-- {
		out[i] = in[i/2] + in[(i+1)/2]
	}
}

// Code: -gather
//
//lanes:compile IsHeap
func isHeap(x []int32) int {
	//lanes:simd
	for i := 1; i < len(x); i++ {
		if x[(i-1)/2] > x[i] {
			return i
		}
	}
	return -1
}

// Code: -gather
//
//lanes:compile Nibbles
func nibbles(out, in []byte) {
	//lanes:simd
	for i := range out {
		out[i] = in[i/2] >> (i % 2 * 4) & 15
	}
}

// Code: -gather -shru
//
//lanes:compile UnpackBools
func unpackBools(out []bool, in []byte) {
	//lanes:simd
	for i := range out {
		out[i] = in[i/8]>>(i%8)&1 != 0
	}
}

// Code: -gather -shl
//
//lanes:compile SumSelected
func sumSelected(x []int32, bitmap []uint64) (sum int32) {
	//lanes:simd
	for i, v := range x {
		if bitmap[i>>6]&(1<<(i&63)) != 0 {
			sum += v
		}
	}
	return sum
}

// Code: maskbits -gather -scatter
//
//lanes:compile PackBools
func packBools(out []byte, in []bool) {
	//lanes:simd
	for i, v := range in {
		if v {
			out[i/8] |= 1 << (i % 8)
		}
	}
}

// Code: maskbits -gather -scatter
//
//lanes:compile PackLess
func packLess(bitmap []uint64, x []float32, limit float32) {
	//lanes:simd
	for i, v := range x {
		if v < limit {
			bitmap[i/64] |= 1 << (i % 64)
		}
	}
}

// Code: maskbits -gather -scatter
//
//lanes:compile PackHighFirst
func packHighFirst(out, in []byte, from int) {
	//lanes:simd
	for i, v := range in {
		at := from + i
		out[at>>3] ^= v & 1 << (7 - at&7)
	}
}

// Code: -gather -scatter
//
//lanes:compile ClearBits
func clearBits(out []byte, x []int16) {
	//lanes:simd
	for i, v := range x {
		if v < 0 {
			out[i/8] &^= 0x80 >> (i % 8)
		}
	}
}

// Code: -gather -scatter
//
//lanes:compile Pool
func pool(out, x []int32) {
	//lanes:simd
	for i, v := range x {
		out[i/4] += v
	}
}

// Code: -gather -shru
//
//lanes:compile UnpackWords
func unpackWords(out []int32, in []uint32) {
	//lanes:simd
	for i := range uint32(len(out)) {
		out[i] = int32(in[i/32] >> (i % 32) & 1)
	}
}
