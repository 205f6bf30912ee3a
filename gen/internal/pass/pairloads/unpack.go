package pairloads

import (
	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
)

// Unpack takes the halves of each gathered 64-bit pair by one shuffle each, in place of a shift and a truncation.
//
// AVX2 does that fast only within the 128-bit halves of two registers, which turns pairs 0 1 2 3, 4 5 6 7 into
// lanes 0 1 4 5 2 3 6 7. That order is its own inverse, so there the pairs are gathered in it.
func Unpack(f *ir.Func, t target.Traits) *ir.Func {
	isPair := func(v *ir.Value) bool { return v.Op == ir.Gather && v.Type.Kind == ir.I64 }
	halfOf := func(v *ir.Value) (pair *ir.Value, half int) {
		if v.Op != ir.Trunc {
			return nil, 0
		}
		x := v.Args[0]
		if (x.Op == ir.ShrU || x.Op == ir.ShrS) && x.Args[1].Is(32) {
			x, half = x.Args[0], 1
		}
		if !isPair(x) {
			return nil, 0
		}
		return x, half
	}
	unpacked := map[*ir.Value]bool{}
	f.Body.Walk(func(v *ir.Value) {
		if pair, half := halfOf(v); half == 1 {
			unpacked[pair] = true
		}
	})
	if len(unpacked) == 0 {
		return f
	}
	orderOf := func(v *ir.Value) []uint64 {
		order := ir.Picks(v.Type.Lanes, 0, 1)
		if t.CrossLaneWidenIsSlow && t.VectorBytes == 32 && len(order)%8 == 0 {
			for i := range order {
				order[i] = uint64(i&^6 | i&2<<1 | i&4>>1)
			}
		}
		return order
	}
	c, words := simplify.NewCopier(f), map[*ir.Value]*ir.Value{}
	c.Visit = func(old *ir.Value) {
		switch pair, half := halfOf(old); {
		case unpacked[old]:
			args, order := c.GetAll(old.Args), orderOf(old)
			pairs := c.Like(old, old.Type, args[0], args[1], c.Shuffle(order, args[2]), c.Shuffle(order, args[3]))
			words[old] = c.Op(ir.Bitcast, ir.I32.Vector(2*len(order)), pairs)
			c.Set(old, c.Shuffle(order, pairs))
		case unpacked[pair]:
			picks := orderOf(pair)
			for i := range picks {
				picks[i] = 2*picks[i] + uint64(half)
			}
			c.Set(old, c.Resize(ir.ZExt, old.Type.Kind, c.Shuffle(picks, words[pair])))
		default:
			c.Copy(old)
		}
	}
	return ir.Prune(c.Run(f))
}
