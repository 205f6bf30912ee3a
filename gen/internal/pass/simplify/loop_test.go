package simplify_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
)

func TestFinalCounterOfConstantLoopFolds(t *testing.T) {
	for _, c := range []struct{ start, end, step, final int64 }{
		{0, 4097, 128, 4224}, {0, 4096, 128, 4096}, {-1000, 1, 3, 2}, {9, 5, 4, 9},
	} {
		f := ir.NewFunc("clear", 0)
		b := ir.NewBuilder(f)
		memory := b.Param(f.Body, ir.Ptr.Scalar())
		loop := b.For(b.Int(c.start), b.Int(c.end), c.step, nil, func(i *ir.Value, _ []*ir.Value) []*ir.Value {
			b.Store(memory, i, b.Const(ir.I8.Scalar(), 0))
			return nil
		})
		f.Body.Out = []*ir.Value{loop.Final}
		final, constant := simplify.Run(f).Body.Out[0].Int()
		require.True(t, constant, "%+v", c)
		require.Equal(t, c.final, final)
	}
}
