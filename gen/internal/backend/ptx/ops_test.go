package ptx

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/test/irtest"
)

var (
	numbers  = []ir.Kind{ir.I8, ir.I16, ir.I32, ir.I64, ir.F32, ir.F64}
	allKinds = append([]ir.Kind{ir.Bool}, numbers...)
	random   = rand.New(rand.NewPCG(1, 2))
)

func (s *sample) any(t ir.Type) *ir.Value {
	if t.Kind == ir.Bool {
		return s.below(t, 2)
	}
	return s.input(t, irtest.Lanes(random, t.Kind, s.items()*t.Count()))
}

func (s *sample) below(t ir.Type, limit uint64) *ir.Value {
	lanes := make([]uint64, s.items()*t.Count())
	for i := range lanes {
		lanes[i] = random.Uint64N(limit)
	}
	return s.input(t, lanes)
}

// wellTyped reports whether op takes operands of kind from and gives a to.
func wellTyped(op ir.Op, from, to ir.Kind) bool {
	if from == ir.Bool && op > ir.Ne && op.IsCompare() {
		return false
	}
	b := ir.NewBuilder(ir.NewFunc("", 0))
	b.Op(op, to.Scalar(), each(op.Arity(), func(int) *ir.Value { return b.Param(b.Func.Body, from.Scalar()) })...)
	return ir.Verify(b.Func) == nil
}

// TestLanewise applies every operation to pairs of edge values.
func TestLanewise(t *testing.T) {
	var samples []*sample
	for _, from := range allKinds {
		edges := irtest.Edges(from)
		n := min(len(edges)*len(edges)+40, 600)
		xs, ys := irtest.Lanes(random, from, n), irtest.Lanes(random, from, n)
		for i := range min(n, len(edges)*len(edges)) {
			xs[i], ys[i] = edges[i%len(edges)], edges[(i/len(edges)+i)%len(edges)]
		}
		s := newSample(from.String(), int64(n))
		x, y, z := s.input(from.Scalar(), xs), s.input(from.Scalar(), ys), s.any(from.Scalar())
		s.output(s.Do(ir.Select, s.any(ir.Bool.Scalar()), x, y))
		if from.IsFloat() { // These two are exact on the bits of a NaN.
			s.output(s.Convert(ir.Bitcast, ir.IntKind(from.Bits()), s.Do(ir.FAbs, x)))
			s.output(s.Convert(ir.Bitcast, ir.IntKind(from.Bits()), s.Do(ir.FNeg, x)))
		}
		for op := ir.Add; op <= ir.F32ToF16; op++ {
			for _, to := range allKinds {
				if op != ir.Select && op != ir.Length && wellTyped(op, from, to) {
					s.output(s.defined(op, to, x, y, z))
				}
			}
		}
		samples = append(samples, s)
	}
	check(t, samples)
}

// defined applies op, keeping clear of the operands for which it has no one result.
func (s *sample) defined(op ir.Op, to ir.Kind, x, y, z *ir.Value) *ir.Value {
	switch {
	case op.IsDivision():
		y = s.Do(ir.Select, s.DoInt(ir.Eq, y, 0), s.Const(y.Type, 3), y)
	case op == ir.F32ToF16:
		x = s.Do(ir.Select, s.Do(ir.FEq, x, x), x, s.Float(x.Type, 1))
	}
	return s.Op(op, to.Scalar(), values(x, y, z)[:op.Arity()]...)
}

func TestConstantOperands(t *testing.T) {
	var samples []*sample
	for _, k := range numbers[:4] {
		s := newSample(k.String(), 64)
		x := s.any(k.Scalar())
		for _, op := range []ir.Op{ir.DivS, ir.DivU, ir.RemS, ir.Shl, ir.ShrS, ir.RotL, ir.Mul, ir.LtU, ir.LtS, ir.MaxS} {
			for _, c := range []int64{1, 7, 33, -1, -100, k.MinInt()} {
				s.output(s.DoInt(op, x, c))
			}
		}
		samples = append(samples, s)
	}
	check(t, samples)
}

