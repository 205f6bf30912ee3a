package asm_test

import (
	"fmt"
	"math"
	"math/big"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lanes/lanes/asm"
	"github.com/lanes/lanes/internal/isatest"
)

// On amd64 some registers of each trip go round the divider. So each operand is tried in each register of a trip,
// which is 128 bytes with AVX2 and 256 with AVX-512.
const tripBytes, registerBytes = 256, 32

func onX86(t *testing.T, test func(*testing.T)) {
	isatest.Each(t, func(t *testing.T) {
		if asm.Active() != asm.AVX2 && asm.Active() != asm.AVX512 {
			t.Skip("the divider does all the work")
		}
		test(t)
	})
}

// atEachRegister checks f, and then again with the operands moved on by one register, and so on for a trip.
func atEachRegister[T asm.Float](t *testing.T, op string, x []T, f func(dst, x []T), oracle func(T) T) {
	t.Helper()
	ones := slices.Repeat([]T{1}, tripBytes/size[T]())
	x = slices.Concat(ones, x, ones)
	want, got := tabulate(len(x), func(i int) T { return oracle(x[i]) }), make([]T, len(x))
	for first := 0; first < len(ones); first += registerBytes / size[T]() {
		f(got[first:], x[first:])
		for i := first; i < len(x); i++ {
			if (got[i] != want[i] || got[i] == 0) && canonical(got[i]) != canonical(want[i]) {
				t.Fatalf("%x %s is %x, not %x", x[i], op, want[i], got[i])
			}
		}
	}
}

func checkRoots[T asm.Float](t *testing.T, x []T) {
	t.Helper()
	atEachRegister(t, "under a root", x, asm.Sqrt, func(x T) T { return T(math.Sqrt(float64(x))) })
}

func checkQuotients[T asm.Float](t *testing.T, x []T, y T) {
	t.Helper()
	ys := slices.Repeat([]T{y}, len(x)+2*tripBytes)
	atEachRegister(t, fmt.Sprintf("over %x", y), x, func(dst, x []T) { asm.DivScalar(dst, x, y) }, func(x T) T { return x / y })
	atEachRegister(t, fmt.Sprintf("over a slice of %x", y), x, func(dst, x []T) { asm.Div(dst, x, ys[:len(x)]) }, func(x T) T { return x / y })
}

func TestRootOfEverySignificand(t *testing.T) {
	const batch = 1 << 13
	onX86(t, func(t *testing.T) {
		for first := math.Float32bits(1); first < math.Float32bits(4); first += batch {
			checkRoots(t, tabulate(batch, func(i int) float32 { return math.Float32frombits(first + uint32(i)) }))
		}
	})
}

// squareNearTie returns the float that the square of some tie exceeds by only miss, in units of its 108th bit. Miss is 1 modulo 8.
func squareNearTie(miss int64) float64 {
	tie := uint64(1)
	for bit := 3; bit < 55; bit++ {
		tie += (tie*tie - uint64(miss)) & (1 << bit) >> 1
	}
	tie = max(tie, 1<<54-tie)
	high, low := bits.Mul64(tie, tie)
	low, borrow := bits.Sub64(low, uint64(miss), 0)
	return float64(high-uint64(miss>>63)-borrow)*0x1p64 + float64(low)
}

func TestWideRootsNearTies(t *testing.T) {
	x := tabulate(1000, func(i int) float64 { return squareNearTie(1 + 8*int64(i-500)) })
	onX86(t, func(t *testing.T) { checkRoots(t, apart(x)) })
}

// nearTies returns significands that, over the odd one y, give quotients as close to a tie as any can be.
func nearTies(y uint64, precision uint) (all []uint64) {
	modulus := new(big.Int).SetUint64(y)
	for _, shift := range []uint{precision, precision + 1} {
		inverse := new(big.Int).ModInverse(new(big.Int).Lsh(big.NewInt(1), shift), modulus).Uint64()
		for miss := range uint64(4) {
			all = append(all, inverse*miss%y, y-inverse*miss%y, inverse*miss%y+y, 2*y-inverse*miss%y)
		}
	}
	return all
}

func quotientsNearTies[T asm.Float](t *testing.T, precision uint) {
	r := rand.New(rand.NewPCG(1, 2))
	for i := range uint64(600) {
		y := 1<<(precision-1) | r.Uint64()>>(64-precision) | 1
		if i < 100 { // all ones, and nearly
			y = 1<<precision - 1 - 2*i
		}
		ties := nearTies(y, precision)
		x := tabulate(len(ties), func(i int) T { return T(math.Ldexp(float64(ties[i]), -int(precision))) })
		checkQuotients(t, apart(x), T(math.Ldexp(float64(y), -int(precision))))
	}
}

func TestQuotientsNearTies(t *testing.T) {
	onX86(t, func(t *testing.T) {
		quotientsNearTies[float32](t, 24)
		quotientsNearTies[float64](t, 53)
	})
}

// magnitudes returns numbers of both signs with every step-th exponent up to most, and the special ones.
func magnitudes[T asm.Float](most, step int) []T {
	all := tabulate(len(specials), func(i int) T { return T(specials[i]) })
	r := rand.New(rand.NewPCG(3, 4))
	for exponent := -most; exponent <= most; exponent += step {
		all = append(all, T(math.Ldexp(1+r.Float64(), exponent)), -T(math.Ldexp(1+r.Float64(), exponent)))
	}
	return all
}

// apart puts a trip of ones after each number, so that it alone decides which way its trip goes.
func apart[T asm.Float](numbers []T) []T {
	stride := 1 + tripBytes/size[T]()
	all := slices.Repeat([]T{1}, len(numbers)*stride)
	for i, x := range numbers {
		all[i*stride] = x
	}
	return all
}

func TestDividingEveryMagnitude(t *testing.T) {
	narrow, wide := apart(magnitudes[float32](150, 2)), apart(magnitudes[float64](1075, 11))
	onX86(t, func(t *testing.T) {
		checkRoots(t, apart(magnitudes[float32](150, 1)))
		checkRoots(t, apart(magnitudes[float64](1075, 1)))
		for _, y := range magnitudes[float32](150, 3) {
			checkQuotients(t, narrow, y)
		}
		for _, y := range magnitudes[float64](1075, 29) {
			checkQuotients(t, wide, y)
		}
	})
}

// The inverses of these are subnormal, and AVX2 estimates them as 0.
func TestHugeDivisors(t *testing.T) {
	onX86(t, func(t *testing.T) {
		for _, scale := range []float64{1, 2, 4} {
			checkQuotients(t, tabulate(300, func(i int) float32 { return float32(i+1) * 0x1p-16 }), float32(scale*0x1.3p125))
			checkQuotients(t, tabulate(300, func(i int) float64 { return float64(i+1) * 0x1p-16 }), scale*0x1.3p1021)
		}
	})
}
