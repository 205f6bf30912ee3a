package simplify

import (
	"math/bits"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// bitTestRules finds tests of a constant bit in each lane of a shuffle, which is how a bitmap is unpacked.
func bitTestRules(b *ir.Builder, v *ir.Value) *ir.Value {
	x, y := operands(v)
	if set := wordAsMask(b, v); set != nil {
		return set
	}
	switch {
	case v.Op == ir.And && y.Is(1) && withConst(x, ir.ShrU) && x.Args[0].Op == ir.Shuffle:
		// s>>c & 1 = (s & 1<<c != 0), which needs no shift by a count for each lane
		if _, uniform := x.Args[1].Bits(); !uniform {
			return b.Convert(ir.ZExt, v.Type.Kind, b.DoInt(ir.Ne, b.Do(ir.And, x.Args[0], b.Do(ir.Shl, y, x.Args[1])), 0))
		}
	case (v.Op == ir.Ne || v.Op == ir.Eq) && y.Is(0) && withConst(x, ir.And) && x.Type.Kind > ir.I8:
		if bytes := testedBytes(b, x.Args[0], x.Args[1].Table); bytes != nil {
			return b.DoInt(v.Op, bytes, 0)
		}
	}
	return nil
}

// wordAsMask returns the bits of a scalar as the mask, if lane i of v tests its bit first+i: as w>>(first+i)&1 or as w&(1<<(first+i)).
func wordAsMask(b *ir.Builder, v *ir.Value) *ir.Value {
	x, y := operands(v)
	if v.Op != ir.Ne && v.Op != ir.Eq || !withConst(x, ir.And) {
		return nil
	}
	word, tested := x.Args[0], slices.Clone(x.Args[1].Table)
	shifts := x.Args[1].Is(1) && (withConst(word, ir.ShrU) || withConst(word, ir.ShrS))
	if shifts {
		for i, count := range word.Args[1].Table {
			tested[i] = x.Type.Kind.Wrap(1 << count)
		}
		word = word.Args[0]
	}
	if word.Op != ir.Splat || len(tested) < 2 || !y.Is(0) && (!shifts || !y.Is(1)) {
		return nil
	}
	first := bits.TrailingZeros64(tested[0])
	for i, bit := range tested {
		if bit == 0 || bit != 1<<(first+i) {
			return nil
		}
	}
	set := b.Op(ir.MaskFromBits, v.Type, b.DoInt(ir.ShrU, b.Resize(ir.ZExt, ir.I64, word.Args[0]), int64(first)))
	if (v.Op == ir.Ne) != y.Is(0) {
		return b.Do(ir.Not, set)
	}
	return set
}

// testedBytes returns, for each lane of s & masks, the one byte that may not be 0. It returns nil unless s repeats a few words.
func testedBytes(b *ir.Builder, s *ir.Value, masks []uint64) *ir.Value {
	if s.Op != ir.Shuffle || len(s.Args) != 1 || s.Args[0].Type.Size() > s.Type.Lanes || slices.Contains(s.Table, ir.Zero) ||
		slices.ContainsFunc(masks, func(mask uint64) bool { return bits.OnesCount64(mask) != 1 }) {
		return nil
	}
	picks, own := make([]uint64, len(masks)), make([]uint64, len(masks))
	for lane, mask := range masks {
		bit := uint64(bits.TrailingZeros64(mask))
		picks[lane], own[lane] = s.Table[lane]*uint64(s.Type.Kind.Size())+bit/8, 1<<(bit%8)
	}
	bytes := b.Shuffle(picks, b.Op(ir.Bitcast, ir.I8.Vector(s.Args[0].Type.Size()), s.Args[0]))
	return b.Do(ir.And, bytes, b.Lanes(bytes.Type, own))
}
