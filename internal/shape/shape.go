// Package shape has the rules for vectors that hold matrices or pairs, for package simd and the compiler alike.
package shape

import "fmt"

// BlockFormat describes a 2-D block whose rows do not fill it, given its lanes and those of a row.
const BlockFormat = "lane counts disagree: a block of %d lanes is not made of rows of %d"

// PairsFormat describes a vector that is not made of pairs, given its lanes.
const PairsFormat = "lane counts disagree: %d lanes do not make pairs"

// MatricesFormat describes an affine transform without a matrix for every 8 bytes, given the bytes and the matrices.
const MatricesFormat = "lane counts disagree: %d bytes are not 8 for each of %d matrices"

// Columns returns the cols for which the lane counts are rows*cols, rows*depth and depth*cols.
// There is at most one. It returns 0 if there is none.
func Columns(acc, a, b int) int {
	for cols := 1; cols <= acc; cols++ {
		if acc%cols == 0 && b%cols == 0 && a == acc/cols*(b/cols) {
			return cols
		}
	}
	return 0
}

// MatrixFormat describes matrices that cannot be multiplied, given cols.
func MatrixFormat(acc, a, b int) string {
	return fmt.Sprintf("lane counts disagree: %d, %d and %d are not rows*cols, rows*depth and depth*cols with cols = %%d", acc, a, b)
}
