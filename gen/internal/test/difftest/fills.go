package difftest

import (
	"reflect"
	"testing"
	"unsafe"

	"github.com/lanes/lanes/internal/isa"
)

// Fills fails the test unless twin, on each instruction set, fills n elements as source does.
// It is for inputs that the caller chooses, such as all the values of a type.
func Fills[T any](t testing.TB, n int, twin, source func(dst []T)) {
	t.Helper()
	filled := func(fill func([]T)) segment {
		dst, l := make([]T, n), layoutOf(reflect.TypeFor[T]())
		fill(dst)
		return segment{name: "dst", layout: l, bytes: unsafe.Slice((*byte)(unsafe.Pointer(&dst[0])), n*l.size)}
	}
	defer isa.Swap(isa.Active())
	want := filled(source)
	for _, level := range isa.Available()[1:] {
		isa.Swap(level)
		if diff := want.diff(filled(twin), 0); diff != "" {
			t.Fatalf("%s: %s", level, diff)
		}
	}
}
