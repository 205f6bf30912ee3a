package loop

import "github.com/lanes/lanes/internal/fault"

// In this file a nil mask sets every lane.

func outOfRange[I Integer](op string, index I, length int) *fault.Error {
	return fault.WideRange(op, uint64(index), signed[I](), length)
}

// checkIndices panics at the lowest active lane whose index is out of range.
func checkIndices[I Integer](op string, index []I, length int, m *Bits) {
	for i, at := range index {
		if uint64(at) >= uint64(length) && (m == nil || m.Has(i)) {
			panic(outOfRange(op, at, length))
		}
	}
}

// Gather sets each active v[i] to src[index[i]].
func Gather[T any, I Integer](op string, v, src []T, index []I, m *Bits) {
	CheckLanes(op, len(v), len(index))
	for i, at := range index {
		if m != nil && !m.Has(i) {
			continue
		}
		if uint64(at) >= uint64(len(src)) {
			panic(outOfRange(op, at, len(src)))
		}
		v[i] = src[at]
	}
}

// Scatter sets dst[index[i]] to each active v[i], once all those indices are known to exist.
func Scatter[T any, I Integer](op string, dst, v []T, index []I, m *Bits) {
	CheckLanes(op, len(v), len(index))
	checkIndices(op, index, len(dst), m)
	for i, at := range index {
		if m == nil || m.Has(i) {
			dst[at] = v[i]
		}
	}
}

// OffsetsToIndices turns the active byte offsets into indices of s. A fault is reported in bytes.
func OffsetsToIndices[T any, I Integer](op string, offsets []I, s []T, m *Bits) {
	size := sizeOf[T]()
	checkIndices(op, offsets, len(s)*size, m)
	for i, offset := range offsets {
		if int(offset)%size != 0 && (m == nil || m.Has(i)) {
			panic(fault.Misaligned(op, int(offset), size))
		}
		offsets[i] = I(int(offset) / size)
	}
}

// CheckLanes panics unless two lane counts agree.
func CheckLanes(op string, a, b int) {
	if a != b {
		panic(fault.Lanes(op, a, b))
	}
}
