// Package simple holds functions for a test to miscompile.
package simple

import "github.com/lanes/lanes/esimd"

//lanes:compile Sum fast
func sum(x []float32) (s float32) {
	//lanes:simd
	for _, v := range x {
		s += v
	}
	return s
}

type image struct {
	Pixels [][]struct{ R, G uint8 }
}

//lanes:compile Brighten
func brighten(m *image, y int) {
	row := m.Pixels[y]
	for x := range row {
		row[x].G += row[x].R
	}
}

//lanes:compile Rare
func rare(x []int32) (n int32) {
	for _, v := range x {
		if v == 123456789 {
			n += v
		}
	}
	return n
}

//lanes:compile Pick
func pick(out, table []int32, at []int) {
	for i, j := range at {
		out[i] = table[j]
	}
}

//lanes:compile Halve
func halve(x uint32) (n int) {
	for ; x > 1; x >>= 1 {
		n++
	}
	return n
}

//lanes:compile Reverse
func reverse(it esimd.Item, data []int32) {
	tile := esimd.Local[[64]int32](it)
	i, l := it.GlobalID().X, it.LocalID().X
	tile[l] = data[i]
	it.Barrier()
	data[i] = tile[it.TileDim().X-1-l] * data[i]
}
