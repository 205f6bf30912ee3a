package arm64_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/backend/arm64"
	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/ir/interp"
	"github.com/lanes/lanes/gen/internal/test/irtest"
)

// form is an expression for which there is a special instruction.
type form struct {
	want  string // in its text
	kind  ir.Kind
	build func(s *source) *ir.Value
}

// source hands out vectors of two registers, each from other memory.
type source struct {
	*ir.Builder
	in   *ir.Value
	kind ir.Kind
	read int
}

func (s *source) lanes() int { return 32 / s.kind.Size() }

func (s *source) load(t ir.Type) *ir.Value {
	s.read += t.Size()
	return s.Load(t, s.in, s.Int(int64(s.read-t.Size())))
}

func (s *source) next() *ir.Value          { return s.load(s.kind.Vector(s.lanes())) }
func (s *source) wide() *ir.Value          { return s.load((s.kind + 1).Vector(s.lanes())) }
func (s *source) widen(op ir.Op) *ir.Value { return s.Convert(op, s.kind+1, s.next()) }

func (f form) testCase() irtest.Case {
	fn := ir.NewFunc(fmt.Sprint(f.want, " ", f.kind), 0)
	b := ir.NewBuilder(fn)
	s := &source{Builder: b, in: b.Param(fn.Body, ir.Ptr.Scalar()), kind: f.kind}
	result := f.build(s)
	b.Store(b.Param(fn.Body, ir.Ptr.Scalar()), b.Int(0), result)
	c, random := irtest.Case{Func: fn}, rand.New(rand.NewPCG(1, 2))
	for range 8 {
		in := irtest.Buffer(f.kind, irtest.Lanes(random, f.kind, s.read/f.kind.Size()))
		c.Inputs = append(c.Inputs, []interp.Value{in, interp.Slice(make([]byte, result.Type.Size()))})
	}
	return c
}

func wideningForms(k ir.Kind, sign string, extend ir.Op) []form {
	product := func(s *source) *ir.Value { return s.Do(ir.Mul, s.widen(extend), s.widen(extend)) }
	difference := func(s *source) *ir.Value { return s.Do(ir.Sub, s.widen(extend), s.widen(extend)) }
	forms := []form{
		{"mull2", k, product},
		{"subl2", k, difference},
		{"mull2", k, func(s *source) *ir.Value { return s.DoInt(ir.Mul, s.widen(extend), 77) }},
		{"addl2", k, func(s *source) *ir.Value { return s.Do(ir.Add, s.widen(extend), s.widen(extend)) }},
		{"addw2", k, func(s *source) *ir.Value { return s.Do(ir.Add, s.widen(extend), s.wide()) }},
		{"subw2", k, func(s *source) *ir.Value { return s.Do(ir.Sub, s.wide(), s.widen(extend)) }},
		{"mlal2", k, func(s *source) *ir.Value { return s.Do(ir.Add, product(s), s.wide()) }},
		{"mlsl2", k, func(s *source) *ir.Value { return s.Do(ir.Sub, s.wide(), product(s)) }},
		{"abdl2", k, func(s *source) *ir.Value { return s.Do(ir.Abs, difference(s)) }},
		{"shll2", k, func(s *source) *ir.Value { return s.DoInt(ir.Shl, s.widen(extend), 3) }},
	}
	if k < ir.I32 {
		forms = append(forms, form{"adalp", k, func(s *source) *ir.Value {
			t := (k + 2).Vector(s.lanes() / 2)
			dot := s.OpAux(ir.DotAdd, t, ir.DotSignedX|ir.DotSignedY, s.Const(t, 0), s.widen(extend), s.widen(extend))
			return s.Do(ir.Add, s.load(t), dot)
		}})
	}
	for i := range forms {
		forms[i].want = sign + forms[i].want
	}
	return forms
}

