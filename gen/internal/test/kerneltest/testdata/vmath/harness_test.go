package vmath

import (
	"encoding/binary"
	"fmt"
	"hash"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/lanes/lanes/gen/internal/test/difftest"
	"github.com/lanes/lanes/internal/isatest"
	"github.com/lanes/lanes/simd/vmath"
)

type kernel[T vmath.Float] = func(dst, x, y, z []T)

// check compares twins with their source, bit for bit. On every ISA their results must have the golden hash.
func check(t *testing.T, golden string, arity int, twin32, source32 kernel[float32], twin64, source64 kernel[float64]) {
	difftest.Check(t, twin32, source32, difftest.UpTo(20))
	difftest.Check(t, twin64, source64, difftest.UpTo(20))
	single, double := newTable(arity, source32), newTable(arity, source64)
	isatest.Each(t, func(t *testing.T) {
		sum := fnv.New64a()
		single.compare(t, twin32, sum)
		double.compare(t, twin64, sum)
		if got := fmt.Sprintf("%016x", sum.Sum64()); got != golden {
			t.Errorf("the results hash to %s, want %s", got, golden)
		}
	})
}

// landmarks are where some function changes its method, rounds a tie, overflows or underflows. All functions
// of one argument meet all of them; the others meet every combination of the first few.
var landmarks = []float64{
	0, 1, math.Inf(1), math.NaN(), 0x1p-149, 0x1p-1074, math.MaxFloat32, math.MaxFloat64, 1 + 0x1p-12, 0x1p-60,
	0.5, 2, 3, 2.5, 0x1p-126, 0x1p-1022, 0x1p23, 0x1p24, 0x1p31, 0x1p52, 0x1p53, 0x1p63,
	1.5, math.Sqrt2, math.Sqrt2 / 2, math.Pi / 4, math.Pi / 2, math.Pi, 1e6 * math.Pi, 1e22, 4, 6, 10, 20,
	126, 128, 149, 150, 1022, 1024, 1074, 1075,
	126 * math.Ln2, 128 * math.Ln2, 150 * math.Ln2, 1022 * math.Ln2, 1024 * math.Ln2, 1075 * math.Ln2,
}

// edges returns values and their negatives, and with neighbours the numbers on either side too.
func edges[T vmath.Float](values []float64, neighbours bool) (all []T) {
	for _, v := range values {
		all = append(all, T(v), -T(v))
		for _, to := range []float64{0, math.Inf(1)} {
			next := T(math.Nextafter(v, to))
			if _, single := any(next).(float32); single {
				next = T(math.Nextafter32(float32(v), float32(to)))
			}
			if neighbours {
				all = append(all, next, -next)
			}
		}
	}
	return all
}

// table holds arguments, and the source's results.
type table[T vmath.Float] struct {
	args [3][]T
	want []T
}

func newTable[T vmath.Float](arity int, source kernel[T]) *table[T] {
	c := &table[T]{}
	values, rows := edges[T](landmarks[:[]int{1: len(landmarks), 2: 22, 3: 10}[arity]], arity < 3), 1
	for range arity {
		rows *= len(values)
	}
	for row := range rows {
		for i := range c.args {
			c.args[i] = append(c.args[i], values[row%len(values)])
			row /= len(values)
		}
	}
	// A run keeps to one span of exponents, so that whole vectors take the paths for ordinary numbers too.
	r := rand.New(rand.NewPCG(1, 2))
	for _, span := range []int{2, 8, 45, 150, 1075} {
		for range 1000 {
			for i := range c.args {
				c.args[i] = append(c.args[i], T(math.Ldexp(float64(int64(r.Uint64())), r.IntN(2*span+1)-span-62)))
			}
		}
	}
	c.want = make([]T, len(c.args[0]))
	source(c.want, c.args[0], c.args[1], c.args[2])
	return c
}

func (c *table[T]) compare(t *testing.T, twin kernel[T], sum hash.Hash) {
	got := make([]T, len(c.want))
	twin(got, c.args[0], c.args[1], c.args[2])
	for i, want := range c.want {
		if canonical(got[i]) != canonical(want) {
			t.Fatalf("%T of %x, %x, %x: got %x, want %x", want, c.args[0][i], c.args[1][i], c.args[2][i], got[i], want)
		}
		sum.Write(binary.LittleEndian.AppendUint64(nil, canonical(got[i])))
	}
}

// canonical tells all values apart but NaNs.
func canonical[T vmath.Float](x T) uint64 {
	if x != x {
		return math.MaxUint64
	}
	return math.Float64bits(float64(x))
}
