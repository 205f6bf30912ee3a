package vmath

import (
	"math"
	"unsafe"
)

// These helpers hide the two float formats. Each stays in integers as wide as T,
// so that a float32 loop keeps its lane count.

// pick returns the constant for T's format.
func pick[T Float](single float32, double float64) T {
	if unsafe.Sizeof(T(0)) == 4 {
		return T(single)
	}
	return T(double)
}

func bits32[T Float](x T) uint32 { return math.Float32bits(float32(x)) }
func bits64[T Float](x T) uint64 { return math.Float64bits(float64(x)) }

// rounder returns the number whose ULP is 1 on both sides. Adding it to a small x rounds x to an
// integer n and leaves n in the sum's low bits, in two's complement. Such a sum is called biased.
func rounder[T Float]() T { return pick[T](0x1.8p23, 0x1.8p52) }

// exceeds reports whether |x| > limit or x is NaN.
func exceeds[T Float](x, limit T) bool {
	if unsafe.Sizeof(x) == 4 {
		return int32(bits32(Abs(x))) > int32(bits32(limit))
	}
	return int64(bits64(Abs(x))) > int64(bits64(limit))
}

// irregular reports whether x is anything but a positive normal number. Adding one to the
// exponent carries infinities and NaNs over the sign bit, so one signed comparison finds them all.
func irregular[T Float](x T) bool {
	if unsafe.Sizeof(x) == 4 {
		return int32(bits32(x)+1<<23) < 2<<23
	}
	return int64(bits64(x)+1<<52) < 2<<52
}

// signBit reports whether x is negative or -0.
func signBit[T Float](x T) bool {
	if unsafe.Sizeof(x) == 4 {
		return int32(bits32(x)) < 0
	}
	return int64(bits64(x)) < 0
}

// flipSign returns x, negated if the sign bit of by is set.
func flipSign[T Float](x, by T) T {
	if unsafe.Sizeof(x) == 4 {
		return T(math.Float32frombits(bits32(x) ^ bits32(by)&(1<<31)))
	}
	return T(math.Float64frombits(bits64(x) ^ bits64(by)&(1<<63)))
}

// bitAsSign returns a value whose sign bit is the given bit of a biased integer.
func bitAsSign[T Float](biased T, bit uint32) T {
	if unsafe.Sizeof(biased) == 4 {
		return T(math.Float32frombits(bits32(biased) << (31 - bit)))
	}
	return T(math.Float64frombits(bits64(biased) << (63 - bit)))
}

// addExponent returns x * 2^n for a biased n. Both x and the result must be normal.
func addExponent[T Float](x, biased T) T {
	if unsafe.Sizeof(x) == 4 {
		return T(math.Float32frombits(bits32(x) + bits32(biased)<<23))
	}
	return T(math.Float64frombits(bits64(x) + bits64(biased)<<52))
}

// binade returns x with its sign and fraction cleared: for a normal x, the greatest power of two that is at most |x|.
func binade[T Float](x T) T {
	if unsafe.Sizeof(x) == 4 {
		return T(math.Float32frombits(bits32(x) & (0xff << 23)))
	}
	return T(math.Float64frombits(bits64(x) & (0x7ff << 52)))
}

// twoSum returns a+b and its rounding error. It needs a = 0 or |a| >= |b|.
func twoSum[T Float](a, b T) (sum, lost T) {
	sum = a + b
	return sum, (a - sum) + b
}

// twoProduct returns a*b and its rounding error.
func twoProduct(a, b float64) (product, lost float64) {
	product = float64(a * b)
	return product, FMA(a, b, -product)
}