// TestNarrowedInts computes on I64 values whose ranges fit 32 bits, and on some that just do not.
func TestNarrowedInts(t *testing.T) {
	var samples []*sample
	for i := range 4 {
		s := newSample(fmt.Sprint("operand ", i), 100)
		operands := values(s.item, s.Convert(ir.SExt, ir.I64, s.any(ir.I16.Scalar())),
			s.Convert(ir.SExt, ir.I64, s.any(i32)), s.Convert(ir.ZExt, ir.I64, s.any(i32)))
		s.output(s.Convert(ir.SToF, ir.F32, operands[i]))
		for _, y := range operands {
			for op := ir.Add; op <= ir.LeU; op++ {
				if to := map[bool]ir.Kind{true: ir.Bool, false: ir.I64}[op.IsCompare()]; op != ir.Length && wellTyped(op, ir.I64, to) {
					s.output(s.defined(op, to, operands[i], y, nil))
				}
			}
		}
		samples = append(samples, s)
	}
	check(t, samples)
}

func TestVectors(t *testing.T) {
	var samples []*sample
	for _, k := range numbers {
		for _, n := range []int{3, 8} {
			vector := k.Vector(n)
			s := newSample(vector.String(), 20)
			x, y, mask := s.any(vector), s.any(vector), s.any(vector.With(ir.Bool))
			add := map[bool]ir.Op{true: ir.FAdd, false: ir.Add}[k.IsFloat()]
			for _, v := range values(
				s.Do(ir.Select, mask, x, s.Do(add, x, y)), s.Reduce(add, x),
				s.Shuffle([]uint64{1, ir.Zero, uint64(n + 2), 0}, x, y), s.OpAux(ir.Insert, vector, 1, x, s.Extract(y, 2)),
				s.Op(ir.Permute, vector, x, s.below(vector.With(ir.I16), uint64(n))),
				s.Op(ir.Bitcast, ir.I8.Vector(vector.Size()), s.below(ir.IntKind(k.Bits()).Vector(n), 1<<63)),
				s.Op(ir.Expand, vector, x, mask),
				s.Slice(s.Op(ir.Compress, vector, x, s.OpAux(ir.Insert, mask.Type, 2, mask, s.Bool(true))), 0, 1),
				s.Any(mask), s.All(mask), s.Op(ir.MaskBits, i64, mask), s.Op(ir.MaskFromBits, mask.Type, s.any(i64)),
			) {
				s.output(v)
			}
			samples = append(samples, s)
		}
	}
	s := newSample("bytes", 20)
	x, y := s.any(ir.I8.Vector(16)), s.any(ir.I8.Vector(16))
	s.output(s.Op(ir.Lookup, y.Type, x, y))
	s.output(s.Op(ir.SumAbsDiff, ir.I64.Vector(2), x, y))
	s.output(s.OpAux(ir.DotAdd, ir.I32.Vector(4), ir.DotSignedY, s.any(ir.I32.Vector(4)), x, y))
	s.output(s.Op(ir.DotBF16, ir.F32.Vector(4), s.any(ir.F32.Vector(4)), s.any(ir.I32.Vector(4)), s.any(ir.I32.Vector(4))))
	s.output(s.Op(ir.Bitcast, ir.I64.Vector(2), x))
	s.output(s.Do(ir.GFMul, x, s.Do(ir.GFInverse, y)))
	pair := ir.I64.Vector(2)
	s.output(s.OpAux(ir.CarrylessMul, pair, ir.OddY, s.any(pair), s.any(pair)))
	s.output(s.OpAux(ir.GFAffine, pair, 0x63, s.any(pair), s.any(pair)))
	check(t, append(samples, s))
}

func TestMemoryAtAnyAlignment(t *testing.T) {
	var samples []*sample
	for _, k := range []ir.Kind{ir.I8, ir.I16, ir.F32, ir.I64} {
		for _, skew := range []int{0, 1, 4} {
			vector := k.Vector(4)
			s := newSample(fmt.Sprint(k, " skewed by ", skew), 10)
			fresh := func() *ir.Value { return s.array(k, irtest.Lanes(random, k, 5*s.items()), skew) }
			at := s.own(k.Vector(5))
			x, mask, index := s.any(vector), s.any(vector.With(ir.Bool)), s.below(vector.With(ir.I32), 5)
			s.output(s.Load(k.Scalar(), fresh(), at))
			s.output(s.Load(vector, fresh(), at))
			s.output(s.Op(ir.LoadMasked, vector, fresh(), at, mask))
			s.output(s.OpAux(ir.Gather, vector, int64(k.Size()), fresh(), at, index, mask))
			s.Store(fresh(), at, x)
			s.Op(ir.StoreMasked, ir.Type{}, fresh(), at, x, mask)
			s.Op(ir.StoreCompress, ir.Type{}, fresh(), at, x, mask)
			s.OpAux(ir.Scatter, ir.Type{}, int64(k.Size()), fresh(), at, x, index, mask)
			samples = append(samples, s)
		}
	}
	check(t, samples)
}

