package deadstore

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/internal/groupframe"
)

func TestBytesAreSets(t *testing.T) {
	setOf := func(bits uint16) bytes {
		var spans []span
		for i := range int64(16) {
			if bits>>i&1 != 0 {
				spans = append(spans, span{i, i + 1})
			}
		}
		return joined(spans)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		x, y := uint16(random.Uint32()), uint16(random.Uint32())
		require.Equal(t, setOf(x|y), setOf(x).union(setOf(y)))
		require.Equal(t, setOf(x&^y), setOf(x).without(setOf(y)))
		require.Equal(t, x&y != 0, setOf(x).meets(setOf(y)))
		x, step := x&15|1, 1+random.Int64N(5)
		require.Equal(t, setOf(x|x<<step|x<<(2*step)), setOf(x).repeated(2*step, -step, 3))
	}
}

func TestZeroingGoesOnlyIfNothingSeesIt(t *testing.T) {
	for _, c := range []struct {
		filled, stride int64
		zeroed         bool
	}{{16, 4, false}, {15, 4, true}, {16, 8, true}} {
		f := ir.NewFunc("fill", 0)
		f.Kernel = &ir.Kernel{LocalBytes: 128}
		b := ir.NewBuilder(f)
		out, word := b.Param(f.Body, ir.Ptr.Scalar()), ir.I32.Scalar()
		local := b.OpAux(ir.BoxField, out.Type, int64(groupframe.LocalOffset))
		each := func(n, stride int64, body func(offset *ir.Value)) {
			b.For(b.Int(0), b.Int(n), 1, nil, func(i *ir.Value, _ []*ir.Value) []*ir.Value {
				body(b.DoInt(ir.Mul, i, stride))
				return nil
			})
		}
		each(32, 4, func(at *ir.Value) { b.Store(local, at, b.Const(word, 0)) })
		each(c.filled, c.stride, func(at *ir.Value) { b.Store(local, at, b.Const(word, 1)) })
		each(16, 4, func(at *ir.Value) { b.Store(out, at, b.Load(word, local, at)) })
		assert.Equal(t, c.zeroed, Run(f).Body.Has(func(v *ir.Value) bool { return v.Op == ir.Store && v.Args[2].Is(0) }), "%+v", c)
	}
}
