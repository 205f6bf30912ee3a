package simd

import (
	"fmt"
	"math/bits"

	"github.com/lanes/lanes/internal/fault"
	"github.com/lanes/lanes/simd/internal/loop"
)

// Mask is a flag for each of up to 256 lanes. It fits any vector of as many lanes, whatever
// their type.
//
// The zero Mask is all false at any width, and takes the width of whatever it meets. Its Not
// is all true at any width; Count, Bits and CopyTo panic on that mask, since they need a width.
type Mask struct {
	bits  loop.Bits // clear from lane lanes on; without a width, all clear or all set
	lanes int       // 0: any width
}

// MaskOf returns a mask of 1 to 256 lanes in which lane i is bit i%64 of words[i/64].
// Missing words are zero, and surplus bits are dropped.
func MaskOf(lanes int, words ...uint64) Mask {
	checkMaskWidth("simd.MaskOf", lanes)
	m := Mask{lanes: lanes}
	copy(m.bits[:], words)
	m.keepFirst(lanes)
	return m
}

// FirstN returns a mask of 1 to 256 lanes that sets the lanes i < n. Any n will do.
func FirstN(n, lanes int) Mask {
	checkMaskWidth("simd.FirstN", lanes)
	m := Mask{}.Not()
	m.lanes = lanes
	m.keepFirst(min(max(n, 0), lanes))
	return m
}

// LoadMask returns a mask of 1 to 256 lanes in which lane i is bit i%8 of bitmap[i/8].
// It is the inverse of [Mask.CopyTo], and panics if bitmap is short.
func LoadMask(bitmap []byte, lanes int) Mask {
	checkMaskWidth("simd.LoadMask", lanes)
	m := Mask{lanes: lanes}
	for i, b := range block("simd.LoadMask", bitmap, 0, (lanes+7)/8) {
		m.bits[i/8] |= uint64(b) << (i % 8 * 8)
	}
	m.keepFirst(lanes)
	return m
}

// And sets the lanes that both m and n set.
func (m Mask) And(n Mask) Mask {
	return m.combine("simd.Mask.And", n, func(a, b uint64) uint64 { return a & b })
}

// Or sets the lanes that m or n sets.
func (m Mask) Or(n Mask) Mask {
	return m.combine("simd.Mask.Or", n, func(a, b uint64) uint64 { return a | b })
}

// Xor sets the lanes where m and n differ.
func (m Mask) Xor(n Mask) Mask {
	return m.combine("simd.Mask.Xor", n, func(a, b uint64) uint64 { return a ^ b })
}

// AndNot sets the lanes that m sets and n does not.
func (m Mask) AndNot(n Mask) Mask {
	return m.combine("simd.Mask.AndNot", n, func(a, b uint64) uint64 { return a &^ b })
}

// Not sets the lanes that m does not.
func (m Mask) Not() Mask {
	for i, word := range m.bits {
		m.bits[i] = ^word
	}
	m.keepFirst(m.limit())
	return m
}

// Any reports whether some lane is set.
func (m Mask) Any() bool { return m.bits != loop.Bits{} }

// All reports whether every lane is set.
func (m Mask) All() bool { return !m.Not().Any() }

// Count returns the number of set lanes.
func (m Mask) Count() int {
	m.needWidth("simd.Mask.Count")
	n := 0
	for _, word := range m.bits {
		n += bits.OnesCount64(word)
	}
	return n
}

// First returns the lowest set lane, or -1 if there is none.
func (m Mask) First() int {
	for i, word := range m.bits {
		if word != 0 {
			return 64*i + bits.TrailingZeros64(word)
		}
	}
	return -1
}

// Len returns the number of lanes, or 0 for a mask of any width.
func (m Mask) Len() int { return m.lanes }

// Lane reports whether lane i is set.
func (m Mask) Lane(i int) bool {
	if uint(i) >= uint(m.limit()) {
		panic(fault.Range("simd.Mask.Lane", i, m.limit()))
	}
	return m.bits.Has(i)
}

// Bits returns lanes 0 to 63, with lane i in bit i. Bits beyond the last lane are zero.
func (m Mask) Bits() uint64 {
	m.needWidth("simd.Mask.Bits")
	return m.bits[0]
}

// CopyTo writes lane i to bit i%8 of bitmap[i/8]. It writes (m.Len()+7)/8 whole bytes, with
// zeros beyond the last lane, and panics if bitmap is short.
func (m Mask) CopyTo(bitmap []byte) {
	m.needWidth("simd.Mask.CopyTo")
	for i := range block("simd.Mask.CopyTo", bitmap, 0, (m.lanes+7)/8) {
		bitmap[i] = byte(m.bits[i/8] >> (i % 8 * 8))
	}
}

// String formats m as a vector of ones and zeros, lane 0 first, such as "[1 0 0 1]".
func (m Mask) String() string {
	flags := make([]int, max(m.lanes, 1))
	for i := range flags {
		if m.bits.Has(i) {
			flags[i] = 1
		}
	}
	if m.lanes == 0 {
		return fmt.Sprintf("[%d ...]", flags[0])
	}
	return fmt.Sprint(flags)
}

func checkMaskWidth(op string, lanes int) {
	if lanes < 1 || lanes > loop.MaxLanes {
		panic(fault.Newf(op, "a mask has 1 to %d lanes, not %d", loop.MaxLanes, lanes))
	}
}

func (m Mask) needWidth(op string) {
	if m.lanes == 0 && m.Any() {
		panic(fault.Newf(op, "the Not of a zero Mask has no lane count; start from MaskOf(lanes)"))
	}
}

// limit returns how many bits of m have a meaning.
func (m Mask) limit() int {
	if m.lanes == 0 {
		return loop.MaxLanes
	}
	return m.lanes
}

func (m Mask) combine(op string, n Mask, f func(a, b uint64) uint64) Mask {
	if m.lanes != 0 {
		n.fit(op, m.lanes)
	} else if n.lanes != 0 {
		m.fit(op, n.lanes)
	}
	for i := range m.bits {
		m.bits[i] = f(m.bits[i], n.bits[i])
	}
	return m
}

// fit gives m the width of a vector, or panics if it has another, and returns its bits.
func (m *Mask) fit(op string, lanes int) *loop.Bits {
	if m.lanes == 0 {
		m.lanes = lanes
		m.keepFirst(lanes)
	}
	loop.CheckLanes(op, lanes, m.lanes)
	return &m.bits
}

func (m *Mask) keepFirst(n int) {
	for i := range m.bits {
		m.bits[i] &= 1<<max(n-64*i, 0) - 1
	}
}

// end returns the number of lanes up to and including the highest set one.
func (m Mask) end() int {
	for i := len(m.bits) - 1; i >= 0; i-- {
		if m.bits[i] != 0 {
			return 64*i + bits.Len64(m.bits[i])
		}
	}
	return 0
}
