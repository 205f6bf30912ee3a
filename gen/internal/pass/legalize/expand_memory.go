package legalize

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// UnrolledAccesses is the most lanes that a gather or a scatter moves without a loop.
const UnrolledAccesses = 64

// reader returns a lane, whose number is an I64.
type reader func(i *ir.Value) *ir.Value

func (e expander) plus(x, y *ir.Value) *ir.Value {
	if x.Is(0) {
		return y
	}
	if y.Is(0) {
		return x
	}
	return e.Do(ir.Add, x, y)
}

func (e expander) times(x *ir.Value, factor int) *ir.Value {
	if factor == 1 {
		return x
	}
	return e.DoInt(ir.Mul, x, int64(factor))
}

func (e expander) either(cond *ir.Value, then, otherwise func()) {
	e.If(cond, func() []*ir.Value { then(); return nil }, func() []*ir.Value { otherwise(); return nil })
}

// spill returns a pointer to the lanes of x.
func (e expander) spill(x *ir.Value) *ir.Value {
	if x.Op == ir.Const {
		return e.Data(ir.Pack(x.Type.Kind, x.Table))
	}
	buffer := e.Alloca(x.Type.Size())
	e.Store(buffer, e.Int(0), x)
	return buffer
}

func isExtension(x *ir.Value) bool { return (x.Op == ir.SExt || x.Op == ir.ZExt) && !isMask(x.Args[0]) }

// reader prepares to read lanes of x: either any, or the constant ones of an unrolled loop.
func (e expander) reader(x *ir.Value, unrolled bool) reader {
	k := x.Type.Kind
	switch scalar := e.Uniform(x); {
	case scalar != nil:
		return func(*ir.Value) *ir.Value { return scalar }
	case isExtension(x) && !e.Shared(x):
		read := e.reader(x.Args[0], unrolled)
		return func(i *ir.Value) *ir.Value { return e.Convert(x.Op, k, read(i)) }
	case unrolled && e.Reloadable(x):
		return func(i *ir.Value) *ir.Value { return e.Reload(x, k.Scalar(), int(i.Table[0])*k.Size()) }
	case unrolled && (x.Op == ir.Const || x.Type.Lanes <= 2):
		return func(i *ir.Value) *ir.Value { return e.Extract(x, int(i.Table[0])) }
	case unrolled && k.IsInt() && k >= ir.I32 && x.Type.Size()%8 == 0:
		// Taking a word out of a register is slow, and reading it back from a wide store slower.
		words, perWord := e.As(ir.I64, x), 8/k.Size()
		return func(i *ir.Value) *ir.Value {
			lane := int(i.Table[0])
			word := e.Extract(words, lane/perWord)
			if lane%perWord != 0 {
				word = e.DoInt(ir.ShrS, word, 32)
			}
			return e.Convert(ir.Trunc, k, word)
		}
	}
	buffer := e.spill(x)
	return func(i *ir.Value) *ir.Value { return e.Load(k.Scalar(), buffer, e.times(i, k.Size())) }
}

// eachActive visits the lanes that are set in mask, in order.
func (e expander) eachActive(mask *ir.Value, unrolled bool, visit func(i *ir.Value)) {
	n := mask.Type.Lanes
	switch {
	case unrolled:
		for i, active := range mask.Table {
			if active != 0 {
				visit(e.Int(int64(i)))
			}
		}
	case mask.Is(1):
		e.For(e.Int(0), e.Int(int64(n)), 1, nil, func(i *ir.Value, _ []*ir.Value) []*ir.Value {
			visit(i)
			return nil
		}).Mode = ir.Short
	default:
		for first := 0; first < n; first += 64 {
			bits := e.Op(ir.MaskBits, ir.I64.Scalar(), e.Slice(mask, first, min(64, n-first)))
			e.Loop([]*ir.Value{bits}, func(left []*ir.Value) []*ir.Value {
				e.Exit(e.DoInt(ir.Eq, left[0], 0), left[0])
				visit(e.plus(e.Do(ir.Ctz, left[0]), e.Int(int64(first))))
				return []*ir.Value{e.Do(ir.And, left[0], e.DoInt(ir.Add, left[0], -1))}
			}).Mode = ir.Short
		}
	}
}

// assemble returns a t whose active lanes are computed one by one. The others are 0.
func (e expander) assemble(t ir.Type, mask *ir.Value, unrolled bool, lane reader) *ir.Value {
	x := e.Const(t, 0)
	if unrolled {
		e.eachActive(mask, true, func(i *ir.Value) { x = e.OpAux(ir.Insert, t, int64(i.Table[0]), x, lane(i)) })
		return x
	}
	buffer := e.Alloca(t.Size())
	if !mask.Is(1) {
		e.Store(buffer, e.Int(0), x)
	}
	e.eachActive(mask, false, func(i *ir.Value) { e.Store(buffer, e.times(i, t.Kind.Size()), lane(i)) })
	return e.Load(t, buffer, e.Int(0))
}

