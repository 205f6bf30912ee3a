package interp

import (
	"math"

	"github.com/lanes/lanes/gen/internal/ir"
)

// bound says how far from a float of a fast function the same float may be in any correct code.
// The zero bound means the same bits. Any err above 0 also leaves the sign of a zero open.
//
// Sums and products may be fused and reordered, so each is bounded as a whole, from its n operands x, which have errors e.
// With u the distance from 1 to the next float, and barring overflow, two orders of evaluation differ by at most
//
//	sum:      Σe + n·u·Σ(|x| + e)
//	product:  Π(|x| + e) - Π|x| + n·u·Π(|x| + e)
//
// since each is within (n-1)·u/2 of the exact result, relative to the same total. The bounds here take twice that.
//
// A factor or a conversion may also be applied to each term of a sum that is part of another, also to a sum of integers.
// So an operand counts not as |x| but as its mass, which is what it would be if none of the terms in it cancelled.
type bound struct {
	err       float64
	inherited float64 // the part of err that is the operands'
	// Of a sum, Σ(|x| + e). Of a product, Π max(|x| + e, 1/|x|), which bounds every partial product and its inverse.
	total    float64
	mass     float64 // 0 stands for |x|
	operands int32
	op       ir.Op // FAdd, FMul, FSqrt or none
}

const boundBytes = 40

// spreadOperands is how many more operands a sum may have for each one with a mass of its own: the steps of a reduction, and then some.
const spreadOperands = 8

func (x estimate) weight() float64 { return max(math.Abs(x.value), x.mass) }

// integerMass returns the mass of what op computes from the integers x and y, of kind k. Sums that may wrap are never spread.
func integerMass(op ir.Op, k ir.Kind, x, y cell) float64 {
	const wrapped = 1 << 40
	a, b := max(math.Abs(float64(k.Signed(x.bits))), x.bound.mass), max(math.Abs(float64(k.Signed(y.bits))), y.bound.mass)
	var mass float64
	switch op {
	case ir.Add, ir.Sub:
		mass = a + b
	case ir.Mul:
		mass = a * b
	case ir.Shl:
		mass = math.Ldexp(a, int(min(y.bits, 64)))
	case ir.Neg, ir.SExt, ir.ZExt, ir.Trunc, ir.SToF, ir.UToF:
		mass = x.bound.mass
	}
	return either(mass < wrapped, mass, 0)
}

// rootSlack is the relative error of a quotient by an estimated root, against the divider's.
const rootSlack = 8 * 0x1p-23

// format is the limits of a kind of float.
type format struct{ unit, least, huge float64 }

func formatOf(k ir.Kind) format {
	if k == ir.F32 {
		return format{0x1p-23, math.SmallestNonzeroFloat32, 0x1p120}
	}
	return format{0x1p-52, math.SmallestNonzeroFloat64, 0x1p1000}
}

// estimate is a float and its bound.
type estimate struct {
	value float64
	bound
}

// loosen returns the cell of bits, which op computed from floats of kind from. It is poison if nothing bounds it.
func loosen(op ir.Op, from, to ir.Kind, bits uint64, xCell, yCell, zCell cell) cell {
	read := func(c cell) estimate { return estimate{from.Float(c.bits), c.bound} }
	x, y, value := read(xCell), read(yCell), to.Float(bits)
	var b bound
	switch op {
	case ir.FNeg, ir.FAbs:
		return cell{bits: bits, bound: x.bound}
	case ir.FEq, ir.FNe, ir.FLt, ir.FLe:
		return cell{bits: bits, poison: !areOrdered(x, y)}
	case ir.FAdd, ir.FSub:
		b = sum(x, y).rounded(to, value)
	case ir.FMul:
		b = product(x, y).rounded(to, value)
	case ir.FMA:
		exact := x.value * y.value
		b = sum(estimate{exact, product(x, y).rounded(to, exact)}, read(zCell)).rounded(to, value)
	case ir.FDiv:
		b = quotient(to, value, x, y)
	case ir.FMin, ir.FMax, ir.FMinInf, ir.FMaxInf, ir.FLesser, ir.FGreater:
		b = extreme(to, value, x, y)
	case ir.FToF:
		b = converted(to, value, x)
	default:
		return monotonic(op, from, to, bits, x)
	}
	return b.cell(to, bits)
}

// loosenDot returns the cell of bits, which a DotBF16 computed. Other code may keep each subnormal that it dropped.
func loosenDot(bits uint64, acc cell, x, y uint64) cell {
	const leastNormal = 0x1p-126
	total := estimate{ir.F32.Float(acc.bits), acc.bound}
	for _, shift := range []int{16, 0} {
		p, q := ir.F32.Float(x>>shift&0xffff<<16), ir.F32.Float(y>>shift&0xffff<<16)
		dropped := either(min(math.Abs(p), math.Abs(q)) < leastNormal, math.Abs(p*q), 0)
		total.bound = sum(total, estimate{p * q, bound{err: dropped + 2*leastNormal}})
	}
	return total.rounded(ir.F32, ir.F32.Float(bits)).cell(ir.F32, bits)
}

