package mach

import "slices"

// Tail duplication saves a taken branch where a jump in a scalar loop leads to a few instructions that only branch back.
// That is so at the end of each arm of a branch, and at the entry of a rotated loop, for which it is loop inversion.

// The most instructions that are copied: of the end of an iteration, and of the tests of a loop.
const (
	maxLatch = 8
	maxTests = 14
)

func duplicateTails(order []*Block) []*Block {
	at := map[*Block]int{}
	for i, block := range order {
		at[block] = i
	}
	var out []*Block
	for i, block := range order {
		out = append(out, block)
		if block.Cold > 0 || block.Last().Op != Jump {
			continue
		}
		to := block.Succs[0]
		if at[to] <= i+1 || to.Loop == nil || !to.Loop.Scalar || to.Cold > 0 {
			continue
		}
		limit, enters := maxLatch, to.IsHeader() && !to.Loop.Contains(block)
		if enters {
			limit = maxTests
		}
		tail := toBackEdge(order[at[to]:], limit, func(b *Block) bool { return at[b] < at[to] && to.Loop.Contains(b) })
		if enters && tail != nil && to.Loop.Parent != nil {
			order[i+1].Align = false // every run would now go through the padding
		}
		out = append(out, chainCopies(block, tail)...)
	}
	return out
}

// toBackEdge returns the blocks at the start of line that fall into one another, up to one that branches back.
// It returns nil if they have more than limit instructions.
func toBackEdge(line []*Block, limit int, isBehind func(*Block) bool) []*Block {
	for n, block := range line {
		limit -= len(block.Instrs)
		switch {
		case limit < 0 || block.Loop != line[0].Loop:
			return nil
		case slices.ContainsFunc(block.Succs, isBehind):
			return line[:n+1]
		case n+1 == len(line) || !slices.Contains(block.Succs, line[n+1]):
			return nil
		}
	}
	return nil
}

// chainCopies returns copies of blocks that fall into one another, and makes from go to them.
func chainCopies(from *Block, blocks []*Block) (copies []*Block) {
	for _, block := range blocks {
		own := block.clone()
		own.Align = false
		from.Succs[slices.Index(from.Succs, block)] = own
		from, copies = own, append(copies, own)
	}
	return copies
}
