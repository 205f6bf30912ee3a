package pipeline_test

import (
	"errors"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/backend/amd64"
	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/ir/interp"
	"github.com/lanes/lanes/gen/internal/pass"
	"github.com/lanes/lanes/gen/internal/pass/vectorize"
	"github.com/lanes/lanes/gen/internal/pass/vectorize/plan"
	"github.com/lanes/lanes/gen/internal/pipeline"
)

// allocated returns the bytes that work allocates. No test of this package runs in parallel.
func allocated(work func()) float64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return float64(after.TotalAlloc - before.TotalAlloc)
}

func (g generated) prepare(t *testing.T, name string) *ir.Func {
	lowered, err := g.lower(name)
	require.NoError(t, err, name)
	prepared, err := pipeline.Prepare(lowered.Func)
	require.NoError(t, err, name)
	return prepared
}

func (g generated) compile(t *testing.T, name string) []vectorize.Report {
	_, reports, err := pipeline.Compile(g.prepare(t, name), amd64.AVX2(), target.Link{Symbol: "f", Panic: "p", Yield: "y"}, nil)
	require.NoError(t, err, name)
	return reports
}

func TestAllocationGrowsWithSize(t *testing.T) {
	const small, factor = 80, 5
	bodies := map[string]string{}
	for name, shape := range shapes {
		bodies[name], bodies[name+"Large"] = shape(small), shape(factor*small)
	}
	g := generate(t, bodies)
	for name := range shapes {
		growth := allocated(func() { g.compile(t, name+"Large") }) / allocated(func() { g.compile(t, name) })
		assert.Less(t, growth, 1.5*factor, name)
	}
}

// Work that allocates nothing grows with the depth of each operation.
func TestLongChainsStayShallowAndRight(t *testing.T) {
	const n = 300
	bodies := map[string]string{}
	for _, name := range []string{"switch", "elseIf", "returns", "continues"} {
		bodies[name] = shapes[name](n)
	}
	g := generate(t, bodies)
	for name := range bodies {
		f, depth := g.prepare(t, name), 0
		f.Body.Walk(func(v *ir.Value) { depth = max(depth, v.Region.Depth) })
		assert.Less(t, depth, 40, name)
		for v := range int32(n) {
			require.Equal(t, v*(v+1), run(t, f, v), "%s of %d", name, v)
		}
		assert.EqualValues(t, -1, run(t, f, n), name)
	}
}

func run(t *testing.T, f *ir.Func, v int32) int32 {
	y, one := interp.Slice(make([]int32, 1)), interp.Int(1)
	results, err := interp.Run(f, interp.Bits(uint64(v)), y, one, one, y, one, one)
	require.NoError(t, err)
	return int32(results[0].Int())
}

func TestLongChainsKeepTheirMeaning(t *testing.T) {
	g := generate(t, map[string]string{
		"delayLine": shapes["delayLine"](50),
		// The address is taken in one run of the chain and used in a later one.
		"address": "p := &s\nif v == 0 { return 0 }\np = &[]int32{v}[0]\n" + repeat(100, "if v == @ { return 0 }\n") + "s = *p + 1",
	})
	assert.EqualValues(t, 9, run(t, g.prepare(t, "delayLine"), 60))
	assert.EqualValues(t, 201, run(t, g.prepare(t, "address"), 200))
}

func TestLimitsAreRefusedWithAPosition(t *testing.T) {
	g := generate(t, map[string]string{
		"large":    "var a [64]int32\n" + repeat(4000, "if x[#] > s { a = [64]int32(y[#:]) }\n") + "s = a[0]",
		"branches": repeat(1001, "if s != # {\ns *= 3\n") + strings.Repeat("}\n", 1001),
		"loops":    repeat(201, "for range v {\ns *= 3\n") + strings.Repeat("}\n", 201),
	})
	for name, want := range map[string]string{"large": "too large", "branches": "nests too deeply", "loops": "nests too deeply"} {
		_, err := g.lower(name)
		refusal, ok := errors.AsType[*ir.Error](err)
		require.True(t, ok, "%s: %v", name, err)
		assert.Contains(t, refusal.Message, want)
		assert.Greater(t, g.Fset().Position(refusal.Pos).Line, 200, name)
	}
}

func TestALoopPastTheQuotaStaysScalar(t *testing.T) {
	const update = "if x[i+#] > s { y[i] = # }\n"
	g := generate(t, map[string]string{"small": marked(repeat(5, update)), "large": marked(repeat(200, update))})
	assert.Greater(t, g.compile(t, "small")[0].Lanes, 1)
	report := g.compile(t, "large")[0]
	assert.Equal(t, 1, report.Lanes)
	assert.Equal(t, []plan.Note{{Pos: report.Pos, Kind: plan.TooLarge}}, report.Notes)
}

func TestAPassThatGrowsAFunctionTooFarIsStopped(t *testing.T) {
	grow := func(f *ir.Func) *ir.Func {
		b := ir.NewBuilder(f)
		b.Pos = 7
		for range 1 << 20 {
			b.Alloca(1)
		}
		return f
	}
	_, err := pass.Apply(ir.NewFunc("f", 1), []pass.Pass{{Name: "grow", Run: grow}})
	refusal, ok := errors.AsType[*ir.Error](err)
	require.True(t, ok, "%v", err)
	assert.Contains(t, refusal.Message, "grows too large")
	assert.EqualValues(t, 7, refusal.Pos)
}

func TestConditionsThatShareTheirPartsArePricedInTime(t *testing.T) {
	body := "a, b := v > 0, v < 9\n" + repeat(60, "a, b = a != (b && x[i+#] > 0), b != (a || x[i+#] > 7)\n") + "if a { s = 1 }"
	assert.NotEmpty(t, generate(t, map[string]string{"flags": "for i, v := range x[60:] {\n" + body + "\ny[i] = s\ns = 0\n}"}).compile(t, "flags"))
}
