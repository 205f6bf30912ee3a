package asm

// stride is how many elements a trip moves one by one. Below AVX-512 that is faster than vector code,
// which there has a slow gather instruction or none, and no scatter.
const stride = 4

// gather sets dst[i] = src[index[i]]. An index out of range panics.
//
//lanes:compile Gather T=int32,int64,uint32,uint64,float32,float64 I=int32,int64
func gather[T Number, I Integer](dst, src []T, index []I) {
	sameLength("asm.Gather", len(dst), len(index))
	if Active() == AVX512 {
		//lanes:simd
		for i := range dst {
			dst[i] = src[index[i]]
		}
		return
	}
	for i := 0; i+stride <= len(dst); i += stride {
		for j := range stride {
			dst[i+j] = src[index[i+j]]
		}
	}
	for i := len(dst) &^ (stride - 1); i < len(dst); i++ {
		dst[i] = src[index[i]]
	}
}

// scatter sets dst[index[i]] = src[i]. Of equal indices the last wins. An index out of range panics.
//
//lanes:compile Scatter T=int32,int64,uint32,uint64,float32,float64 I=int32,int64
func scatter[T Number, I Integer](dst, src []T, index []I) {
	sameLength("asm.Scatter", len(src), len(index))
	if Active() == AVX512 {
		//lanes:simd
		for i := range src {
			dst[index[i]] = src[i]
		}
		return
	}
	for i := 0; i+stride <= len(src); i += stride {
		for j := range stride {
			dst[index[i+j]] = src[i+j]
		}
	}
	for i := len(src) &^ (stride - 1); i < len(src); i++ {
		dst[index[i]] = src[i]
	}
}
