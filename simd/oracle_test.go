package simd_test

import (
	"math"
	"math/big"
	"math/rand/v2"
)

// The oracle computes on bit patterns with math/big, from a description of the format alone.

type format struct {
	width    int
	signed   bool
	exponent int // bits; 0 for an integer
	fraction int
}

var single = format{32, true, 8, 23}

func (f format) isFloat() bool { return f.exponent > 0 }
func (f format) ones() uint64  { return math.MaxUint64 >> (64 - f.width) }
func (f format) top() uint64   { return 1 << (f.width - 1) }
func (f format) bias() int     { return 1<<(f.exponent-1) - 1 }
func (f format) padding() int  { return f.width - 1 - f.exponent - f.fraction }

func (f format) integer(b uint64) *big.Int {
	if f.signed && b&f.top() != 0 {
		return big.NewInt(int64(b | ^f.ones()))
	}
	return new(big.Int).SetUint64(b)
}

func (f format) wrap(x *big.Int) uint64 {
	return new(big.Int).And(x, new(big.Int).SetUint64(f.ones())).Uint64()
}

func (f format) clamp(x *big.Int) uint64 {
	lo, hi := uint64(0), f.ones()
	if f.signed {
		lo, hi = f.top(), f.top()-1
	}
	switch {
	case x.Cmp(f.integer(lo)) < 0:
		return lo
	case x.Cmp(f.integer(hi)) > 0:
		return hi
	}
	return f.wrap(x)
}

func (f format) float(b uint64) float64 {
	if b&f.top() != 0 {
		return -f.float(b &^ f.top())
	}
	b >>= f.padding()
	exponent, fraction := int(b>>f.fraction), b%(1<<f.fraction)
	switch {
	case exponent == 0:
		return math.Ldexp(float64(fraction), 1-f.bias()-f.fraction)
	case exponent <= 2*f.bias():
		return math.Ldexp(float64(fraction+1<<f.fraction), exponent-f.bias()-f.fraction)
	case fraction == 0:
		return math.Inf(1)
	}
	return math.NaN()
}

func exact(x float64) *big.Float { return new(big.Float).SetPrec(4400).SetFloat64(x) }

func (f format) roundExact(x *big.Float) uint64 {
	if x.Signbit() {
		return f.top() | f.roundExact(new(big.Float).Abs(x))
	}
	infinity := uint64(2*f.bias()+1) << f.fraction
	exponent := max(x.MantExp(nil)-1, 1-f.bias())
	if x.IsInf() || exponent > f.bias() {
		return infinity << f.padding()
	}
	if x.Sign() == 0 {
		return 0
	}
	scaled := new(big.Float).SetMantExp(x, f.fraction-exponent)
	units, _ := scaled.Uint64()
	rest := scaled.Sub(scaled, new(big.Float).SetUint64(units)).Cmp(big.NewFloat(0.5))
	if rest > 0 || rest == 0 && units%2 == 1 {
		units++
	}
	return (uint64(exponent+f.bias()-1)<<f.fraction + units) << f.padding()
}

func (f format) round(x float64) uint64 {
	if math.IsNaN(x) {
		return f.ones()
	}
	return f.roundExact(big.NewFloat(x))
}

// result rounds what an operation gave; small floats pass through float32.
func (f format) result(x float64) uint64 {
	if f.fraction < single.fraction {
		x = single.float(single.round(x))
	}
	return f.round(x)
}

// canonical makes all NaNs equal.
func (f format) canonical(b uint64) uint64 {
	if f.isFloat() && math.IsNaN(f.float(b)) {
		return f.ones()
	}
	return b
}

func (f format) convert(b uint64, from format, saturate bool) uint64 {
	switch {
	case f == from:
		return b
	case from.isFloat() && f.isFloat():
		return f.round(from.float(b))
	case from.isFloat() && math.IsNaN(from.float(b)):
		return 0
	case from.isFloat():
		whole, _ := big.NewFloat(min(max(from.float(b), -1e30), 1e30)).Int(nil)
		return f.clamp(whole)
	case f.isFloat():
		return f.roundExact(new(big.Float).SetInt(from.integer(b)))
	case saturate:
		return f.clamp(from.integer(b))
	}
	return f.wrap(from.integer(b))
}

func (f format) small(n int) uint64 {
	return f.convert(uint64(n), format{width: 64, signed: true}, false)
}

