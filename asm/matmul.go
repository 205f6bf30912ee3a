package asm

import (
	"math/bits"
	"sync"
	"unsafe"

	"github.com/lanes/lanes/internal/fault"
	"github.com/lanes/lanes/simd/vmath"
)

// A tile of c stays in registers, a panel of b in the first-level cache, and a block of a in the second.
const (
	tileRows    = 6
	maxTileCols = 32
	blockDepth  = 256
	blockRows   = 43 * tileRows
)

// matMulScratch is too large to clear on every call. The heap aligns it to a cache line.
type matMulScratch struct {
	panel [blockDepth * maxTileCols]float32
	edge  [tileRows * maxTileCols]float32
}

var matMulScratches = sync.Pool{New: func() any { return new(matMulScratch) }}

// MatMul sets c, which has m rows and n columns, to the product of a (m by k) and b (k by n).
// All three are dense and row-major, and c may not overlap the others. It uses one core.
//
// Each element starts at 0 and takes its k terms in order, each by a fused multiply-add.
func MatMul(c, a, b []float32, m, n, k int) {
	checkShape("c has %d elements, and m*n is %d", len(c), m, n)
	checkShape("a has %d elements, and m*k is %d", len(a), m, k)
	checkShape("b has %d elements, and k*n is %d", len(b), k, n)
	fault.Check(!overlap(c, a) && !overlap(c, b), "asm.MatMul", "c overlaps a or b", 0, 0)
	if k == 0 || len(c) == 0 {
		clear(c)
		return
	}
	if len(c) <= fewProducts && len(c)*k <= fewProducts {
		multiplyDirectly(c, a, b, m, n, k)
		return
	}
	scratch := matMulScratches.Get().(*matMulScratch)
	multiplyBlocks(c, a, b, m, n, k, scratch)
	matMulScratches.Put(scratch)
}

func checkShape(cause string, length, rows, cols int) {
	over, size := bits.Mul(uint(rows), uint(cols))
	fault.Check(rows|cols|int(size) >= 0 && over == 0, "asm.MatMul", "no matrix is %d by %d", rows, cols)
	fault.Check(length == int(size), "asm.MatMul", cause, length, int(size))
}

func overlap(x, y []float32) bool {
	if len(x) == 0 || len(y) == 0 {
		return false
	}
	return uintptr(unsafe.Pointer(&x[0])) <= uintptr(unsafe.Pointer(&y[len(y)-1])) &&
		uintptr(unsafe.Pointer(&y[0])) <= uintptr(unsafe.Pointer(&x[len(x)-1]))
}

// fewProducts is as many as take less time one by one than packing a panel and filling a tile.
const fewProducts = 96

//lanes:compile multiplyDirectly
func smallMatMul(c, a, b []float32, m, n, k int) {
	for i := range m {
		row, out := a[i*k:][:k], c[i*n:][:n]
		for j := range out {
			var sum float32
			//lanes:simd 1
			for p, x := range row {
				sum = vmath.FMA(x, b[p*n+j], sum)
			}
			out[j] = sum
		}
	}
}

// tileCols is two registers on x86 and four on NEON. The results do not depend on it.
func tileCols() int {
	if Active() == AVX512 {
		return maxTileCols
	}
	return maxTileCols / 2
}

//lanes:compile multiplyBlocks
func matMul(c, a, b []float32, m, n, k int, s *matMulScratch) {
	width := tileCols()
	for p := 0; p < k; p += blockDepth {
		depth := min(blockDepth, k-p)
		for top := 0; top < m; top += blockRows {
			for j := 0; j < n; j += width {
				cols := min(width, n-j)
				pack(s.panel[:], b[p*n+j:], width, n, depth, cols)
				for i := top; i < min(top+blockRows, m); i += tileRows {
					rows := min(tileRows, m-i)
					out, stride := c[i*n+j:], n
					if cols < width {
						pack(s.edge[:], out, width, n, rows, cols)
						out, stride = s.edge[:], width
					}
					multiplyTile(out, a[i*k+p:], &s.panel, stride, k, rows, width, depth, p > 0)
					if cols < width {
						unpack(c[i*n+j:], s.edge[:], n, width, rows, cols)
					}
				}
			}
		}
	}
}

// pack copies a rectangle into rows of width elements, padded with zeros.
func pack(dst, src []float32, width, stride, rows, cols int) {
	for r := range rows {
		var row [maxTileCols]float32
		if cols == width {
			moveRow(row[:width], src[r*stride:])
			moveRow(dst[r*width:][:width], row[:])
			continue
		}
		moveRow(dst[r*width:][:width], row[:])
		moveRow(dst[r*width:][:cols], src[r*stride:])
	}
}

func unpack(dst, src []float32, stride, width, rows, cols int) {
	for r := range rows {
		moveRow(dst[r*stride:][:cols], src[r*width:])
	}
}

func moveRow(dst, src []float32) {
	src = src[:len(dst)] // or the loop would need a second copy, which fails in the middle
	//lanes:simd
	for j := range dst {
		dst[j] = src[j]
	}
}

// multiplyTile sets a tile of c to the product of some rows of a and a panel, or with resume adds to it.
// A short tile repeats its last row.
func multiplyTile(c, a []float32, panel *[blockDepth * maxTileCols]float32, cStride, aStride, rows, width, depth int, resume bool) {
	var tile [tileRows][maxTileCols]float32
	var left [tileRows][]float32
	for r := range tileRows {
		left[r] = a[min(r, rows-1)*aStride:][:depth]
		if resume {
			moveRow(tile[r][:width], c[min(r, rows-1)*cStride:])
		}
	}
	for p := range depth {
		for r := range tileRows {
			x := left[r][p]
			//lanes:simd
			for j := range width {
				tile[r][j] = vmath.FMA(x, panel[p*width+j], tile[r][j])
			}
		}
	}
	for r := range tileRows {
		moveRow(c[min(r, rows-1)*cStride:][:width], tile[r][:])
	}
}
