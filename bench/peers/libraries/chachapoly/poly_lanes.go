package chachapoly

import (
	"github.com/lanes/lanes/asm"
	"github.com/lanes/lanes/simd"
)

const (
	limbBits = 26
	maxLanes = 8
	// minLanesLength is the shortest text for which the powers of r pay.
	minLanesLength = 384
)

type wide[N simd.Lanes[uint64]] = simd.Vec[uint64, N]

// limbs are a residue in each lane, as five digits of limbBits bits. A digit may be up to four times too large.
type limbs[N simd.Lanes[uint64]] [5]wide[N]

// absorbInLanes is absorb for most of a long text, of which it returns the rest.
func absorbInLanes(h residue, r multiplier, text []byte) (residue, []byte) {
	switch {
	case len(text) < minLanesLength:
	case asm.Active() == asm.AVX512:
		return absorbEvery[[8]uint64, [16]uint64](h, r, text)
	case asm.Active() == asm.AVX2:
		return absorbEvery[[4]uint64, [8]uint64](h, r, text)
	}
	return h, text
}

// absorbEvery gives each of n lanes every n-th piece, and so multiplies by r^n. The last time, lane i takes r^(n-i).
// Pieces has the two words of n pieces.
func absorbEvery[N, Pieces simd.Lanes[uint64]](h residue, r multiplier, text []byte) (residue, []byte) {
	var zero wide[N]
	n := zero.Len()
	var lo, mid, hi [maxLanes]uint64
	for i, power := n-1, (residue{r.lo, r.mid, 0}); i >= 0; i, power = i-1, power.times(r) {
		lo[i], mid[i], hi[i] = power.lo, power.mid, power.hi
	}
	powers := split(simd.Load[wide[N]](lo[:]), simd.Load[wide[N]](mid[:]), simd.Load[wide[N]](hi[:]))
	var highest limbs[N]
	for i := range highest {
		highest[i] = simd.Select[wide[N]](powers[i], 0, 0)
	}

	next := func() limbs[N] {
		pieces := simd.LoadBytes[wide[Pieces]](text)
		text = text[n*pieceSize:]
		return split(simd.Select[wide[N]](pieces, 0, 2), simd.Select[wide[N]](pieces, 1, 2), simd.Splat[wide[N]](1))
	}
	sums := split(zero.WithLane(0, h.lo), zero.WithLane(0, h.mid), zero.WithLane(0, h.hi)).plus(next())
	for len(text) >= n*pieceSize {
		sums = sums.times(highest).plus(next())
	}
	return sums.times(powers).total(), text
}

// split returns the limbs of the residues that have these words.
func split[N simd.Lanes[uint64]](lo, mid, hi wide[N]) limbs[N] {
	return limbs[N]{
		digit(lo),
		digit(simd.ShiftAllRight(lo, limbBits)),
		digit(simd.ShiftAllRight(lo, 2*limbBits).Or(simd.ShiftAllLeft(mid, 64-2*limbBits))),
		digit(simd.ShiftAllRight(mid, 3*limbBits-64)),
		simd.ShiftAllRight(mid, 4*limbBits-64).Or(simd.ShiftAllLeft(hi, 128-4*limbBits)),
	}
}

// total returns the sum of all lanes.
func (x limbs[N]) total() residue {
	d0, d1, d2, d3, d4 := x[0].Sum(), x[1].Sum(), x[2].Sum(), x[3].Sum(), x[4].Sum()
	sum := residue{d0 + d1<<limbBits, d3 << (3*limbBits - 64), 0}
	sum = sum.plus(residue{d2 << (2 * limbBits), d2 >> (64 - 2*limbBits), 0})
	return sum.plus(residue{0, d4 << (4*limbBits - 64), d4 >> (128 - 4*limbBits)}).folded()
}

func (x limbs[N]) plus(y limbs[N]) limbs[N] {
	for i := range x {
		x[i] = x[i].Add(y[i])
	}
	return x
}

func (x limbs[N]) times(y limbs[N]) limbs[N] {
	var z limbs[N]
	for i := range x {
		for j := range y {
			factor := y[j]
			if i+j >= len(z) { // 2^130 is 5
				factor = fivefold(factor)
			}
			k := (i + j) % len(z)
			z[k] = z[k].Add(lowHalf(x[i]).Mul(lowHalf(factor)))
		}
	}
	// Two chains of carries run side by side.
	for _, from := range [...]int{0, 3, 1, 4, 2, 0, 3} {
		carry := simd.ShiftAllRight(z[from], limbBits)
		if from == len(z)-1 {
			carry = fivefold(carry)
		}
		to := (from + 1) % len(z)
		z[from], z[to] = digit(z[from]), z[to].Add(carry)
	}
	return z
}

func digit[N simd.Lanes[uint64]](v wide[N]) wide[N] {
	return v.And(simd.Splat[wide[N]](1<<limbBits - 1))
}

// lowHalf shows the compiler that a factor has 32 bits, which is what the CPU multiplies.
func lowHalf[N simd.Lanes[uint64]](v wide[N]) wide[N] { return v.And(simd.Splat[wide[N]](1<<32 - 1)) }

func fivefold[N simd.Lanes[uint64]](v wide[N]) wide[N] { return v.Add(simd.ShiftAllLeft(v, 2)) }
