package simd_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"runtime"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/simd"
)

// trial is one set of random operands for one vector type. It is not generic,
// so that each type under test adds little to build.
type trial struct {
	format
	t       *testing.T
	rng     *rand.Rand
	n       int
	a, b, c []uint64
	set     []uint64 // 1 where m is set
	m       simd.Mask
}

func formatOf(elem reflect.Type) format {
	switch elem {
	case reflect.TypeFor[simd.Float16]():
		return format{16, true, 5, 10}
	case reflect.TypeFor[simd.BFloat16]():
		return format{16, true, 8, 7}
	case reflect.TypeFor[simd.TFloat32]():
		return format{32, true, 8, 10}
	}
	switch elem.Kind() {
	case reflect.Float32:
		return single
	case reflect.Float64:
		return format{64, true, 11, 52}
	}
	return format{width: elem.Bits(), signed: reflect.Zero(elem).CanInt()}
}

// arrayOf returns the array type of a vector type, or the type itself.
func arrayOf(typ reflect.Type) reflect.Type {
	if method, ok := typ.MethodByName("Array"); ok {
		return method.Type.Out(0)
	}
	return typ
}

// trials runs check on several random operands for vectors like v.
func trials(t *testing.T, v any, check func(*trial)) {
	array := arrayOf(reflect.TypeOf(v))
	t.Run(array.String(), func(t *testing.T) {
		f, n, rng := formatOf(array.Elem()), array.Len(), rand.New(rand.NewPCG(1, 2))
		for range 3 + 200/n {
			words := tabulate(4, func(int) uint64 { return rng.Uint64() })
			set := tabulate(n, func(i int) uint64 { return words[i/64] >> (i % 64) & 1 })
			check(&trial{f, t, rng, n, f.random(rng, n), f.random(rng, n), f.random(rng, n), set, simd.MaskOf(n, words...)})
		}
	})
}

// memory returns the lanes behind a pointer to a vector, an array or one element, or behind a slice.
func memory(p reflect.Value) (f format, data unsafe.Pointer, n int) {
	typ := arrayOf(p.Type().Elem())
	switch {
	case p.Kind() == reflect.Slice:
		return formatOf(typ), p.UnsafePointer(), p.Len()
	case typ.Kind() == reflect.Array:
		return formatOf(typ.Elem()), p.UnsafePointer(), typ.Len()
	}
	return formatOf(typ), p.UnsafePointer(), 1
}

func unsignedAt(f format, data unsafe.Pointer, i int) reflect.Value {
	zero := map[int]any{8: uint8(0), 16: uint16(0), 32: uint32(0), 64: uint64(0)}[f.width]
	return reflect.NewAt(reflect.TypeOf(zero), unsafe.Add(data, i*f.width/8)).Elem()
}

func fill(dst any, bits []uint64) {
	f, data, n := memory(reflect.ValueOf(dst))
	for i := range n {
		unsignedAt(f, data, i).SetUint(bits[i])
	}
}

func bitsOf(x any) (format, []uint64) {
	p := reflect.ValueOf(x)
	if p.Kind() != reflect.Slice {
		p = reflect.New(p.Type())
		p.Elem().Set(reflect.ValueOf(x))
	}
	f, data, n := memory(p)
	return f, tabulate(n, func(i int) uint64 { return unsignedAt(f, data, i).Uint() })
}

func from[V any](bits []uint64) (v V) {
	fill(&v, bits)
	return v
}

func sliceFrom[T any](bits []uint64) []T {
	s := make([]T, len(bits))
	fill(s, bits)
	return s
}

// lanes checks each lane of a vector, a slice or one element; all NaNs are equal.
func (r *trial) lanes(op string, got any, want func(i int) uint64) {
	r.t.Helper()
	f, bits := bitsOf(got)
	for i, b := range bits {
		if expected := want(i); f.canonical(b) != f.canonical(expected) {
			require.Equal(r.t, expected, b, "%s lane %d of %T\na %x\nb %x\nc %x", op, i, got, r.a, r.b, r.c)
		}
	}
}

// exactly checks every bit.
func (r *trial) exactly(op string, got any, want []uint64) {
	r.t.Helper()
	_, bits := bitsOf(got)
	require.Equal(r.t, want, bits, op)
}

func (r *trial) unary(op string, got any, want func(a uint64) uint64) {
	r.t.Helper()
	r.lanes(op, got, func(i int) uint64 { return want(r.a[i]) })
}

func (r *trial) binary(op string, got any, want binaryOp) {
	r.t.Helper()
	r.lanes(op, got, func(i int) uint64 { return want(r.a[i], r.b[i]) })
}

func (r *trial) choose(yes, no []uint64) []uint64 {
	return tabulate(r.n, func(i int) uint64 { return []uint64{no[i], yes[i]}[r.set[i]] })
}

func (r *trial) below(limit int) []uint64 {
	return tabulate(r.n, func(int) uint64 { return uint64(r.rng.IntN(limit)) })
}

func (r *trial) avoidZeroDivisors() {
	for i, b := range r.b {
		if b == 0 && !r.isFloat() {
			r.b[i] = 3
		}
	}
}

func assertFaults(t *testing.T, want string, f func()) {
	t.Helper()
	defer func() {
		t.Helper()
		value := recover()
		assert.Implements(t, (*runtime.Error)(nil), value, want)
		assert.Equal(t, "runtime error: "+want, fmt.Sprint(value))
	}()
	f()
}
