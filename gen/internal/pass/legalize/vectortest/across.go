package vectortest

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

func picksOf(n int, at func(i int) int) []uint64 {
	picks := make([]uint64, n)
	for i := range picks {
		picks[i] = uint64(at(i))
	}
	return picks
}

// pattern returns a way to pick n of so many lanes. Random picks alone would never be one instruction.
func (s *suite) pattern(k ir.Kind, n, total int) func(i int) int {
	const zero = -1
	by, run, block := s.IntN(total), oneOf(s, 1, 2, 4, 8, 16), 16/k.Size()
	order := s.Perm(2 * block)
	return oneOf(s,
		func(int) int { return s.IntN(total) },
		func(int) int { return oneOf(s, zero, s.IntN(total), s.IntN(total)) },
		func(int) int { return by },
		func(i int) int { return (i + by) % total },
		func(i int) int { return max(i-by%5, zero) % total },
		func(i int) int { return (total - 1 - i%total) },
		func(i int) int { return (i ^ run) % total },
		func(i int) int { return (i/run*run + by%run) % total },
		func(i int) int { return (i + order[i/run%len(order)]%2*n) % total },
		func(i int) int { return (order[i/run%len(order)]*run + i%run) % total },
		func(i int) int { return (i - i%block + order[i%block]%block + order[i%block]/block*n) % total },
		func(i int) int { return (i - i%block + order[i%block]%block) % total },
		func(i int) int { return []int{i / 2 % total, zero}[i%2] },
		func(i int) int { return []int{i % total, zero}[i/run%2] },
	)
}

func (s *suite) shuffles() {
	for _, k := range append([]ir.Kind{ir.Bool}, numbers...) {
		for range 45 {
			n := oneOf(s, s.length(), 16/k.Size(), 32/k.Size(), 64/k.Size())
			s.add(func(b *builder) {
				var sources []*ir.Value
				total := 0
				for range oneOf(s, 1, 1, 1, 2, 2, 2, 3, 6) {
					lanes := oneOf(s, n, n, s.length())
					total += lanes
					if k == ir.Bool {
						sources = append(sources, b.anyMask(lanes))
					} else {
						sources = append(sources, oneOf(s, b.vector, b.vector, b.operand)(k.Vector(lanes)))
					}
				}
				b.check(b.Shuffle(picksOf(n, s.pattern(k, n, total)), sources...))
			}, ir.Shuffle, k.Vector(n))
		}
	}
}

func (s *suite) interleavings() {
	for _, k := range ints {
		for fields := 2; fields <= 8; fields++ {
			n := oneOf(s, 32/k.Size(), 64/k.Size(), min(s.length(), 33))
			s.add(func(b *builder) {
				records, wider := b.vector(k.Vector(n*fields)), oneOf(s, ints[k-ir.I8:]...)
				for i := range fields {
					field := b.Shuffle(ir.Picks(n, i, fields), records)
					b.check(field)
					b.check(b.Convert(oneOf(s, ir.SExt, ir.ZExt), wider, field))
				}
			}, "deinterleave", k.Vector(n), fields)
			for _, uniform := range []int{0, fields / 2} {
				s.add(func(b *builder) {
					var planes []*ir.Value
					for i := range fields {
						if i < uniform {
							planes = append(planes, b.Splat(b.scalar(k), n))
						} else {
							planes = append(planes, b.vector(k.Vector(n)))
						}
					}
					b.check(b.Shuffle(picksOf(n*fields, func(i int) int { return i%fields*n + i/fields }), planes...))
				}, "interleave", k.Vector(n), fields, uniform)
			}
		}
	}
}

func below(limit int) lanes { return func(_ int, x uint64) uint64 { return x % uint64(limit) } }

func (s *suite) across() {
	for _, k := range numbers {
		ops := []ir.Op{ir.Add, ir.Mul, ir.And, ir.Or, ir.Xor, ir.MinS, ir.MaxS, ir.MinU, ir.MaxU}
		if k.IsFloat() {
			ops = []ir.Op{ir.FAdd, ir.FMul, ir.FMin, ir.FMax, ir.FLesser, ir.FGreater}
		}
		for _, op := range ops {
			t := k.Vector(s.length())
			s.add(func(b *builder) { b.check(b.Reduce(op, b.vector(t))) }, ir.Reduce, op, t)
		}
		for _, n := range []int{16 / k.Size(), 32 / k.Size(), 64 / k.Size(), s.length(), s.length()} {
			t := k.Vector(n)
			s.add(func(b *builder) {
				x := b.vector(t)
				for range 3 {
					b.check(b.Splat(b.Extract(x, b.IntN(n)), oneOf(s, 1, n)))
					b.check(b.Extract(x, b.IntN(n)))
					x = b.OpAux(ir.Insert, t, int64(b.IntN(n)), x, oneOf(s, b.scalar(k), b.scalar(k), b.Const(k.Scalar(), 5)))
				}
				b.check(x)
			}, ir.Insert, t)
			s.add(func(b *builder) {
				index := b.vectorOf(oneOf(s, ints...).Vector(s.length()), below(n))
				b.check(b.Op(ir.Permute, index.Type.With(k), b.operand(t), index))
			}, ir.Permute, t)
			s.add(func(b *builder) {
				x, mask := b.vector(t), b.mask(n)
				kept := b.Do(ir.LtS, b.Steps(t.With(ir.I16), 1), b.Splat(b.Reduce(ir.Add, b.Convert(ir.ZExt, ir.I16, mask)), n))
				b.check(b.Do(ir.Select, kept, b.Op(ir.Compress, t, x, mask), b.Const(t, 0)))
				b.Op(ir.StoreCompress, ir.Type{}, b.buffer(t, anyLanes), b.Int(0), x, mask)
			}, ir.Compress, t)
		}
	}
	for _, n := range []int{3, 16, 17, 32, 64, 100, 256} {
		s.add(func(b *builder) {
			index, table := b.vectorOf(ir.I8.Vector(s.length()), below(2*n)), b.operand(ir.I8.Vector(n))
			b.check(b.Op(ir.Lookup, index.Type, table, index))
			b.check(b.Op(ir.Lookup, index.Type, table, b.vector(index.Type)))
			b.check(b.Op(ir.Lookup, index.Type, table, b.DoInt(ir.And, index, 15)))
		}, ir.Lookup, n)
	}
}

