package front

import (
	"go/constant"
	"go/types"

	"github.com/lanes/lanes/gen/internal/ir"
)

// value is a Go value, split as its layout says. A tuple has the leaves of all its parts.
type value struct {
	typ    types.Type
	leaves []*ir.Value
}

func scalar(t types.Type, v *ir.Value) value { return value{t, values(v)} }

// one returns the only leaf of a number, bool or vector.
func (v value) one() *ir.Value { return v.leaves[0] }

func (v value) isNil() bool { return v.typ == types.Typ[types.UntypedNil] }

// parts returns the values of a tuple, or v itself.
func (l *lowerer) parts(v value) []value {
	tuple, ok := v.typ.(*types.Tuple)
	if !ok {
		return []value{v}
	}
	var parts []value
	for part := range tuple.Variables() {
		n := l.layoutOf(part.Type()).count()
		parts, v.leaves = append(parts, value{part.Type(), v.leaves[:n:n]}), v.leaves[n:]
	}
	return parts
}

func (l *lowerer) zero(t types.Type) value {
	lay := l.holdable(t)
	return value{t, l.zeros(choose(lay.large, sliceLeaves[:lenLeaf], lay.leaves))}
}

func (l *lowerer) zeros(leaves []leaf) []*ir.Value {
	zeros := make([]*ir.Value, len(leaves))
	for i, lf := range leaves {
		zeros[i] = l.Const(lf.typ, 0)
	}
	return zeros
}

// as gives v a type that it is assignable to.
func (l *lowerer) as(t types.Type, v value) value {
	if v.isNil() || isInterface(v.typ) {
		return l.zero(t)
	}
	l.usable(t)
	return value{t, v.leaves}
}

// constant returns c as a t.
func (l *lowerer) constant(t types.Type, c constant.Value) value {
	lay := l.usable(t)
	switch {
	case has(t, types.IsBoolean):
		return scalar(t, l.Bool(constant.BoolVal(c)))
	case isString(t):
		return l.text(t, constant.StringVal(c))
	case has(t, types.IsComplex):
		part := lay.leaves[0].typ
		return value{t, values(l.float(part, constant.Real(c)), l.float(part, constant.Imag(c)))}
	case has(t, types.IsFloat):
		return scalar(t, l.float(lay.leaves[0].typ, constant.Real(c)))
	}
	c = constant.ToInt(c)
	bits, _ := constant.Uint64Val(c)
	if constant.Sign(c) < 0 {
		signed, _ := constant.Int64Val(c)
		bits = uint64(signed)
	}
	return scalar(t, l.Bits(lay.leaves[0].typ, bits))
}

// float rounds c once. Constants have no negative zero.
func (l *lowerer) float(t ir.Type, c constant.Value) *ir.Value {
	x, _ := constant.Float64Val(c)
	if t.Kind == ir.F32 {
		single, _ := constant.Float32Val(c)
		x = float64(single)
	}
	return l.Float(t, choose(x == 0, 0, x))
}

// text returns a constant string.
func (l *lowerer) text(t types.Type, s string) value {
	if s == "" {
		return l.zero(t)
	}
	n := l.Int(int64(len(s)))
	return value{t, values(l.span(l.Data([]byte(s)), l.Int(0), n), l.Int(0), n)}
}

// textOf returns the contents of a string that is known by now.
func textOf(v value) (string, bool) {
	n, fixedLength := v.leaves[lenLeaf].Int()
	from, fixedStart := v.leaves[offsetLeaf].Int()
	data := v.leaves[rootLeaf].Root()
	if !fixedLength || n == 0 {
		return "", fixedLength
	}
	if !fixedStart || data.Op != ir.Data || from < 0 || n < 0 || n > int64(len(data.Table))-from {
		return "", false
	}
	text := make([]byte, n)
	for i := range text {
		text[i] = byte(data.Table[from+int64(i)])
	}
	return string(text), true
}
