package crosscheck

import (
	"bytes"
	"math"
	"reflect"
	"unsafe"
)

// The tolerances of an approximate comparison, relative to the largest float nearby. Integers may differ by 1.
const (
	smallFloatTolerance = 1.0 / 64
	float32Tolerance    = 1e-3
	float64Tolerance    = 1e-9
)

type smallFloat interface{ Float32() float32 }

func (t *Trial) compareSpan(s *span) {
	r := s.region
	start := r.offset(s.at)
	if bytes.Equal(r.live[start:][:s.size()], r.want[start:][:s.size()]) {
		return
	}
	scale, size, plain := t.largestIn(s), int(s.elem.Size()), !holdsPointers(s.elem)
	if s.count == 1 {
		scale = t.largest()
	}
	for i := range s.count {
		at := start + i*size
		// Spare capacity and the rest of a linked structure may be other goroutines' to change.
		var before unsafe.Pointer
		if i >= s.length || !plain {
			before = unsafe.Pointer(&r.before[at])
		}
		if !bytes.Equal(r.live[at:][:size], r.want[at:][:size]) {
			t.compare(s.elem, s.element(i), unsafe.Pointer(&r.want[at]), before, scale, func() string { return s.elementName(i) })
		}
	}
}

func (t *Trial) compareResult(got Var, want reflect.Value) {
	t.compare(want.Type(), got.Value.Addr().UnsafePointer(), want.Addr().UnsafePointer(), nil, t.largest(), func() string { return got.Name })
}

// compare compares the numbers in two values. If before is given, it skips those that the source left as they are there.
func (t *Trial) compare(typ reflect.Type, got, want, before unsafe.Pointer, scale float64, name func() string) {
	eachNumber(typ, 0, name, func(offset uintptr, number reflect.Type, name func() string) {
		raw := func(p unsafe.Pointer) []byte { return unsafe.Slice((*byte)(unsafe.Add(p, offset)), number.Size()) }
		if bytes.Equal(raw(got), raw(want)) || before != nil && bytes.Equal(raw(before), raw(want)) {
			return
		}
		x, y := reflect.NewAt(number, unsafe.Add(got, offset)).Elem(), reflect.NewAt(number, unsafe.Add(want, offset)).Elem()
		if !t.close(x, y, scale) {
			t.mismatch("%s is %v, and the source gives %v", name(), x, y)
		}
	})
}

// close reports whether two numbers with different bits count as equal.
func (t *Trial) close(got, want reflect.Value, scale float64) bool {
	x, tolerance := asFloat(got)
	y, _ := asFloat(want)
	switch {
	case math.IsNaN(x) && math.IsNaN(y):
		return true
	case !t.Approximate:
		return false
	case got.CanInt():
		return got.Int()-want.Int() == 1 || want.Int()-got.Int() == 1
	case got.CanUint():
		return got.Uint()-want.Uint() == 1 || want.Uint()-got.Uint() == 1
	}
	return tolerance > 0 && !math.IsInf(y, 0) && math.Abs(x-y) <= tolerance*max(math.Abs(y), scale)
}

// asFloat returns a float of any width and the tolerance for it, or zeros.
func asFloat(v reflect.Value) (x, tolerance float64) {
	switch v.Kind() {
	case reflect.Float32:
		return v.Float(), float32Tolerance
	case reflect.Float64:
		return v.Float(), float64Tolerance
	case reflect.Struct:
		return float64(v.Interface().(smallFloat).Float32()), smallFloatTolerance
	}
	return 0, 0
}

// eachNumber visits the bools and numbers that a t holds.
func eachNumber(t reflect.Type, at uintptr, name func() string, visit func(uintptr, reflect.Type, func() string)) {
	switch kind := t.Kind(); {
	case kind <= reflect.Complex128 || isOurs(t, "simd") && t.Implements(reflect.TypeFor[smallFloat]()):
		visit(at, t, name)
	case kind == reflect.Array || kind == reflect.Struct:
		eachPart(t, func(offset uintptr, part reflect.Type, selector func() string) {
			eachNumber(part, at+offset, func() string { return name() + selector() }, visit)
		})
	}
}

// largest is the scale for a lone value, which may be a sum of anything in the call.
func (t *Trial) largest() float64 {
	most := 0.0
	for _, s := range t.spans {
		most = max(most, t.largestIn(s))
	}
	return most
}

// largestIn returns the largest finite magnitude that the source left in s, or 0 if the comparison is exact.
func (t *Trial) largestIn(s *span) float64 {
	most := 0.0
	if !t.Approximate {
		return 0
	}
	eachNumber(s.elem, 0, nil, func(offset uintptr, number reflect.Type, _ func() string) {
		for i := range s.length {
			at := unsafe.Add(s.region.in(s.region.want, s.element(i)), offset)
			if x, _ := asFloat(reflect.NewAt(number, at).Elem()); math.Abs(x) > most && !math.IsInf(x, 0) {
				most = math.Abs(x)
			}
		}
	})
	return most
}
