package abi

import "unsafe"

// Number is the types that KindOf takes.
type Number interface {
	~int8 | ~int16 | ~int32 | ~int64 | ~int | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uint | ~uintptr | ~float32 | ~float64
}

// Kind is how a number is held: its size in bytes, plus a flag unless it is an unsigned integer.
type Kind uint8

const (
	signed Kind = 16 << iota
	float
)

// The kinds.
const (
	Uint8   Kind = 1
	Uint16  Kind = 2
	Uint32  Kind = 4
	Uint64  Kind = 8
	Int8         = signed + Uint8
	Int16        = signed + Uint16
	Int32        = signed + Uint32
	Int64        = signed + Uint64
	Float32      = float + Uint32
	Float64      = float + Uint64
)

// KindOf returns the kind of T. The Go compiler folds it to a constant, so a generic twin
// spends no time on the choice, and links only the code for the types that it is called with.
func KindOf[T Number]() Kind {
	var zero T
	kind := Kind(unsafe.Sizeof(zero))
	if (zero+1)/2 != 0 {
		return float + kind
	}
	if zero-1 < 0 {
		return signed + kind
	}
	return kind
}
