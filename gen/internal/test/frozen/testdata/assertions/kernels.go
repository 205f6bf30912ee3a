// Package assertions is frozen: its generated files assert what they assume, and record another package.
package assertions

import (
	"github.com/lanes/lanes/esimd"
	"github.com/lanes/lanes/gen/internal/test/frozen/testdata/assertions/shape"
	"github.com/lanes/lanes/simd"
)

type cursor struct {
	it esimd.Item
	at int
}

//lanes:compile Weigh
func weigh(b *shape.Box, v simd.F32x4) float32 { return float32(b.Weight(1)) + v.Lane(0)*shape.Scale }

//lanes:compile Fill
func fill(it esimd.Item, b *shape.Box, out []int32) {
	c := cursor{it, 1}
	out[c.it.GlobalID().X] = b.Weight(c.at)
}

//lanes:compile Room
func room(x []int32, a *[4]int32, i, j int, k uint) int { return cap(x[i:j:k]) + cap(a[:1:j]) }
