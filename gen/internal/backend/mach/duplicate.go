package mach

import "slices"

// Tail duplication saves a taken branch where a jump in a scalar loop leads to a few instructions that only branch back.
// That is so at the end of each arm of a branch, and at the entry of a rotated loop, for which it is loop inversion.

// The most instructions that are copied: of the end of an iteration, and of the tests of a loop.
const (
	maxLatch = 10
	maxTests = 14
)

// maxTails bounds the copies in one function, since each may bring a poll and its stub.
const maxTails = 64

// sequence is the blocks in their order.
type sequence struct {
	blocks []*Block
	at     map[*Block]int
}

func duplicateTails(order []*Block) []*Block {
	l, tails := sequence{order, map[*Block]int{}}, map[*Block][]*Block{}
	for i, block := range order {
		l.at[block] = i
	}
	for i, block := range order {
		if block.Cold > 0 || block.Last().Op != Jump || len(tails) == maxTails {
			continue
		}
		to := block.Succs[0]
		if l.at[to] <= i+1 || to.Loop == nil || !to.Loop.Scalar || to.Cold > 0 {
			continue
		}
		limit, enters := maxLatch, to.IsHeader() && !to.Loop.Contains(block)
		if enters {
			limit = maxTests
		}
		tail := l.toBackEdge(to, limit)
		if tail == nil {
			continue
		}
		if enters && to.Loop.Parent != nil {
			order[i+1].Align = false // every run would now go through the padding
		}
		tails[block] = tail
	}
	var out []*Block
	for _, block := range order {
		out = append(append(out, block), chainCopies(block, tails[block])...)
	}
	return out
}

// toBackEdge returns the blocks of one loop that follow from first by jumps or by falling through, up to one that branches back.
// It returns nil if they have more than limit instructions.
func (l sequence) toBackEdge(first *Block, limit int) (tail []*Block) {
	isBehind := func(b *Block) bool { return l.at[b] < l.at[first] && first.Loop.Contains(b) }
	for block := first; block.Loop == first.Loop && block.Cold == 0; {
		tail, limit = append(tail, block), limit-len(block.Instrs)
		next := l.at[block] + 1
		switch {
		case limit < 0:
			return nil
		case slices.ContainsFunc(block.Succs, isBehind):
			return tail
		case block.Last().Op == Jump && l.at[block.Succs[0]] >= next:
			block = block.Succs[0]
		case next < len(l.blocks) && slices.Contains(block.Succs, l.blocks[next]):
			block = l.blocks[next]
		default:
			return nil
		}
	}
	return nil
}

// chainCopies returns copies of blocks that lead to one another, and makes from go to them.
// They must come later in the order than from, so that their own jumps still lead to the originals.
func chainCopies(from *Block, blocks []*Block) (copies []*Block) {
	for _, block := range blocks {
		own := block.clone()
		own.Align = false
		from.Succs[slices.Index(from.Succs, block)] = own
		from, copies = own, append(copies, own)
	}
	return copies
}
