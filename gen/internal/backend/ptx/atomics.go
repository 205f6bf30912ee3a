package ptx

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// isPrivate reports whether an Atomic works on one of the item's own variables, for which PTX has no instruction.
func isPrivate(atomic *ir.Value) bool {
	roots := slices.DeleteFunc(origins(atomic.Args[0]), ir.Const.Is)
	private := slices.ContainsFunc(roots, ir.Alloca.Is)
	if private && len(slices.DeleteFunc(roots, ir.Alloca.Is)) > 0 {
		panic(ir.Errorf(atomic.Pos, "on a GPU an atomic cannot choose between a variable and shared memory: write a call for each"))
	}
	return private
}

var (
	intUpdates = map[ir.AtomicKind]ir.Op{
		ir.AtomicAdd: ir.Add, ir.AtomicMinS: ir.MinS, ir.AtomicMinU: ir.MinU, ir.AtomicMaxS: ir.MaxS,
		ir.AtomicMaxU: ir.MaxU, ir.AtomicAnd: ir.And, ir.AtomicOr: ir.Or, ir.AtomicXor: ir.Xor,
	}
	floatUpdates = map[ir.AtomicKind]ir.Op{ir.AtomicAdd: ir.FAdd, ir.AtomicMinS: ir.FMin, ir.AtomicMaxS: ir.FMax}
)

func (e expander) bitsOf(x *ir.Value) *ir.Value {
	return e.Convert(ir.Bitcast, ir.IntKind(x.Type.Kind.Bits()), x)
}

func (e expander) privateAtomic(kind ir.AtomicKind, args []*ir.Value) *ir.Value {
	x := args[2]
	old := e.Load(x.Type, args[0], args[1])
	switch {
	case kind == ir.AtomicSwap:
	case kind == ir.AtomicCAS:
		x = e.Do(ir.Select, e.Do(ir.Eq, e.bitsOf(old), e.bitsOf(args[3])), x, old)
	case x.Type.Kind.IsFloat() && floatUpdates[kind] != ir.Invalid:
		x = e.Do(floatUpdates[kind], old, x)
	default:
		x = e.Do(intUpdates[kind], e.bitsOf(old), e.bitsOf(x))
	}
	e.Store(args[0], args[1], x)
	return old
}

// absorbsSubnormals is a float32 so large that adding a subnormal leaves it as it is, and that no sum with it is subnormal.
const absorbsSubnormals = 0x1p-100

// floatAtomic leaves no atomic on floats but additions.
func (e expander) floatAtomic(kind ir.AtomicKind, args []*ir.Value) *ir.Value {
	x := args[2]
	k := x.Type.Kind
	onBits := func(kind ir.AtomicKind, operands ...*ir.Value) *ir.Value {
		operands = each(len(operands), func(i int) *ir.Value { return e.bitsOf(operands[i]) })
		return e.OpAux(ir.Atomic, operands[0].Type, int64(kind), slices.Concat(args[:2], operands)...)
	}
	retry := func() *ir.Value {
		loop := e.Loop(values(onBits(ir.AtomicOr, e.Const(x.Type, 0))), func(old []*ir.Value) []*ir.Value {
			updated := e.bitsOf(e.Do(floatUpdates[kind], e.Convert(ir.Bitcast, k, old[0]), x))
			e.Exit(e.Do(ir.Eq, updated, old[0]), old[0])
			found := onBits(ir.AtomicCAS, updated, old[0])
			e.Exit(e.Do(ir.Eq, found, old[0]), old[0])
			return values(found)
		})
		return e.Convert(ir.Bitcast, k, loop.Results[0])
	}
	add := func() *ir.Value { return e.OpAux(ir.Atomic, x.Type, int64(kind), args...) }
	switch {
	case kind == ir.AtomicAdd && k == ir.F64:
		return add()
	case kind == ir.AtomicAdd: // The instruction flushes subnormals to zero.
		return choose(e.Builder, e.Do(ir.FLt, e.Do(ir.FAbs, x), e.Float(x.Type, absorbsSubnormals)), retry, add)
	case floatUpdates[kind] != ir.Invalid:
		return retry()
	}
	return e.Convert(ir.Bitcast, k, onBits(kind, args[2:]...))
}
