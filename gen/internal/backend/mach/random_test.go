package mach_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lanes/lanes/gen/internal/backend/mach"
	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/ir/interp"
	"github.com/lanes/lanes/gen/internal/test/irtest"
)

var programs = flag.Int("programs", 24, "how many random programs to run on each target")

const bufferBytes = 256

// author writes a random program that has many values live at once, across all kinds of control flow.
type author struct {
	*ir.Builder
	*rand.Rand
	types []ir.Type
	scope map[ir.Type][]*ir.Value
	width int // the most values that a region gives
}

func oneOf[T any](a *author, choices ...T) T { return choices[a.IntN(len(choices))] }

func (a *author) pick(t ir.Type) *ir.Value {
	if t != pointer && a.IntN(8) == 0 {
		return a.Const(t, oneOf[int64](a, 0, 1, -1, a.Int64()))
	}
	return oneOf(a, a.scope[t]...)
}

func (a *author) picks(types []ir.Type) (values []*ir.Value) {
	for _, t := range types {
		values = append(values, a.pick(t))
	}
	return values
}

func (a *author) learn(values ...*ir.Value) {
	for _, v := range values {
		a.scope[v.Type] = append(slices.Clip(a.scope[v.Type]), v)
	}
}

func (a *author) someTypes() (types []ir.Type) {
	for range a.IntN(a.width) {
		types = append(types, oneOf(a, a.types...))
	}
	return append(types, pointer)
}

func (a *author) condition() *ir.Value {
	switch a.IntN(6) {
	case 0:
		return a.Do(oneOf(a, ir.And, ir.Or, ir.AndNot), a.condition(), a.condition())
	case 1:
		return a.Do(ir.Not, a.condition())
	case 2:
		return a.Do(oneOf(a, ir.FLt, ir.FEq, ir.FNe), a.pick(ir.F64.Scalar()), a.pick(ir.F64.Scalar()))
	}
	return a.Do(oneOf(a, ir.LtS, ir.LeU), a.pick(i64), a.pick(i64))
}

// place returns a pointer that may be outside its object, and an offset that leads back into it.
// Floats keep to the second half of an object, where no integer sees the bits of a NaN.
func (a *author) place(t ir.Type) (p, offset *ir.Value) {
	p, offset = a.pick(pointer), a.DoInt(ir.And, a.pick(i64), 56)
	if t.Kind.IsFloat() {
		offset = a.DoInt(ir.Add, offset, bufferBytes/2)
	}
	if a.IntN(2) == 0 {
		away := a.DoInt(ir.And, a.pick(i64), 0xffff)
		p, offset = a.Op(ir.PtrAdd, pointer, p, away), a.Do(ir.Sub, offset, away)
	}
	return p, offset
}

func (a *author) arithmetic() {
	t := oneOf(a, a.types...)
	switch {
	case t.Kind.IsFloat() && a.IntN(2) == 0:
		a.learn(a.Do(ir.FMA, a.pick(t), a.pick(t), a.pick(t)))
	case t.Kind.IsFloat():
		a.learn(a.Do(oneOf(a, ir.FAdd, ir.FSub, ir.FMul), a.pick(t), a.pick(t)))
	case t.IsVector():
		a.learn(a.Do(oneOf(a, ir.Add, ir.Sub, ir.Xor, ir.Mul), a.pick(t), a.pick(t)))
	case a.IntN(8) == 0: // a product's halves, and a carry
		x, y := a.pick(t), a.pick(t)
		low := a.Do(oneOf(a, ir.Mul, ir.Add), x, y)
		carry := a.Convert(ir.ZExt, t.Kind, a.Do(ir.LtU, low, x))
		a.learn(low, a.Do(oneOf(a, ir.Add, ir.Sub), a.Do(ir.MulHiU, y, x), carry))
	default:
		op := oneOf(a, ir.Add, ir.Add, ir.Sub, ir.Xor, ir.Mul, ir.MulHiU, ir.MulHiS, ir.RotL, ir.MinS, ir.DivS, ir.RemU)
		a.learn(apply(a.Builder, op, t.Kind, a.pick(t), a.pick(t)))
	}
}

// nested returns a region's outputs after some statements, and forgets its values.
func (a *author) nested(depth int, params []*ir.Value, out []ir.Type, also func()) []*ir.Value {
	outer := maps.Clone(a.scope)
	defer func() { a.scope = outer }()
	a.learn(params...)
	a.statements(depth-1, a.IntN(a.width))
	if also != nil {
		also()
		a.statements(depth-1, a.IntN(3))
	}
	return a.picks(out)
}

// flagged adds an If whose first result is a flag that is constant on some paths.
func (a *author) flagged(depth int, types []ir.Type) []*ir.Value {
	arm := func() []*ir.Value {
		if depth > 1 && a.IntN(3) == 0 {
			return a.flagged(depth-1, types)
		}
		out := a.nested(depth, nil, types, nil)
		return append([]*ir.Value{oneOf(a, a.Bool(true), a.Bool(false), a.condition())}, out...)
	}
	return oneOf(a, a.If, a.If, a.Rarely)(a.condition(), arm, arm)
}

