package simplify

import (
	"math/bits"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// bitTestRules finds tests of a constant bit in each lane of a shuffle, which is how a bitmap is unpacked.
func bitTestRules(b *ir.Builder, v *ir.Value) *ir.Value {
	x, y := operands(v)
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
