package loop

import (
	"encoding/binary"
	"slices"

	"github.com/lanes/lanes/internal/fault"
)

// Fill sets every lane to x.
func Fill[T any](v []T, x T) {
	for i := range v {
		v[i] = x
	}
}

// CopyMasked copies the lanes that m sets, among the first n.
func CopyMasked[T any](dst, src []T, n int, m *Bits) {
	for i := range n {
		if m.Has(i) {
			dst[i] = src[i]
		}
	}
}

// Compress copies the lanes that m sets to the start of dst.
func Compress[T any](dst, v []T, m *Bits) {
	n := 0
	for i, x := range v {
		if m.Has(i) {
			dst[n] = x
			n++
		}
	}
}

// Expand copies the start of v to the elements of dst that m sets.
func Expand[T any](dst, v []T, m *Bits) {
	n := 0
	for i := range dst {
		if m.Has(i) {
			dst[i] = v[n]
			n++
		}
	}
}

// checkStrided panics at the first of count strided indices that is out of range.
// Each step starts in range, so one that overflows lands out of range too.
func checkStrided(op string, offset, stride, count, length int) {
	for range count {
		if uint(offset) >= uint(length) {
			panic(fault.Range(op, offset, length))
		}
		offset += stride
	}
}

// ReadStrided sets v[i] to src[offset+i*stride].
func ReadStrided[T any](op string, v, src []T, offset, stride int) {
	for i := range v {
		if uint(offset) >= uint(len(src)) {
			panic(fault.Range(op, offset, len(src)))
		}
		v[i] = src[offset]
		offset += stride
	}
}

// WriteStrided sets dst[offset+i*stride] to v[i], once all those indices are known to exist.
func WriteStrided[T any](op string, dst, v []T, offset, stride int) {
	checkStrided(op, offset, stride, len(v), len(dst))
	for _, x := range v {
		dst[offset] = x
		offset += stride
	}
}

// Lookup sets v[i] to table[v[i]], or to 0 if there is no such entry.
func Lookup(v, table []uint8) {
	for i, x := range v {
		v[i] = 0
		if int(x) < len(table) {
			v[i] = table[x]
		}
	}
}

// SwapIfBigEndian turns lanes of the given size from the machine's byte order to
// little-endian, or back.
func SwapIfBigEndian(b []byte, size int) {
	if binary.NativeEndian.Uint16([]byte{1, 0}) == 1 {
		return
	}
	for i := 0; i < len(b); i += size {
		slices.Reverse(b[i : i+size])
	}
}