func (a *author) loop(depth int) {
	types := a.someTypes()
	exit := func(cond *ir.Value, extra ...*ir.Value) { a.Exit(cond, append(a.picks(types), extra...)...) }
	if a.IntN(3) == 0 {
		a.learn(a.Loop(append(a.picks(types), a.Builder.Int(0)), func(carried []*ir.Value) []*ir.Value {
			trips := carried[len(types)]
			out := a.nested(depth, carried, types, func() { exit(a.DoInt(ir.Eq, trips, 2), trips) })
			return append(out, a.DoInt(ir.Add, trips, 1))
		}).Results...)
		return
	}
	end := a.DoInt(ir.And, a.pick(i64), 3)
	loop := a.For(a.Builder.Int(0), end, 1, a.picks(types), func(i *ir.Value, carried []*ir.Value) []*ir.Value {
		return a.nested(depth, append(carried, i), types, oneOf(a, nil, func() {
			results := a.flagged(depth-1, a.someTypes())
			a.learn(results[1:]...)
			exit(results[0])
		}))
	})
	a.learn(append(loop.Results, loop.Final)...)
}

func (a *author) statements(depth, n int) {
	for range n {
		t := oneOf(a, a.types...)
		switch roll := a.IntN(40); {
		case roll < 3:
			p, offset := a.place(t)
			a.statements(0, a.IntN(3))
			a.learn(a.Load(t, p, offset))
		case roll < 6:
			p, offset := a.place(t)
			a.statements(0, a.IntN(3))
			a.Store(p, offset, a.pick(t))
		case roll < 8:
			a.Op(ir.Poll, ir.Type{}, oneOf(a, a.Builder.Int(mach.Fuel/2), a.DoInt(ir.And, a.pick(i64), 1<<18-1)))
		case roll < 10:
			t = oneOf(a, t, pointer)
			a.learn(a.Do(ir.Select, a.condition(), a.pick(t), a.pick(t)))
		case roll < 11:
			a.Rarely(a.DoInt(ir.Eq, a.DoInt(ir.And, a.pick(i64), 511), 77), func() []*ir.Value {
				a.OpAux(ir.Panic, ir.Type{}, a.Int64N(9), a.pick(i64), a.pick(i64))
				return nil
			}, nil)
		case roll < 14 && depth > 0:
			a.loop(depth)
		case roll < 16 && depth > 0:
			results, types := a.flagged(depth, a.someTypes()), a.someTypes()
			a.learn(results[1:]...)
			arm := func() []*ir.Value { return a.nested(depth, nil, types, nil) }
			a.learn(a.If(results[0], arm, arm)...)
		default:
			a.arithmetic()
		}
	}
}

func randomCase(seed uint64, tgt *target.Target) irtest.Case {
	f := ir.NewFunc(fmt.Sprint("seed ", seed), 0)
	a := &author{Builder: ir.NewBuilder(f), Rand: rand.New(rand.NewPCG(seed, 0)), scope: map[ir.Type][]*ir.Value{}}
	a.types = []ir.Type{i64, i64, ir.I32.Scalar(), ir.F64.Scalar(), ir.F64.Scalar()}
	if seed%2 == 1 {
		a.types = append(a.types, ir.I32.Vector(tgt.VectorBytes/4), ir.I32.Vector(tgt.VectorBytes/4))
	}
	a.width = oneOf(a, 4, 8, 12, 3*tgt.VectorRegisters)
	first := a.Param(f.Body, pointer)
	a.learn(first, a.Param(f.Body, pointer), a.Param(f.Body, i64), a.Param(f.Body, ir.F64.Scalar()), a.Alloca(bufferBytes))
	local := a.scope[pointer][2]
	for at := int64(0); at < bufferBytes; at += 8 {
		t := a.types[at/(bufferBytes/2)*3]
		a.Store(local, a.Builder.Int(at), a.Load(t, first, a.Builder.Int(at)))
	}
	for range a.width {
		for _, t := range a.types {
			p, offset := a.place(t)
			a.learn(a.Load(t, p, offset))
		}
	}
	a.statements(min(3, 60/a.width+1), 20)
	a.Op(ir.Poll, ir.Type{}, a.Builder.Int(mach.Fuel+1))
	results := a.Param(f.Body, pointer)
	for i := range int64(2 * a.width) {
		a.Store(results, a.Builder.Int(64*i), a.pick(oneOf(a, a.types...)))
	}
	f.Body.Out = []*ir.Value{a.Load(i64, local, a.Builder.Int(8))}
	c := irtest.Case{Func: f}
	for range 3 {
		c.Inputs = append(c.Inputs, []interp.Value{
			a.buffer(), a.buffer(), interp.Int(a.Int64()), interp.Float64(a.NormFloat64()), interp.Slice(make([]byte, 128*a.width)),
		})
	}
	return c
}

func (a *author) buffer() interp.Value {
	lanes := make([]uint64, bufferBytes/8)
	for i := range lanes {
		lanes[i] = a.Uint64()
		if i >= len(lanes)/2 {
			lanes[i] = ir.F64.FloatBits(a.NormFloat64())
		}
	}
	return interp.Slice(lanes)
}

func TestRandomPrograms(t *testing.T) {
	eachTarget(t, func(t *testing.T, tgt *target.Target) {
		var cases []irtest.Case
		for seed := range uint64(*programs) {
			cases = append(cases, randomCase(seed, tgt))
		}
		irtest.Run(t, tgt, cases)
	})
}