func (s *suite) dots(t, sum ir.Type, signs int64) {
	s.add(func(b *builder) {
		for _, spare := range []int{0, 1, 2} {
			x, y := b.vector(t), b.limited(t, t.Kind.Bits()-spare, signs&ir.DotSignedY != 0)
			b.check(b.OpAux(ir.DotAdd, sum, signs, b.operand(sum), x, y))
		}
	}, ir.DotAdd, t, sum, signs)
}

func (s *suite) products() {
	for _, form := range []struct {
		from, to ir.Kind
		ratio    int
	}{{ir.I8, ir.I16, 2}, {ir.I8, ir.I32, 4}, {ir.I8, ir.I32, 2}, {ir.I16, ir.I32, 2}, {ir.I16, ir.I64, 4}, {ir.I32, ir.I64, 2}} {
		for signs := range int64(4) {
			n := min(s.length(), 33)
			s.dots(form.from.Vector(n*form.ratio), form.to.Vector(n), signs)
		}
	}
	for _, n := range []int{1, 3, 4, 9} {
		t := ir.I8.Vector(8 * n)
		s.add(func(b *builder) { b.check(b.Op(ir.SumAbsDiff, ir.I64.Vector(n), b.vector(t), b.operand(t))) }, ir.SumAbsDiff, t)
	}
}

// accesses gives masked accesses fewer lanes of memory than they have, so that the rest lie in a guard page.
func (s *suite) accesses() {
	for _, k := range numbers {
		for range 5 {
			t := k.Vector(s.length())
			s.add(func(b *builder) {
				room := oneOf(s, t.Lanes, 1+b.IntN(t.Lanes))
				inside := b.Do(ir.LtS, b.Steps(t.With(ir.I32), 1), b.Const(t.With(ir.I32), int64(room)))
				for _, mask := range []*ir.Value{inside, b.Do(ir.And, inside, b.anyMask(t.Lanes))} {
					b.check(b.Op(ir.LoadMasked, t, b.buffer(k.Vector(room), anyLanes), b.unknownZero(ir.I64), mask))
					b.Op(ir.StoreMasked, ir.Type{}, b.buffer(k.Vector(room), anyLanes), b.unknownZero(ir.I64), b.operand(t), mask)
				}
			}, "masked", t)
		}
		t := k.Vector(s.length())
		s.add(func(b *builder) {
			reversed, buffer := ir.Picks(t.Lanes, t.Lanes-1, -1), b.buffer(t, anyLanes)
			x := b.Load(t, buffer, b.Int(0))
			b.Store(buffer, b.Int(0), b.Shuffle(reversed, x))
			b.check(b.Shuffle(slices.Concat(reversed[1:], reversed[:1]), x))
		}, "a load used after a store", t)
	}
}

func (s *suite) indexed() {
	const records = 20
	for _, k := range numbers {
		for _, index := range []ir.Kind{ir.I8, ir.I32, ir.I64} {
			for _, fields := range []int{1, oneOf(s, 2, 3, 4)} {
				t, memory := k.Vector(s.length()), k.Vector((records-1)*fields+1)
				s.add(func(b *builder) {
					// The indices are negative too, and wild where the mask is clear.
					scale, mask := int64(fields*k.Size()), b.anyMask(t.Lanes)
					indices := func() *ir.Value {
						x := b.vectorOf(t.With(index), func(_ int, x uint64) uint64 { return x%records - 3 })
						return b.Convert(ir.SExt, max(index, ir.I32), x)
					}
					wild := b.Do(ir.Select, mask, indices(), b.Const(t.With(max(index, ir.I32)), 1<<30))
					for _, lanes := range [][]*ir.Value{{indices(), b.Const(mask.Type, 1)}, {wild, mask}} {
						b.check(b.OpAux(ir.Gather, t, scale, b.buffer(memory, anyLanes), b.Int(3*scale), lanes[0], lanes[1]))
					}
					for _, lanes := range [][]*ir.Value{{indices(), b.Const(mask.Type, 1)}, {wild, mask}} {
						offset := b.DoInt(ir.Add, b.unknownZero(ir.I64), 3*scale)
						b.OpAux(ir.Scatter, ir.Type{}, scale, b.buffer(memory, anyLanes), offset, b.vector(t), lanes[0], lanes[1])
					}
				}, "gather and scatter", t, index, fields)
			}
		}
	}
}