type binaryOp func(a, b uint64) uint64

func (f format) arithmetic(onInts func(z, x, y *big.Int) *big.Int, onFloats func(x, y float64) float64) binaryOp {
	return func(a, b uint64) uint64 {
		if f.isFloat() {
			return f.result(onFloats(f.float(a), f.float(b)))
		}
		return f.wrap(onInts(new(big.Int), f.integer(a), f.integer(b)))
	}
}

func (f format) add(a, b uint64) uint64 {
	return f.arithmetic((*big.Int).Add, func(x, y float64) float64 { return x + y })(a, b)
}

func (f format) sub(a, b uint64) uint64 {
	return f.arithmetic((*big.Int).Sub, func(x, y float64) float64 { return x - y })(a, b)
}

func (f format) mul(a, b uint64) uint64 {
	return f.arithmetic((*big.Int).Mul, func(x, y float64) float64 { return x * y })(a, b)
}

func (f format) div(a, b uint64) uint64 {
	return f.arithmetic((*big.Int).Quo, func(x, y float64) float64 { return x / y })(a, b)
}

func (f format) mulAdd(a, b, c uint64) uint64 {
	if !f.isFloat() {
		return f.add(f.mul(a, b), c)
	}
	x, y, z := f.float(a), f.float(b), f.float(c)
	if fused := math.FMA(x, y, z); f.width == 64 || math.IsNaN(fused) || math.IsInf(fused, 0) {
		return f.round(fused)
	}
	sum := exact(x)
	sum.Add(sum.Mul(sum, exact(y)), exact(z))
	return f.round(single.float(single.roundExact(sum)))
}

const unordered = 2

// order is -1, 0, 1 or unordered.
func (f format) order(a, b uint64) int {
	if !f.isFloat() {
		return f.integer(a).Cmp(f.integer(b))
	}
	if math.IsNaN(f.float(a)) || math.IsNaN(f.float(b)) {
		return unordered
	}
	return big.NewFloat(f.float(a)).Cmp(big.NewFloat(f.float(b)))
}

func (f format) sorted(a, b uint64) (lo, hi uint64) {
	switch order := f.order(a, b); {
	case order == unordered:
		return f.ones(), f.ones()
	case order > 0, order == 0 && b&f.top() != 0:
		a, b = b, a
	}
	if f.isFloat() {
		return f.round(f.float(a)), f.round(f.float(b))
	}
	return a, b
}

func (f format) min(a, b uint64) uint64 { lo, _ := f.sorted(a, b); return lo }
func (f format) max(a, b uint64) uint64 { _, hi := f.sorted(a, b); return hi }

func (f format) neg(a uint64) uint64 {
	if f.isFloat() {
		return a ^ f.top()
	}
	return f.sub(0, a)
}

func (f format) abs(a uint64) uint64 {
	if f.signed && a&f.top() != 0 {
		return f.neg(a)
	}
	return a
}

// random mixes edge cases, values of one magnitude and arbitrary bits.
func (f format) random(rng *rand.Rand, n int) []uint64 {
	edges := []uint64{0, 1, f.top(), f.top() - 1, f.top() + 1, f.ones(), f.small(1), f.small(-1)}
	if f.isFloat() {
		edges = append(edges, f.round(math.Inf(1)), f.round(math.Inf(-1)), f.round(math.Inf(1))-1)
		for _, power := range []int{7, 8, 15, 16, 31, 32, 63, 64} {
			limit := f.round(math.Ldexp(1, power))
			edges = append(edges, limit-uint64(rng.IntN(2))<<f.padding(), limit|f.top())
		}
	}
	tame := rng.IntN(3) == 0 // so that some reductions stay finite
	return tabulate(n, func(int) uint64 {
		var b uint64
		switch choice := rng.IntN(4); {
		case f.isFloat() && (tame || choice == 0):
			return f.round(rng.NormFloat64() * 2)
		case choice == 1:
			b = edges[rng.IntN(len(edges))]
		case choice == 2:
			b = rng.Uint64() & f.ones() >> rng.IntN(f.width)
		default:
			b = rng.Uint64() & f.ones()
		}
		if f.isFloat() {
			b = b >> f.padding() << f.padding()
		}
		return b
	})
}

func tabulate(n int, lane func(i int) uint64) []uint64 {
	lanes := make([]uint64, n)
	for i := range lanes {
		lanes[i] = lane(i)
	}
	return lanes
}
