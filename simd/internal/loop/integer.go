package loop

import "math/bits"

// Rem sets v[i] to v[i] % w[i].
func Rem[T Integer](v, w []T) {
	for i, y := range w {
		v[i] %= y
	}
}

// AddSaturated sets v[i] to v[i] + w[i], clamped.
func AddSaturated[T Integer](v, w []T) {
	lo, hi := limits[T]()
	for i, y := range w {
		v[i] = min(max(v[i], lo-min(y, 0)), hi-max(y, 0)) + y
	}
}

// SubSaturated sets v[i] to v[i] - w[i], clamped.
func SubSaturated[T Integer](v, w []T) {
	lo, hi := limits[T]()
	for i, y := range w {
		v[i] = min(max(v[i], lo+max(y, 0)), hi+min(y, 0)) - y
	}
}

// Average sets v[i] to (v[i] + w[i] + 1) >> 1, without overflow.
func Average[T Integer](v, w []T) {
	for i, y := range w {
		v[i] = (v[i] | y) - (v[i]^y)>>1
	}
}

// MulHigh sets v[i] to the upper half of the full product v[i] * w[i].
func MulHigh[T Integer](v, w []T) {
	if width := 8 * sizeOf[T](); width < 64 {
		for i, y := range w {
			v[i] = T(uint64(v[i]) * uint64(y) >> width)
		}
		return
	}
	for i, y := range w {
		x := v[i]
		high, _ := bits.Mul64(uint64(x), uint64(y))
		// Read as unsigned, a negative factor is 2^64 too large.
		if x < 0 {
			high -= uint64(y)
		}
		if y < 0 {
			high -= uint64(x)
		}
		v[i] = T(high)
	}
}

// DotAdd adds to each lane of acc the products of its share of a and b.
func DotAdd[S, A, B Integer](acc []S, a []A, b []B) {
	group := len(a) / len(acc)
	for k := range acc {
		for i := k * group; i < (k+1)*group; i++ {
			acc[k] += S(a[i]) * S(b[i])
		}
	}
}

// ShiftAllLeft sets v[i] to v[i] << n.
func ShiftAllLeft[T, C Integer](v []T, n C) {
	for i := range v {
		v[i] <<= n
	}
}

// ShiftAllRight sets v[i] to v[i] >> n.
func ShiftAllRight[T, C Integer](v []T, n C) {
	for i := range v {
		v[i] >>= n
	}
}

// ShiftLeft sets v[i] to v[i] << counts[i].
func ShiftLeft[T, C Integer](v []T, counts []C) {
	for i, n := range counts {
		v[i] <<= n
	}
}

// ShiftRight sets v[i] to v[i] >> counts[i].
func ShiftRight[T, C Integer](v []T, counts []C) {
	for i, n := range counts {
		v[i] >>= n
	}
}

// RotateAllLeft rotates each lane by n modulo its width.
func RotateAllLeft[T Integer](v []T, n uint) {
	for i, x := range v {
		v[i] = rotate(x, n)
	}
}

// RotateLeft rotates v[i] by counts[i] modulo its width.
func RotateLeft[T, C Integer](v []T, counts []C) {
	for i, n := range counts {
		v[i] = rotate(v[i], uint(n))
	}
}

func rotate[T Integer](x T, n uint) T {
	width := uint(8 * sizeOf[T]())
	n %= width
	return x<<n | T(zeroExtend(x)>>(width-n))
}

func zeroExtend[T Integer](x T) uint64 { return uint64(x) & (1<<(8*sizeOf[T]()) - 1) }

// OnesCount counts the set bits of each lane.
func OnesCount[T Integer](v []T) {
	for i, x := range v {
		v[i] = T(bits.OnesCount64(zeroExtend(x)))
	}
}

// LeadingZeros counts the clear bits above the highest set bit of each lane.
func LeadingZeros[T Integer](v []T) {
	for i, x := range v {
		v[i] = T(8*sizeOf[T]() - bits.Len64(zeroExtend(x)))
	}
}

// TrailingZeros counts the clear bits below the lowest set bit of each lane.
func TrailingZeros[T Integer](v []T) {
	for i, x := range v {
		v[i] = T(min(bits.TrailingZeros64(uint64(x)), 8*sizeOf[T]()))
	}
}

// ReverseBits reverses the bits of each v[i].
func ReverseBits[T Integer](v []T) {
	for i, x := range v {
		v[i] = T(bits.Reverse64(uint64(x)) >> (64 - 8*sizeOf[T]()))
	}
}
