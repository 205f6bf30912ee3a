package simd

import (
	"github.com/lanes/lanes/internal/fault"
	"github.com/lanes/lanes/internal/shape"
)

// The compiler knows the functions of this file, so that a wrong shape is an error at generation.

// matrixColumns returns cols, if matrices of so many lanes can be multiplied with it.
func matrixColumns(acc, a, b, cols int) int {
	if want := shape.Columns(acc, a, b); want == 0 || cols != want {
		panic(fault.Newf("simd.MatMulAdd", shape.MatrixFormat(acc, a, b), cols))
	}
	return cols
}

// blockRows returns how many rows of width lanes make a block.
func blockRows(op string, lanes, width int) int {
	if lanes%width != 0 {
		panic(fault.Newf(op, shape.BlockFormat, lanes, width))
	}
	return lanes / width
}
