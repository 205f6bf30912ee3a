package chachapoly

import (
	"github.com/lanes/lanes/asm"
	"github.com/lanes/lanes/simd"
)

const (
	limbBits = 26
	lanes    = 8
	// minLanesLength is the shortest text for which the powers of r pay.
	minLanesLength = 384
)

type wide = simd.U64x8

// limbs are a residue in each lane, as five digits of limbBits bits. A digit may be up to four times too large.
type limbs [5]wide

// absorbInLanes takes in most of a long text, and returns the rest. Only with AVX-512 does the cipher leave one.
// Each lane takes every eighth piece, and so multiplies by r^8. The last time, lane i takes r^(8-i).
func (a *authenticator) absorbInLanes(text []byte) (rest []byte) {
	if asm.Active() != asm.AVX512 || len(text) < minLanesLength {
		return text
	}
	h, r := a.h, a.r
	var zero wide
	var lo, mid, hi [lanes]uint64
	for i, power := lanes-1, (residue{r.lo, r.mid, 0}); i >= 0; i, power = i-1, power.times(r) {
		lo[i], mid[i], hi[i] = power.lo, power.mid, power.hi
	}
	powers := split(simd.Load[wide](lo[:]), simd.Load[wide](mid[:]), simd.Load[wide](hi[:]))
	var highest limbs
	for i := range highest {
		highest[i] = simd.Select[wide](powers[i], 0, 0)
	}

	next := func() limbs {
		pieces := simd.LoadBytes[simd.U64x16](text)
		text = text[lanes*pieceSize:]
		return split(simd.Select[wide](pieces, 0, 2), simd.Select[wide](pieces, 1, 2), simd.Splat[wide](1))
	}
	sums := split(zero.WithLane(0, h.lo), zero.WithLane(0, h.mid), zero.WithLane(0, h.hi)).plus(next())
	for len(text) >= lanes*pieceSize {
		sums = sums.times(highest).plus(next())
	}
	a.h = sums.times(powers).total()
	return text
}

// split returns the limbs of the residues that have these words.
func split(lo, mid, hi wide) limbs {
	return limbs{
		digit(lo),
		digit(simd.ShiftAllRight(lo, limbBits)),
		digit(simd.ShiftAllRight(lo, 2*limbBits).Or(simd.ShiftAllLeft(mid, 64-2*limbBits))),
		digit(simd.ShiftAllRight(mid, 3*limbBits-64)),
		simd.ShiftAllRight(mid, 4*limbBits-64).Or(simd.ShiftAllLeft(hi, 128-4*limbBits)),
	}
}

// total returns the sum of all lanes.
func (x limbs) total() residue {
	d0, d1, d2, d3, d4 := x[0].Sum(), x[1].Sum(), x[2].Sum(), x[3].Sum(), x[4].Sum()
	sum := residue{d0 + d1<<limbBits, d3 << (3*limbBits - 64), 0}
	sum = sum.plus(residue{d2 << (2 * limbBits), d2 >> (64 - 2*limbBits), 0})
	return sum.plus(residue{0, d4 << (4*limbBits - 64), d4 >> (128 - 4*limbBits)}).folded()
}

func (x limbs) plus(y limbs) limbs {
	for i := range x {
		x[i] = x[i].Add(y[i])
	}
	return x
}

func (x limbs) times(y limbs) limbs {
	var z limbs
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

func digit(v wide) wide {
	return v.And(simd.Splat[wide](1<<limbBits - 1))
}

// lowHalf shows the compiler that a factor has 32 bits, which is what the CPU multiplies.
func lowHalf(v wide) wide { return v.And(simd.Splat[wide](1<<32 - 1)) }

func fivefold(v wide) wide { return v.Add(simd.ShiftAllLeft(v, 2)) }
