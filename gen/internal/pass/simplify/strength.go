package simplify

import (
	"math/big"
	"math/bits"

	"github.com/lanes/lanes/gen/internal/analysis/ranges"
	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/ir"
)

// ReduceStrength replaces costly operations by cheaper ones: division by a constant by multiplication,
// and under Fast a product and sum by an FMA. It runs late, since the analyses read the plain forms.
func ReduceStrength(f *ir.Func, traits target.Traits) *ir.Func {
	c, intervals := NewCopier(f), ranges.Analyze(f)
	fuser, usual := newFuser(c, f, traits.FoldsLoads), usualUses(f)
	c.Visit = func(old *ir.Value) {
		var v *ir.Value
		switch {
		case old.Op.IsDivision():
			v = byConstant(c.Builder, old.Op, c.Get(old.Args[0]), c.Get(old.Args[1]), intervals.Of(old.Args[0]))
		case old.Op == ir.Mul && old.Type.IsVector():
			if factor, ok := old.Args[1].Bits(); ok && bits.OnesCount64(factor) == 1 {
				v = c.DoInt(ir.Shl, c.Get(old.Args[0]), int64(bits.TrailingZeros64(factor)))
			}
		case isShift(old) && !old.Type.IsVector() && old.Type.Size() >= 4 && old.Args[1].Op != ir.Const:
			if top := int64(old.Type.Kind.Bits() - 1); intervals.Of(old.Args[1]).In(ranges.Range{Hi: top}) { // the hardware masks the count
				v = c.Do(old.Op, c.Get(old.Args[0]), c.DoInt(ir.And, c.Get(old.Args[1]), top))
			}
		case old.Op == ir.And && old.Type == ir.Bool.Scalar() && f.Kernel == nil:
			v = rangeTest(c.Builder, c.Get(old.Args[0]), c.Get(old.Args[1]))
		case (old.Op == ir.MaskAny || old.Op == ir.MaskAll) && usual[old.Args[0].ID] == 1:
			v = testOfExtremes(c.Builder, old.Op, c.Get(old.Args[0]), traits.VectorBytes)
		case isLibraryExtreme(old.Op):
			v = libraryExtreme(c.Builder, old.Op, c.Get(old.Args[0]), c.Get(old.Args[1]))
		case old.Op == ir.Reduce && isLibraryExtreme(ir.Op(old.Aux)):
			v = libraryExtremeOfLanes(c.Builder, ir.Op(old.Aux), c.Get(old.Args[0]))
		case (old.Op == ir.Add || old.Op == ir.Sub) && old.Type.IsVector() && old.Type.Kind == ir.I32:
			v = weightedFields(c, old, traits.MultipliesBytes)
		case old.Op == ir.Trunc && old.Type.IsVector():
			v = packed(c.Builder, old.Type.Kind, c.Get(old.Args[0]), intervals.Of(old.Args[0]))
		case f.Fast && isSum(old):
			v = fuser.fuse(old)
		case old.Op == ir.FMul && old.Args[1].Is(int64(old.Type.Kind.FloatBits(2))):
			v = c.Do(ir.FAdd, c.Get(old.Args[0]), c.Get(old.Args[0]))
		}
		if v == nil {
			c.Copy(old)
			return
		}
		c.Set(old, v)
	}
	return ir.Prune(c.Run(f))
}

func isShift(v *ir.Value) bool { return v.Op == ir.Shl || v.Op == ir.ShrS || v.Op == ir.ShrU }

// rangeTest returns lo <= x && x <= hi, for constant ends, as the unsigned x-lo <= hi-lo. It returns nil for other conditions.
func rangeTest(b *ir.Builder, above, below *ir.Value) *ir.Value {
	if above.Op != below.Op || above.Op != ir.LeS && above.Op != ir.LeU || above.Args[1] != below.Args[0] {
		return nil
	}
	lo, x, hi := above.Args[0], above.Args[1], below.Args[1]
	if lo.Op != ir.Const || hi.Op != ir.Const || !b.Do(above.Op, lo, hi).Is(1) {
		return nil
	}
	return b.Do(ir.LeU, b.Do(ir.Sub, x, lo), b.Do(ir.Sub, hi, lo))
}

