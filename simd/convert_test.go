package simd_test

import (
	"math"
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/simd"
)

// Cast takes the path of Convert with one lane, so it can cover every pair of types cheaply.
func TestCast(t *testing.T) {
	testCast[int8](t)
	testCast[int16](t)
	testCast[namedInt](t)
	testCast[int64](t)
	testCast[uint8](t)
	testCast[uint16](t)
	testCast[uint32](t)
	testCast[uint64](t)
	testCast[float32](t)
	testCast[float64](t)
	testCast[simd.Float16](t)
	testCast[simd.BFloat16](t)
	testCast[simd.TFloat32](t)
}

func testCast[T simd.Elem](t *testing.T) {
	trials(t, [1]T{}, func(r *trial) {
		x := from[T](r.a)
		r.checkConversions(false,
			simd.Cast[int8](x), simd.Cast[int16](x), simd.Cast[int32](x), simd.Cast[int64](x),
			simd.Cast[uint8](x), simd.Cast[uint16](x), simd.Cast[uint32](x), simd.Cast[uint64](x),
			simd.Cast[float32](x), simd.Cast[float64](x),
			simd.Cast[simd.Float16](x), simd.Cast[simd.BFloat16](x), simd.Cast[simd.TFloat32](x))
	})
}

func (r *trial) checkConversions(saturate bool, results ...any) {
	for _, got := range results {
		to, _ := bitsOf(got)
		r.unary("conversion", got, func(a uint64) uint64 { return to.convert(a, r.format, saturate) })
	}
}

type x19[T simd.Elem] = simd.Vec[T, [19]T]

func TestConvertAndSaturate(t *testing.T) {
	testConvert[int8](t)
	testConvert[int64](t)
	testConvert[uint16](t)
	testConvert[uint64](t)
	testConvert[float32](t)
	testConvert[simd.Float16](t)
}

func testConvert[T simd.Elem](t *testing.T) {
	trials(t, x19[T]{}, func(r *trial) {
		v := from[x19[T]](r.a)
		r.checkConversions(false, simd.Convert[x19[int8]](v), simd.Convert[x19[uint64]](v),
			simd.Convert[x19[float32]](v), simd.Convert[x19[simd.Float16]](v))
		r.checkConversions(true, simd.Saturate[x19[int8]](v), simd.Saturate[x19[uint16]](v),
			simd.Saturate[x19[int64]](v), simd.Saturate[x19[uint64]](v))
	})
}

func TestBitCast(t *testing.T) {
	words := simd.BitCast[simd.I32x4](simd.Iota[simd.U8x16](0, 1))
	assert.Equal(t, [4]int32{0x03020100, 0x07060504, 0x0b0a0908, 0x0f0e0d0c}, words.Array())
	assert.Equal(t, simd.Splat[simd.I32x8](0x3f800000), simd.BitCast[simd.I32x8](simd.Splat[simd.F32x8](1)))
}

func TestSmallFloats(t *testing.T) {
	testSmallFloat(t, func(b uint64) simd.Float16 { return simd.Float16FromBits(uint16(b)) })
	testSmallFloat(t, func(b uint64) simd.BFloat16 { return simd.BFloat16FromBits(uint16(b)) })
	testSmallFloat(t, func(b uint64) simd.TFloat32 { return simd.TFloat32FromBits(uint32(b)) })
}

// testSmallFloat visits every value, and the tie between it and the next with its two neighbours.
func testSmallFloat[T interface {
	simd.Elem
	Float32() float32
}](t *testing.T, fromBits func(uint64) T) {
	f := formatOf(reflect.TypeFor[T]())
	step := uint64(1) << f.padding()
	for b := uint64(0); b <= f.ones(); b += step {
		check := func(what string, ok bool) {
			if !ok {
				require.Failf(t, what, "%T with bits %#x", fromBits(b), b)
			}
		}
		value, near, far := f.float(b), fromBits(b), fromBits(b+step)
		back := simd.Cast[T](near.Float32())
		if math.IsNaN(value) {
			check("NaN lost", math.IsNaN(float64(near.Float32())) && math.IsNaN(float64(back.Float32())))
			continue
		}
		check("wrong value", math.Float64bits(float64(near.Float32())) == math.Float64bits(value))
		check("no round trip", back == near)
		if math.IsInf(value, 0) {
			continue
		}
		next := f.float(b + step)
		if math.IsInf(next, 0) {
			next = 2*value - f.float(b-step)
		}
		tie, even := (value+next)/2, []T{near, far}[b/step%2]
		check("float64 tie", simd.Cast[T](tie) == even &&
			simd.Cast[T](math.Nextafter(tie, 0)) == near && simd.Cast[T](math.Nextafter(tie, 2*tie)) == far)
		short := float32(tie)
		check("float32 tie", simd.Cast[T](short) == even &&
			simd.Cast[T](math.Nextafter32(short, 0)) == near && simd.Cast[T](math.Nextafter32(short, 2*short)) == far)
		if whole := int64(max(min(tie, 0x1p62), -0x1p62)); float64(whole) == tie {
			unit := int64(math.Copysign(1, tie))
			check("int64 tie", simd.Cast[T](whole) == even && simd.Cast[T](whole-unit) == near && simd.Cast[T](whole+unit) == far)
		}
	}
}

func TestSmallFloatsKeepNaNWithALowPayload(t *testing.T) {
	nan := math.Float32frombits(0x7f800001)
	assert.Equal(t, "NaN", simd.Cast[simd.Float16](nan).String())
	assert.Equal(t, "NaN", simd.Cast[simd.BFloat16](nan).String())
	assert.Equal(t, "NaN", simd.Cast[simd.TFloat32](nan).String())
	assert.Equal(t, "NaN", simd.TruncateTFloat32(nan).String())
}

func TestSmallFloatBits(t *testing.T) {
	assert.Equal(t, uint16(0x3c00), simd.Cast[simd.Float16](1).Bits())
	assert.Equal(t, uint16(0x3f80), simd.Cast[simd.BFloat16](1).Bits())
	assert.Equal(t, uint32(0x3f800000), simd.TruncateTFloat32(1+0x1p-10-0x1p-23).Bits())
	assert.Equal(t, float32(1), simd.TFloat32FromBits(0x3f801fff).Float32())
}