func integerForms(k ir.Kind) []form {
	narrowed := func(op, shift ir.Op, count int) func(*source) *ir.Value {
		return func(s *source) *ir.Value { return s.Convert(op, k, s.DoInt(shift, s.wide(), int64(count))) }
	}
	onto := func(outer, inner ir.Op) func(*source) *ir.Value {
		return func(s *source) *ir.Value { return s.Do(outer, s.next(), s.DoInt(inner, s.next(), 3)) }
	}
	distance := func(greater, lesser ir.Op) func(*source) *ir.Value {
		return func(s *source) *ir.Value {
			x, y := s.next(), s.next()
			return s.Do(ir.Sub, s.Do(greater, x, y), s.Do(lesser, y, x))
		}
	}
	return []form{
		{"shrn2", k, narrowed(ir.Trunc, ir.ShrU, 3)},
		{"uzp2", k, narrowed(ir.NarrowU, ir.ShrU, k.Bits())},
		{"sqshrn2", k, narrowed(ir.NarrowS, ir.ShrS, 3)},
		{"sqshrun2", k, narrowed(ir.NarrowU, ir.ShrS, k.Bits())},
		{"sqxtun2", k, narrowed(ir.NarrowU, ir.ShrU, 3)},
		{"addhn2", k, func(s *source) *ir.Value {
			return s.Convert(ir.Trunc, k, s.DoInt(ir.ShrS, s.Do(ir.Add, s.wide(), s.wide()), int64(k.Bits())))
		}},
		{"mla", k, onto(ir.Add, ir.Mul)},
		{"mls", k, onto(ir.Sub, ir.Mul)},
		{"usra", k, onto(ir.Add, ir.ShrU)},
		{"ssra", k, onto(ir.Add, ir.ShrS)},
		{"uabd", k, distance(ir.MaxU, ir.MinU)},
		{"sabd", k, distance(ir.MaxS, ir.MinS)},
		{"srhadd", k, func(s *source) *ir.Value {
			flip := func(x *ir.Value) *ir.Value { return s.DoInt(ir.Xor, x, k.MinInt()) }
			return flip(s.Do(ir.AvgU, flip(s.next()), flip(s.next())))
		}},
		{"trn2", k, func(s *source) *ir.Value {
			n := s.lanes() / 2
			picks := make([]uint64, n*n)
			for i := range picks {
				picks[i] = uint64(i%n*n + i/n)
			}
			return s.Do(ir.Neg, s.Shuffle(picks, s.Do(ir.Abs, s.load(k.Vector(n*n)))))
		}},
		{"orn", k, func(s *source) *ir.Value { return s.Do(ir.Or, s.Do(ir.Not, s.next()), s.next()) }},
		{"cmtst", k, func(s *source) *ir.Value {
			return s.Do(ir.Select, s.DoInt(ir.Ne, s.Do(ir.And, s.next(), s.next()), 0), s.next(), s.next())
		}},
		{"ld1r", k, func(s *source) *ir.Value { return s.Do(ir.Add, s.next(), s.Splat(s.load(k.Scalar()), s.lanes())) }},
	}
}

// structureForms take n fields apart and put them together, the last one replaced by a constant.
func structureForms(k ir.Kind, n int) []form {
	build := func(s *source) *ir.Value {
		records, lanes := s.load(k.Vector(n*s.lanes())), s.lanes()
		var fields []*ir.Value
		for i := 1; i < n; i++ {
			fields = append(fields, s.DoInt(ir.Add, s.Shuffle(ir.Picks(lanes, i, n), records), int64(i)))
		}
		picks := make([]uint64, n*lanes)
		for i := range picks {
			picks[i] = uint64(i%n*lanes + i/n)
		}
		return s.Shuffle(picks, append(fields, s.Const(fields[0].Type, -1))...)
	}
	return []form{{fmt.Sprint("ld", n), k, build}, {fmt.Sprint("st", n), k, build}}
}