// inLoopWithout reports whether v lies in a loop that arg lies outside of.
func inLoopWithout(v, arg *ir.Value) bool {
	for r := v.Region; r != arg.Region; r = r.Parent {
		if r.Role == ir.Repeat {
			return true
		}
	}
	return false
}

// byConstant returns x op divisor without a division, or nil. r is the range of x.
func byConstant(b *ir.Builder, op ir.Op, x, divisor *ir.Value, r ranges.Range) *ir.Value {
	d, ok := divisor.Bits()
	if !ok || d == 0 {
		return nil
	}
	k := x.Type.Kind
	var quotient *ir.Value
	switch {
	case op == ir.RemU && bits.OnesCount64(d) == 1:
		return b.DoInt(ir.And, x, int64(d-1))
	case op == ir.DivU || op == ir.RemU:
		_, most := r.Unsigned(k)
		quotient = unsignedQuotient(b, x, d, most)
	case k.Signed(d) < 0:
		quotient = b.Do(ir.Neg, signedQuotient(b, x, k.Wrap(-d)))
	default:
		quotient = signedQuotient(b, x, d)
	}
	if op == ir.RemS || op == ir.RemU {
		return b.Do(ir.Sub, x, b.Do(ir.Mul, quotient, divisor))
	}
	return quotient
}

// reciprocal returns the least shift from least up, and m = 2^shift/d rounded up,
// for which x*m>>shift is x/d for every x up to most.
func reciprocal(d, most uint64, least int) (m *big.Int, shift int) {
	divisor := new(big.Int).SetUint64(d)
	for shift = least; ; shift++ {
		power := new(big.Int).Lsh(big.NewInt(1), uint(shift))
		m = new(big.Int).Add(new(big.Int).Div(power, divisor), big.NewInt(1))
		excess := new(big.Int).Sub(new(big.Int).Mul(m, divisor), power)
		if excess.Mul(excess, new(big.Int).SetUint64(most)).Cmp(power) < 0 {
			return m, shift
		}
	}
}

func lowBits(b *ir.Builder, t ir.Type, m *big.Int) *ir.Value {
	return b.Bits(t, new(big.Int).SetBit(m, 64, 0).Uint64())
}

func unsignedQuotient(b *ir.Builder, x *ir.Value, d, most uint64) *ir.Value {
	width := x.Type.Kind.Bits()
	if bits.OnesCount64(d) == 1 {
		return b.DoInt(ir.ShrU, x, int64(bits.TrailingZeros64(d)))
	}
	// Only 16-bit lanes have a high product as cheap as the low one.
	if m, shift := reciprocal(d, most, 0); width != 16 && m.BitLen()+bits.Len64(most) <= width {
		return b.DoInt(ir.ShrU, b.Do(ir.Mul, x, lowBits(b, x.Type, m)), int64(shift))
	}
	m, shift := reciprocal(d, most, width)
	high := b.Do(ir.MulHiU, x, lowBits(b, x.Type, m))
	if m.BitLen() > width {
		// The multiplier's top bit adds x itself, halved first so that the sum fits.
		high, shift = b.Do(ir.Add, high, b.DoInt(ir.ShrU, b.Do(ir.Sub, x, high), 1)), shift-1
	}
	return b.DoInt(ir.ShrU, high, int64(shift-width))
}

func signedQuotient(b *ir.Builder, x *ir.Value, d uint64) *ir.Value {
	width := x.Type.Kind.Bits()
	sign := b.DoInt(ir.ShrS, x, int64(width-1))
	if bits.OnesCount64(d) == 1 {
		return b.DoInt(ir.ShrS, b.Do(ir.Add, x, b.DoInt(ir.And, sign, int64(d-1))), int64(bits.TrailingZeros64(d)))
	}
	m, shift := reciprocal(d, 1<<(width-1), width)
	high := b.Do(ir.MulHiS, x, lowBits(b, x.Type, m))
	if m.BitLen() == width {
		high = b.Do(ir.Add, high, x)
	}
	return b.Do(ir.Sub, b.DoInt(ir.ShrS, high, int64(shift-width)), sign)
}
