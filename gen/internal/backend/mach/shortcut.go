package mach

import (
	"slices"
)

// On a few elements, a call spends as long on taken branches as on its work.

// maxCopied is the most instructions that are copied to save the jumps on a way to the return.
const maxCopied = 10

// shortcut replaces jumps to the function's return, or to tests just before it, by copies.
func shortcut(order []*Block) []*Block {
	var out []*Block
	for i, block := range order {
		out = append(out, block)
		if block.Cold > 0 || i+1 < len(order) && slices.Contains(block.Succs, order[i+1]) && !mayFinish(block, order[i+1]) {
			continue
		}
		for k, _ := wayOut(block, maxCopied); k >= 0; k, _ = wayOut(block, maxCopied) {
			own := block.Succs[k].clone()
			block.Succs[k], block, out = own, own, append(out, own)
		}
	}
	return withoutUnreachable(out)
}

func withoutUnreachable(order []*Block) []*Block {
	used := Onward(order[0])
	return slices.DeleteFunc(order, func(b *Block) bool { return !used[b] })
}

// Onward returns the given blocks and all that may run after them.
func Onward(from ...*Block) map[*Block]bool {
	reached := map[*Block]bool{}
	var visit func([]*Block)
	visit = func(blocks []*Block) {
		for _, b := range blocks {
			if !reached[b] {
				reached[b] = true
				visit(b.Succs)
			}
		}
	}
	visit(from)
	return reached
}

func (b *Block) clone() *Block {
	own := *b
	own.Succs = slices.Clone(b.Succs)
	return &own
}

// wayOut returns the successor of b on the shortest way to the return, and the instructions on that way.
// It returns -1 if every way is longer than limit, or leads through a loop.
func wayOut(b *Block, limit int) (k, length int) {
	k = -1
	for i, succ := range b.Succs {
		n := len(succ.Instrs)
		if succ.Last().Op == Jump {
			n--
		}
		if succ.Loop != nil || succ.Cold > 0 || n > limit {
			continue
		}
		if succ.Last().Op != Return {
			next, rest := wayOut(succ, limit-n)
			n += rest
			if next < 0 {
				continue
			}
		}
		k, length, limit = i, n, n-1
	}
	return k, length
}

// mayFinish reports whether a loop ends in a test for work that is left. The return then comes first,
// since lengths are often whole numbers of vectors, and other lengths have more to do anyway.
func mayFinish(last, next *Block) bool {
	k, _ := wayOut(last, maxCopied)
	return last.Loop != nil && next.Last().Op == Branch && k >= 0 && last.Succs[k] == next
}

// decided follows the edge to b.Succs[k] through blocks that only repeat b's test.
func decided(b *Block, k int) *Block {
	to := b.Succs[k]
	for range maxThreaded {
		if b.Last().Op != Branch || to.Last().Op != Branch || to.IsHeader() || !repeatsTest(b, to) {
			break
		}
		if to.Last().Cond == b.Last().Cond {
			to = destination(to.Succs[k])
		} else {
			to = destination(to.Succs[1-k])
		}
	}
	return to
}

func repeatsTest(first, second *Block) bool {
	same := func(x, y *Instr) bool {
		return x.Op == y.Op && x.Cond|1 == y.Cond|1 && slices.EqualFunc(x.Operands, y.Operands, func(a, b Operand) bool {
			steady := a.Kind == Register && a.Role == Use || a.Kind == Immediate || a.Kind == Memory && a.Area == Argument
			return steady && a.Kind == b.Kind && a.Role == b.Role && a.Size == b.Size && a.Reg == b.Reg && a.Imm == b.Imm && a.Symbol == b.Symbol
		})
	}
	n := len(second.Instrs)
	return n == 2 && len(first.Instrs) >= n && slices.EqualFunc(first.Instrs[len(first.Instrs)-n:], second.Instrs, same)
}
