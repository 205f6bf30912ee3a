package front

import (
	"go/ast"
	"go/constant"
	"go/types"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/internal/isa"
)

func (l *lowerer) conversion(e *ast.CallExpr) value {
	t := l.typeOf(e)
	l.usable(t)
	if v, ok := l.narrowedMath(e); ok {
		return v
	}
	// A constant is converted to a type parameter exactly, not through its default type.
	if c := l.frame.Info.Types[e.Args[0]].Value; c != nil &&
		(has(t, types.IsFloat|types.IsComplex) || has(t, types.IsInteger) && constant.ToInt(c).Kind() == constant.Int) {
		return l.constant(t, c)
	}
	x := l.expr(e.Args[0])
	l.at(e.Pos())
	fromSlice := under[*types.Slice](x.typ) != nil
	switch {
	case isString(t) != isString(x.typ) && !x.isNil():
		l.refuse("converting %s to %s allocates: index the string, or convert outside the compiled function", l.typeName(x.typ), l.typeName(t))
	case has(t, types.IsComplex):
		kind := l.layoutOf(t).leaves[0].typ.Kind
		return value{t, values(l.Convert(ir.FToF, kind, x.leaves[0]), l.Convert(ir.FToF, kind, x.leaves[1]))}
	case has(t, types.IsInteger) && has(x.typ, types.IsInteger) && kindOf(t) == ir.I64:
		return scalar(t, l.wide(x))
	case has(t, types.IsNumeric):
		return scalar(t, l.convertNumber(t, x.typ, x.one()))
	case fromSlice && isPointer(t):
		p := l.sliceAsArray(elemOf(t), x, e.Pos())
		return l.derive(value{t, values(p.root, p.offset)}, p)
	case fromSlice && under[*types.Array](t) != nil:
		return l.load(l.sliceAsArray(t, x, e.Pos()))
	}
	return l.as(t, x)
}

// convertNumber converts a scalar or each lane as Go does.
func (l *lowerer) convertNumber(to, from types.Type, x *ir.Value) *ir.Value {
	kind, source := kindOf(to), x.Type.Kind
	extend := choose(isUnsigned(from), ir.ZExt, ir.SExt)
	switch {
	case kind.IsInt() && source.IsInt():
		return l.Resize(extend, kind, x)
	case kind == ir.F32 && l.singles[x] != nil:
		return l.singles[x]
	case kind.IsFloat() && source.IsFloat():
		return l.Convert(ir.FToF, kind, x)
	case kind.IsFloat() && source < ir.I32:
		return l.Convert(ir.SToF, kind, l.Resize(extend, ir.I32, x))
	case kind.IsFloat():
		return l.Convert(choose(isUnsigned(from), ir.UToF, ir.SToF), kind, x)
	}
	return l.floatToInteger(to, x)
}

// floatToInteger gives what the Go compiler's code does, also for a NaN or a value that does not fit.
// That converts to int32 for the smaller types and to int64 for uint32, and drops the upper bits.
// arm64's instructions clamp, and amd64's give the least integer. A GPU follows amd64, its usual host.
func (l *lowerer) floatToInteger(to types.Type, x *ir.Value) *ir.Value {
	l.out.UsesArch = true
	kind, clamps := kindOf(to), l.request.ISA == isa.NEON.String()
	if kind == ir.I64 && isUnsigned(to) {
		return l.Convert(choose(clamps, ir.FToUSat, ir.FToU), kind, x)
	}
	through := choose(kind == ir.I64 || kind == ir.I32 && isUnsigned(to), ir.I64, ir.I32)
	return l.Resize(ir.SExt, kind, l.Convert(choose(clamps, ir.FToSSat, ir.FToS), through, x))
}
