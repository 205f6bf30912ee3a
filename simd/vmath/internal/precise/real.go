// Package precise is slow arithmetic with far more bits than a float64. It gives the
// values that vmath's polynomials are fitted to and that its results are tested against.
package precise

import "math/big"

// precision leaves over 100 good bits after the worst cancellation in a fit.
const precision = 192

// Real is an immutable finite number. A result has the precision of its widest operand.
type Real struct{ f *big.Float }

// Of returns x exactly.
func Of(x float64) Real { return withPrecision(x, precision) }

func withPrecision(x float64, bits uint) Real {
	return Real{new(big.Float).SetPrec(bits).SetFloat64(x)}
}

// Add returns x + y.
func (x Real) Add(y Real) Real { return Real{new(big.Float).Add(x.f, y.f)} }

// Sub returns x - y.
func (x Real) Sub(y Real) Real { return Real{new(big.Float).Sub(x.f, y.f)} }

// Mul returns x * y.
func (x Real) Mul(y Real) Real { return Real{new(big.Float).Mul(x.f, y.f)} }

// Div returns x / y.
func (x Real) Div(y Real) Real { return Real{new(big.Float).Quo(x.f, y.f)} }

// Neg returns -x.
func (x Real) Neg() Real { return Real{new(big.Float).Neg(x.f)} }

// Abs returns the magnitude of x.
func (x Real) Abs() Real { return Real{new(big.Float).Abs(x.f)} }

// Sqrt returns the square root of x.
func (x Real) Sqrt() Real { return Real{new(big.Float).Sqrt(x.f)} }

// Scale returns x * 2^n.
func (x Real) Scale(n int) Real { return Real{new(big.Float).SetMantExp(x.f, n)} }

// Exponent returns the n for which 2^(n-1) <= |x| < 2^n, or 0 if x is 0.
func (x Real) Exponent() int { return x.f.MantExp(nil) }

// Sign returns -1, 0 or 1.
func (x Real) Sign() int { return x.f.Sign() }

// Trunc returns the integer part of x.
func (x Real) Trunc() *big.Int {
	n, _ := x.f.Int(nil)
	return n
}

// Float64 returns the float64 nearest to x.
func (x Real) Float64() float64 {
	f, _ := x.f.Float64()
	return f
}

// Float32 returns the float32 nearest to x.
func (x Real) Float32() float32 {
	f, _ := x.f.Float32()
	return f
}

// reduce returns the n nearest to x/period, and x - n*period at the usual precision.
func (x Real) reduce(period Real) (*big.Int, Real) {
	n := x.Div(period).Add(Of(0.5 * float64(x.Sign()))).Trunc()
	rest := x.Sub(period.Mul(Real{new(big.Float).SetInt(n)}))
	return n, Real{rest.f.SetPrec(precision)}
}
