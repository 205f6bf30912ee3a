package ptx

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
)

// scalarize gives each lane a value of its own. The only vectors left are the two or four words
// that one instruction loads or stores. Each access is aligned, and is a pointer plus its Aux.
func scalarize(f *ir.Func, params []Param) *ir.Func {
	s := &scalarizer{Builder: ir.NewCopier(f).Builder, lanes: map[*ir.Value][]*ir.Value{}, variables: map[*ir.Value]bool{}}
	s.aligned = findAlignments(f, params)
	s.Simplify = func(b *ir.Builder, v *ir.Value) *ir.Value {
		if v.Op.Lanewise() {
			return simplify.Rules(b, v)
		}
		return nil
	}
	s.bind(f.Body.Params, s.Func.Body.Params)
	for i, p := range s.Func.Body.Params {
		s.variables[p] = params[i].Bytes > 0
	}
	s.region(f.Body)
	return ir.Prune(s.Func)
}

type scalarizer struct {
	*ir.Builder
	lanes     map[*ir.Value][]*ir.Value // of each old value
	aligned   alignments                // of old values
	variables map[*ir.Value]bool        // the new parameters that may be passed by value
}

// flat returns the lanes of all of old.
func (s *scalarizer) flat(old []*ir.Value) []*ir.Value {
	var lanes []*ir.Value
	for _, v := range old {
		lanes = append(lanes, s.lanes[v]...)
	}
	return lanes
}

// bind undoes flat.
func (s *scalarizer) bind(old, lanes []*ir.Value) {
	for _, v := range old {
		n := v.Type.Count()
		s.lanes[v], lanes = lanes[:n:n], lanes[n:]
	}
}

// across returns lane i of each of old. A scalar stands for every lane.
func (s *scalarizer) across(old []*ir.Value, i int) []*ir.Value {
	return each(len(old), func(j int) *ir.Value { return s.lanes[old[j]][min(i, old[j].Type.Count()-1)] })
}

func each(n int, lane func(i int) *ir.Value) []*ir.Value {
	lanes := make([]*ir.Value, n)
	for i := range lanes {
		lanes[i] = lane(i)
	}
	return lanes
}

func (s *scalarizer) region(r *ir.Region) []*ir.Value {
	for _, old := range r.Ops {
		s.Pos = old.Pos
		switch {
		case old.Op == ir.If:
			arm := func(i int) func() []*ir.Value { return func() []*ir.Value { return s.region(old.Regions[i]) } }
			s.bind(old.Results, s.If(s.lanes[old.Cond()][0], arm(0), arm(1)))
		case old.IsLoop():
			s.loop(old)
		case old.Op == ir.Exit:
			s.Exit(s.lanes[old.Cond()][0], s.flat(old.Carried())...)
		case old.Op == ir.Prefetch: // A thread's latency is hidden by the others.
		case old.Op.Reads() || old.Op.Writes():
			s.lanes[old] = s.access(old)
		default:
			s.lanes[old] = s.compute(old)
		}
	}
	return s.flat(r.Out)
}

func (s *scalarizer) loop(old *ir.Value) {
	inits := s.flat(old.Carried())
	body := func(carried []*ir.Value) []*ir.Value {
		s.bind(old.Body().Params, carried)
		return s.region(old.Body())
	}
	if old.Op == ir.Loop {
		loop := s.Loop(inits, body)
		loop.Mode = old.Mode
		s.bind(old.Results, loop.Results)
		return
	}
	loop := s.For(s.lanes[old.Start()][0], s.lanes[old.End()][0], old.Aux, inits, func(i *ir.Value, carried []*ir.Value) []*ir.Value {
		s.lanes[old.Body().Index] = values(i)
		return body(carried)
	})
	if old.Mode == ir.Short {
		loop.Mode = ir.Short
	}
	s.bind(old.Results, loop.Results)
	s.lanes[old.Final] = values(loop.Final)
}

