package simd

import "unsafe"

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
	if bits := 8 * int(unsafe.Sizeof(T(0))); ^T(0) < 0 && offset >= 0 && width > 0 && width <= bits-offset {
		return ShiftAllRight(ShiftAllLeft(v, bits-offset-width), bits-width)
	}
	// A signed field that reaches the top of its lane gets its sign from the shift.
	kept := T(1)<<width - 1
	if ^T(0) < 0 && width > 0 {
		kept = ^T(0)
	}
	return ShiftAllRight(v, offset).And(Splat[Vec[T, N]](kept))
}

// InsertBits returns v with the width bits from bit offset of each lane replaced by the low bits
// of field[i]. Bits above the lane are dropped, and a negative offset or width panics.
func InsertBits[T Integer, N Lanes[T]](v, field Vec[T, N], offset, width int) Vec[T, N] {
	place := Splat[Vec[T, N]]((T(1)<<width - 1) << offset)
	return v.AndNot(place).Or(ShiftAllLeft(field, offset).And(place))
}
