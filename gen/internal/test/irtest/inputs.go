package irtest

import (
	"math"
	"math/rand/v2"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/ir/interp"
)

// Edges returns the lanes of kind k on which operations tend to go wrong.
func Edges(k ir.Kind) []uint64 {
	var lanes []uint64
	switch {
	case k == ir.Bool:
		return []uint64{0, 1}
	case k.IsFloat():
		for _, x := range []float64{
			0, 0.5, 1, 1.5, 2.5, 1 + 0x1p-12, 0.1, 255.5, 65520, 0x1p23 + 1, 0x1p31, 0x1p32, 0x1p52 + 1, 0x1p63, 0x1p64,
			k.Float(1), k.Float(k.FloatBits(math.Inf(1)) - 1), math.Inf(1), math.NaN(),
		} {
			lanes = append(lanes, k.FloatBits(x), k.FloatBits(-x))
		}
	default:
		width := int64(k.Bits())
		for _, x := range []int64{0, 1, 2, 7, width - 1, width, 1<<(width/2-1) - 1, 1<<(width/2) - 1, 1 << (width / 2), k.MaxInt()} {
			lanes = append(lanes, uint64(x), k.Wrap(uint64(^x)))
		}
	}
	return lanes
}

// Lanes returns n lanes of kind k: edges and random values, mixed.
func Lanes(r *rand.Rand, k ir.Kind, n int) []uint64 {
	lanes, edges := make([]uint64, n), Edges(k)
	for i := range lanes {
		switch {
		case r.IntN(2) == 0:
			lanes[i] = edges[r.IntN(len(edges))]
		case k.IsFloat():
			lanes[i] = k.FloatBits(math.Ldexp(r.NormFloat64(), r.IntN(40)-10))
		default:
			lanes[i] = k.Wrap(uint64(k.Signed(r.Uint64()) >> (r.IntN(2) * r.IntN(k.Bits()))))
		}
	}
	return lanes
}

// Buffer returns a pointer to an object that holds lanes of kind k.
func Buffer(k ir.Kind, lanes []uint64) interp.Value { return interp.Slice(ir.Pack(k, lanes)) }
