package main

import (
	"math"
	"slices"

	"github.com/lanes/lanes/simd/vmath/internal/precise"
)

const (
	gridSize     = 400 // even, so that no point is the middle of the interval
	maxExchanges = 12
)

// A sample says that the polynomial should be y at x, and how much a miss counts there.
type sample struct{ x, y, weight precise.Real }

// samples spaces its points more closely towards the ends, where the error swings fastest.
func (f fit) samples() []sample {
	grid := make([]sample, gridSize)
	for i := range grid {
		u := precise.Of(float64(i) + 0.5).Div(precise.Of(gridSize))
		eased := u.Mul(u).Mul(precise.Of(3).Sub(u.Scale(1)))
		x := precise.Of(f.from).Add(eased.Mul(precise.Of(f.to - f.from)))
		y, weight := f.target(x)
		grid[i] = sample{x, y, weight.Abs()}
	}
	return grid
}

// roundedFit returns n coefficients, lowest first, and their largest weighted error. It rounds
// them one at a time and refits the rest, which then make up for most of the rounding.
func roundedFit(grid []sample, n int, round func(precise.Real) float64) ([]float64, float64) {
	grid = slices.Clone(grid)
	rest := slices.Repeat([]precise.Real{precise.Of(0)}, n)
	var rounded []float64
	for len(rest) > 0 {
		rest = remez(grid, rest)
		c := round(rest[0])
		rounded, rest = append(rounded, c), rest[1:]
		for i, s := range grid {
			grid[i] = sample{s.x, s.y.Sub(precise.Of(c)).Div(s.x), s.weight.Mul(s.x.Abs())}
		}
	}
	_, worst := misses(grid, nil)
	return rounded, worst
}

// remez returns the best polynomial that the exchange algorithm finds, or start if that is better.
func remez(grid []sample, start []precise.Real) []precise.Real {
	best := start
	_, least := misses(grid, start)
	reference := make([]int, len(start)+1)
	for i := range reference {
		reference[i] = (2*i + 1) * len(grid) / (2*len(reference) + 1)
	}
	for range maxExchanges {
		poly := level(grid, reference)
		errs, worst := misses(grid, poly)
		if worst < least {
			best, least = poly, worst
		}
		next := peaks(errs, len(reference))
		if len(next) < len(reference) || slices.Equal(next, reference) {
			break
		}
		reference = next
	}
	return best
}

// misses returns the weighted error of poly at each sample, and the largest magnitude.
func misses(grid []sample, poly []precise.Real) (errs []float64, worst float64) {
	for _, s := range grid {
		p := precise.Of(0)
		for _, c := range slices.Backward(poly) {
			p = p.Mul(s.x).Add(c)
		}
		err := p.Sub(s.y).Mul(s.weight).Float64()
		errs, worst = append(errs, err), max(worst, math.Abs(err))
	}
	return errs, worst
}

// peaks returns up to n places where errs peaks with alternating signs, the largest among them.
func peaks(errs []float64, n int) []int {
	at := []int{0}
	for i, err := range errs {
		last := &at[len(at)-1]
		if (err < 0) != (errs[*last] < 0) {
			at = append(at, i)
		} else if math.Abs(err) > math.Abs(errs[*last]) {
			*last = i
		}
	}
	for len(at) > n {
		if math.Abs(errs[at[0]]) < math.Abs(errs[at[len(at)-1]]) {
			at = at[1:]
		} else {
			at = at[:len(at)-1]
		}
	}
	return at
}

// level returns the polynomial whose weighted errors at the reference are equal and alternate.
func level(grid []sample, reference []int) []precise.Real {
	n := len(reference) - 1
	rows := make([][]precise.Real, n+1)
	sign := one
	for i, at := range reference {
		s, power := grid[at], one
		for range n {
			rows[i], power = append(rows[i], power), power.Mul(s.x)
		}
		rows[i], sign = append(rows[i], sign.Div(s.weight), s.y), sign.Neg()
	}
	return solve(rows)[:n]
}

// solve does Gauss-Jordan elimination. The leading minors are Vandermonde, so no pivot is zero.
func solve(rows [][]precise.Real) []precise.Real {
	for i, pivot := range rows {
		for j, row := range rows {
			if j == i {
				continue
			}
			factor := row[i].Div(pivot[i])
			for k := i; k < len(row); k++ {
				row[k] = row[k].Sub(factor.Mul(pivot[k]))
			}
		}
	}
	solution := make([]precise.Real, len(rows))
	for i, row := range rows {
		solution[i] = row[len(rows)].Div(row[i])
	}
	return solution
}
