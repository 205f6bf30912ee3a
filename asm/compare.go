package asm

import (
	"encoding/binary"
	"math"

	"github.com/lanes/lanes/internal/fault"
	"github.com/lanes/lanes/internal/flags"
)

// Comparison is one of Go's comparison operators. Only NotEqual holds of a NaN.
type Comparison uint8

// The comparisons, of an element on the left with a value on the right.
const (
	Equal Comparison = iota
	NotEqual
	Less
	LessEqual
	Greater
	GreaterEqual
)

// Compare sets bit i%8 of bitmap[i/8] if x[i] compares with v as c says, and clears it otherwise.
// The bitmap has (len(x)+7)/8 bytes, and its spare bits are cleared.
func Compare[T Number](bitmap []byte, x []T, c Comparison, v T) {
	fault.Check(len(bitmap) == (len(x)+7)/8, "asm.Compare", "the bitmap has %d bytes, and needs %d", len(bitmap), (len(x)+7)/8)
	lo, hi, outside := interval("asm.Compare", c, v)
	markIn(bitmap[:len(x)/8], x, lo, hi, outside)
	if rest := x[len(x)&^7:]; len(rest) > 0 {
		var last [8]T
		copy(last[:], rest)
		markIn(bitmap[len(bitmap)-1:], last[:], lo, hi, outside)
		bitmap[len(bitmap)-1] &= 1<<len(rest) - 1
	}
}

// Count returns how many elements compare with v as c says.
func Count[T Number](x []T, c Comparison, v T) int {
	lo, hi, outside := interval("asm.Count", c, v)
	n := countIn(x, lo, hi)
	if outside {
		return len(x) - n
	}
	return n
}

// Filter copies the elements that compare with v as c says to the start of dst, in order, and returns
// their number. The slices are equally long, and the rest of dst is left as it is.
func Filter[T Number](dst, x []T, c Comparison, v T) int {
	lo, hi, outside := interval("asm.Filter", c, v)
	return filterIn(dst, x, lo, hi, outside)
}

// interval returns the values, lo to hi, that pass a comparison, or with outside those that fail it.
// So one kernel serves all six comparisons.
func interval[T Number](op string, c Comparison, v T) (lo, hi T, outside bool) {
	lo, hi = limits[T]()
	switch {
	case c > GreaterEqual:
		panic(fault.Newf(op, "unknown Comparison %d", c))
	case c <= NotEqual:
		return v, v, c == NotEqual
	case c == LessEqual:
		return lo, v, false
	case c == GreaterEqual:
		return v, hi, false
	case !isFloat[T]() && c == Less:
		return v, hi, true
	case !isFloat[T]():
		return lo, v, true
	case c == Less && v > lo:
		return lo, next(v, lo), false
	case c == Greater && v < hi:
		return next(v, hi), hi, false
	}
	return hi, lo, false
}

// limits returns the least and the greatest value of T.
func limits[T Number]() (lo, hi T) {
	if isFloat[T]() {
		return T(math.Inf(-1)), T(math.Inf(1))
	}
	return integerLimits[T]()
}

// next returns the float beside v.
func next[T Number](v, toward T) T {
	if sizeOf[T]() == 4 {
		return T(math.Nextafter32(float32(v), float32(toward)))
	}
	return T(math.Nextafter(float64(v), float64(toward)))
}

// within reports whether lo <= v <= hi. For integers it needs lo <= hi, and then takes the same
// instructions with and without a sign.
func within[T Number](v, lo, hi T) bool {
	switch {
	case isFloat[T]():
		return lo <= v && v <= hi
	case sizeOf[T]() == 1:
		return uint8(v-lo) <= uint8(hi-lo)
	case sizeOf[T]() == 2:
		return uint16(v-lo) <= uint16(hi-lo)
	case sizeOf[T]() == 4:
		return uint32(v-lo) <= uint32(hi-lo)
	}
	return uint64(v-lo) <= uint64(hi-lo)
}

// mark fills all of bitmap, from 8 elements for each byte.
//
//lanes:compile markIn T=int8,int16,int32,int64,uint8,uint16,uint32,uint64,float32,float64
func mark[T Number](bitmap []byte, x []T, lo, hi T, outside bool) {
	var flip uint32
	if outside {
		flip = math.MaxUint32
	}
	for at := 0; at+flags.Len/8 <= len(bitmap); at += flags.Len / 8 {
		word := bitsWithin(x, 8*at, flags.Len, lo, hi) ^ flip
		binary.LittleEndian.PutUint32(bitmap[at:], word)
	}
	for at := len(bitmap) &^ (flags.Len/8 - 1); at < len(bitmap); at++ {
		bitmap[at] = byte(bitsWithin(x, 8*at, 8, lo, hi) ^ flip)
	}
}

// bitsWithin tests n elements, a constant number.
func bitsWithin[T Number](x []T, first, n int, lo, hi T) uint32 {
	var in [flags.Len]uint8
	//lanes:simd
	for j := range n {
		var flag uint8
		if within(x[first+j], lo, hi) {
			flag = math.MaxUint8
		}
		in[j] = flag
	}
	return flags.Pack(&in)
}

//lanes:compile countIn T=int8,int16,int32,int64,uint8,uint16,uint32,uint64,float32,float64
func count[T Number](x []T, lo, hi T) int {
	n := 0
	//lanes:simd
	for _, v := range x {
		if within(v, lo, hi) {
			n++
		}
	}
	return n
}

//lanes:compile filterIn T=int8,int32,int64,uint8,uint32,uint64,float32,float64
func filter[T Number](dst, x []T, lo, hi T, outside bool) int {
	sameLength("asm.Filter", len(dst), len(x))
	n := 0
	//lanes:simd
	for _, v := range x {
		if within(v, lo, hi) != outside {
			dst[n] = v
			n++
		}
	}
	return n
}
