package legalize

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// blockBytes is the size of one carry-less product.
const blockBytes = 16

// keptInBlocks returns the vectors that are cut into blocks for a target with NarrowCarryless: the products, the bitwise
// work on them, and what carries that round a loop, as in a CRC. Joining the blocks and taking them apart
// again would keep the multiplier's own port busy. The choice is only one of speed.
func keptInBlocks(f *ir.Func) map[*ir.Value]bool {
	kept := map[*ir.Value]bool{}
	visit := func(v *ir.Value) {
		switch v.Op {
		case ir.CarrylessMul:
			kept[v] = true
		case ir.And, ir.Or, ir.Xor, ir.Shl, ir.ShrU, ir.Shuffle, ir.Bitcast:
			if slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return kept[arg] }) {
				kept[v] = true
			}
		}
		for _, r := range v.Regions {
			for i, out := range r.Out {
				if !kept[out] {
					continue
				}
				kept[v.Results[i]] = true
				if v.IsLoop() {
					kept[r.Params[i]] = true
				}
			}
		}
	}
	for before := -1; before < len(kept); {
		before = len(kept)
		f.Body.Walk(visit)
	}
	return kept
}

// pieceLanes returns how many lanes of an old vector go in a piece.
func (s *splitter) pieceLanes(old *ir.Value) int {
	return choose(s.inBlocks[old], blockBytes, s.VectorBytes) / s.widthKind(old).Size()
}
