package safety

import (
	"encoding/binary"

	"github.com/lanes/lanes/esimd"
)

// The bound is read from four bytes, and any of them may lie in out.
//
//lanes:compile Record
func record(head []byte, out []uint16) (n int) {
	for i := 0; i < int(binary.BigEndian.Uint32(head)); i++ {
		out[0] = 0
		n++
	}
	return n
}

type channels struct {
	planes [3][]int
	n      int
	rest   [99]int // lets a plane start at n
}

type pairOfSlices struct {
	n           int
	left, right []int
}

// Which slices are written is known only once the inner loop is unrolled. Any of them may hold the bound.
//
//lanes:compile Spread
func spread(c *channels, src []int) {
	//lanes:simd
	for i := 0; i < c.n; i++ {
		for k := range c.planes {
			c.planes[k][i] = src[i]
		}
	}
}

// A range sees the lengths that the planes had at its start.
//
//lanes:compile Dim
func dim(c *channels) (total int) {
	for _, plane := range c.planes {
		//lanes:simd
		for i := range plane {
			plane[i]--
		}
		total += len(plane)
	}
	return total
}

//lanes:compile Either
func either(c *pairOfSlices, second bool) {
	//lanes:simd
	for i := 0; i < c.n; i++ {
		plane := c.left
		if second {
			plane = c.right
		}
		plane[i]--
	}
}

//lanes:compile OwnRow
func ownRow(it esimd.Item, m [][]int32) {
	y := it.GlobalID().X
	//lanes:simd
	for x := 0; x < len(m[y]); x++ {
		m[y][x]++
	}
}

// The loop is versioned for overlap, and its cautious copy is no vector code.
//
//lanes:compile GridStride
func gridStride(it esimd.Item, c *pairOfSlices) {
	for j := it.GlobalID().X; j < c.n; j += it.GlobalRange().X {
		c.left[j] += c.right[j]
	}
}

// The first item may lower the bound.
//
//lanes:compile FirstItem
func firstItem(it esimd.Item, c *signal, out []uint32) {
	if it.GlobalID().X == 0 {
		for k := int32(0); k < c.n; k++ {
			out[0]--
		}
	}
}
