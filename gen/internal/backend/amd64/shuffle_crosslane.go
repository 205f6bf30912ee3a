package amd64

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// acrossBlocks splits a shuffle into one that moves whole units between blocks and one within blocks.
func (l *lowerer) acrossBlocks(p picks) *ir.Value {
	var interleaved *ir.Value
	candidates := []*ir.Value{l.blockColumn(p)}
	unit, sources := p.unit(), len(p.sources())
	if unit < blockBytes {
		interleaved = l.blocksLast(p)
		candidates = append(candidates, interleaved, l.unitsFirst(p, blockBytes))
	}
	for size := 8; size > unit && size >= 4; size /= 2 {
		candidates = append(candidates, l.unitsFirst(p, size), l.unitsLast(p, size))
	}
	if unit >= l.permuteUnit() {
		candidates = append(candidates, l.separately(p))
		if sources <= 4 {
			candidates = append(candidates, l.merged(p))
		}
	}
	if half := len(p) / 2; p.all(func(_ int, q pick) bool { return q.at < half }) {
		candidates = append(candidates, l.withPart(len(p), l.arrange(p[:half]), half, l.arrange(p[half:])))
	}
	best := l.cheapest(candidates...)
	// The other registers of an interleaving will share all of it but the last step.
	if interleaved != nil && sources > 1 && l.cost(interleaved)+costOf(uncast(interleaved)) <= 2*l.cost(best) {
		return interleaved
	}
	return best
}

// unitsFirst brings to each block the units of size bytes that it picks from.
// Units smaller than a block must fit one register; otherwise it returns nil.
func (l *lowerer) unitsFirst(p picks, size int) *ir.Value {
	perBlock, needs := blockBytes/size, make([]picks, len(p)/blockBytes)
	unitOf := func(q pick) pick { return pick{q.from, q.at / size} }
	for i, q := range p {
		if need := &needs[i/blockBytes]; q.from != nil && !slices.Contains(*need, unitOf(q)) {
			*need = append(*need, unitOf(q))
		}
	}
	sources, most := p.sources(), 0
	for b, need := range needs {
		most = max(most, len(need))
		slices.SortFunc(need, func(x, y pick) int {
			if len(sources) == 1 && size == blockBytes {
				return (x.at ^ b) - (y.at ^ b)
			}
			return (x.from.ID-y.from.ID)*len(p) + x.at - y.at
		})
	}
	if size < blockBytes && most > perBlock {
		return nil
	}
	var gathered []*ir.Value
	for first := 0; first < most; first += perBlock {
		gathered = append(gathered, l.arrange(makePicks(len(p), func(i int) pick {
			need, n := needs[i/blockBytes], first+i%blockBytes/size
			if n >= len(need) {
				return anyPick
			}
			return pick{need[n].from, need[n].at*size + i%size}
		})))
	}
	return l.arrange(p.moved(func(i int, q pick) pick {
		n := slices.Index(needs[i/blockBytes], unitOf(q))
		return pick{gathered[n/perBlock], i - i%blockBytes + n%perBlock*size + q.at%size}
	}))
}

// homeBlock returns the one block that p picks from, in whichever sources.
func (p picks) homeBlock() (block int, ok bool) {
	first := slices.IndexFunc(p, func(q pick) bool { return q.from != nil })
	if first >= 0 {
		block = p[first].at / blockBytes
	}
	return block, p.all(func(_ int, q pick) bool { return q.at/blockBytes == block })
}

// unitsLast builds each unit of size bytes in the block that it picks from, or returns nil if they do not fit.
func (l *lowerer) unitsLast(p picks, size int) *ir.Value {
	built, used, places := make(picks, len(p)), make([]int, len(p)/blockBytes), make([]int, len(p)/size)
	for u := range places {
		unit := p[u*size:][:size]
		if slices.Equal(unit, make(picks, size)) {
			continue
		}
		block, ok := unit.homeBlock()
		if !ok || used[block] == blockBytes {
			return nil
		}
		places[u] = block*blockBytes + used[block]
		used[block] += copy(built[places[u]:], unit)
	}
	x := l.arrange(built)
	return l.arrange(makePicks(len(p), func(i int) pick { return either(p[i] == anyPick, anyPick, pick{x, places[i/size] + i%size}) }))
}

// blocksLast builds each block where it picks from, or returns nil if one picks from several.
// The same is done in all the other blocks, since an interleaving needs those next.
func (l *lowerer) blocksLast(p picks) *ir.Value {
	blocks := make(picks, len(p)/blockBytes)
	for b := range blocks {
		block := p[b*blockBytes:][:blockBytes]
		home, ok := block.homeBlock()
		if !ok {
			return nil
		}
		everywhere := slices.Repeat(block, len(blocks)).moved(func(i int, q pick) pick {
			return pick{q.from, i - i%blockBytes + q.at%blockBytes}
		})
		blocks[b] = pick{l.arrange(everywhere), home * blockBytes}
	}
	return l.arrange(makePicks(len(p), func(i int) pick {
		block := blocks[i/blockBytes]
		return either(p[i] == anyPick, anyPick, pick{block.from, block.at + i%blockBytes})
	}))
}