func (s *scalarizer) compute(old *ir.Value) []*ir.Value {
	t, n := old.Type.Kind.Scalar(), old.Type.Count()
	arg := func(i int) []*ir.Value { return s.lanes[old.Args[i]] }
	switch old.Op {
	case ir.Const:
		return each(n, func(i int) *ir.Value { return s.Bits(t, old.Table[i]) })
	case ir.Span:
		return arg(0)
	case ir.Map:
		return each(n, func(i int) *ir.Value {
			s.bind(old.Body().Params, s.across(old.Args, i))
			return s.region(old.Body())[0]
		})
	case ir.Bitcast:
		return recut(s.Builder, arg(0), t.Kind)
	case ir.Splat:
		return slices.Repeat(arg(0), n)
	case ir.Extract:
		return values(arg(0)[old.Aux])
	case ir.Insert:
		return slices.Concat(arg(0)[:old.Aux], arg(1), arg(0)[old.Aux+1:])
	case ir.Shuffle:
		all := append(s.flat(old.Args), s.Const(t, 0))
		return each(n, func(i int) *ir.Value { return all[min(old.Table[i], uint64(len(all)-1))] })
	case ir.Permute, ir.Lookup:
		return s.lookUp(arg(0), arg(1))
	case ir.Compress:
		return s.compress(arg(0), arg(1), old.Aux == ir.ZeroRest)
	case ir.Expand:
		return s.expand(arg(0), arg(1))
	case ir.Reduce:
		return values(s.fold(ir.Op(old.Aux), arg(0)))
	case ir.MaskAny:
		return values(s.fold(ir.Or, arg(0)))
	case ir.MaskAll:
		return values(s.fold(ir.And, arg(0)))
	case ir.MaskBits:
		return values(s.fold(ir.Or, each(len(arg(0)), func(i int) *ir.Value {
			return s.Do(ir.Select, arg(0)[i], s.Int(1<<i), s.Int(0))
		})))
	case ir.MaskFromBits:
		return each(n, func(i int) *ir.Value { return s.DoInt(ir.Ne, s.DoInt(ir.And, arg(0)[0], 1<<i), 0) })
	case ir.DotAdd:
		widen := func(j, i int, signed int64) *ir.Value {
			return s.Resize(ir.Extension(old.Aux&signed != 0), t.Kind, arg(j)[i])
		}
		return s.addRuns(arg(0), each(len(arg(1)), func(i int) *ir.Value {
			return s.Do(ir.Mul, widen(1, i, ir.DotSignedX), widen(2, i, ir.DotSignedY))
		}))
	case ir.CarrylessMul, ir.GFMul, ir.GFInverse, ir.GFAffine:
		return each(n, func(i int) *ir.Value { return s.galois(old, i) })
	case ir.DotBF16:
		return each(n, func(i int) *ir.Value { return ir.ComposeDotBF16(s.Builder, arg(0)[i], arg(1)[i], arg(2)[i]) })
	case ir.SumAbsDiff:
		return s.addRuns(slices.Repeat(values(s.Int(0)), n), each(8*n, func(i int) *ir.Value {
			x, y := s.Convert(ir.ZExt, ir.I64, arg(0)[i]), s.Convert(ir.ZExt, ir.I64, arg(1)[i])
			return s.Do(ir.Abs, s.Do(ir.Sub, x, y))
		}))
	}
	return each(n, func(i int) *ir.Value { return s.Like(old, t, s.across(old.Args, i)...) })
}

// fold combines lanes in the order of a Reduce.
func (s *scalarizer) fold(op ir.Op, lanes []*ir.Value) *ir.Value {
	lanes = slices.Clone(lanes)
	for n := len(lanes); n > 1; n = (n + 1) / 2 {
		for i, x := range lanes[(n+1)/2 : n] {
			lanes[i] = s.Do(op, lanes[i], x)
		}
	}
	return lanes[0]
}

// addRuns adds to each of sums its run of adjacent terms.
func (s *scalarizer) addRuns(sums, terms []*ir.Value) []*ir.Value {
	run := len(terms) / len(sums)
	return each(len(sums), func(i int) *ir.Value { return s.Do(ir.Add, sums[i], s.fold(ir.Add, terms[i*run:][:run])) })
}

// lookUp goes through memory, since registers cannot be indexed. An index out of range finds a zero.
func (s *scalarizer) lookUp(table, index []*ir.Value) []*ir.Value {
	t := table[0].Type
	memory := s.temporary((len(table) + 1) * t.Size())
	s.store(memory, table)
	s.store(s.element(memory, t, s.Int(int64(len(table)))), values(s.Const(t, 0)))
	return each(len(index), func(i int) *ir.Value {
		at := s.DoInt(ir.MinU, s.Resize(ir.ZExt, ir.I64, index[i]), int64(len(table)))
		return s.load(s.element(memory, t, at), t)[0]
	})
}

func (s *scalarizer) compress(lanes, mask []*ir.Value, zeroes bool) []*ir.Value {
	t := lanes[0].Type.Kind.Vector(len(lanes))
	memory := s.temporary(t.Size())
	if zeroes {
		s.store(memory, slices.Repeat(values(s.Const(lanes[0].Type, 0)), len(lanes)))
	}
	s.storeKept(memory, lanes, mask)
	return s.load(memory, t)
}

func (s *scalarizer) expand(lanes, mask []*ir.Value) []*ir.Value {
	next := s.Int(0)
	return s.lookUp(lanes, each(len(mask), func(i int) *ir.Value {
		index := s.Do(ir.Select, mask[i], next, s.Int(int64(len(lanes))))
		next = s.Do(ir.Add, next, s.Convert(ir.ZExt, ir.I64, mask[i]))
		return index
	}))
}

// recut returns the bytes of lanes as lanes of kind to.
func recut(b *ir.Builder, lanes []*ir.Value, to ir.Kind) []*ir.Value {
	from := lanes[0].Type.Kind
	if from == to {
		return lanes
	}
	fromInt, toInt := ir.IntKind(from.Bits()), ir.IntKind(to.Bits())
	bitsOf := func(i int) *ir.Value { return b.Convert(ir.Bitcast, fromInt, lanes[i]) }
	return each(len(lanes)*from.Size()/to.Size(), func(i int) *ir.Value {
		first, skipped := i*to.Size()/from.Size(), int64(i*to.Bits()%from.Bits())
		x := b.Resize(ir.ZExt, toInt, b.DoInt(ir.ShrU, bitsOf(first), skipped))
		for j := 1; j < to.Size()/from.Size(); j++ {
			x = b.Do(ir.Or, x, b.DoInt(ir.Shl, b.Convert(ir.ZExt, toInt, bitsOf(first+j)), int64(j*from.Bits())))
		}
		return b.Convert(ir.Bitcast, to, x)
	})
}
