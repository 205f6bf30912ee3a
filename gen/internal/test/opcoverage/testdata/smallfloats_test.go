package kernels

import (
	"math"
	"testing"

	"github.com/lanes/lanes/gen/internal/test/difftest"
	"github.com/lanes/lanes/simd"
)

func TestDecode(t *testing.T) {
	difftest.Check(t, Decode, decode, difftest.UpTo(2))
	difftest.Fills(t, 1<<16/8, Decode, decode)
}

// ties returns every 16-bit number, and the midpoint between it and the next. TFloat32 has the
// ties of Float16 in that range, and gets one more for each sign and exponent.
func ties() (values []float64) {
	for b := range 1 << 16 {
		half, next := simd.Float16FromBits(uint16(b)).Float32(), simd.Float16FromBits(uint16(b+1)).Float32()
		if math.IsInf(float64(next), 0) {
			next = half / 65504 * 65536
		}
		values = append(values, float64(half), float64(half/2+next/2))
		for _, low := range []uint32{0, 0x8000, 0x1000 | uint32(b)%8<<13} {
			values = append(values, float64(math.Float32frombits(uint32(b)<<16|low)))
		}
	}
	return values
}

// encodesTies converts each tie and its two neighbours in T, which a conversion that rounds twice gets wrong.
func encodesTies[T number](t *testing.T, twin func([]encoded, []T), toward func(x T, sign int) T) {
	var src []T
	for _, tie := range ties() {
		x := simd.Cast[T](tie)
		src = append(src, toward(x, -1), x, toward(x, 1))
	}
	difftest.Check(t, twin, encode[T], difftest.Any, difftest.Len(8, 0), difftest.UpTo(4))
	difftest.Fills(t, len(src)/8, func(dst []encoded) { twin(dst, src) }, func(dst []encoded) { encode(dst, src) })
}

func TestEncode(t *testing.T) {
	encodesTies(t, Encode, func(x float32, sign int) float32 { return math.Nextafter32(x, float32(math.Inf(sign))) })
	encodesTies(t, Encode, func(x float64, sign int) float64 { return math.Nextafter(x, math.Inf(sign)) })
	encodesTies(t, Encode, func(x int32, sign int) int32 { return x + int32(sign) })
}
