package asm_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/lanes/lanes/asm"
	"github.com/lanes/lanes/internal/isatest"
)

func TestExtremes(t *testing.T) {
	check(t, "e70df78af74252e1", extremes[int8], extremes[int16], extremes[int32], extremes[int64], extremes[uint8],
		extremes[uint16], extremes[uint32], extremes[uint64], extremes[float32], extremes[float64],
		extremes[int], extremes[uint], extremes[celsius], extremes[id])
}

func extremes[T asm.Number](c *trial) {
	x := numbers[T](c)
	first := func(of func([]T) T) int {
		if c.n == 0 {
			return -1
		}
		best := of(x)
		return slices.IndexFunc(x, func(v T) bool { return v == best || v != v })
	}
	equalOne(c, "ArgMin", first(slices.Min), asm.ArgMin(x))
	equalOne(c, "ArgMax", first(slices.Max), asm.ArgMax(x))
	if c.n > 0 {
		equalOne(c, "Min", slices.Min(x), asm.Min(x))
		equalOne(c, "Max", slices.Max(x), asm.Max(x))
	}
}

func TestExtremesFindOneOddElement(t *testing.T) {
	isatest.Each(t, func(t *testing.T) {
		negativeZero := float32(math.Copysign(0, -1))
		for at := range 200 {
			x := make([]float32, 200)
			x[at] = negativeZero
			assert.True(t, math.Signbit(float64(asm.Min(x))), at)
			asm.MulScalar(x, x, -1)
			assert.False(t, math.Signbit(float64(asm.Max(x))), at)
			for _, sign := range []float64{1, -1} {
				x[at] = float32(math.Copysign(math.NaN(), sign))
				assert.Equal(t, [2]int{at, at}, [2]int{asm.ArgMin(x), asm.ArgMax(x)})
			}
		}
	})
}

func TestIndexComparesFloatsAsGoDoes(t *testing.T) {
	isatest.Each(t, func(t *testing.T) {
		indexOfSpecials[float32](t)
		indexOfSpecials[float64](t)
	})
}

func indexOfSpecials[T asm.Float](t *testing.T) {
	for _, held := range specials {
		for at := 0; at < 150; at += 7 {
			x := slices.Repeat([]T{77}, 150)
			x[at] = T(held)
			for _, sought := range specials {
				assert.Equal(t, slices.Index(x, T(sought)), asm.Index(x, T(sought)), "%v among %v", sought, held)
			}
		}
	}
}

// The quick pass takes these for NaNs, and must not say so.
func TestExtremesOfInfinities(t *testing.T) {
	x := slices.Repeat([]float64{0, math.Inf(1), -1e300, math.Inf(-1), 1e300}, 40)
	isatest.Each(t, func(t *testing.T) {
		assert.Equal(t, [2]float64{math.Inf(-1), math.Inf(1)}, [2]float64{asm.Min(x), asm.Max(x)})
	})
}

func TestComparisons(t *testing.T) {
	check(t, "be55408d8d200a81", comparisons[int8], comparisons[int16], comparisons[int32], comparisons[int64], comparisons[uint8],
		comparisons[uint16], comparisons[uint32], comparisons[uint64], comparisons[float32], comparisons[float64],
		comparisons[int], comparisons[uint], comparisons[celsius], comparisons[id])
}

func holds[T asm.Number](a T, op asm.Comparison, b T) bool {
	return [...]bool{a == b, a != b, a < b, a <= b, a > b, a >= b}[op]
}

func comparisons[T asm.Number](c *trial) {
	x, v := numbers[T](c), number[T](c)
	if c.n%3 > 0 {
		v = x[c.rand.IntN(c.n)]
	}
	equalOne(c, "Index", slices.Index(x, v), asm.Index(x, v))
	dst, bitmap := numbers[T](c), place(c, slices.Repeat([]byte{0xff}, (c.n+7)/8))
	for op := asm.Equal; op <= asm.GreaterEqual; op++ {
		bits, kept := make([]byte, len(bitmap)), make([]T, 0, c.n)
		for i, e := range x {
			if holds(e, op, v) {
				bits[i/8] |= 1 << (i % 8)
				kept = append(kept, e)
			}
		}
		asm.CompareScalar(bitmap, x, op, v)
		equal(c, "CompareScalar", bits, bitmap)
		equalOne(c, "Count", len(kept), asm.Count(x, op, v))
		for _, src := range [][]T{x, dst} {
			copy(dst, x)
			equalOne(c, "Filter", len(kept), asm.Filter(dst, src, op, v))
			equal(c, "Filter", append(kept, x[len(kept):]...), dst)
			slices.Reverse(dst)
		}
	}
}

func TestCompare(t *testing.T) {
	check(t, "05324988b273098a", pairs[int8], pairs[int16], pairs[int32], pairs[int64], pairs[uint8], pairs[uint16], pairs[uint32], pairs[uint64],
		pairs[float32], pairs[float64])
}

func pairs[T asm.Number](c *trial) {
	a, b, bitmap := numbers[T](c), numbers[T](c), place(c, slices.Repeat([]byte{0xff}, (c.n+7)/8))
	for i := c.n % 3; i < c.n; i += 3 {
		b[i] = a[i]
	}
	for op := asm.Equal; op <= asm.GreaterEqual; op++ {
		bits := make([]byte, len(bitmap))
		for i := range a {
			if holds(a[i], op, b[i]) {
				bits[i/8] |= 1 << (i % 8)
			}
		}
		asm.Compare(bitmap, a, op, b)
		equal(c, "Compare", bits, bitmap)
	}
}

// A strict comparison of floats goes by the neighbour of its value.
func TestCountBesideTheEdges(t *testing.T) {
	edges := []float64{math.SmallestNonzeroFloat64, math.MaxFloat64, 0, 1, math.Inf(1), math.Float64frombits(math.MaxInt64)}
	for _, e := range edges {
		edges = append(edges, -e)
	}
	isatest.Each(t, func(t *testing.T) {
		for _, v := range edges {
			for op := asm.Equal; op <= asm.GreaterEqual; op++ {
				want := len(slices.DeleteFunc(slices.Clone(edges), func(e float64) bool { return !holds(e, op, v) }))
				bitmap := make([]byte, 2)
				asm.CompareScalar(bitmap, edges, op, v)
				marked := asm.Hamming(bitmap, make([]byte, 2))
				assert.Equal(t, [2]int{want, want}, [2]int{asm.Count(edges, op, v), marked}, "comparison %d with %v", op, v)
			}
		}
	})
}

func TestIndexed(t *testing.T) {
	check(t, "9824f54672375d7d", indexed[float32, int32], indexed[int32, int], indexed[float64, int32], indexed[uint, int64],
		indexed[uint8, int], indexed[id, uint8], indexed[celsius, uint32], indexed[int64, uint64])
}

func indexed[T asm.Number, I asm.Integer](c *trial) {
	table := place(c, tabulate(1+c.n/2, func(int) T { return number[T](c) }))
	index := place(c, tabulate(c.n, func(int) I { return I(c.rand.IntN(len(table))) }))
	x := numbers[T](c)
	want := slices.Clone(table)
	for i, at := range index {
		want[at] = x[i]
	}
	asm.Scatter(table, x, index)
	equal(c, "Scatter", want, table)
	asm.Gather(x, table, index)
	equal(c, "Gather", tabulate(c.n, func(i int) T { return table[index[i]] }), x)
}
