package front

import (
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/internal/shape"
)

// shapeIntrinsics are the checks that simd's derived functions make. Their lane counts are constants.
var shapeIntrinsics = map[string]intrinsic{"matrixColumns": matrixColumns, "blockRows": blockRows}

func (c *call) count(i int) int {
	n, _ := c.arg(i).Int()
	return int(n)
}

// matrixColumns gives a constant even for a variable, since only one number fits the lane counts.
func matrixColumns(l *lowerer, c *call) []*ir.Value {
	acc, a, b, cols := c.count(0), c.count(1), c.count(2), c.arg(3)
	want, format := int64(shape.Columns(acc, a, b)), shape.MatrixFormat(acc, a, b)
	switch given, fixed := cols.Int(); {
	case fixed && (want == 0 || given != want):
		l.reject(format, given)
	case want == 0:
		l.reject("lane counts disagree: %d, %d and %d are not rows*cols, rows*depth and depth*cols with any cols", acc, a, b)
	}
	l.check(fault("simd.MatMulAdd: "+format), l.DoInt(ir.Eq, cols, want), cols, l.Int(0))
	return values(l.Int(want))
}

func blockRows(l *lowerer, c *call) []*ir.Value {
	lanes, width := c.count(1), c.count(2)
	if lanes%width != 0 {
		l.reject(shape.BlockFormat, lanes, width)
	}
	return values(l.Int(int64(lanes / width)))
}
