package asm

import "github.com/lanes/lanes/internal/fault"

const (
	// stride is how many elements a trip moves one by one. That about equals a scatter instruction.
	stride = 4
	// longGather is the length from which AVX-512's vectors repay their tests for overlap.
	longGather = 64
)

// gather sets dst[i] = src[index[i]]. An index out of range panics.
//
//lanes:compile Gather T=int32,int64,uint32,uint64,float32,float64 I=int32,int64
func gather[T Number, I Integer](dst, src []T, index []I) {
	fault.SameLength("asm.Gather", len(dst), len(index))
	if Active() == AVX512 && len(dst) >= longGather {
		//lanes:simd
		for i := range dst {
			at := index[i]
			fault.Check(uint64(at) < uint64(len(src)), "asm.Gather", fault.RangeFormat, int(at), len(src))
			dst[i] = src[at]
		}
		return
	}
	//lanes:simd 1
	for i := 0; i+stride <= len(dst); i += stride {
		for j := range stride {
			at := index[i+j]
			fault.Check(uint64(at) < uint64(len(src)), "asm.Gather", fault.RangeFormat, int(at), len(src))
			dst[i+j] = src[at]
		}
	}
	//lanes:simd 1
	for i := len(dst) &^ (stride - 1); i < len(dst); i++ {
		at := index[i]
		fault.Check(uint64(at) < uint64(len(src)), "asm.Gather", fault.RangeFormat, int(at), len(src))
		dst[i] = src[at]
	}
}

// scatter sets dst[index[i]] = src[i]. Of equal indices the last wins. An index out of range panics.
//
//lanes:compile Scatter T=int32,int64,uint32,uint64,float32,float64 I=int32,int64
func scatter[T Number, I Integer](dst, src []T, index []I) {
	fault.SameLength("asm.Scatter", len(src), len(index))
	//lanes:simd 1
	for i := 0; i+stride <= len(src); i += stride {
		for j := range stride {
			at := index[i+j]
			fault.Check(uint64(at) < uint64(len(dst)), "asm.Scatter", fault.RangeFormat, int(at), len(dst))
			dst[at] = src[i+j]
		}
	}
	//lanes:simd 1
	for i := len(src) &^ (stride - 1); i < len(src); i++ {
		at := index[i]
		fault.Check(uint64(at) < uint64(len(dst)), "asm.Scatter", fault.RangeFormat, int(at), len(dst))
		dst[at] = src[i]
	}
}
