package mach

import "slices"

// copiesOf returns how often the blocks of an innermost loop are laid out.
// A long scalar one saves its polls and taken branches, of which many cores manage only one in two cycles.
func copiesOf(body []*Block) int {
	loop, size := body[0].Loop, 0
	for _, block := range body {
		size += len(block.Instrs)
	}
	switch {
	case loop.Scalar && size <= 14:
		return 4
	case loop.Scalar && size <= 28:
		return 2
	}
	return 1
}

// unroll lays out copies of each small loop. They keep their tests, so there is no remainder, and a few trips cost no more.
func unroll(order []*Block) []*Block {
	var out []*Block
	for len(order) > 0 {
		first, n := order[0], 1
		isTop := first.Loop != nil && first.Loop.Innermost && first.Cold == 0 && first.Align
		for isTop && n < len(order) && order[n].Loop == first.Loop && order[n].Cold == 0 {
			n++
		}
		body := order[:n]
		out, order = append(out, body...), order[n:]
		if isTop {
			out = append(out, furtherCopies(body)...)
		}
	}
	return out
}

func isPoll(in *Instr) bool { return in.Op == Poll }

func polls(b *Block) bool { return slices.ContainsFunc(b.Instrs, isPoll) }

// rejoinsAfterPoll reports whether a path that is laid out apart from body can finish a trip without a poll. All copies share
// that path, and it leads back into the first. So a loop that always takes it would never again pass the first copy's poll.
func rejoinsAfterPoll(body []*Block) bool {
	seen := map[*Block]bool{}
	var finishes func(b *Block) bool
	finishes = func(b *Block) bool {
		if seen[b] || !body[0].Loop.Contains(b) || polls(b) {
			return false
		}
		seen[b] = true
		return slices.Contains(body, b) && slices.Contains(b.Succs, body[0]) || slices.ContainsFunc(b.Succs, finishes)
	}
	return slices.ContainsFunc(body, func(b *Block) bool {
		return slices.ContainsFunc(b.Succs, func(succ *Block) bool { return !slices.Contains(body, succ) && finishes(succ) })
	})
}

// furtherCopies returns copies of a loop's blocks, and makes each trip go on to the next copy. Where it can, the first polls for all.
func furtherCopies(body []*Block) (copies []*Block) {
	n, pollsOnce := copiesOf(body), !rejoinsAfterPoll(body)
	if n > 1 && body[0].Loop.isInnerSearch() {
		body[0].Align = false // each run would go through the padding, and few come back to the top
	}
	for range n - 1 {
		for _, block := range body {
			own := block.clone()
			own.Align = false
			if pollsOnce {
				own.Instrs = slices.DeleteFunc(slices.Clone(block.Instrs), isPoll)
			}
			copies = append(copies, own)
		}
	}
	for _, block := range body {
		if i := slices.IndexFunc(block.Instrs, isPoll); i >= 0 && pollsOnce {
			block.Instrs[i].Operands[0].Imm *= int64(n)
		}
	}
	all := slices.Concat(body, copies)
	for i, block := range all {
		trip := i - i%len(body)
		for k, succ := range block.Succs {
			if at := slices.Index(body, succ); at == 0 {
				block.Succs[k] = all[(trip+len(body))%len(all)]
			} else if at > 0 {
				block.Succs[k] = all[trip+at]
			}
		}
	}
	return copies
}
