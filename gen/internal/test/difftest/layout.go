package difftest

import (
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"slices"
	"sync"
)

// leaf is a number or a bool within a value.
type leaf struct {
	path         string
	offset, size int
	kind         reflect.Kind
	infinity     uint64 // its bits, if the leaf is any kind of float
}

// layout is the leaves of a type that holds no pointers.
type layout struct {
	size, align int
	leaves      []leaf
	soleKind    reflect.Kind // of all the leaves, or Invalid if they differ
	integral    bool         // all the leaves are integers
}

var infinities = map[string]uint64{
	"float32": 0x7f800000, "float64": 0x7ff << 52, "simd.Float16": 0x7c00, "simd.BFloat16": 0x7f80, "simd.TFloat32": 0x7f800000,
}

var layouts sync.Map // reflect.Type to *layout

// layoutOf returns nil for a type that holds pointers.
func layoutOf(t reflect.Type) *layout {
	if known, ok := layouts.Load(t); ok {
		return known.(*layout)
	}
	l := &layout{size: int(t.Size()), align: t.Align()}
	if l.add(t, "", 0) {
		l.classify()
	} else {
		l = nil
	}
	layouts.Store(t, l)
	return l
}

func (l *layout) classify() {
	l.integral = !slices.ContainsFunc(l.leaves, func(f leaf) bool { return f.infinity != 0 || f.kind == reflect.Bool })
	// A small float has the kind of an integer or a struct, and is neither.
	differs := func(f leaf) bool { return f.kind != l.leaves[0].kind || f.infinity != infinities[f.kind.String()] }
	if len(l.leaves) > 0 && !slices.ContainsFunc(l.leaves, differs) {
		l.soleKind = l.leaves[0].kind
	}
}

func (l *layout) add(t reflect.Type, path string, offset int) bool {
	ok := true
	switch kind := t.Kind(); {
	case kind <= reflect.Float64 || infinities[t.String()] != 0:
		l.leaves = append(l.leaves, leaf{path, offset, int(t.Size()), kind, infinities[t.String()] | infinities[kind.String()]})
	case kind == reflect.Array:
		for i := range t.Len() {
			ok = ok && l.add(t.Elem(), fmt.Sprintf("%s[%d]", path, i), offset+i*int(t.Elem().Size()))
		}
	case kind == reflect.Struct:
		for field := range t.Fields() {
			ok = ok && l.add(field.Type, path+"."+field.Name, offset+int(field.Offset))
		}
	default:
		return false
	}
	return ok
}

func (f *leaf) get(elem []byte) uint64 {
	var word [8]byte
	copy(word[:], elem[f.offset:][:f.size])
	return binary.LittleEndian.Uint64(word[:])
}

func (f *leaf) set(elem []byte, bits uint64) {
	var word [8]byte
	binary.LittleEndian.PutUint64(word[:], bits)
	copy(elem[f.offset:][:f.size], word[:])
}

func (f *leaf) isFloat() bool { return f.kind == reflect.Float32 || f.kind == reflect.Float64 }

func (f *leaf) float(bits uint64) float64 {
	if f.size == 4 {
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(bits)
}

// bitsOf converts a number to the leaf's type.
func (f *leaf) bitsOf(x float64) uint64 {
	switch f.kind {
	case reflect.Float32:
		return uint64(math.Float32bits(float32(x)))
	case reflect.Float64:
		return math.Float64bits(x)
	}
	return uint64(int64(x))
}

func (f *leaf) isNaN(bits uint64) bool {
	return f.infinity != 0 && bits&^(1<<(8*f.size-1)) > f.infinity
}

func (f *leaf) matches(got, want uint64, tolerance float64) bool {
	if got == want || f.isNaN(got) && f.isNaN(want) {
		return true
	}
	return tolerance > 0 && f.isFloat() && math.Abs(f.float(got)-f.float(want))/max(1, math.Abs(f.float(want))) <= tolerance
}

func (f *leaf) format(bits uint64) string {
	switch spare := 64 - 8*f.size; {
	case f.kind == reflect.Float32:
		return fmt.Sprint(float32(f.float(bits)))
	case f.kind == reflect.Float64:
		return fmt.Sprint(f.float(bits))
	case f.kind >= reflect.Int && f.kind <= reflect.Int64:
		return fmt.Sprint(int64(bits<<spare) >> spare)
	}
	return fmt.Sprint(bits)
}
