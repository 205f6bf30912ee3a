package mach_test

import (
	"testing"

	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/ir/interp"
	"github.com/lanes/lanes/gen/internal/test/irtest"
)

// So many values cross so many blocks that the allocator gives the later ones plain intervals.
// The loop also rotates more values than the allocator weighs, which makes one long cycle of moves.
func TestThousandsOfValuesAcrossThousandsOfBlocks(t *testing.T) {
	const invariants, carried, branches = 1500, 200, 600
	f := ir.NewFunc("crowd", 0)
	b := ir.NewBuilder(f)
	seed := b.Param(f.Body, ir.I64.Scalar())
	mix := func(x, y *ir.Value) *ir.Value { return b.Do(ir.Add, b.DoInt(ir.Mul, x, 3), y) }
	values := []*ir.Value{seed}
	for i := range invariants {
		values = append(values, b.DoInt(ir.Xor, seed, int64(i*i+1)))
	}
	loop := b.For(b.Int(0), b.Int(3), 1, values[:carried], func(i *ir.Value, state []*ir.Value) []*ir.Value {
		sum, early := state[0], b.Do(ir.Xor, state[1], i)
		for k := range branches {
			sum = b.If(b.DoInt(ir.LtS, sum, 0), func() []*ir.Value {
				return []*ir.Value{mix(sum, values[invariants-k])}
			}, func() []*ir.Value { return []*ir.Value{mix(sum, early)} })[0]
			sum = b.DoInt(ir.RotL, sum, 7)
		}
		return append([]*ir.Value{sum}, append(state[2:], state[1])...)
	})
	total := seed
	for _, v := range append(values[:invariants-branches], loop.Results...) {
		total = mix(total, v)
	}
	f.Body.Out = []*ir.Value{total}
	eachTarget(t, func(t *testing.T, tgt *target.Target) {
		irtest.Run(t, tgt, []irtest.Case{{Func: f, Inputs: [][]interp.Value{{interp.Int(12345)}, {interp.Int(-7)}}}})
	})
}