func TestChosenPointers(t *testing.T) {
	s := newSample("chosen", 40)
	s.Func.Kernel.LocalBytes = 4 * s.items()
	table := make([]uint64, s.items())
	global, local, private := s.array(ir.I32, table, 0), s.OpAux(ir.BoxField, ptr, localField), s.Alloca(4*s.items())
	which, at := s.below(i32, 3), s.own(i32)
	s.Store(private, at, s.Const(i32, 7))
	chosen := s.Do(ir.Select, s.DoInt(ir.Eq, which, 0), global, s.Do(ir.Select, s.DoInt(ir.Eq, which, 1), local, private))
	s.Store(chosen, at, s.any(i32))
	s.output(s.Load(i32, local, at))
	s.output(s.Load(i32, private, at))
	constant := s.Data(ir.Pack(ir.I32, irtest.Lanes(random, ir.I32, s.items())))
	s.output(s.Load(i32, s.Do(ir.Select, s.DoInt(ir.Eq, which, 2), constant, global), at))
	check(t, []*sample{s})
}

func TestLoops(t *testing.T) {
	s := newSample("loops", 6)
	for _, end := range values(s.DoInt(ir.Mul, s.item, 2001), s.below(i64, 3*innerTrips), s.DoInt(ir.Sub, s.item, 2)) {
		limit := s.below(i64, 4*innerTrips)
		loop := s.For(s.Int(-1), end, 2, values(s.Int(1), s.Int(2)), func(i *ir.Value, c []*ir.Value) []*ir.Value {
			s.Exit(s.Do(ir.LtS, limit, i), c[1], c[0])
			return values(c[1], s.Do(ir.Add, c[0], i))
		})
		for _, v := range loop.Defs() {
			s.output(v)
		}
	}
	for _, bounds := range [][2]*ir.Value{{s.Int(3), s.Int(99)}, {s.Int(0), s.Int(101)}, {s.item, s.below(i64, 30)}, {s.item, s.Int(math.MinInt64)}} {
		loop := s.For(bounds[0], bounds[1], 3, values(s.item), func(i *ir.Value, c []*ir.Value) []*ir.Value {
			return values(s.Do(ir.Xor, s.DoInt(ir.Mul, c[0], 5), i))
		})
		s.output(loop.Results[0])
		s.output(loop.Final)
	}
	halving := s.Loop(values(s.Int(64), s.item), func(c []*ir.Value) []*ir.Value {
		sum := s.Do(ir.Add, s.DoInt(ir.Mul, c[1], 3), c[0])
		s.Exit(s.DoInt(ir.Eq, c[0], 0), c[0], sum)
		return values(s.DoInt(ir.ShrS, c[0], 1), s.DoInt(ir.Xor, sum, 9))
	})
	s.output(halving.Results[1])
	check(t, []*sample{s})
}

func TestNeighbouringLoads(t *testing.T) {
	var samples []*sample
	for _, skew := range []int{0, 1} {
		s := newSample(fmt.Sprint("skewed by ", skew), 9)
		for _, k := range numbers {
			p, first := s.array(k, irtest.Lanes(random, k, 6*s.items()), skew), s.own(k.Vector(6))
			at := func(i int) *ir.Value { return s.DoInt(ir.Add, first, int64(i*k.Size())) }
			loaded := each(4, func(i int) *ir.Value { return s.Load(k.Scalar(), p, at(i)) })
			s.Store(p, at(4), loaded[1])
			for _, x := range append(loaded, s.Load(k.Scalar(), p, at(4)), s.Load(k.Scalar(), p, at(5))) {
				s.output(x)
			}
		}
		samples = append(samples, s)
	}
	check(t, samples)
}