// laneByLane computes a lanewise operation with scalars.
func (e expander) laneByLane(v *ir.Value) *ir.Value {
	unrolled := v.Type.Lanes <= 4
	var readers []reader
	for _, arg := range v.Args {
		readers = append(readers, e.reader(arg, unrolled))
	}
	return e.assemble(v.Type, e.Const(v.Type.With(ir.Bool), 1), unrolled, func(i *ir.Value) *ir.Value {
		var args []*ir.Value
		for _, read := range readers {
			args = append(args, read(i))
		}
		return e.Like(v, v.Type.Kind.Scalar(), args...)
	})
}

func maskOf(access *ir.Value) *ir.Value { return access.Args[len(access.Args)-1] }

// constantMask turns a masked access of the first so many lanes into a plain one.
func (e expander) constantMask(v *ir.Value) *ir.Value {
	mask := maskOf(v)
	if mask.Op != ir.Const {
		return nil
	}
	n := slices.Index(append(slices.Clip(mask.Table), 0), 0)
	switch {
	case slices.Contains(mask.Table[n:], 1):
		return nil
	case v.Op == ir.LoadMasked && n == 0:
		return e.Const(v.Type, 0)
	case v.Op == ir.LoadMasked:
		return e.resized(e.OpAux(ir.Load, v.Type.Kind.Vector(n), v.Aux, v.Args[:2]...), v.Type.Lanes, ir.Zero)
	case n > 0:
		e.OpAux(ir.Store, v.Type, v.Aux, v.Args[0], v.Args[1], e.Slice(v.Args[2], 0, n))
	}
	return e.Done()
}

// unlessFull does a masked access lane by lane, or as one without a mask when that is all true.
func (e expander) unlessFull(v *ir.Value, byLanes func() *ir.Value) *ir.Value {
	mask := maskOf(v)
	if mask.Op == ir.Const {
		return byLanes()
	}
	return e.If(e.All(mask), yielding(func() *ir.Value {
		return e.Like(v, v.Type, append(slices.Clone(v.Args[:len(v.Args)-1]), e.Const(mask.Type, 1))...)
	}), yielding(byLanes))[0]
}

// yielding returns an arm of a branch that has one result.
func yielding(result func() *ir.Value) func() []*ir.Value {
	return func() []*ir.Value { return []*ir.Value{result()} }
}

func (e expander) loadMasked(v *ir.Value) *ir.Value {
	return e.unlessFull(v, func() *ir.Value {
		if part := e.loadPrefix(v); part != nil {
			return part
		}
		return e.assemble(v.Type, maskOf(v), false, func(i *ir.Value) *ir.Value {
			return e.OpAux(ir.Load, v.Type.Kind.Scalar(), v.Aux, v.Args[0], e.plus(v.Args[1], e.times(i, v.Type.Kind.Size())))
		})
	})
}

func (e expander) storeMasked(v *ir.Value) *ir.Value {
	return e.unlessFull(v, func() *ir.Value {
		x := v.Args[2]
		read := e.reader(x, false)
		e.eachActive(maskOf(v), false, func(i *ir.Value) {
			e.OpAux(ir.Store, v.Type, v.Aux, v.Args[0], e.plus(v.Args[1], e.times(i, x.Type.Kind.Size())), read(i))
		})
		return e.Done()
	})
}

// offsets returns the offset of each lane of a gather or a scatter, and whether to visit them without a loop.
func (e expander) offsets(v *ir.Value) (at reader, unrolled bool) {
	unrolled = maskOf(v).Op == ir.Const && maskOf(v).Type.Lanes <= UnrolledAccesses
	index := e.reader(v.Args[len(v.Args)-2], unrolled)
	return func(i *ir.Value) *ir.Value {
		lane := index(i)
		if lane.Op == ir.ZExt {
			lane = e.Convert(ir.ZExt, ir.I64, lane.Args[0])
		}
		return e.plus(v.Args[1], e.times(e.Convert(ir.SExt, ir.I64, lane), int(v.Aux)))
	}, unrolled
}

func (e expander) gather(v *ir.Value) *ir.Value {
	return e.unlessFull(v, func() *ir.Value {
		at, unrolled := e.offsets(v)
		return e.assemble(v.Type, maskOf(v), unrolled, func(i *ir.Value) *ir.Value {
			return e.Load(v.Type.Kind.Scalar(), v.Args[0], at(i))
		})
	})
}

func (e expander) scatter(v *ir.Value) *ir.Value {
	at, unrolled := e.offsets(v)
	read := e.reader(e.As(intOf(v.Args[2].Type.Kind), v.Args[2]), unrolled) // floats would go through memory
	e.eachActive(maskOf(v), unrolled, func(i *ir.Value) { e.Store(v.Args[0], at(i), read(i)) })
	return e.Done()
}
