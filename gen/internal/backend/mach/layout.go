package mach

import (
	"cmp"
	"go/token"
	"maps"
	"slices"
	"sort"
)

// Spills counts the instructions that touch a spill slot on the usual path of each loop, those of its inner loops apart.
// Of the loops at one position, which are the forms of one loop of the source, it takes the one with the most,
// but passes over the remainders and the scalar copy of a vector loop.
func (f *Func) Spills() map[token.Pos]int {
	own, spills, lesser := map[*Loop]int{}, map[token.Pos]int{}, map[token.Pos]int{}
	for _, block := range f.Blocks {
		loop := block.Loop
		if loop == nil || block.Cold > 0 {
			continue
		}
		for _, in := range block.Instrs {
			if slices.ContainsFunc(in.Operands, func(o Operand) bool { return o.Area == Slots }) {
				own[loop]++
			}
		}
		if loop.Short || loop.Tail || loop.Scalar {
			lesser[loop.Pos] = max(lesser[loop.Pos], own[loop])
		} else {
			spills[loop.Pos] = max(spills[loop.Pos], own[loop])
		}
	}
	maps.Copy(lesser, spills)
	return lesser
}

// Layout returns the blocks in the order to print them, once registers are allocated.
// Empty blocks are bypassed, loops end in their test, and cold code comes last.
func (f *Func) Layout() []*Block {
	f.dropRepeatedMoves()
	f.dropRepeatedCopies()
	f.dropDeadMoves()
	for _, block := range f.Blocks {
		for i, succ := range block.Succs {
			block.Succs[i] = destination(succ)
		}
	}
	for _, block := range f.Blocks {
		for i := range block.Succs {
			block.Succs[i] = decided(block, i)
		}
	}
	reached := f.reachable()
	var line, aside []*Block
	for _, block := range f.Blocks {
		switch {
		case !reached[block.Index]:
		case block.Aside, seldomRepeats(block):
			aside = append(aside, block)
		default:
			line = append(line, block)
		}
	}
	slices.SortStableFunc(line, func(a, b *Block) int { return a.Cold - b.Cold })
	for _, block := range slices.Backward(f.Blocks) {
		if block.IsHeader() {
			f.rotate(block.Loop, line)
		}
	}
	order := weave(line, aside)
	if f.Unrolls {
		order = unroll(order)
	}
	return shareBlocks(shortcut(duplicateTails(searchCases(order))))
}

// seldomRepeats reports whether b only goes back to the top of a loop that mostly makes one pass over an inner loop.
func seldomRepeats(b *Block) bool {
	return b.Loop != nil && b.Loop.Short && !b.Loop.Innermost && b.Cold == b.Loop.Header.Cold &&
		b.Last().Op == Jump && b.Succs[0] == b.Loop.Header
}

// destination follows blocks that only jump.
func destination(b *Block) *Block {
	for len(b.Instrs) == 1 && b.Last().Op == Jump && !b.IsHeader() {
		b = b.Succs[0]
	}
	return b
}

func (f *Func) reachable() []bool {
	reached := make([]bool, len(f.Blocks))
	reached[0] = true
	for _, block := range f.Blocks {
		for _, succ := range block.Succs {
			reached[succ.Index] = reached[succ.Index] || reached[block.Index]
		}
	}
	return reached
}

// rotate moves what follows a loop's last test to its top, so that the test is the only backward branch.
// An inner loop that is to be unrolled stays as it is: a short run then falls into it, and jumps only to leave.
func (f *Func) rotate(loop *Loop, line []*Block) {
	inside := func(b *Block) bool { return loop.Contains(b) && b.Cold == loop.Header.Cold }
	// The line is sorted by coldness and index, but for the loops that start later and have been rotated already.
	first := sort.Search(len(line), func(i int) bool {
		return cmp.Or(line[i].Cold-loop.Header.Cold, line[i].Index-loop.Header.Index) >= 0
	})
	if first == len(line) || !inside(line[first]) {
		return
	}
	end := first
	for end < len(line) && inside(line[end]) {
		end++
	}
	blocks := line[first:end]
	leaves := func(b *Block) bool { return !loop.Contains(b) }
	unrolled := f.Unrolls && loop.Innermost && loop.isInnerSearch() && loop.Header.Cold == 0 && copiesOf(blocks) > 1
	if blocks[len(blocks)-1].Last().Op == Jump && !unrolled {
		for i, block := range slices.Backward(blocks) {
			if block.Loop == loop && block.Last().Op == Branch && slices.ContainsFunc(block.Succs, leaves) &&
				!slices.ContainsFunc(block.Succs, func(b *Block) bool { return b.Cold > block.Cold }) {
				copy(blocks, slices.Concat(blocks[i+1:], blocks[:i+1]))
				break
			}
		}
	}
	blocks[0].Align = loop.Innermost && !loop.Short && !loop.Tail && loop.Header.Cold == 0
}

// weave puts each aside block after its branch if that has no other successor to fall into, and else at the end.
func weave(line, aside []*Block) []*Block {
	var order []*Block
	woven := map[*Block]bool{}
	for i, block := range line {
		order = append(order, block)
		if i+1 < len(line) && slices.Contains(block.Succs, line[i+1]) {
			continue
		}
		for _, succ := range slices.Backward(block.Succs) {
			if succ.Aside && !woven[succ] && succ.Cold <= block.Cold {
				order, woven[succ] = append(order, succ), true
				break
			}
		}
	}
	return append(order, slices.DeleteFunc(aside, func(b *Block) bool { return woven[b] })...)
}
