package asm

// Gather sets dst[i] = src[index[i]]. An index out of range panics.
func Gather[T Number, I Integer](dst, src []T, index []I) {
	switch sizeOf[T]() {
	case 4:
		gatherWords(view[uint32](dst), view[uint32](src), index)
	case 8:
		gatherWords(view[uint64](dst), view[uint64](src), index)
	default:
		gather(dst, src, index)
	}
}

// Scatter sets dst[index[i]] = src[i]. Of equal indices the last wins. An index out of range panics.
func Scatter[T Number, I Integer](dst, src []T, index []I) {
	switch sizeOf[T]() {
	case 4:
		scatterWords(view[uint32](dst), view[uint32](src), index)
	case 8:
		scatterWords(view[uint64](dst), view[uint64](src), index)
	default:
		scatter(dst, src, index)
	}
}

// stride is how many elements a trip moves one by one. Below AVX-512 that is faster than vector code,
// which there has a slow gather instruction or none, and no scatter.
const stride = 4

//lanes:compile gatherWords T=uint32,uint64 I=int32,int64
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

//lanes:compile scatterWords T=uint32,uint64 I=int32,int64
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
