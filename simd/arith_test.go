package simd_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/simd"
)

type (
	namedInt   int32
	namedFloat float32
)

// The tests of each group share these vector types, whose methods are then built once.
func TestEveryElementType(t *testing.T) {
	testElem[int8, [1]int8](t)
	testElem[int8, [256]int8](t)
	testElem[int16, [17]int16](t)
	testElem[namedInt, [8]namedInt](t)
	testElem[int64, [5]int64](t)
	testElem[int, [3]int](t)
	testElem[uint8, [16]uint8](t)
	testElem[uint16, [96]uint16](t)
	testElem[uint32, [31]uint32](t)
	testElem[uint64, [4]uint64](t)
	testElem[uint, [2]uint](t)
	testElem[float32, [8]float32](t)
	testElem[namedFloat, [13]namedFloat](t)
	testElem[float64, [7]float64](t)
	testElem[simd.Float16, [19]simd.Float16](t)
	testElem[simd.BFloat16, [144]simd.BFloat16](t)
	testElem[simd.TFloat32, [3]simd.TFloat32](t)
}

func testElem[T simd.Elem, N simd.Lanes[T]](t *testing.T) {
	trials(t, simd.Vec[T, N]{}, func(r *trial) {
		r.avoidZeroDivisors()
		a, b, c := from[simd.Vec[T, N]](r.a), from[simd.Vec[T, N]](r.b), from[simd.Vec[T, N]](r.c)
		r.checkArithmetic(map[string]any{
			"Add": a.Add(b), "Sub": a.Sub(b), "Mul": a.Mul(b), "Div": a.Div(b), "Min": a.Min(b), "Max": a.Max(b),
			"Neg": a.Neg(), "Abs": a.Abs(), "MulAdd": a.MulAdd(b, c),
			"And": a.And(b), "Or": a.Or(b), "Xor": a.Xor(b), "AndNot": a.AndNot(b), "Not": a.Not(),
			"Sum": a.Sum(), "Product": a.Product(), "MinLane": a.MinLane(), "MaxLane": a.MaxLane(),
			"IfElse": a.IfElse(r.m, b), "Masked": a.Masked(r.m),
			"Clamp": simd.Clamp(a, b, c), "AbsDiff": simd.AbsDiff(a, b),
			"Iota": simd.Iota[simd.Vec[T, N]](a.Lane(0), b.Lane(0)),
		})
		mixed := a.IfElse(r.m, b)
		r.checkComparisons(r.choose(r.a, r.b),
			a.Equal(mixed), a.NotEqual(mixed), a.Less(mixed), a.LessEqual(mixed), a.Greater(mixed), a.GreaterEqual(mixed))
		r.checkMask("ToMask", a.ToMask(), make([]uint64, r.n), -1, 1, unordered)
		checkMemory(r, a, b)
		checkShuffles(r, a, b)
	})
}

func (r *trial) checkArithmetic(got map[string]any) {
	for op, want := range map[string]binaryOp{
		"Add": r.add, "Sub": r.sub, "Mul": r.mul, "Div": r.div, "Min": r.min, "Max": r.max,
		"AbsDiff": func(a, b uint64) uint64 { return r.sub(r.max(a, b), r.min(a, b)) },
	} {
		r.binary(op, got[op], want)
	}
	for op, want := range map[string]binaryOp{
		"And":    func(a, b uint64) uint64 { return a & b },
		"Or":     func(a, b uint64) uint64 { return a | b },
		"Xor":    func(a, b uint64) uint64 { return a ^ b },
		"AndNot": func(a, b uint64) uint64 { return a &^ b },
		"Not":    func(a, _ uint64) uint64 { return a ^ r.ones() },
	} {
		r.exactly(op, got[op], tabulate(r.n, func(i int) uint64 { return want(r.a[i], r.b[i]) }))
	}
	for op, want := range map[string]binaryOp{"Sum": r.add, "Product": r.mul, "MinLane": r.min, "MaxLane": r.max} {
		r.lanes(op, got[op], func(int) uint64 { return foldHalves(r.a, want) })
	}
	r.unary("Neg", got["Neg"], r.neg)
	r.unary("Abs", got["Abs"], r.abs)
	r.lanes("MulAdd", got["MulAdd"], func(i int) uint64 { return r.mulAdd(r.a[i], r.b[i], r.c[i]) })
	r.lanes("Clamp", got["Clamp"], func(i int) uint64 { return r.min(r.max(r.a[i], r.b[i]), r.c[i]) })
	r.lanes("Iota", got["Iota"], func(i int) uint64 { return r.add(r.a[0], r.mul(r.small(i), r.b[0])) })
	r.exactly("IfElse", got["IfElse"], r.choose(r.a, r.b))
	r.exactly("Masked", got["Masked"], r.choose(r.a, make([]uint64, r.n)))
}

func foldHalves(lanes []uint64, op binaryOp) uint64 {
	if len(lanes) == 1 {
		return lanes[0]
	}
	lower := slices.Clone(lanes[:len(lanes)-len(lanes)/2])
	for i, x := range lanes[len(lower):] {
		lower[i] = op(lower[i], x)
	}
	return foldHalves(lower, op)
}

func (r *trial) checkComparisons(w []uint64, eq, ne, lt, le, gt, ge simd.Mask) {
	r.checkMask("Equal", eq, w, 0)
	r.checkMask("NotEqual", ne, w, -1, 1, unordered)
	r.checkMask("Less", lt, w, -1)
	r.checkMask("LessEqual", le, w, -1, 0)
	r.checkMask("Greater", gt, w, 1)
	r.checkMask("GreaterEqual", ge, w, 0, 1)
}

func (r *trial) checkMask(op string, got simd.Mask, w []uint64, orders ...int) {
	words := make([]uint64, 4)
	for i, a := range r.a {
		if slices.Contains(orders, r.order(a, w[i])) {
			words[i/64] |= 1 << (i % 64)
		}
	}
	require.Equal(r.t, simd.MaskOf(r.n, words...), got, op)
}

func (r *trial) checkPrefixSum(got any) {
	want := r.a
	for d := 1; d < r.n; d *= 2 {
		old := want
		want = append(slices.Clone(old[:d]), tabulate(r.n-d, func(i int) uint64 { return r.add(old[i+d], old[i]) })...)
	}
	r.lanes("PrefixSum", got, func(i int) uint64 { return want[i] })
}

func TestMulAddRoundsOnce(t *testing.T) {
	a := simd.Splat[simd.F32x8](1 + 0x1p-12)
	require.Equal(t, simd.Splat[simd.F32x8](1+0x1p-11+0x1p-23), a.MulAdd(a, simd.Splat[simd.F32x8](0x1p-60)))
}

func TestMatMulAdd(t *testing.T) {
	const depth, cols = 3, 4
	trials(t, simd.F32x8{}, func(r *trial) {
		b := r.random(r.rng, depth*cols)
		got := simd.MatMulAdd(from[simd.F32x8](r.c),
			from[simd.Vec[float32, [6]float32]](r.a), from[simd.Vec[float32, [12]float32]](b), cols)
		r.lanes("MatMulAdd", got, func(i int) uint64 {
			sum := r.c[i]
			for k := range depth {
				sum = r.mulAdd(r.a[i/cols*depth+k], b[k*cols+i%cols], sum)
			}
			return sum
		})
	})
	require.Panics(t, func() { simd.MatMulAdd(simd.F32x8{}, simd.F32x8{}, simd.F32x8{}, 4) })
}
