package emit

import (
	"github.com/lanes/lanes/gen/internal/ir"
)

// lane returns one lane of an old value.
func (e *emitter) lane(old *ir.Value, lane int) *ir.Value {
	switch s := e.plan.Shapes[old]; {
	case s.Varying && old.Type.Kind == ir.Ptr:
		return e.pointers[old.Root()][lane]
	case s.Varying:
		return e.Extract(e.vector(old), lane)
	case s.Stride != 0:
		return e.DoInt(ir.Add, e.Get(old), s.Stride*int64(lane))
	}
	return e.Get(old)
}

// laneAt is lane for an I64 that is known at run time.
func (e *emitter) laneAt(old, lane *ir.Value) *ir.Value {
	switch s := e.plan.Shapes[old]; {
	case s.Varying:
		return e.pick(e.vector(old), lane)
	case s.Stride != 0:
		return e.Do(ir.Add, e.Get(old), e.DoInt(ir.Mul, e.Resize(ir.SExt, old.Type.Kind, lane), s.Stride))
	}
	return e.Get(old)
}

// lastActive returns an old value in the last active lane.
func (e *emitter) lastActive(old *ir.Value) *ir.Value {
	if e.mask == nil {
		return e.lane(old, e.lanes-1)
	}
	return e.laneAt(old, e.lastSet(e.mask))
}

func (e *emitter) pick(v, lane *ir.Value) *ir.Value {
	if v.Type.Kind == ir.Bool {
		return e.DoInt(ir.Ne, e.pick(e.Convert(ir.SExt, ir.I8, v), lane), 0)
	}
	spill := e.Alloca(v.Type.Size())
	e.Store(spill, e.Int(0), v)
	return e.Load(v.Type.Kind.Scalar(), spill, e.DoInt(ir.Mul, lane, int64(v.Type.Kind.Size())))
}

// overWords folds, from the lowest lanes up, what each word of a mask's bits gives.
func (e *emitter) overWords(mask *ir.Value, fold func(sofar, bits *ir.Value, first int) *ir.Value) *ir.Value {
	sofar := e.Int(0)
	for first := 0; first < e.lanes; first += maskWord {
		sofar = fold(sofar, e.Op(ir.MaskBits, ir.I64.Scalar(), e.Slice(mask, first, min(maskWord, e.lanes-first))), first)
	}
	return sofar
}

// firstSet returns the lowest set lane of a mask that has one.
func (e *emitter) firstSet(mask *ir.Value) *ir.Value {
	return e.overWords(mask, func(sofar, bits *ir.Value, first int) *ir.Value {
		return e.Do(ir.Select, e.DoInt(ir.Eq, sofar, int64(first)), e.DoInt(ir.Add, e.Do(ir.Ctz, bits), int64(first)), sofar)
	})
}

func (e *emitter) lastSet(mask *ir.Value) *ir.Value {
	return e.overWords(mask, func(sofar, bits *ir.Value, first int) *ir.Value {
		return e.Do(ir.Select, e.DoInt(ir.Eq, bits, 0), sofar, e.Do(ir.Sub, e.Int(int64(first+maskWord-1)), e.Do(ir.Clz, bits)))
	})
}

func (e *emitter) countSet(mask *ir.Value) *ir.Value {
	return e.overWords(mask, func(sofar, bits *ir.Value, _ int) *ir.Value { return e.Do(ir.Add, sofar, e.Do(ir.PopCount, bits)) })
}

// firstLanes returns the mask of the lanes below n, which is positive and less than ir.MaxLoopLanes.
func (e *emitter) firstLanes(n *ir.Value) *ir.Value {
	beyond := e.Do(ir.Shl, e.Int(-1), e.DoInt(ir.And, n, ir.MaxLoopLanes-1))
	t := ir.Bool.Vector(e.lanes)
	return e.OpAux(ir.Active, t, ir.NeverEmpty, e.Const(t, 1), e.Op(ir.MaskFromBits, t, e.Do(ir.Not, beyond)))
}
