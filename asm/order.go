package asm

import "github.com/lanes/lanes/internal/number"

// Flipping bits turns one order into another, so one kernel can serve integers with and without a sign,
// and both directions.

// signFlip returns the bits to flip in an integer so that it sorts as a signed one.
func signFlip[T Number](signed bool) uint64 {
	if signed {
		return 0
	}
	return signBit[T]()
}

// mirror returns the bits to flip to reverse the order, if that is wanted.
func mirror[T Number](wanted bool) uint64 {
	switch {
	case !wanted:
		return 0
	case number.IsFloat[T]():
		return signBit[T]()
	}
	return ^uint64(0)
}

func flipped[T Number](x T, bits uint64) T {
	if number.IsFloat[T]() {
		return fromBits[T](bitsOf(x) ^ bits)
	}
	switch number.SizeOf[T]() {
	case 1:
		return T(int8(x) ^ int8(bits))
	case 2:
		return T(int16(x) ^ int16(bits))
	case 4:
		return T(int32(x) ^ int32(bits))
	}
	return T(int64(x) ^ int64(bits))
}

// minSigned is min, but takes every integer as signed.
func minSigned[T Number](x, y T) T {
	switch {
	case number.IsFloat[T]():
		return min(x, y)
	case number.SizeOf[T]() == 1:
		return T(min(int8(x), int8(y)))
	case number.SizeOf[T]() == 2:
		return T(min(int16(x), int16(y)))
	case number.SizeOf[T]() == 4:
		return T(min(int32(x), int32(y)))
	}
	return T(min(int64(x), int64(y)))
}

// lessSigned is <, but takes every integer as signed.
func lessSigned[T Number](x, y T) bool {
	switch {
	case number.IsFloat[T]():
		return x < y
	case number.SizeOf[T]() == 1:
		return int8(x) < int8(y)
	case number.SizeOf[T]() == 2:
		return int16(x) < int16(y)
	case number.SizeOf[T]() == 4:
		return int32(x) < int32(y)
	}
	return int64(x) < int64(y)
}
