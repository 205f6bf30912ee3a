package difftest

import (
	"reflect"
	"testing"
	"unsafe"

	"github.com/lanes/lanes/internal/isa"
)

// Fills fails the test unless twin, on each bundle, fills n elements as source does.
// It is for inputs that the caller chooses, such as all the values of a type.
func Fills[T any](t testing.TB, n int, twin, source func(dst []T)) {
	t.Helper()
	filled := func(fill func([]T)) segment {
		dst, l := make([]T, n), layoutOf(reflect.TypeFor[T]())
		fill(dst)
		return segment{name: "dst", layout: l, bytes: unsafe.Slice((*byte)(unsafe.Pointer(&dst[0])), n*l.size)}
	}
	want := filled(source)
	for _, bundle := range isa.AvailableBundles()[1:] {
		restore := isa.Use(bundle)
		diff := want.diff(filled(twin), 0)
		restore()
		if diff != "" {
			t.Fatalf("%s: %s", bundle.Name, diff)
		}
	}
}
