package front

import (
	"go/token"
	"go/types"

	"github.com/lanes/lanes/gen/internal/ir"
)

// ops is one operation for each sort of number.
type ops struct{ signed, unsigned, float ir.Op }

func same(op ir.Op) ops { return ops{op, op, op} }

// on returns the operation for numbers of type t. Small floats count as floats.
func (o ops) on(t types.Type) ir.Op {
	if has(t, types.IsInteger|types.IsBoolean) {
		return choose(isUnsigned(t), o.unsigned, o.signed)
	}
	return o.float
}

var (
	addOps = ops{ir.Add, ir.Add, ir.FAdd}
	subOps = ops{ir.Sub, ir.Sub, ir.FSub}
	mulOps = ops{ir.Mul, ir.Mul, ir.FMul}
	divOps = ops{ir.DivS, ir.DivU, ir.FDiv}
	remOps = ops{signed: ir.RemS, unsigned: ir.RemU}
	minOps = ops{ir.MinS, ir.MinU, ir.FMin}
	maxOps = ops{ir.MaxS, ir.MaxU, ir.FMax}
	shrOps = ops{signed: ir.ShrS, unsigned: ir.ShrU}
)

var operators = map[token.Token]ops{
	token.ADD: addOps, token.SUB: subOps, token.MUL: mulOps, token.QUO: divOps, token.REM: remOps,
	token.AND: same(ir.And), token.OR: same(ir.Or), token.XOR: same(ir.Xor), token.AND_NOT: same(ir.AndNot),
	token.SHL: same(ir.Shl), token.SHR: shrOps,
}

func (l *lowerer) arithmetic(op token.Token, x, y value) value {
	switch {
	case isString(x.typ):
		l.refuse("joining strings allocates: join them outside the compiled function")
	case has(x.typ, types.IsComplex):
		return value{x.typ, l.complexArithmetic(op, x.leaves, y.leaves)}
	case op == token.SHL || op == token.SHR:
		return scalar(x.typ, l.Do(operators[op].on(x.typ), x.one(), l.shiftCount(y.typ, y.one(), x.one().Type.Kind)))
	}
	return scalar(x.typ, l.apply(operators[op].on(x.typ), x.one(), y.one()))
}

// apply adds a binary operation on scalars or vectors, with the check that a division needs.
func (l *lowerer) apply(op ir.Op, x, y *ir.Value) *ir.Value {
	if op.IsDivision() {
		if y.Is(0) {
			l.require(Site{Kind: Divide}, l.Bool(false))
			return y
		}
		ok := l.all(l.DoInt(ir.Ne, y, 0))
		l.require(Site{Kind: Divide}, ok)
		return l.Guarded(l.InBounds().With(l.guardsOfCond(ok)), func() *ir.Value { return l.Do(op, x, y) })
	}
	if l.frame.library && (op == ir.FAdd || op == ir.FSub) {
		l.Func.LibrarySums[l.Pos] = true
	}
	return l.Do(op, x, y)
}

// all reports whether a Bool or every lane of a mask is set.
func (l *lowerer) all(m *ir.Value) *ir.Value {
	if m.Type.IsVector() {
		return l.All(m)
	}
	return m
}

// shiftCount checks counts of type t, and converts them to the kind that is shifted.
func (l *lowerer) shiftCount(t types.Type, count *ir.Value, kind ir.Kind) *ir.Value {
	if !isUnsigned(t) {
		l.require(Site{Kind: Shift}, l.all(l.Do(ir.LeS, l.Const(count.Type, 0), count)))
	}
	if count.Type.Kind.Bits() > kind.Bits() {
		count = l.DoInt(ir.MinU, count, int64(kind.Bits()))
	}
	return l.Resize(ir.ZExt, kind, count)
}

func (l *lowerer) complexArithmetic(op token.Token, x, y []*ir.Value) []*ir.Value {
	if op == token.QUO {
		l.refuse("complex division calls the runtime: multiply by the conjugate, and divide the parts")
	}
	if op != token.MUL {
		return values(l.Do(operators[op].float, x[0], y[0]), l.Do(operators[op].float, x[1], y[1]))
	}
	// Go multiplies in float64, whatever the type.
	product := func(a, b *ir.Value) *ir.Value {
		return l.Do(ir.FMul, l.Convert(ir.FToF, ir.F64, a), l.Convert(ir.FToF, ir.F64, b))
	}
	kind := x[0].Type.Kind
	return values(
		l.Convert(ir.FToF, kind, l.Do(ir.FSub, product(x[0], y[0]), product(x[1], y[1]))),
		l.Convert(ir.FToF, kind, l.Do(ir.FAdd, product(x[0], y[1]), product(x[1], y[0]))))
}
