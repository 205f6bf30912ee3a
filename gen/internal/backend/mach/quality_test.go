package mach_test

import (
	"go/token"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/backend/amd64"
	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/ir"
)

var f32 = ir.F32.Scalar()

// sketch is a function of two pointers and a count, in which scalars stand for vectors.
type sketch struct {
	*ir.Builder
	p, q, n *ir.Value
}

func newSketch() sketch {
	f := ir.NewFunc("f", 1)
	b := ir.NewBuilder(f)
	b.Pos = 1
	return sketch{b, b.Param(f.Body, pointer), b.Param(f.Body, pointer), b.Param(f.Body, i64)}
}

func (s sketch) load(t ir.Type, p, i *ir.Value, lane int) *ir.Value {
	return s.OpAux(ir.Load, t, int64(lane*t.Size()), p, s.DoInt(ir.Mul, i, int64(t.Size())))
}

func (s sketch) loads(t ir.Type, n int) (values []*ir.Value) {
	for lane := range n {
		values = append(values, s.load(t, s.q, s.Int(0), lane))
	}
	return values
}

func (s sketch) stores(values []*ir.Value) {
	for i, v := range values {
		s.Store(s.q, s.Int(int64(8*i)), v)
	}
}

func assemble(t *testing.T, tgt *target.Target, f *ir.Func) *target.Code {
	t.Helper()
	require.NoError(t, ir.Verify(f))
	f.Body.Walk(func(v *ir.Value) {
		if v.IsLoop() && v.Mode == ir.Plain { // it stands for a vector loop, and so is not unrolled
			v.Mode = ir.Marked
		}
	})
	code, err := tgt.Assemble(f, target.Link{Symbol: "f", Panic: "raise", Yield: "yield"})
	require.NoError(t, err)
	return code
}

var alignedLoop = regexp.MustCompile(`(?s)PCALIGN \$\d+\n(\w+):\n(.*)`)

// innerLoop returns the mnemonics of the first aligned loop.
func innerLoop(t *testing.T, code *target.Code) string {
	t.Helper()
	t.Log(code.Text)
	match := alignedLoop.FindStringSubmatch(code.Text)
	require.NotNil(t, match)
	var names []string
	for line := range strings.Lines(match[2]) {
		fields := strings.Fields(line)
		if !strings.HasSuffix(fields[0], ":") {
			names = append(names, fields[0])
		}
		if fields[len(fields)-1] == match[1] {
			break
		}
	}
	return strings.Join(names, " ")
}

func TestSaxpyLoopHasNoMoves(t *testing.T) {
	s := newSketch()
	a := s.Param(s.Func.Body, f32)
	s.For(s.Int(0), s.n, 1, nil, func(i *ir.Value, _ []*ir.Value) []*ir.Value {
		s.Store(s.q, s.DoInt(ir.Mul, i, 4), s.Do(ir.FMA, a, s.load(f32, s.p, i, 0), s.load(f32, s.q, i, 0)))
		return nil
	})
	code := assemble(t, amd64.AVX2(), s.Func)
	assert.Regexp(t, `^VMOVSS VFMADD\d+SS VMOVSS ADDQ CMPQ JLT$`, innerLoop(t, code))
	assert.Contains(t, code.Text, "NOFRAME, $0-28")
}

func TestAWideProductTakesOneMultiplyAndTheCarryFlag(t *testing.T) {
	s := newSketch()
	loop := s.For(s.Int(0), s.n, 1, s.loads(i64, 2), func(i *ir.Value, sum []*ir.Value) []*ir.Value {
		x, y := s.load(i64, s.p, i, 0), s.load(i64, s.q, i, 0)
		low := s.Do(ir.Add, sum[0], s.Do(ir.Mul, x, y))
		carry := s.Convert(ir.ZExt, ir.I64, s.Do(ir.LtU, low, sum[0]))
		return []*ir.Value{low, s.Do(ir.Add, s.Do(ir.Add, sum[1], s.Do(ir.MulHiU, x, y)), carry)}
	})
	s.stores(loop.Results)
	body := innerLoop(t, assemble(t, amd64.AVX2(), s.Func))
	assert.Equal(t, 1, strings.Count(body, "MUL"), body)
	assert.Contains(t, body, "ADDQ ADCQ")
	assert.NotContains(t, body, "SET")
}

