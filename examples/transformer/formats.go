package main

import (
	"github.com/lanes/lanes/simd"
	"github.com/lanes/lanes/simd/vmath"
)

// Nothing here is fast, so that every device makes the same weights.

const blockSize = 32

// block8 holds the numbers scale*values[i].
type block8 struct {
	scale  float32
	values [blockSize]int8
}

// block4 holds the numbers scale*(nibble-8). The low nibbles are its first half.
type block4 struct {
	scale   float32
	nibbles [blockSize / 2]uint8
}

// tiny keeps the scale of a block of zeros from being zero.
const tiny = 1e-30

//lanes:compile ToBF16 gpu
func toBF16(out []simd.BFloat16, x []float32) {
	//lanes:parallel
	for i, v := range x {
		out[i] = simd.Cast[simd.BFloat16](v)
	}
}

//lanes:compile ToQ8 gpu
func toQ8(out []block8, x []float32) {
	//lanes:parallel
	for b := range out {
		x := x[b*blockSize:][:blockSize]
		scale := peak(x) / 127
		inverse := 1 / scale
		out[b].scale = scale
		for i, v := range x {
			out[b].values[i] = int8(vmath.RoundToEven(v * inverse))
		}
	}
}

//lanes:compile ToQ4 gpu
func toQ4(out []block4, x []float32) {
	//lanes:parallel
	for b := range out {
		x := x[b*blockSize:][:blockSize]
		scale := peak(x) / 7
		inverse := 1 / scale
		out[b].scale = scale
		for i := range blockSize / 2 {
			low, high := vmath.RoundToEven(x[i]*inverse), vmath.RoundToEven(x[blockSize/2+i]*inverse)
			out[b].nibbles[i] = uint8(low+8) | uint8(high+8)<<4
		}
	}
}

func peak(x []float32) float32 {
	most := float32(tiny)
	for _, v := range x {
		most = max(most, vmath.Abs(v))
	}
	return most
}

// randomize fills x with numbers that lie evenly within reach of mean. Each is a hash of its index and the seed.
//
//lanes:compile Randomize gpu
func randomize(x []float32, seed uint32, mean, reach float32) {
	//lanes:parallel
	for i := range x {
		h := uint32(i)*0x9e3779b1 + seed
		h = (h ^ h>>16) * 0x85ebca6b
		h = (h ^ h>>13) * 0xc2b2ae35
		x[i] = mean + float32(float32(int32(h))*(reach/(1<<31)))
	}
}
