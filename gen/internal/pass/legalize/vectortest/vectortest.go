// Package vectortest holds the cases that test a target's vector operations.
package vectortest

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/ir/interp"
	"github.com/lanes/lanes/gen/internal/test/irtest"
)

// calls is how many inputs each case has.
const calls = 6

var (
	ints    = []ir.Kind{ir.I8, ir.I16, ir.I32, ir.I64}
	floats  = []ir.Kind{ir.F32, ir.F64}
	numbers = []ir.Kind{ir.I8, ir.I16, ir.I32, ir.I64, ir.F32, ir.F64}
	lengths = []int{1, 2, 3, 4, 5, 7, 8, 12, 13, 16, 24, 31, 32, 33, 48, 64}
)

// Cases returns every operation on every kind. The seed picks the lengths, the shuffles and the inputs.
func Cases(seed uint64) []irtest.Case {
	s := &suite{Rand: rand.New(rand.NewPCG(seed, 0))}
	for _, add := range []func(){
		s.lanewise, s.counts, s.narrowValues, s.invariants, s.conversions, s.masks, s.control,
		s.shuffles, s.interleavings, s.across, s.tables, s.products, s.accesses, s.indexed,
		s.carryless, s.fields, s.bfloat16Dots, s.compressions,
	} {
		add()
	}
	return s.cases
}

type suite struct {
	*rand.Rand
	cases []irtest.Case
}

func oneOf[T any](s *suite, choices ...T) T { return choices[s.IntN(len(choices))] }

// length returns a number of lanes, now and then a large one.
func (s *suite) length() int {
	if s.IntN(40) == 0 {
		return oneOf(s, 65, 144, 256)
	}
	return oneOf(s, lengths...)
}

// builder makes one case. Each vector has a buffer of its own, and so its own guard pages.
type builder struct {
	*ir.Builder
	*suite
	inputs [calls][]interp.Value
}

func (s *suite) add(build func(b *builder), name ...any) {
	f := ir.NewFunc(strings.TrimSpace(fmt.Sprintln(name...)), 0)
	b := &builder{Builder: ir.NewBuilder(f), suite: s}
	build(b)
	s.cases = append(s.cases, irtest.Case{Func: f, Inputs: b.inputs[:]})
}

func (b *builder) param(t ir.Type, value func(call int) interp.Value) *ir.Value {
	for call := range b.inputs {
		b.inputs[call] = append(b.inputs[call], value(call))
	}
	return b.Param(b.Func.Body, t)
}

// lanes gives each lane of an input from a random one.
type lanes func(call int, random uint64) uint64

func anyLanes(_ int, random uint64) uint64 { return random }

func (b *builder) buffer(t ir.Type, of lanes) *ir.Value {
	return b.param(ir.Ptr.Scalar(), func(call int) interp.Value {
		values := irtest.Lanes(b.Rand, t.Kind, t.Count())
		for i, x := range values {
			values[i] = t.Kind.Wrap(of(call, x))
		}
		return irtest.Buffer(t.Kind, values)
	})
}

// scalar returns a parameter or a Load.
func (b *builder) scalar(k ir.Kind) *ir.Value {
	if k != ir.Bool && b.IntN(2) == 0 {
		return b.Load(k.Scalar(), b.buffer(k.Scalar(), anyLanes), b.Int(0))
	}
	return b.param(k.Scalar(), func(int) interp.Value { return interp.Bits(irtest.Lanes(b.Rand, k, 1)...) })
}

func (b *builder) unknownZero(k ir.Kind) *ir.Value {
	return b.param(k.Scalar(), func(int) interp.Value { return interp.Int(0) })
}

// vectorOf returns a Load, or as often the same lanes from a register, where those beyond them are not 0.
func (b *builder) vectorOf(t ir.Type, of lanes) *ir.Value {
	x := b.Load(t, b.buffer(t, of), b.Int(0))
	if b.IntN(2) == 0 {
		return x
	}
	k := ir.IntKind(t.Kind.Bits())
	ones := b.Splat(b.Do(ir.Not, b.unknownZero(k)), t.Lanes)
	return b.Convert(ir.Bitcast, t.Kind, b.Do(ir.Sub, ones, b.Do(ir.Not, b.Convert(ir.Bitcast, k, x))))
}

func (b *builder) vector(t ir.Type) *ir.Value { return b.vectorOf(t, anyLanes) }

// operand returns a vector, a Splat or a constant.
func (b *builder) operand(t ir.Type) *ir.Value {
	switch b.IntN(6) {
	case 0:
		return b.Splat(b.scalar(t.Kind), t.Lanes)
	case 1:
		return b.Bits(t, oneOf(b.suite, irtest.Edges(t.Kind)...))
	case 2:
		return b.Lanes(t, irtest.Lanes(b.Rand, t.Kind, t.Lanes))
	}
	return b.vector(t)
}

// mask returns a comparison of any width that is all true in one call, all false in another, and nearly so in two more.
func (b *builder) mask(n int) *ir.Value {
	x := b.vectorOf(oneOf(b.suite, ints...).Vector(n), func(call int, _ uint64) uint64 {
		if call < 4 && (call < 2 || b.IntN(n) > 0) {
			return -uint64(call % 2)
		}
		return b.Uint64()
	})
	if b.IntN(3) == 0 {
		return b.Do(ir.LeS, x, b.Splat(b.Do(ir.Not, b.unknownZero(x.Type.Kind)), n))
	}
	return b.DoInt(ir.LtS, x, 0)
}

// check makes x a part of the outcome.
func (b *builder) check(x *ir.Value) {
	if x.Type.Kind == ir.Bool {
		x = b.Convert(oneOf(b.suite, ir.SExt, ir.ZExt), oneOf(b.suite, ints...), x)
	}
	b.Store(b.buffer(x.Type, anyLanes), b.Int(0), x)
}
