package divergent

import (
	"math"
	"math/bits"
	"math/rand"
	"slices"
	"testing"

	"github.com/lanes/lanes/internal/isatest"
)

func TestDivideRows32(t *testing.T) { checkHardQuotients(t, DivideRows32, 64, 24, 32, 127) }
func TestDivideRows64(t *testing.T) { checkHardQuotients(t, DivideRows64, 32, 53, 320, 1023) }

// nearHalfway returns an x of at most so many digits for which x/y is all but halfway between two floats. With m*y = r
// modulo 2^(digits+1) for a small r, x = (m*y - r) / 2^(digits+1) is whole, and x/y is nearly the odd m, scaled.
func nearHalfway(y uint64, r int64, digits int) uint64 {
	inverse := y
	for range 5 {
		inverse *= 2 - y*inverse
	}
	hi, lo := bits.Mul64(inverse*uint64(r)&(2<<digits-1), y)
	x := hi<<(63-digits) | lo>>(digits+1)
	if r < 0 {
		x++
	}
	return x
}

// checkHardQuotients tries quotients that are hard to round, with divisors up to 2^reach either way. A wild operand sends its whole
// row to the divider, so a row has at most one, and the divisors have one in every other round.
func checkHardQuotients[T float32 | float64](t *testing.T, divideRows func(x, by []T), lanes, digits, reach, maxExponent int) {
	const rows = 64
	random := rand.New(rand.NewSource(1))
	scaled := func(whole uint64, exponent int) T { return T(math.Ldexp(float64(whole), exponent-digits+1)) }
	sign := func() T { return T(1 - 2*random.Intn(2)) }
	wild := func() T {
		edges := []int{0, reach, -reach, -maxExponent / 2, maxExponent, -maxExponent, -maxExponent - digits}
		exponent := edges[random.Intn(len(edges))] + random.Intn(5) - 2
		whole := []uint64{1 << (digits - 1), 1<<digits - 1, random.Uint64() >> (64 - digits)}[random.Intn(3)]
		return sign() * []T{0, T(math.Inf(1)), T(math.NaN()), scaled(whole, exponent)}[min(random.Intn(12), 3)]
	}
	isatest.Each(t, func(t *testing.T) {
		x, by := make([]T, rows*lanes), make([]T, lanes)
		for round := range 600 {
			for lane := range by {
				y := []uint64{1<<digits - 1, 1<<(digits-1) + 1, random.Uint64()>>(64-digits) | 1<<(digits-1) | 1}[min(random.Intn(16), 2)]
				by[lane] = scaled(y, random.Intn(2*reach)-reach)
				for row := range rows {
					x[row*lanes+lane] = sign() * scaled(nearHalfway(y, int64(2*row-rows+1), digits), random.Intn(3*reach)-3*reach/2)
				}
			}
			if round%2 == 1 {
				by[random.Intn(lanes)] = wild()
			}
			for range rows / 2 {
				x[random.Intn(rows)*lanes+round%lanes] = wild()
			}
			got := slices.Clone(x)
			divideRows(got, by)
			for i, q := range got {
				want := x[i] / by[i%lanes]
				if math.Float64bits(float64(q)) != math.Float64bits(float64(want)) && (q == q || want == want) {
					t.Fatalf("lane %d: %x / %x is %x, want %x", i%lanes, x[i], by[i%lanes], q, want)
				}
			}
		}
	})
}
