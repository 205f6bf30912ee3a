package interp

import (
	"encoding/binary"
	"fmt"
	"math"
	"unsafe"

	"github.com/lanes/lanes/gen/internal/ir"
)

// Value is a scalar, a vector or a pointer.
type Value struct {
	// Lanes holds the bits of each lane, zero-extended. A pointer has one: its offset in Object.
	Lanes []uint64
	// Object is what a pointer points into; nil for numbers and for the nil pointer.
	Object *Object

	span *span
}

// span is what a Span promises, as offsets in the object.
type span struct{ lo, hi int64 }

// Bits returns the value with the given lanes.
func Bits(lanes ...uint64) Value { return Value{Lanes: lanes} }

// Int returns an integer or a Bool. As an argument it is cut to the parameter's width.
func Int(x int64) Value { return Bits(uint64(x)) }

// Float32 returns an F32.
func Float32(x float32) Value { return Bits(uint64(math.Float32bits(x))) }

// Float64 returns an F64.
func Float64(x float64) Value { return Bits(math.Float64bits(x)) }

// Slice returns a pointer to an object of exactly the elements of s, which it shares with the caller.
// Slices that overlap give objects that overlap. T holds no pointers; see Object.SetPointer.
func Slice[T any](s []T) Value {
	var elem T
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*int(unsafe.Sizeof(elem)))
	object := NewObject(int64(uintptr(unsafe.Pointer(unsafe.SliceData(bytes)))), bytes)
	object.NaNs = map[int64]ir.Kind{}
	return object.Start()
}

// Int returns the first lane as an I64.
func (v Value) Int() int64 { return int64(v.Lanes[0]) }

func (v Value) String() string {
	if v.Object != nil {
		return fmt.Sprintf("[%d]byte%+d", len(v.Object.Bytes), v.Int())
	}
	return fmt.Sprintf("%#x", v.Lanes)
}

// Address returns where a pointer points.
func (v Value) Address() int64 {
	if v.Object == nil {
		return v.Int()
	}
	return v.Object.address + v.Int()
}

// Object is memory with bounds. Objects may share bytes, and each keeps its own bounds.
type Object struct {
	Bytes []byte
	// Absent counts further bytes that the object has and that are not kept. An access to them is ErrMemoryLimit.
	Absent   int64
	ReadOnly bool
	// Reached is the end of the furthest access so far.
	Reached int64
	// NaNs, unless it is nil, gives the kind of each NaN that was stored, by offset, since its bits may differ between targets.
	NaNs map[int64]ir.Kind

	address  int64
	isAlloca bool
	pointers map[int64]Value // by offset; an entry counts while Bytes still holds its address
}

// NewObject returns an object at a made-up address, which is positive and below 1<<60.
// Objects must overlap in their addresses exactly as they do in their bytes.
func NewObject(address int64, bytes []byte) *Object { return &Object{Bytes: bytes, address: address} }

// start is the lanes of every pointer to the start of an object.
var start = []uint64{0}

// Start returns a pointer to the first byte.
func (o *Object) Start() Value { return Value{Lanes: start, Object: o} }

func (o *Object) size() int64 { return int64(len(o.Bytes)) + o.Absent }

// SetPointer stores p at offset, as in a slice header or a struct.
func (o *Object) SetPointer(offset int64, p Value) {
	if o.pointers == nil {
		o.pointers = map[int64]Value{}
	}
	o.pointers[offset] = p
	binary.LittleEndian.PutUint64(o.Bytes[offset:], uint64(p.Address()))
}

// Pointers returns the pointers that were stored in o, by offset.
func (o *Object) Pointers() map[int64]Value { return o.pointers }

// pointerAt gives bytes that were not stored as a pointer no object, so that using them faults.
func (o *Object) pointerAt(offset int64) Value {
	address := int64(binary.LittleEndian.Uint64(o.Bytes[offset:]))
	if p, ok := o.pointers[offset]; ok && p.Address() == address {
		return p
	}
	return Int(address)
}
