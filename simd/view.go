package simd

import (
	"reflect"
	"strconv"
	"unsafe"

	"github.com/lanes/lanes/simd/internal/loop"
)

// Go builds every method of Vec for each vector type that a program names. So the methods only
// take a view of their lanes, and pass it to code that depends on the element type alone.

// view returns the memory of the vector *v as a slice of T.
func view[T, V any](v *V) []T {
	var lane T
	return unsafe.Slice((*T)(unsafe.Pointer(v)), unsafe.Sizeof(*v)/unsafe.Sizeof(lane))
}

func sizeOf[T any]() int {
	var x T
	return int(unsafe.Sizeof(x))
}

func dataOf[T any](s []T) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(s)) }

func spanOf[T Elem](s []T) loop.Span {
	return loop.Span{Data: dataOf(s), Len: len(s), Kind: kindOf[T]()}
}

const wordKind = strconv.IntSize/32 - 1 // how far int's kind lies above int32's

var loopKinds = [...]loop.Kind{
	reflect.Int8: loop.Int8, reflect.Int16: loop.Int16, reflect.Int32: loop.Int32, reflect.Int64: loop.Int64,
	reflect.Uint8: loop.Uint8, reflect.Uint16: loop.Uint16, reflect.Uint32: loop.Uint32, reflect.Uint64: loop.Uint64,
	reflect.Int: loop.Int32 + wordKind, reflect.Uint: loop.Uint32 + wordKind,
	reflect.Float32: loop.Float32, reflect.Float64: loop.Float64,
}

func kindOf[T Elem]() loop.Kind {
	if kind := reflect.TypeFor[T]().Kind(); kind != reflect.Struct {
		return loopKinds[kind]
	}
	switch any((*T)(nil)).(type) {
	case *Float16:
		return loop.Float16
	case *BFloat16:
		return loop.BFloat16
	default:
		return loop.TFloat32
	}
}

func apply[T Elem](op loop.Op, v, b, c []T) { loop.Apply(op, spanOf(v), dataOf(b), dataOf(c)) }

func fold[T Elem](op loop.Op, v []T) T {
	loop.Fold(op, spanOf(v))
	return v[0]
}

func compare[T Elem](rel loop.Relation, v, w []T) (m Mask) {
	m.lanes = len(v)
	loop.Compare(&m.bits, rel, spanOf(v), dataOf(w))
	return m
}
