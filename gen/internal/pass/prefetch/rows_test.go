package prefetch

import (
	"go/token"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/ir/interp"
)

const jammed = 4

// sumOfBlock builds func(matrix, stride, length, rows), which sums blocks of jammed rows a line at a time.
func sumOfBlock() *ir.Func {
	f := ir.NewFunc("rows", token.NoPos)
	b, i64, line := ir.NewBuilder(f), ir.I64.Scalar(), ir.I8.Vector(cacheLine)
	matrix, stride, length, rows := b.Param(f.Body, ir.Ptr.Scalar()), b.Param(f.Body, i64), b.Param(f.Body, i64), b.Param(f.Body, i64)
	b.Loop([]*ir.Value{b.Int(0)}, func(first []*ir.Value) []*ir.Value {
		b.Exit(b.Do(ir.LeS, rows, first[0]), first[0])
		sum := b.For(b.Int(0), length, cacheLine, []*ir.Value{b.Const(line, 0)}, func(i *ir.Value, carried []*ir.Value) []*ir.Value {
			sum := carried[0]
			for k := range int64(jammed) {
				sum = b.Do(ir.Add, sum, b.Load(line, matrix, b.Do(ir.Add, b.Do(ir.Mul, b.DoInt(ir.Add, first[0], k), stride), i)))
			}
			return []*ir.Value{sum}
		})
		b.Store(matrix, b.Int(0), sum.Results[0])
		return []*ir.Value{b.DoInt(ir.Add, first[0], jammed)}
	}).Mode = ir.Blocks
	return f
}

// linesAsked runs one block of f, and returns the lines beyond it that it asks for.
func linesAsked(t *testing.T, f *ir.Func, stride, length int64) (lines []int64) {
	c := ir.NewCopier(f)
	c.Visit = func(old *ir.Value) {
		switch old.Op {
		case ir.Prefetch: // marks the line's last byte
			c.Store(c.Get(old.Args[0]), c.DoInt(ir.Add, c.Get(old.Args[1]), cacheLine-1), c.Const(ir.I8.Scalar(), 1))
		case ir.Store:
		default:
			c.Copy(old)
		}
	}
	memory := make([]byte, 2*jammed*stride)
	_, err := interp.Run(c.Run(f), interp.Slice(memory), interp.Int(stride), interp.Int(length), interp.Int(jammed))
	require.NoError(t, err)
	for i, marked := range memory {
		if marked != 0 && int64(i) >= jammed*stride {
			lines = append(lines, (int64(i)-jammed*stride)/cacheLine)
		}
	}
	return lines
}

func TestJammedRows(t *testing.T) {
	f := sumOfBlock()
	assert.Same(t, f, JammedRows(f), "the loop is not parallel")
	f.Spread = &ir.Spread{}
	f = JammedRows(f)
	assert.Equal(t, []int64{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19}, linesAsked(t, f, 320, 320), "short rows")
	assert.Equal(t, []int64{0, 1, 2, 3, 10, 11, 12, 13, 20, 21, 22, 23, 30, 31, 32, 33}, linesAsked(t, f, 640, 320), "rows with gaps")
	assert.Equal(t, []int64{0, 1, 2, 3, 64, 65, 66, 67, 128, 129, 130, 131, 192, 193, 194, 195}, linesAsked(t, f, page, page), "long rows")
}