// The loads of an unrolled dot product alternate between two arrays, each in a struct of 20 bytes.
func TestInterleavedLoads(t *testing.T) {
	const stride, count = 20, 16
	var samples []*sample
	for _, skew := range []int{0, 1} {
		s := newSample(fmt.Sprint("skew ", skew), 9)
		words := func() *ir.Value {
			lanes := make([]uint64, s.items()*stride/4)
			for i := range lanes {
				lanes[i] = uint64(random.Uint32())
			}
			return s.array(ir.I32, lanes, skew)
		}
		x, y, sum := words(), words(), s.Const(i32, 0)
		for i := range int64(count) {
			at := s.DoInt(ir.Add, s.DoInt(ir.Mul, s.item, stride), stride-count+i)
			factor := func(p *ir.Value) *ir.Value { return s.Convert(ir.SExt, ir.I32, s.Load(ir.I8.Scalar(), p, at)) }
			sum = s.Do(ir.Add, s.DoInt(ir.Mul, sum, 3), s.Do(ir.Mul, factor(x), factor(y)))
		}
		s.output(sum)
		samples = append(samples, s)
	}
	check(t, samples)
	text := samples[0].compiled(t).Text
	require.Equal(t, 2*count/4, strings.Count(text, "ld.global.u32"))
	require.Equal(t, 2*count/4, strings.Count(text, "ld.global"))
}

func TestCollectives(t *testing.T) {
	var samples []*sample
	for i, size := range [][]int64{{1}, {19}, {32}, {7, 5, 3}, {33}, {1, 2, 97}, {1024}} {
		for _, scope := range []ir.Scope{ir.WorkGroup, ir.SubGroup} {
			s := newSample(fmt.Sprint(size, " in scope ", scope), size...)
			collect := func(kind ir.CollectiveKind, op ir.Op, args ...*ir.Value) {
				s.output(s.OpAux(ir.Collective, args[0].Type, ir.GroupOp{Kind: kind, Scope: scope, Op: op}.Pack(), args...))
			}
			lanes := make([]uint64, s.items())
			for j := range lanes {
				lanes[j] = ir.F32.FloatBits(random.NormFloat64())
			}
			floats, ints := s.input(ir.F32.Scalar(), lanes), s.any(numbers[i%4].Scalar())
			for kind := ir.GroupReduce; kind <= ir.GroupExclusiveScan; kind++ {
				collect(kind, ir.FAdd, floats)
				collect(kind, []ir.Op{ir.Add, ir.MinS, ir.MaxU}[kind], ints)
			}
			collect(ir.GroupReduce, ir.Or, s.DoInt(ir.Eq, s.item, 40))
			collect(ir.GroupShuffle, ir.Invalid, s.any(allKinds[i].Scalar()), s.DoInt(ir.Sub, s.below(i64, uint64(s.items()+9)), 2))
			samples = append(samples, s)
		}
	}
	check(t, samples)
}

func TestCollectiveOfOneSubGroup(t *testing.T) {
	s := newSample("first sub-group", 70)
	x, column := s.any(i32), s.OpAux(ir.LocalID, i64, 0)
	sum := ir.GroupOp{Kind: ir.GroupReduce, Scope: ir.SubGroup, Op: ir.Add}.Pack()
	s.output(choose(s.Builder, s.DoInt(ir.LtS, column, warp),
		func() *ir.Value { return s.OpAux(ir.Collective, i32, sum, x) }, func() *ir.Value { return x }))
	check(t, []*sample{s})
	require.Equal(t, ir.AlignedRows, s.compiled(t).Tiles)
}

// TestAtomics gives each item words of its own, in each kind of memory.
func TestAtomics(t *testing.T) {
	var samples []*sample
	for _, k := range numbers[2:] {
		s, scalar := newSample(k.String(), 300), k.Scalar()
		s.Func.Kernel.LocalBytes = k.Size() * s.items()
		old, x := s.any(scalar), s.any(scalar)
		for kind := ir.AtomicAdd; kind <= ir.AtomicCAS; kind++ {
			if k.IsFloat() && slices.Contains([]ir.AtomicKind{ir.AtomicMinU, ir.AtomicMaxU, ir.AtomicAnd, ir.AtomicOr, ir.AtomicXor}, kind) {
				continue
			}
			for _, place := range [][]*ir.Value{
				{s.array(k, make([]uint64, s.items()), 0), s.own(scalar)},
				{s.OpAux(ir.BoxField, ptr, localField), s.own(scalar)},
				{s.Alloca(8), s.Int(0)},
			} {
				operands := append(slices.Clone(place), x)
				if kind == ir.AtomicCAS {
					operands = append(operands, s.Do(ir.Select, s.any(ir.Bool.Scalar()), old, x))
				}
				s.Store(place[0], place[1], old)
				s.output(s.OpAux(ir.Atomic, scalar, int64(kind), operands...))
				s.output(s.Load(scalar, place[0], place[1]))
			}
		}
		samples = append(samples, s)
	}
	check(t, samples)
}