func (b bound) cell(k ir.Kind, bits uint64) cell {
	if b.err != 0 && !(math.Abs(k.Float(bits))+b.err < formatOf(k).huge) {
		return cell{bits: bits, poison: true}
	}
	return cell{bits: bits, bound: b}
}

// areOrdered reports whether x and y compare alike in all correct code. That rules out a NaN and zeros
// of both signs, because the comparison may be part of a min or max.
func areOrdered(x, y estimate) bool {
	if x.value == y.value {
		return x.err+y.err == 0 && math.Signbit(x.value) == math.Signbit(y.value)
	}
	return math.Abs(x.value-y.value) > 2*(x.err+y.err)
}

// as returns x as a sum or a product, if need be of itself alone.
func (x estimate) as(op ir.Op) bound {
	if x.op == op {
		return x.bound
	}
	total := x.weight() + x.err
	if op == ir.FMul {
		total = max(total, either(x.value == 0, 1, 1/math.Abs(x.value)))
	}
	return bound{inherited: x.err, total: total, mass: x.mass, operands: either[int32](op == ir.FAdd && x.mass > 0, 1+spreadOperands, 1)}
}

func joined(op ir.Op, a, b bound) bound {
	// A value that is added to itself doubles its count, which must not wrap.
	return bound{op: op, operands: min(a.operands+b.operands, 1<<29)}
}

func sum(x, y estimate) bound {
	a, b := x.as(ir.FAdd), y.as(ir.FAdd)
	s := joined(ir.FAdd, a, b)
	s.inherited, s.total, s.mass = a.inherited+b.inherited, a.total+b.total, x.weight()+y.weight()
	return s
}

func product(x, y estimate) bound {
	a, b := x.as(ir.FMul), y.as(ir.FMul)
	p := joined(ir.FMul, a, b)
	p.inherited, p.total = math.Abs(x.value)*b.inherited+math.Abs(y.value)*a.inherited+a.inherited*b.inherited, a.total*b.total
	if x.mass > 0 || y.mass > 0 {
		p.mass = x.weight() * y.weight()
	}
	return p
}

// rounded completes the bound of a sum or product.
func (b bound) rounded(k ir.Kind, value float64) bound {
	f, n := formatOf(k), float64(b.operands)
	scale := either(b.op == ir.FAdd, b.total, math.Abs(value)+b.inherited)
	b.err = b.inherited + 2*n*f.unit*scale + n*f.least
	if !(b.total < f.huge && n*f.unit < 0.25) {
		b.err = math.Inf(1)
	}
	return b
}

// quotient is exact if its operands are. It counts as a product, which a division by a power of two becomes.
func quotient(k ir.Kind, value float64, x, y estimate) bound {
	divisor := math.Abs(y.value)
	inverse := estimate{value: 1 / y.value}
	if y.err > 0 {
		inverse.err = either(y.err < divisor/2, y.err/divisor/(divisor-y.err), math.Inf(1))
	}
	if y.op == ir.FSqrt {
		inverse.err += rootSlack * (1/divisor + inverse.err)
	}
	q := product(x, inverse)
	if x.err == 0 && y.err == 0 && y.op != ir.FSqrt {
		q.inherited = 0
		return q
	}
	return q.rounded(k, value)
}

func extreme(k ir.Kind, value float64, x, y estimate) bound {
	b := either(value == x.value, x.bound, y.bound)
	switch {
	case math.IsNaN(x.value) || math.IsNaN(y.value):
		b.err = math.Inf(1)
	case !areOrdered(x, y):
		b.err = max(x.err, y.err, formatOf(k).least)
		b.inherited = b.err
	}
	return b
}

// converted keeps a sum or product open, since float32(float64(x) * float64(y)) may become x * y and be fused.
func converted(to ir.Kind, value float64, x estimate) bound {
	b := x.bound
	if b.err == 0 {
		return b
	}
	b.inherited = b.err
	if b.op == ir.FAdd || b.op == ir.FMul {
		return b.rounded(to, value)
	}
	f := formatOf(to)
	b.err += f.unit*(math.Abs(value)+b.err) + f.least
	return b
}

// monotonic bounds a root, a rounding or a conversion by its values at both ends of x.
func monotonic(op ir.Op, from, to ir.Kind, bits uint64, x estimate) cell {
	b := bound{op: either(op == ir.FSqrt, op, ir.Invalid)}
	if x.err == 0 {
		return cell{bits: bits, bound: b, poison: op == ir.F32ToF16 && math.IsNaN(x.value)}
	}
	reach := x.err + formatOf(from).unit*(math.Abs(x.value)+x.err) // which rounding cannot bring below err
	at := func(end float64) uint64 { return to.Wrap(op.Lane()(from, to, from.FloatBits(end), 0, 0)) }
	low, high := at(x.value-reach), at(x.value+reach)
	switch {
	case low == bits && high == bits && !isNaN(to, bits) && reach < max(1, math.Abs(x.value)):
		return cell{bits: bits, bound: b}
	case !to.IsFloat():
		return cell{bits: bits, poison: true}
	}
	b.err = to.Float(high) - to.Float(low) + formatOf(to).least
	return b.cell(to, bits)
}
