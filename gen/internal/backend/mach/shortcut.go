package mach

import (
	"fmt"
	"slices"
)

// maxCopied is the most instructions of a block that are copied to save a jump to it.
const maxCopied = 3

// shortcut replaces jumps to the function's return, or to a test just before it, by copies.
// On a few elements, a call spends as long on taken branches as on its work.
func shortcut(order []*Block) []*Block {
	var out []*Block
	for i, block := range order {
		out = append(out, block)
		if block.Cold > 0 || i+1 < len(order) && slices.Contains(block.Succs, order[i+1]) {
			continue
		}
		for k := slices.IndexFunc(block.Succs, leadsOut); k >= 0; k = slices.IndexFunc(block.Succs, returnsSoon) {
			own := *block.Succs[k]
			own.Succs = slices.Clone(own.Succs)
			block.Succs[k], block, out = &own, &own, append(out, &own)
		}
	}
	return out
}

func returnsSoon(b *Block) bool { return b.Last().Op == Return && len(b.Instrs) <= maxCopied }

func leadsOut(b *Block) bool {
	isTest := b.Last().Op == Branch && b.Loop == nil && len(b.Instrs) <= maxCopied
	return returnsSoon(b) || isTest && slices.ContainsFunc(b.Succs, returnsSoon)
}

// shareColdMoves lets one block stand for all the cold ones that make the same moves on their way to a panic,
// as the checks of an unrolled loop do.
func (f *Func) shareColdMoves() {
	first, reached := map[string]*Block{}, f.reachable()
	for _, block := range f.Blocks {
		for i, succ := range block.Succs {
			if !reached[block.Index] || succ.Last().Op != Jump || succ.Succs[0].Last().Op != Panic {
				continue
			}
			key := ""
			for _, in := range succ.Instrs {
				key += fmt.Sprint(in.Op, in.Operands)
			}
			if first[key] == nil {
				first[key] = succ
			}
			block.Succs[i] = first[key]
		}
	}
}
