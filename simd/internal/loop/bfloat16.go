package loop

import "github.com/lanes/lanes/internal/smallfloat"

// DotAddBFloat16 adds to each lane of acc the products of its two lanes of a and b.
func DotAddBFloat16(acc []float32, a, b []smallfloat.Brain) {
	pair := func(s []smallfloat.Brain, k int) uint32 {
		return uint32(smallfloat.BrainBits(s[2*k])) | uint32(smallfloat.BrainBits(s[2*k+1]))<<16
	}
	for k, sum := range acc {
		acc[k] = smallfloat.DotBFloat16(sum, pair(a, k), pair(b, k))
	}
}
