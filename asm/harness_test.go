package asm_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/asm"
	"github.com/lanes/lanes/internal/guardpage"
	"github.com/lanes/lanes/internal/isatest"
)

// trial is one length and placement of the operands. Each operand lies against an unmapped page.
type trial struct {
	*testing.T
	n     int
	side  guardpage.Side
	wild  bool // floats include infinities, NaNs and both zeros
	rand  *rand.Rand
	taken int
	hash  uint64 // of the results
}

// regions is reused, since mapping memory for each trial would take most of the time.
var regions []*guardpage.Region

// lengths ends in some that pass the widest loop of every type several times.
var lengths = func() (all []int) {
	for n := range 131 {
		all = append(all, n)
	}
	return append(all, 255, 256, 257, 511, 777, 1024)
}()

// check runs the bodies on every ISA and length. All that they pass to equal must have the golden hash.
func check(t *testing.T, golden string, bodies ...func(*trial)) {
	isatest.Each(t, func(t *testing.T) {
		var sum uint64
		for _, n := range lengths {
			for _, side := range guardpage.Sides {
				c := &trial{T: t, n: n, side: side, wild: (n+int(side))%2 == 0, rand: rand.New(rand.NewPCG(uint64(n), uint64(side)))}
				for _, body := range bodies {
					c.taken = 0
					body(c)
				}
				sum = mix(sum, c.hash)
			}
		}
		require.Equal(t, golden, fmt.Sprintf("%016x", sum), "the hash of all results")
	})
}

// place returns a guarded copy of x.
func place[T any](c *trial, x []T) []T {
	if c.taken == len(regions) {
		regions = append(regions, guardpage.NewRegion(1<<19))
	}
	memory := regions[c.taken].At(c.side, len(x)*size[T]())
	c.taken++
	return append(unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(memory))), len(x))[:0], x...)
}

func size[T any]() int { return int(unsafe.Sizeof(*new(T))) }

func floating[T asm.Number]() bool { return T(1)/2 != 0 }

var specials = []float64{0, math.Copysign(0, -1), math.Inf(1), math.Inf(-1), math.NaN(), 0x1p-140, 0x1p31, -0x1p31, 0x1p63, 255.5, -1e30}

func number[T asm.Number](c *trial) T {
	bits := c.rand.Uint64()
	switch {
	case floating[T]() && c.wild && bits%16 == 0:
		return T(specials[bits>>8%uint64(len(specials))])
	case floating[T]():
		return T(math.Ldexp(float64(int64(bits)), int(bits>>4%8)-64))
	case bits%8 == 0: // around 0 and the limits
		return T(bits>>3&1<<(8*size[T]()-1) + bits>>4%3 - 1)
	}
	return T(bits >> 3 * 0x9e3779b97f4a7c15)
}

func tabulate[T any](n int, f func(i int) T) []T {
	all := make([]T, n)
	for i := range all {
		all[i] = f(i)
	}
	return all
}

// numbers returns a guarded operand.
func numbers[T asm.Number](c *trial) []T {
	return place(c, tabulate(c.n, func(int) T { return number[T](c) }))
}

// canonical tells all values apart but NaNs.
func canonical[T asm.Number](x T) uint64 {
	switch {
	case x != x:
		return math.MaxUint64
	case floating[T]():
		return math.Float64bits(float64(x))
	}
	return uint64(x)
}

func equal[T asm.Number](c *trial, op string, want, got []T) {
	wantBits := tabulate(len(want), func(i int) uint64 { return canonical(want[i]) })
	gotBits := tabulate(len(got), func(i int) uint64 { return canonical(got[i]) })
	if !slices.Equal(wantBits, gotBits) {
		c.Fatalf("%s giving %T, length %d, guard at the %v:\nwant %v\ngot  %v", op, *new(T), c.n, c.side, want, got)
	}
	for _, bits := range gotBits {
		c.hash = mix(c.hash, bits)
	}
}

func mix(hash, bits uint64) uint64 {
	hash = (hash ^ bits) * 0x9e3779b97f4a7c15
	return hash ^ hash>>29
}

func equalOne[T asm.Number](c *trial, op string, want, got T) { equal(c, op, []T{want}, []T{got}) }

// mapped checks an element-wise function of x, into another slice and in place.
func mapped[T asm.Number](c *trial, op string, x []T, f func(dst, x []T), oracle func(i int) T) {
	want, dst := tabulate(c.n, oracle), place(c, slices.Repeat([]T{99}, c.n))
	f(dst, x)
	equal(c, op, want, dst)
	copy(dst, x)
	f(dst, dst)
	equal(c, op+" in place", want, dst)
	c.taken--
}

type (
	celsius float32
	id      uint16
)
