package amd64_test

import (
	"flag"
	"go/token"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/backend/amd64"
	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/legalize/vectortest"
	"github.com/lanes/lanes/gen/internal/test/irtest"
	"github.com/lanes/lanes/internal/isa"
)

var vectorSeed = flag.Uint64("vectorseed", 1, "picks the lengths, shuffles and inputs of TestVectors")

func TestVectors(t *testing.T) {
	for _, tgt := range []*target.Target{amd64.AVX2(), amd64.AVX512()} {
		t.Run(tgt.ISA, func(t *testing.T) { irtest.Run(t, tgt, vectortest.Cases(*vectorSeed)) })
		vectortest.RunBundles(t, tgt, *vectorSeed)
	}
}

// instructions returns how many AVX2 instructions, loads and stores apart, a function of two pointers needs.
func instructions(build func(b *ir.Builder, load func(ir.Type) *ir.Value) []*ir.Value) (n int) {
	f := ir.NewFunc("f", 0)
	b := ir.NewBuilder(f)
	from, to := b.Param(f.Body, ir.Ptr.Scalar()), b.Param(f.Body, ir.Ptr.Scalar())
	for _, x := range build(b, func(t ir.Type) *ir.Value { return b.Load(t, from, b.Int(0)) }) {
		b.Store(to, b.Int(0), x)
	}
	amd64.AVX2().Lower(amd64.AVX2().Legalize(f)).Body.Walk(func(v *ir.Value) {
		if v.Op == ir.Native && v.Name != "view" {
			n++
		}
	})
	return n
}

func TestInterleavedDataSharesItsSteps(t *testing.T) {
	for _, c := range []struct {
		kind                    ir.Kind
		fields, apart, together int
	}{{ir.I8, 2, 6, 4}, {ir.I8, 3, 12, 13}, {ir.I8, 4, 16, 12}, {ir.F32, 2, 4, 4}, {ir.F32, 3, 11, 12}, {ir.F32, 8, 24, 24}} {
		n := 32 / c.kind.Size()
		assert.LessOrEqual(t, instructions(func(b *ir.Builder, load func(ir.Type) *ir.Value) (fields []*ir.Value) {
			records := load(c.kind.Vector(n * c.fields))
			for i := range c.fields {
				fields = append(fields, b.Shuffle(ir.Picks(n, i, c.fields), records))
			}
			return fields
		}), c.apart, c)
		assert.LessOrEqual(t, instructions(func(b *ir.Builder, load func(ir.Type) *ir.Value) []*ir.Value {
			var planes []*ir.Value
			var picks []uint64
			for range c.fields {
				planes = append(planes, load(c.kind.Vector(n)))
			}
			for i := range n {
				picks = append(picks, ir.Picks(c.fields, i, n)...)
			}
			return []*ir.Value{b.Shuffle(picks, planes...)}
		}), c.together, c)
	}
}

func TestFourRegistersNarrowInFourInstructions(t *testing.T) {
	assert.Equal(t, 4, instructions(func(b *ir.Builder, load func(ir.Type) *ir.Value) []*ir.Value {
		return []*ir.Value{b.Convert(ir.NarrowU, ir.I8, load(ir.I32.Vector(32)))}
	}))
}

func TestEachCPUGetsItsFormOfAFastBFloat16Dot(t *testing.T) {
	for _, c := range []struct {
		has, needs isa.Features
		fast       bool
	}{{isa.BF16, isa.BF16, true}, {isa.BF16 | isa.FastGather, isa.BF16, false}, {isa.BF16 | isa.FastGather, isa.FastGather, true}} {
		f := ir.NewFunc("f", 0)
		f.Fast = c.fast
		b := ir.NewBuilder(f)
		at, sums, pairs := b.Param(f.Body, ir.Ptr.Scalar()), ir.F32.Vector(16), ir.I32.Vector(16)
		b.Store(at, b.Int(0), b.Op(ir.DotBF16, sums, b.Load(sums, at, b.Int(0)), b.Load(pairs, at, b.Int(64)), b.Load(pairs, at, b.Int(128))))
		tgt := amd64.AVX512().With(c.has)
		code, err := tgt.Assemble(tgt.Lower(tgt.Legalize(f)), target.Link{Symbol: "f", Line: func(token.Pos) string { return "" }})
		require.NoError(t, err)
		assert.Equal(t, c.needs, code.Needs)
	}
}