// runningExtreme is a loop under fast. Adding 1 leaves it quiet NaNs to skip, but none that signals, and no -0.
func runningExtreme(op ir.Op) func(*source) *ir.Value {
	return func(s *source) *ir.Value {
		const trips = 3
		s.Func.Fast = true
		t := s.kind.Vector(s.lanes())
		s.read = trips * t.Size()
		return s.For(s.Int(0), s.Int(int64(s.read)), int64(t.Size()), []*ir.Value{s.Float(t, 2)}, func(i *ir.Value, best []*ir.Value) []*ir.Value {
			return []*ir.Value{s.Do(op, s.Do(ir.FAdd, s.Load(t, s.in, i), s.Float(t, 1)), best[0])}
		}).Results[0]
	}
}

func floatForms(k ir.Kind) []form {
	lane := func(s *source) *ir.Value { return s.Splat(s.Extract(s.Do(ir.FAbs, s.next()), s.lanes()-1), s.lanes()) }
	return []form{
		{`fmla .*\]`, k, func(s *source) *ir.Value { return s.Do(ir.FMA, lane(s), s.next(), s.next()) }},
		{`fmls .*\]`, k, func(s *source) *ir.Value { return s.Do(ir.FMA, s.Do(ir.FNeg, s.next()), lane(s), s.next()) }},
		{`fmul .*\]`, k, func(s *source) *ir.Value { return s.Do(ir.FMul, s.next(), s.Splat(s.load(k.Scalar()), s.lanes())) }},
		{"fmls", k, func(s *source) *ir.Value {
			return s.Do(ir.FMA, s.next(), s.Do(ir.FNeg, s.next()), s.Do(ir.FNeg, s.next()))
		}},
		{"fabd", k, func(s *source) *ir.Value { return s.Do(ir.FAbs, s.Do(ir.FSub, s.next(), s.next())) }},
		{"fmax", k, func(s *source) *ir.Value { x := s.next(); return s.Do(ir.FGreater, s.Float(x.Type, 1), x) }},
		{"fmax", k, func(s *source) *ir.Value {
			s.Func.Fast = true
			x := s.Do(ir.FAdd, s.next(), s.Float(k.Vector(s.lanes()), 1)) // never -0
			return s.Do(ir.FGreater, s.Float(x.Type, 0), x)
		}},
		{"fminnm", k, runningExtreme(ir.FLesser)},
		{"fmaxnm", k, runningExtreme(ir.FGreater)},
		{"(?s)FLDPQ.*FSTPQ", k, func(s *source) *ir.Value { return s.Do(ir.FNeg, s.next()) }},
	}
}

func allForms() []form {
	forms := append(floatForms(ir.F32), floatForms(ir.F64)...)
	for k := ir.I8; k <= ir.I32; k++ {
		forms = append(forms, wideningForms(k, "u", ir.ZExt)...)
		forms = append(forms, wideningForms(k, "s", ir.SExt)...)
		forms = append(forms, integerForms(k)...)
		for n := 2; n <= 4; n++ {
			forms = append(forms, structureForms(k, n)...)
		}
	}
	forms = append(forms, form{"fmaxv", ir.F32, func(s *source) *ir.Value { return s.Splat(s.Reduce(ir.FMax, s.next()), 4) }})
	return append(forms, form{"tbx", ir.I8, func(s *source) *ir.Value {
		return s.Op(ir.Lookup, ir.I8.Vector(s.lanes()), s.load(ir.I8.Vector(128)), s.next())
	}})
}

// TestVectors runs these too.
func TestSpecialInstructionsAreChosen(t *testing.T) {
	tgt := arm64.NEON()
	for _, f := range allForms() {
		fn := f.testCase().Func
		code, err := tgt.Assemble(tgt.Lower(tgt.Legalize(fn)), target.Link{})
		require.NoError(t, err, fn.Name)
		assert.Regexp(t, `\b`+f.want, spellCode(t, code), fn.Name)
	}
}
