package asm

import (
	"github.com/lanes/lanes/internal/fault"
	"github.com/lanes/lanes/internal/number"
)

// Clamp limits each x[i] to the range lo to hi, and stores it in dst[i]. A NaN stays a NaN.
// It panics unless lo <= hi.
func Clamp[T Number](dst, x []T, lo, hi T) {
	inline(func() {
		if ordered := lo <= hi; !ordered {
			panic(noRange(lo, hi))
		}
		clampInRange(dst, x, lo, hi)
	})
}

//go:noinline
func noRange[T Number](lo, hi T) error {
	return fault.Newf("asm.Clamp", "%v to %v is no range", lo, hi)
}

//lanes:compile clampInRange T=int8,int16,int32,int64,uint8,uint16,uint32,uint64,float32,float64
func limit[T Number](dst, x []T, lo, hi T) {
	fault.SameLength("asm.Clamp", len(dst), len(x))
	//lanes:simd
	for i, v := range x {
		if !number.IsFloat[T]() {
			dst[i] = min(max(v, lo), hi)
			continue
		}
		if v < lo {
			v = lo
		}
		if v > hi {
			v = hi
		}
		dst[i] = v
	}
}
