package simd

import (
	"strconv"

	"github.com/lanes/lanes/internal/smallfloat"
)

// The fields have different names so that Go refuses to convert one format to another bit for bit.

// Float16 is an IEEE 754 half-precision number: 5 exponent bits and 10 fraction bits. Cast makes one
// from a number. Its == compares bits, not values.
type Float16 smallfloat.Half

// Float16FromBits returns the Float16 whose encoding is b.
func Float16FromBits(b uint16) Float16 { return smallfloat.HalfOf(b) }

// Bits returns the encoding of x.
func (x Float16) Bits() uint16 { return smallfloat.HalfBits(x) }

// Float32 returns the exact value of x.
func (x Float16) Float32() float32 { return smallfloat.Float16ToFloat32(x.Bits()) }

// String formats x as fmt formats its float32 value.
func (x Float16) String() string { return formatFloat32(x.Float32()) }

// BFloat16 is the upper half of a float32: 8 exponent bits and 7 fraction bits. Cast makes one from a
// number. Its == compares bits, not values.
type BFloat16 smallfloat.Brain

// BFloat16FromBits returns the BFloat16 whose encoding is b.
func BFloat16FromBits(b uint16) BFloat16 { return smallfloat.BrainOf(b) }

// Bits returns the encoding of x.
func (x BFloat16) Bits() uint16 { return smallfloat.BrainBits(x) }

// Float32 returns the exact value of x.
func (x BFloat16) Float32() float32 { return smallfloat.BFloat16ToFloat32(x.Bits()) }

// String formats x as fmt formats its float32 value.
func (x BFloat16) String() string { return formatFloat32(x.Float32()) }

// TFloat32 is a float32 with 10 fraction bits; the low 13 bits of its 4 bytes are no part of its
// value. Cast makes one from a number. Its == compares bits, not values.
type TFloat32 struct{ tensor uint32 }

// TFloat32FromBits returns the TFloat32 whose encoding is b.
func TFloat32FromBits(b uint32) TFloat32 { return TFloat32{b} }

// Bits returns the encoding of x.
func (x TFloat32) Bits() uint32 { return x.tensor }

// Float32 returns the exact value of x.
func (x TFloat32) Float32() float32 { return smallfloat.TFloat32ToFloat32(x.tensor) }

// String formats x as fmt formats its float32 value.
func (x TFloat32) String() string { return formatFloat32(x.Float32()) }

// TruncateTFloat32 rounds x toward zero, where Cast rounds to nearest. A NaN stays a NaN.
func TruncateTFloat32(x float32) TFloat32 { return TFloat32{smallfloat.TFloat32Truncate(x)} }

func formatFloat32(x float32) string { return strconv.FormatFloat(float64(x), 'g', -1, 32) }
