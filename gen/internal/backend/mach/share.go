package mach

import (
	"fmt"
	"slices"
	"strings"
)

// shareColdBlocks drops each cold block that does the same as an earlier block, as the panics of an unrolled loop's checks do.
func shareColdBlocks(order []*Block) []*Block {
	first, stands := map[string]*Block{}, map[*Block]*Block{}
	for _, block := range order {
		if op := block.Last().Op; op != Panic && (op != Jump || polls(block)) {
			continue
		}
		key := block.effect()
		if first[key] == nil {
			first[key] = block
		} else if block.Cold > 0 {
			stands[block] = first[key]
		}
	}
	for _, block := range order {
		for i, succ := range block.Succs {
			if stands[succ] != nil {
				block.Succs[i] = stands[succ]
			}
		}
	}
	return slices.DeleteFunc(order, func(b *Block) bool { return stands[b] != nil })
}

// effect returns a text that is the same for blocks with the same instructions and successors.
func (b *Block) effect() string {
	var text strings.Builder
	for _, in := range b.Instrs {
		text.WriteString(in.Op)
		for _, o := range in.Operands {
			o.Load = nil
			fmt.Fprint(&text, o)
		}
	}
	for _, succ := range b.Succs {
		fmt.Fprintf(&text, "%p", succ)
	}
	return text.String()
}
