// Package smallfloat converts between float32 and the bits of Float16, BFloat16 and TFloat32.
//
// Narrowing rounds to nearest, ties to even, keeps subnormals, and turns a NaN into a quiet
// NaN. A wider source goes through one of the Odd functions first, and so rounds only once.
// Everything is loop-free and in the compilable subset.
package smallfloat

import "math"

const (
	signBit  = 1 << 31
	infinity = 0x7f800000
	quietBit = 0x00400000

	droppedBits = 13 // float32 has this many more fraction bits than Float16 and TFloat32
	droppedMask = 1<<droppedBits - 1

	halfInfinity  = 0x7c00
	halfMinNormal = 0x0400
	halfRebias    = (127 - 15) << 23
	halfOverflow  = 0x477ff000 // 65520, halfway from the largest Float16 to 2^16
	pointFive     = 0x3f000000
)

// Half underlies simd.Float16. It is declared here so that a constraint of package asm,
// which simd imports, can admit that type.
type Half = struct{ half uint16 }

// Brain underlies simd.BFloat16, for the same reason.
type Brain = struct{ brain uint16 }

// HalfOf returns the Half whose encoding is b.
func HalfOf(b uint16) Half { return Half{b} }

// HalfBits returns the encoding of x.
func HalfBits(x Half) uint16 { return x.half }

// BrainOf returns the Brain whose encoding is b.
func BrainOf(b uint16) Brain { return Brain{b} }

// BrainBits returns the encoding of x.
func BrainBits(x Brain) uint16 { return x.brain }

// roundOff shifts b right by n, to nearest, ties to even. A carry into the exponent is wanted.
func roundOff(b, n uint32) uint32 { return (b + (1<<(n-1) - 1) + b>>n&1) >> n }

func isNaN(b uint32) bool { return b&^signBit > infinity }

// Float16ToFloat32 widens exactly.
func Float16ToFloat32(h uint16) float32 {
	sign, abs := uint32(h&0x8000)<<16, uint32(h&0x7fff)
	b := abs<<droppedBits + halfRebias
	if abs >= halfInfinity {
		b = abs<<droppedBits | infinity
	} else if abs < halfMinNormal {
		b = math.Float32bits(float32(int32(abs)) * 0x1p-24)
	}
	return math.Float32frombits(sign | b)
}

// Float16FromFloat32 rounds x; 65520 and above become infinity.
func Float16FromFloat32(x float32) uint16 {
	b := math.Float32bits(x)
	abs := b &^ signBit
	var h uint32
	switch {
	case isNaN(b):
		h = (abs | quietBit) >> droppedBits & 0x7fff
	case abs >= halfOverflow:
		h = halfInfinity
	case abs >= halfMinNormal<<droppedBits+halfRebias:
		h = roundOff(abs-halfRebias, droppedBits)
	default:
		// From 0.5 up, float32 has the spacing of Float16's subnormals, so the sum rounds for us.
		h = math.Float32bits(math.Float32frombits(abs)+0.5) - pointFive
	}
	return uint16(b&signBit>>16 | h)
}

// BFloat16ToFloat32 widens exactly.
func BFloat16ToFloat32(h uint16) float32 { return math.Float32frombits(uint32(h) << 16) }

// BFloat16FromFloat32 rounds x.
func BFloat16FromFloat32(x float32) uint16 {
	b := math.Float32bits(x)
	h := roundOff(b, 16)
	if isNaN(b) {
		h = (b | quietBit) >> 16
	}
	return uint16(h)
}

// TFloat32ToFloat32 widens exactly. The low 13 bits of t are no part of its value.
func TFloat32ToFloat32(t uint32) float32 { return math.Float32frombits(t &^ droppedMask) }

// TFloat32FromFloat32 rounds x.
func TFloat32FromFloat32(x float32) uint32 {
	b := math.Float32bits(x)
	t := roundOff(b, droppedBits) << droppedBits
	if isNaN(b) {
		t = (b | quietBit) &^ droppedMask
	}
	return t
}

// TFloat32Truncate rounds x toward zero.
func TFloat32Truncate(x float32) uint32 {
	b := math.Float32bits(x)
	if isNaN(b) {
		b |= quietBit
	}
	return b &^ droppedMask
}
