package amd64

import "github.com/lanes/lanes/gen/internal/ir"

// predicates holds the immediates of VCMPPS and of VPCMPD, for the operands in order and exchanged.
var predicates = map[ir.Op][2]int{
	ir.FEq: {0, 0}, ir.FLt: {1, 14}, ir.FLe: {2, 13}, ir.FNe: {4, 4},
	ir.Eq: {0, 0}, ir.LtS: {1, 6}, ir.LtU: {1, 6}, ir.LeS: {2, 5}, ir.LeU: {2, 5}, ir.Ne: {4, 4},
}

// byPredicate puts a Load where the instruction can read it from memory.
func (l *lowerer) byPredicate(name string, v *ir.Value) *ir.Value {
	x, y := v.Args[0], v.Args[1]
	if uncast(x).Op == ir.Load && l.absorbs(x) {
		return l.immediate(name, v.Type, predicates[v.Op][1], x, y)
	}
	return l.immediate(name, v.Type, predicates[v.Op][0], y, x)
}

func (l *lowerer) compare(v *ir.Value) *ir.Value {
	x, y, k := v.Args[0], v.Args[1], v.Args[0].Type.Kind
	switch {
	case k.IsFloat():
		return l.byPredicate("VCMP"+packedSuffix(k), v)
	case l.evex:
		return l.compareEVEX(v)
	case v.Op == ir.Eq:
		return l.binary("VPCMPEQ"+laneSuffix(k), v.Type, x, y)
	case v.Op == ir.LtS:
		return l.binary("VPCMPGT"+laneSuffix(k), v.Type, y, x)
	case v.Op == ir.Ne:
		return l.Do(ir.Not, l.Op(ir.Eq, v.Type, x, y))
	case v.Op != ir.LeS:
		return l.compareUnsigned(v)
	}
	if c, ok := y.Int(); ok && c < k.MaxInt() {
		return l.Op(ir.LtS, v.Type, x, l.Const(x.Type, c+1))
	}
	if c, ok := x.Int(); ok && c > k.MinInt() {
		return l.Op(ir.LtS, v.Type, l.Const(x.Type, c-1), y)
	}
	return l.Do(ir.Not, l.Op(ir.LtS, v.Type, y, x))
}

func (l *lowerer) compareUnsigned(v *ir.Value) *ir.Value {
	x, y, k := v.Args[0], v.Args[1], v.Args[0].Type.Kind
	signed := either(v.Op == ir.LtU, ir.LtS, ir.LeS)
	switch {
	case l.NonNegative(x) && l.NonNegative(y):
		return l.Op(signed, v.Type, x, y)
	case k == ir.I64 || x.Op == ir.Const || y.Op == ir.Const || v.Op == ir.LtU && (!l.current(x) || !l.current(y)):
		return l.Op(signed, v.Type, l.biased(x), l.biased(y))
	case v.Op == ir.LeU:
		return l.Op(ir.Eq, v.Type, l.Do(ir.MinU, x, y), x)
	}
	return l.Do(ir.Not, l.Op(ir.LeU, v.Type, y, x))
}

// biased returns x with its sign flipped, which makes the unsigned order the signed one.
func (l *lowerer) biased(x *ir.Value) *ir.Value {
	sign := x.Type.Kind.MinInt()
	if sum := l.From(x, ir.Add); sum != nil && !l.current(sum.Args[1]) {
		return l.Do(ir.Add, sum.Args[0], l.DoInt(ir.Xor, sum.Args[1], sign))
	}
	return l.DoInt(ir.Xor, x, sign)
}

// signBits returns a value whose lanes have the signs of a mask's.
func (l *lowerer) signBits(mask *ir.Value) *ir.Value {
	if less := l.From(mask, ir.LtS); less != nil && less.Args[1].Is(0) && mask.Type.Kind != ir.I16 {
		return less.Args[0]
	}
	return mask
}

func (l *lowerer) selectLanes(v *ir.Value) *ir.Value {
	mask, x, y := v.Args[0], v.Args[1], v.Args[2]
	if opposite := l.negated(mask); opposite != nil {
		return l.Do(ir.Select, opposite, y, x)
	}
	if l.evex {
		return l.selectEVEX(v)
	}
	k := mask.Type.Kind
	masked := func(op ir.Op, x *ir.Value) *ir.Value { return l.As(v.Type.Kind, l.Do(op, l.As(k, x), mask)) }
	switch {
	case y.Is(0):
		return masked(ir.And, x)
	case x.Is(0):
		return masked(ir.AndNot, y)
	case x.Is(-1):
		return masked(ir.Or, y)
	}
	if op, change := l.changeOf(x, y); change != nil {
		if change.Is(1) && op != ir.Or && op != ir.Xor {
			return l.Do(either(op == ir.Add, ir.Sub, ir.Add), y, mask)
		}
		return l.Do(op, y, masked(ir.And, change))
	}
	return l.instr(either(k.Size() >= 4, "VBLENDV"+packedSuffix(k), "VPBLENDVB"), v.Type, l.signBits(mask), x, y)
}

// changeOf returns the op and the operand that make x of y, if an operand of 0 would leave y as it is.
// Masking that operand is cheaper than a blend, and keeps the mask out of a chain of sums.
func (l *lowerer) changeOf(x, y *ir.Value) (ir.Op, *ir.Value) {
	for _, op := range []ir.Op{ir.Add, ir.Sub, ir.Or, ir.Xor} {
		switch from := l.From(x, op); {
		case from == nil || !l.absorbs(x):
		case from.Args[0] == y:
			return op, from.Args[1]
		case from.Args[1] == y && op.Commutes():
			return op, from.Args[0]
		}
	}
	return ir.Invalid, nil
}

// absorbs reports whether x may be computed as part of the current operation at no extra cost.
func (l *lowerer) absorbs(x *ir.Value) bool { return !l.Shared(x) && l.current(x) }

func (l *lowerer) current(x *ir.Value) bool { return x.Region == l.Current() && x.Op != ir.Const }

func (l *lowerer) testMask(v *ir.Value) *ir.Value {
	mask := v.Args[0]
	if opposite := l.negated(mask); opposite != nil {
		return l.Do(ir.Not, l.Op(either(v.Op == ir.MaskAny, ir.MaskAll, ir.MaskAny), v.Type, opposite))
	}
	if mask.Type.Kind == ir.I16 {
		mask = l.As(ir.I8, mask)
	}
	bits := l.maskBits(mask)
	if mask.Type.Lanes == 32 {
		bits = l.Convert(ir.Trunc, ir.I32, bits)
	}
	if v.Op == ir.MaskAny {
		return l.DoInt(ir.Ne, bits, 0)
	}
	return l.DoInt(ir.Eq, bits, 1<<mask.Type.Lanes-1)
}

func (l *lowerer) maskBits(mask *ir.Value) *ir.Value {
	k, n := mask.Type.Kind, mask.Type.Lanes
	name, given := "VPMOVMSKB", registerOf(mask)/k.Size()
	switch k {
	case ir.Bool:
		name, given = "KMOV"+maskSuffix(mask.Type), max(n, 8)
	case ir.I16:
		return l.maskBits(l.Convert(ir.NarrowS, ir.I8, mask))
	case ir.I32, ir.I64:
		name = "VMOVMSK" + packedSuffix(k)
	}
	bits := l.instr(name, ir.I64.Scalar(), either(l.evex, mask, l.signBits(mask)))
	if given > n {
		return l.DoInt(ir.And, bits, 1<<n-1)
	}
	return bits
}
