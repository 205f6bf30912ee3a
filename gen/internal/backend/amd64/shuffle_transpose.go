package amd64

import "github.com/lanes/lanes/gen/internal/ir"

// blockColumn returns a register that has the same block of each of four others, or nil if p is something else.
// It is one row of their transpose, whose four rows then take eight instructions.
func (l *lowerer) blockColumn(p picks) *ir.Value {
	const blocks = 4
	units := p.inUnits(blockBytes)
	if len(units) != blocks || len(p.sources()) != blocks {
		return nil
	}
	column, ok := p.homeBlock()
	if !ok {
		return nil
	}
	var halves [2]*ir.Value // each has a pair of columns, of two sources
	for h := range halves {
		halves[h] = l.arrange(makePicks(len(p), func(i int) pick {
			return pick{units[2*h+i/(2*blockBytes)].from, column&^1*blockBytes + i%(2*blockBytes)}
		}))
	}
	return l.arrange(makePicks(len(p), func(i int) pick {
		block := i / blockBytes
		return pick{halves[block/2], (block%2*2+column&1)*blockBytes + i%blockBytes}
	}))
}
