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

// linesAsked runs one block of f, and returns the least and the greatest line that it asks for, and how many different ones.
func linesAsked(t *testing.T, f *ir.Func, stride, length int64) (least, greatest, count int64) {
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
		if marked == 0 {
			continue
		}
		greatest = int64(i / cacheLine)
		if count == 0 {
			least = greatest
		}
		count++
	}
	return least, greatest, count
}

func TestJammedRows(t *testing.T) {
	f := sumOfBlock()
	assert.Same(t, f, JammedRows(f), "the loop is not parallel")
	f.Spread = &ir.Spread{}
	f = JammedRows(f)
	for name, c := range map[string]struct{ stride, length, least, greatest int64 }{
		"short": {640, 640, 40, 79},
		"gaps":  {1280, 640, 0, 3},
		"long":  {page, page, 0, 3},
	} {
		least, greatest, count := linesAsked(t, f, c.stride, c.length)
		assert.Equal(t, []int64{c.least, c.greatest, c.greatest - c.least + 1}, []int64{least, greatest, count}, name)
	}
}
