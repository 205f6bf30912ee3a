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

// multiply sets c to a times b. All are n by n, where n is a multiple of 32, and c and a are row-major.
// A panel of b has, for each two rows, each column's pair of elements.
//
//lanes:compile Multiply fast
func multiply(c []float32, a, b []simd.BFloat16, n int) {
	if asm.Active() == asm.AVX512 {
		multiplyTiles(c, a, b, n, 8, 2)
	} else {
		multiplyTiles(c, a, b, n, 4, 1)
	}
}

// multiplyTiles keeps the sums of so many rows and panels in registers.
func multiplyTiles(c []float32, a, b []simd.BFloat16, n, rows, panels int) {
	for j := 0; j < n; j += panels * PanelColumns {
		for i := 0; i < n; i += rows {
			var sums [8][2]simd.F32x16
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
