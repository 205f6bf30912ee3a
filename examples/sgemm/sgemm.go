// Package sgemm multiplies float32 matrices on one core, with a tile of the result held in registers.
//
// It is an example to copy from, and may change in any release.
package sgemm

import (
	"sync"

	"github.com/lanes/lanes/asm"
	"github.com/lanes/lanes/simd"
)

//go:generate go tool lanes gen

const (
	tileRows = 6 // of two registers each on x86, which leaves three for b and a

	// A block of b this large stays in the second-level cache while all rows of a pass by.
	blockRows = 256
	blockCols = 256
)

type block [blockRows * blockCols]float32

var blocks = sync.Pool{New: func() any { return new(block) }}

// Multiply sets c, m by n, to the product of a, m by k, and b, k by n. All are row-major, and c overlaps neither.
// Each element is a chain of fused multiply-adds in order, so every instruction set gives the same bits.
func Multiply(c, a, b []float32, m, n, k int) {
	if min(m, n, k) < 0 || len(c) != m*n || len(a) != m*k || len(b) != k*n {
		panic("sgemm.Multiply: the lengths do not match the sizes")
	}
	clear(c)
	if m == 0 {
		return
	}
	packed := blocks.Get().(*block)
	defer blocks.Put(packed)
	for p := 0; p < k; p += blockRows {
		for j := 0; j < n; j += blockCols {
			addBlock(c[j:], a[p:], b[p*n+j:], packed, shape{m, min(blockCols, n-j), min(blockRows, k-p), n, k})
		}
	}
}

// shape is the size of a part of the product, and the lengths of whole rows: n in b and c, k in a.
type shape struct{ rows, cols, depth, n, k int }

//lanes:compile addBlock
func addBlockSource(c, a, b []float32, packed *block, s shape) {
	if asm.Active() == asm.AVX512 {
		addTiles[[32]float32](c, a, b, packed, s)
	} else {
		addTiles[[16]float32](c, a, b, packed, s)
	}
}

// addTiles copies b into panels as wide as a tile, so that each is read in one sweep, and then visits the tiles.
func addTiles[N simd.Lanes[float32]](c, a, b []float32, packed *block, s shape) {
	width := simd.Vec[float32, N]{}.Len()
	for p := range s.depth {
		row := b[p*s.n:][:s.cols]
		for j := 0; j < s.cols; j += width {
			v, _ := simd.LoadPart[simd.Vec[float32, N]](row[j:])
			simd.BlockStore(packed[:], j*s.depth+p*width, v)
		}
	}
	for i := 0; i < s.rows; i += tileRows {
		for j := 0; j < s.cols; j += width {
			addTile[N](c[j:], a, packed[j*s.depth:], i, s.cols-j, s)
		}
	}
}

// addTile adds to the tile of c at row top. Past the last row it computes that row again, and stores the same.
func addTile[N simd.Lanes[float32]](c, a, panel []float32, top, cols int, s shape) {
	var sums [tileRows]simd.Vec[float32, N]
	var in, out [tileRows][]float32
	for r := range tileRows {
		i := min(top+r, s.rows-1)
		in[r], out[r] = a[i*s.k:][:s.depth], c[i*s.n:][:cols]
		sums[r], _ = simd.LoadPart[simd.Vec[float32, N]](out[r])
	}
	for p := range s.depth {
		row := simd.BlockLoad[simd.Vec[float32, N]](panel, p*sums[0].Len())
		for r := range tileRows {
			sums[r] = simd.Splat[simd.Vec[float32, N]](in[r][p]).MulAdd(row, sums[r])
		}
	}
	for r := range tileRows {
		sums[r].CopyPart(out[r])
	}
}
