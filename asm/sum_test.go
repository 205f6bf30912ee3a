package asm_test

import (
	"math"
	"math/bits"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/lanes/lanes/asm"
	"github.com/lanes/lanes/internal/isatest"
	"github.com/lanes/lanes/simd/vmath"
)

// stagedDot adds the products in whole blocks of each size, in bytes, to as many running sums, and then the rest.
func stagedDot[T asm.Number](a, b []T, blockBytes ...int) T {
	sums := make([]T, blockBytes[0]/size[T]())
	halveTo := func(n int) {
		for half := len(sums) / 2; half >= n; half /= 2 {
			sums = tabulate(half, func(i int) T { return sums[i] + sums[half+i] })
		}
	}
	for _, bytes := range append(blockBytes, size[T]()) {
		for halveTo(bytes / size[T]()); len(a) >= len(sums); a, b = a[len(sums):], b[len(sums):] {
			for i := range sums {
				sums[i] = multiplyAdd(a[i], b[i], sums[i])
			}
		}
	}
	return sums[0]
}

func multiplyAdd[T asm.Number](x, y, z T) T {
	switch {
	case !floating[T]():
		return x*y + z
	case size[T]() == 4:
		return T(vmath.FMA(float32(x), float32(y), float32(z)))
	}
	return T(math.FMA(float64(x), float64(y), float64(z)))
}

// orderedDot adds in the order of the package comment.
func orderedDot[T asm.Number](a, b []T) T { return stagedDot(a, b, 256, 32) }

func orderedSum[T asm.Number](x []T) T { return orderedDot(x, slices.Repeat([]T{1}, len(x))) }

func TestSums(t *testing.T) {
	check(t, "210ef2ce3436b4b9", sums[int8], sums[int16], sums[int32], sums[int64], sums[uint8],
		sums[uint16], sums[uint32], sums[uint64], sums[float32], sums[float64],
		sums[int], sums[uint], sums[celsius], sums[id])
}

func sums[T asm.Number](c *trial) {
	a, b := numbers[T](c), numbers[T](c)
	equalOne(c, "Sum", orderedSum(a), asm.Sum(a))
	equalOne(c, "Dot", orderedDot(a, b), asm.Dot(a, b))
}

func TestDistances(t *testing.T) {
	check(t, "051948d1ec16d0c1", distances[float32], distances[float64], distances[celsius])
}

func distances[T asm.Float](c *trial) {
	a, b := numbers[T](c), numbers[T](c)
	gaps := tabulate(c.n, func(i int) T { return a[i] - b[i] })
	equalOne(c, "SquaredDistance", orderedDot(gaps, gaps), asm.SquaredDistance(a, b))
	root := func(x T) T { return T(math.Sqrt(float64(x))) }
	blocks := []int{128, 32}
	if c.n*size[T]() < 2*blocks[0] {
		blocks = blocks[1:]
	}
	ab, aa, bb := stagedDot(a, b, blocks...), stagedDot(a, a, blocks...), stagedDot(b, b, blocks...)
	var want T
	if product := float64(T(aa * bb)); product > 0x1p-48 && !math.IsInf(product, 0) {
		want = ab / root(T(product))
	} else { // Only the hash checks these here. TestCosineAtEveryMagnitude has their values.
		want = asm.Cosine(a, b)
	}
	equalOne(c, "Cosine", want, asm.Cosine(a, b))
}

func TestByteDots(t *testing.T) {
	check(t, "d9235e583d8df566", byteDot(asm.DotInt8[int8]), byteDot(asm.DotUint8[uint8]))
}

func byteDot[T asm.Integer](dot func(a, b []T) int64) func(*trial) {
	return func(c *trial) {
		a, b := numbers[T](c), numbers[T](c)
		equalOne(c, "the Dot of bytes", orderedSum(tabulate(c.n, func(i int) int64 { return int64(a[i]) * int64(b[i]) })), dot(a, b))
	}
}

func TestLongSumsDoNotOverflow(t *testing.T) {
	const n = 1<<20 + 3
	low, high := slices.Repeat([]int8{-128}, n), slices.Repeat([]uint8{255}, n)
	isatest.Each(t, func(t *testing.T) {
		assert.Equal(t, int64(n*128*128), asm.DotInt8(low, low))
		assert.Equal(t, int64(n*255*255), asm.DotUint8(high, high))
		assert.Equal(t, 8*n, asm.Hamming(high, make([]uint8, n)))
		assert.Equal(t, n, asm.Count(high, asm.Equal, 255))
	})
}

func TestHamming(t *testing.T) {
	check(t, "099b2c2fbf31a5af", hamming[uint8], hamming[int16], hamming[uint32], hamming[uint64])
}

func hamming[T asm.Integer](c *trial) {
	a, b := numbers[T](c), numbers[T](c)
	counts := tabulate(c.n, func(i int) int { return bits.OnesCount64(uint64(a[i]^b[i]) << (64 - 8*size[T]())) })
	equalOne(c, "Hamming", orderedSum(counts), asm.Hamming(a, b))
}
