// Package bfloat16 multiplies matrices of bfloat16, with sums in float32.
package bfloat16

import (
	"github.com/lanes/lanes/asm"
	"github.com/lanes/lanes/simd"
)

// PanelColumns is the width of the panels in which the right factor is stored.
const PanelColumns = 16

type (
	pair  = simd.Vec[simd.BFloat16, [2]simd.BFloat16]
	pairs = simd.Vec[simd.BFloat16, [2 * PanelColumns]simd.BFloat16]
)

// Only AMD's CPUs multiply pairs faster than single floats.
var prefersPairs = func() bool {
	bundles := asm.Bundles()
	return bundles[len(bundles)-1] == "zen4"
}()

// Multiply sets c to a times b. All are n by n, where n is a multiple of 96, and c and a are row-major.
// A panel of b has, for each two rows, each column's pair of elements. Scratch has room for n*(n+32) floats.
func Multiply(c []float32, a, b []simd.BFloat16, n int, scratch []float32) {
	if prefersPairs && asm.Active() == asm.AVX512 {
		ByPairs(c, a, b, n)
	} else {
		ByFloats(c, a, b, n, scratch)
	}
}

// byPairs is Multiply by dot products, in tiles of 8 rows and two panels.
//
//lanes:compile ByPairs fast
func byPairs(c []float32, a, b []simd.BFloat16, n int) {
	const rows, panels = 8, 2
	for j := 0; j < n; j += panels * PanelColumns {
		for i := 0; i < n; i += rows {
			var sums [rows][panels]simd.F32x16
			for k := 0; k < n; k += 2 {
				for r := range rows {
					left := simd.SelectRegion[pairs](simd.BlockLoad[pair](a, (i+r)*n+k), simd.Region{Width: 2, Stride: 1})
					for p := range panels {
						sums[r][p] = simd.DotAddBFloat16(sums[r][p], left, simd.BlockLoad[pairs](b, j*n+(p*n+k)*PanelColumns))
					}
				}
			}
			for r := range rows {
				for p := range panels {
					simd.BlockStore(c, (i+r)*n+j+p*PanelColumns, sums[r][p])
				}
			}
		}
	}
}

// byFloats is Multiply that widens each element once.
//
//lanes:compile ByFloats
func byFloats(c []float32, a, b []simd.BFloat16, n int, scratch []float32) {
	right, left := scratch[:2*PanelColumns*n], scratch[2*PanelColumns*n:][:len(a)]
	for i, x := range a {
		left[i] = x.Float32()
	}
	if asm.Active() == asm.AVX512 {
		multiplyFloats(c, left, b, right, n, 8, 2)
	} else {
		multiplyFloats(c, left, b, right, n, 6, 1)
	}
}

// multiplyFloats widens so many panels of b at a time into right, and keeps the sums of so many rows in registers.
func multiplyFloats(c, a []float32, b []simd.BFloat16, right []float32, n, rows, panels int) {
	width := panels * PanelColumns
	for j := 0; j < n; j += width {
		for k := 0; k < n; k += 2 {
			for p := range panels {
				both := simd.BitCast[simd.U32x16](simd.BlockLoad[pairs](b, j*n+(p*n+k)*PanelColumns))
				simd.BlockStore(right, k*width+p*PanelColumns, simd.BitCast[simd.F32x16](simd.ShiftAllLeft(both, 16)))
				simd.BlockStore(right, (k+1)*width+p*PanelColumns, simd.BitCast[simd.F32x16](both.And(simd.Splat[simd.U32x16](0xffff0000))))
			}
		}
		for i := 0; i < n; i += rows {
			var sums [8][2]simd.F32x16
			for k := range n {
				for r := range rows {
					left := simd.Splat[simd.F32x16](a[(i+r)*n+k])
					for p := range panels {
						sums[r][p] = left.MulAdd(simd.BlockLoad[simd.F32x16](right, k*width+p*PanelColumns), sums[r][p])
					}
				}
			}
			for r := range rows {
				for p := range panels {
					simd.BlockStore(c, (i+r)*n+j+p*PanelColumns, sums[r][p])
				}
			}
		}
	}
}
