package kernels

import "github.com/lanes/lanes/simd"

//lanes:compile SaxpyVec fast
func saxpyVec(y, x []float32, a float32) {
	i, factor := 0, simd.Splat[simd.F32x32](a)
	for ; i+32 <= len(x); i += 32 {
		simd.BlockStore(y, i, simd.BlockLoad[simd.F32x32](y, i).Add(factor.Mul(simd.BlockLoad[simd.F32x32](x, i))))
	}
	for ; i < len(x); i++ {
		y[i] += a * x[i]
	}
}

// The kernels below each repeat one operation on whole vectors of N lanes. Their sources are exported,
// so that they can be timed uncompiled too.

// Select copies the odd elements of src to dst. Half has half the lanes of N.
//
//lanes:compile SelectCompiled N=[32]int32 Half=[16]int32
func Select[N, Half simd.Lanes[int32]](dst, src []int32) {
	half := simd.Vec[int32, Half]{}.Len()
	for i := range len(src) / (2 * half) {
		simd.Select[simd.Vec[int32, Half]](simd.BlockLoad[simd.Vec[int32, N]](src, 2*half*i), 1, 2).CopyTo(dst[half*i:])
	}
}

// Scatter sets dst[index[i]] to src[i].
//
//lanes:compile ScatterCompiled N=[32]int32
func Scatter[N simd.Lanes[int32]](dst, index, src []int32) {
	n := simd.Vec[int32, N]{}.Len()
	for i := 0; i+n <= len(src); i += n {
		simd.Scatter(dst, simd.BlockLoad[simd.Vec[int32, N]](index, i), simd.BlockLoad[simd.Vec[int32, N]](src, i))
	}
}

// BlockStore fills dst with copies of the first vector of src.
//
//lanes:compile BlockStoreCompiled N=[32]int32
func BlockStore[N simd.Lanes[int32]](dst, src []int32) {
	v := simd.Load[simd.Vec[int32, N]](src)
	for i := 0; i+v.Len() <= len(dst); i += v.Len() {
		simd.BlockStore(dst, i, v)
	}
}

// CopyTo copies src to dst.
//
//lanes:compile CopyToCompiled N=[32]int32
func CopyTo[N simd.Lanes[int32]](dst, src []int32) {
	n := simd.Vec[int32, N]{}.Len()
	for i := 0; i+n <= len(src); i += n {
		simd.Load[simd.Vec[int32, N]](src[i:]).CopyTo(dst[i:])
	}
}
