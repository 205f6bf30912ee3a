package mach

import (
	"fmt"
	"slices"
	"strings"
)

// shareBlocks leads each taken branch to the first of the blocks that do the same as its target, and drops those that nothing then reaches.
// So the copies of a return that are jumped to become one, as do the panics of an unrolled loop's checks.
// No path that is not cold gets another taken branch.
func shareBlocks(order []*Block) []*Block {
	stands := equivalents(order)
	for i, block := range order {
		for k, succ := range block.Succs {
			if succ.Cold > 0 || !fallsInto(order, i, succ) {
				block.Succs[k] = stands[succ]
			}
		}
	}
	return withoutUnreachable(order)
}

func fallsInto(order []*Block, i int, succ *Block) bool {
	return i+1 < len(order) && order[i+1] == succ
}

// equivalents maps each block to the first that has the same instructions and equivalent successors.
// One that is not cold must also fall into the same successor.
func equivalents(order []*Block) map[*Block]*Block {
	stands, effects, at := map[*Block]*Block{}, map[*Block]string{}, map[*Block]int{}
	for i, block := range order {
		stands[block], at[block] = block, i
		if (block.Loop == nil || block.Cold > 0 || block.Last().Op == Jump) && !polls(block) {
			effects[block] = block.effect()
		}
	}
	for changed := true; changed; {
		changed = false
		first := map[string]*Block{}
		for i, block := range order {
			key, ok := effects[block]
			if !ok {
				continue
			}
			for _, succ := range block.Succs {
				key += fmt.Sprintf("%p", stands[succ])
			}
			keys := []string{key, fmt.Sprint(key, slices.IndexFunc(block.Succs, func(b *Block) bool { return fallsInto(order, i, b) }))}
			if block.Cold > 0 {
				keys = keys[:1]
			}
			for _, k := range keys {
				if first[k] == nil {
					first[k] = block
				}
			}
			if same := first[keys[len(keys)-1]]; at[same] < at[stands[block]] && (block.Loop == nil || block.Cold > 0) {
				stands[block], changed = same, true
			}
		}
	}
	return stands
}

// effect returns a text that is the same for blocks with the same instructions.
func (b *Block) effect() string {
	var text strings.Builder
	for _, in := range b.Instrs {
		fmt.Fprint(&text, in.Op, in.Cond, ";")
		switch in.Op {
		case Jump: // its arguments have become moves
		case Return: // a back end may print each in its own way
			fmt.Fprintf(&text, "%p", in)
		default:
			for _, o := range in.Operands {
				fmt.Fprint(&text, o.plain())
			}
		}
	}
	return text.String()
}
