package legalize_test

import (
	"bytes"
	"math"
	"math/bits"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/ir/interp"
	"github.com/lanes/lanes/gen/internal/pass/legalize"
	"github.com/lanes/lanes/gen/internal/pass/legalize/vectortest"
)

// least takes only what every target must, so it needs all the expansions.
func least(r *legalize.Rewriter, v *ir.Value) bool {
	k := v.Type.Kind
	switch v.Op {
	case ir.Shl, ir.ShrU, ir.ShrS:
		return r.Uniform(v.Args[1]) != nil && (v.Op != ir.ShrS || k != ir.I64)
	case ir.Mul:
		return k != ir.I8
	case ir.SToF:
		return v.Args[0].Type.Kind == ir.I32
	case ir.FToS:
		return k == ir.I32
	case ir.Permute:
		return k == ir.I8 && v.Args[0].Type.Lanes <= 16
	}
	return v.Op >= ir.FAdd && v.Op <= ir.FDiv
}

func tablesOf(bytes int) target.Tables {
	return target.Tables{Bytes: [4]int{bytes, bytes, bytes, bytes}}
}

func everything(*legalize.Rewriter, *ir.Value) bool { return true }

// outcome runs f on copies of its buffers, and returns their lanes. All NaNs are made alike.
func outcome(t *testing.T, f *ir.Func, args []interp.Value, floats map[int]ir.Kind) (memory [][]uint64) {
	var copies []interp.Value
	for _, arg := range args {
		if arg.Object != nil {
			arg = interp.Slice(bytes.Clone(arg.Object.Bytes))
		}
		copies = append(copies, arg)
	}
	_, err := interp.Run(f, copies...)
	require.NoError(t, err, f)
	for i, arg := range copies {
		if arg.Object == nil {
			continue
		}
		k := max(floats[i], ir.I8)
		lanes := ir.Unpack(k.Vector(len(arg.Object.Bytes)/k.Size()), arg.Object.Bytes)
		for j, x := range lanes {
			if k.IsFloat() && math.IsNaN(k.Float(x)) {
				lanes[j] = math.MaxUint64
			}
		}
		memory = append(memory, lanes)
	}
	return memory
}

func TestPiecesComputeTheSame(t *testing.T) {
	for i, rules := range []legalize.Rules{
		{VectorBytes: 16, ShuffleBytes: 16, Tables: tablesOf(16), Has: least},
		{VectorBytes: 64, ShuffleBytes: 64, MaskRegisters: true, Tables: tablesOf(128), Has: everything},
	} {
		for _, c := range vectortest.Cases(uint64(i)) {
			legal := legalize.Run(c.Func, rules)
			require.NoError(t, ir.Verify(legal), c.Func)
			legal.Body.Walk(func(v *ir.Value) {
				fits := v.Type.Size() <= rules.VectorBytes && bits.OnesCount(uint(v.Type.Count())) == 1
				require.True(t, fits && (rules.MaskRegisters || v.Type.Kind != ir.Bool || !v.Type.IsVector()), legal)
			})
			stored := map[int]ir.Kind{}
			c.Func.Body.Walk(func(v *ir.Value) {
				for i, p := range c.Func.Body.Params {
					if v.Op.Writes() && v.Args[0] == p {
						stored[i] = v.Args[2].Type.Kind
					}
				}
			})
			for _, args := range c.Inputs[len(c.Inputs)/2-1:] {
				require.Equal(t, outcome(t, c.Func, args, stored), outcome(t, legal, args, stored), "%v%v", c.Func, legal)
			}
		}
	}
}

// count returns how many operations op the function that build makes has once it is legal.
func count(op ir.Op, build func(b *ir.Builder, ptr *ir.Value)) (n int) {
	f := ir.NewFunc("f", 0)
	b := ir.NewBuilder(f)
	build(b, b.Param(f.Body, ir.Ptr.Scalar()))
	legalize.Run(f, legalize.Rules{VectorBytes: 32, ShuffleBytes: 16, Tables: tablesOf(32), Has: everything}).Body.Walk(func(v *ir.Value) {
		if v.Op == op {
			n++
		}
	})
	return n
}

// Reading an index twice would let a racing goroutine change it after its check.
func TestCheckedIndexIsLoadedOnce(t *testing.T) {
	gather := func(checked bool) func(*ir.Builder, *ir.Value) {
		return func(b *ir.Builder, ptr *ir.Value) {
			index := b.Load(ir.I32.Vector(8), ptr, b.Int(0))
			all := b.Const(ir.Bool.Vector(8), 1)
			if checked {
				b.Func.Body.Out = []*ir.Value{b.All(b.DoInt(ir.LtU, index, 9))}
			}
			b.Store(ptr, b.Int(0), b.OpAux(ir.Gather, ir.F64.Vector(8), 8, ptr, b.Int(0), index, all))
		}
	}
	assert.Equal(t, 2, count(ir.Load, gather(false)))
	assert.Equal(t, 1, count(ir.Load, gather(true)))
}

func TestCarriedMaskKeepsTheWidthOfItsLoop(t *testing.T) {
	loop := func(b *ir.Builder, ptr *ir.Value) {
		x, first := b.Load(ir.I32.Vector(32), ptr, b.Int(0)), b.DoInt(ir.Eq, b.Load(ir.I8.Vector(32), ptr, b.Int(0)), 0)
		b.Store(ptr, b.Int(0), b.For(b.Int(0), b.Int(9), 1, []*ir.Value{x, first}, func(_ *ir.Value, in []*ir.Value) []*ir.Value {
			active := b.Do(ir.And, in[1], b.DoInt(ir.LtS, in[0], 100))
			return []*ir.Value{b.Do(ir.Select, active, b.Do(ir.Mul, in[0], x), in[0]), active}
		}).Results[0])
	}
	assert.Equal(t, 4, count(ir.SExt, loop), "once, before the loop")
	assert.Equal(t, 0, count(ir.Trunc, loop))
}