// The values that wait for the loop to end are spilled outside it.
func TestTwelveAccumulatorsStayInRegisters(t *testing.T) {
	s := newSketch()
	idle := append(s.loads(f32, 20), s.loads(i64, 20)...)
	loop := s.For(s.Int(0), s.n, 1, s.loads(f32, 12), func(i *ir.Value, sums []*ir.Value) []*ir.Value {
		b := []*ir.Value{s.load(f32, s.q, i, 0), s.load(f32, s.q, i, 1)}
		for row := range 6 {
			a := s.load(f32, s.p, i, row)
			for column := range b {
				sums[2*row+column] = s.Do(ir.FMA, a, b[column], sums[2*row+column])
			}
		}
		return sums
	})
	s.stores(append(loop.Results, idle...))
	code := assemble(t, amd64.AVX2(), s.Func)
	assert.Regexp(t, `^VMOVSS VMOVSS (VMOVSS VFMADD231SS VFMADD231SS ){6}ADDQ CMPQ JLT$`, innerLoop(t, code))
	assert.Equal(t, map[token.Pos]int{1: 0}, code.Spills)
}

func TestConstantsThatDoNotFitAreMemoryOperands(t *testing.T) {
	s := newSketch()
	s.For(s.Int(0), s.n, 1, nil, func(i *ir.Value, _ []*ir.Value) []*ir.Value {
		x := s.load(f32, s.p, i, 0)
		sum := s.Do(ir.FMul, x, x)
		for c := range 20 {
			sum = s.Do(ir.FMA, sum, x, s.Float(f32, float64(c+1)))
		}
		s.Store(s.q, s.DoInt(ir.Mul, i, 4), sum)
		return nil
	})
	code := assemble(t, amd64.AVX2(), s.Func)
	assert.Regexp(t, `^VMOVSS VMULSS (VFMADD\d+SS ){20}VMOVSS ADDQ CMPQ JLT$`, innerLoop(t, code))
	assert.Len(t, regexp.MustCompile(`VFMADD\d+SS c`).FindAllString(code.Text, -1), 6)
}

func TestSurplusAccumulatorsCostALoadAndAStoreEach(t *testing.T) {
	s := newSketch()
	loop := s.For(s.Int(0), s.n, 1, s.loads(f32, 20), func(i *ir.Value, sums []*ir.Value) []*ir.Value {
		for k := range sums {
			sums[k] = s.Do(ir.FAdd, sums[k], s.load(f32, s.p, i, k))
		}
		return sums
	})
	s.stores(loop.Results)
	code := assemble(t, amd64.AVX2(), s.Func)
	assert.NotContains(t, innerLoop(t, code), "VMOVAPS")
	assert.LessOrEqual(t, code.Spills[1], 2*5)
}

func TestFlagsBecomeJumpsAndColdCodeLeavesTheLoop(t *testing.T) {
	s := newSketch()
	flag := func(set bool) func() []*ir.Value { return func() []*ir.Value { return []*ir.Value{s.Bool(set)} } }
	loop := s.Loop([]*ir.Value{s.Int(0)}, func(carried []*ir.Value) []*ir.Value {
		i := carried[0]
		s.Rarely(s.Do(ir.LeU, s.n, i), func() []*ir.Value {
			s.OpAux(ir.Panic, ir.Type{}, 3, i, s.n)
			return nil
		}, nil)
		x := s.load(i64, s.p, i, 0)
		s.Exit(s.If(s.Do(ir.And, s.DoInt(ir.LtS, x, 9), s.DoInt(ir.Ne, x, 4)), flag(true), flag(false))[0], i)
		s.Op(ir.Poll, ir.Type{}, s.Int(7))
		return []*ir.Value{s.DoInt(ir.Add, i, 1)}
	})
	s.Func.Body.Out = loop.Results
	assert.Equal(t, "SUBQ JLT ADDQ CMPQ JLS MOVQ CMPQ JGE", innerLoop(t, assemble(t, amd64.AVX2(), s.Func)))
}

func TestOutputIsTheSameEveryTime(t *testing.T) {
	eachTarget(t, func(t *testing.T, tgt *target.Target) {
		for seed := range uint64(4) {
			f := tgt.Lower(tgt.Legalize(randomCase(seed, tgt).Func))
			assert.Equal(t, assemble(t, tgt, f), assemble(t, tgt, f))
		}
	})
}

func BenchmarkLargeFunction(b *testing.B) {
	s := newSketch()
	s.For(s.Int(0), s.n, 1, s.loads(f32, 40), func(i *ir.Value, x []*ir.Value) []*ir.Value {
		for k := range 20_000 {
			x[k%40] = s.Do(ir.FMA, x[(k+7)%40], x[k*k%40], x[k%40])
			if k%20 == 0 {
				s.Rarely(s.DoInt(ir.LeU, i, int64(k)), func() []*ir.Value { s.OpAux(ir.Panic, ir.Type{}, 3, i, s.n); return nil }, nil)
			}
		}
		s.stores(x)
		return x
	})
	for b.Loop() {
		_, err := amd64.AVX2().Assemble(s.Func, target.Link{})
		require.NoError(b, err)
	}
}
