package vmath

import (
	"math"
	"unsafe"
)

// Log returns the natural logarithm of x, within 1 ULP.
func Log[T Float](x T) T {
	n, f := splitLog(x)
	hi, lo := ln2[T]()
	if unsafe.Sizeof(x) == 4 {
		// The nearest float32 is so close to ln 2 that the remainder is not needed.
		return FMA(n, hi, FMA(f*f, T(logPoly(float32(f))), f))
	}
	return FMA(n, hi, f+FMA(n, lo, log1pTail(f)))
}

// Log2 returns the binary logarithm of x, within 1.5 ULP. It is exact at powers of two.
func Log2[T Float](x T) T {
	const hi32, hi64 = 0x1.715476p0, 0x1.71547652b82fep0
	hi, lo := pick[T](hi32, hi64), pick[T](math.Log2E-hi32, math.Log2E-hi64)
	n, f := splitLog(x)
	return n + FMA(f, hi, FMA(log1pTail(f), hi, f*lo))
}

// log1pTail returns log(1+f) - f for an f from splitLog.
func log1pTail[T Float](f T) T {
	if unsafe.Sizeof(f) == 4 {
		return f * f * T(logPoly(float32(f)))
	}
	// log(1+f) = 2 atanh(s), and 2s = f - f²/2 + s f²/2, which gives the rounding of s little weight.
	s := f / (2 + f)
	z, halfSquare := s*s, 0.5*f*f
	return FMA(s, FMA(z, T(atanhPoly(float64(z))), halfSquare), -halfSquare)
}

// splitLog returns an integer n and f with x = 2^n (1+f) and √½ <= 1+f < √2.
// Where the logarithm of x is infinite or NaN, that is n, and f is finite.
func splitLog[T Float](x T) (n, f T) {
	n, f = splitNormal(x)
	if irregular(x) {
		n, f = splitNormal(T(x * 0x1p60))
		n -= 60
		if small := x < 1; !small {
			n = x
		}
		if x == 0 {
			n = T(math.Inf(-1))
		}
		if x < 0 {
			n = T(math.NaN())
		}
	}
	return n, f
}

// splitNormal is splitLog for a positive normal x. Its f is in range for any x.
func splitNormal[T Float](x T) (n, f T) {
	if unsafe.Sizeof(x) == 4 {
		const rootHalf = 0x3f3504f3
		offset := bits32(x) - rootHalf
		return T(int32(offset) >> 23), T(math.Float32frombits(offset&(1<<23-1)+rootHalf) - 1)
	}
	// The biased exponent becomes a float by taking the low bits of 2^52.
	const rootHalf, one, twoTo52 = 0x3fe6a09e667f3bcd, 1023 << 52, (1023 + 52) << 52
	offset := bits64(x) + (one - rootHalf)
	return T(math.Float64frombits(offset>>52|twoTo52) - (1<<52 + 1023)),
		T(math.Float64frombits(offset&(1<<52-1)+rootHalf) - 1)
}
