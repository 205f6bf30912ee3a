package simd

// RotateAllRight rotates the bits of each lane right by n modulo the width, so a negative count
// rotates left.
func RotateAllRight[T Integer, N Lanes[T], C Integer](v Vec[T, N], n C) Vec[T, N] {
	return RotateAllLeft(v, -n)
}

// RotateRight rotates the bits of v[i] right by counts[i], by the rules of RotateAllRight.
func RotateRight[T Integer, N Lanes[T], C Integer, M Lanes[C]](v Vec[T, N], counts Vec[C, M]) Vec[T, N] {
	return RotateLeft(v, counts.Neg())
}

// ExtractBits returns the field of width bits that starts at bit offset of each lane. Signed
// lanes extend the field's sign. Bits above the lane read as ShiftAllRight fills them, and a
// negative offset or width panics.
func ExtractBits[T Integer, N Lanes[T]](v Vec[T, N], offset, width int) Vec[T, N] {
	ones := T(1)<<width - 1
	field := ShiftAllRight(v, offset).And(Splat[Vec[T, N]](ones))
	if ^T(0) > 0 {
		return field
	}
	sign := Splat[Vec[T, N]](ones &^ (ones >> 1))
	return field.Xor(sign).Sub(sign)
}

// InsertBits returns v with the width bits from bit offset of each lane replaced by the low bits
// of field[i]. Bits above the lane are dropped, and a negative offset or width panics.
func InsertBits[T Integer, N Lanes[T]](v, field Vec[T, N], offset, width int) Vec[T, N] {
	place := Splat[Vec[T, N]]((T(1)<<width - 1) << offset)
	return v.AndNot(place).Or(ShiftAllLeft(field, offset).And(place))
}

// ReverseBits returns each lane with its bits in reverse order.
func ReverseBits[T Integer, N Lanes[T]](v Vec[T, N]) Vec[T, N] {
	v = swapFields(v, 1, 0x5555555555555555)
	v = swapFields(v, 2, 0x3333333333333333)
	v = swapFields(v, 4, 0x0f0f0f0f0f0f0f0f)
	v = swapFields(v, 8, 0x00ff00ff00ff00ff)
	v = swapFields(v, 16, 0x0000ffff0000ffff)
	return swapFields(v, 32, 0x00000000ffffffff)
}

// swapFields swaps each field that lower covers with the one above it, if the lane has room for both.
func swapFields[T Integer, N Lanes[T]](v Vec[T, N], width int, lower uint64) Vec[T, N] {
	if T(1)<<width == 0 {
		return v
	}
	keep := Splat[Vec[T, N]](T(lower))
	return ShiftAllRight(v, width).And(keep).Or(ShiftAllLeft(v.And(keep), width))
}
