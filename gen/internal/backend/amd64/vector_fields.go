package amd64

import "github.com/lanes/lanes/gen/internal/ir"

// These steps cost more than one register of interleaved data needs, and then serve all the others.

// sortedByField handles one narrow field of records that have as many fields as p has sources.
// Sorting each source by field serves all the fields. It returns what is left to do, or nil.
func (l *lowerer) sortedByField(p picks) picks {
	fields, size := len(p.sources()), p.unit()
	run := blockBytes / fields
	if size >= 4 || !p.withinBlocks() || blockBytes%fields != 0 || run <= size || p[0].from == nil {
		return nil
	}
	field := func(at int) int { return at / size % fields }
	if !p.all(func(i int, q pick) bool {
		return field(q.at) == field(p[0].at) && q.from == p[i%blockBytes/run*run].from
	}) {
		return nil
	}
	place := func(q pick) int {
		return q.at - q.at%blockBytes + field(q.at)*run + q.at%blockBytes/size/fields*size + q.at%size
	}
	sorted := l.eachSource(p, place)
	left := p.moved(func(_ int, q pick) pick { return pick{sorted[q.from], place(q)} })
	return either(left.unit() > size, left, nil)
}

// spreadByField handles the interleaving of an odd number of fields. The lanes of one field then all land
// in different places, so one shuffle of each source leaves only blends. It returns those, or nil.
func (l *lowerer) spreadByField(p picks) picks {
	sources, size := p.sources(), p.unit()
	fields, span := len(sources), either(p.withinBlocks(), blockBytes, len(p))
	if fields%2 == 0 || fields == 1 || fields > span/size || p.inPlace() || p.hasZero() || span > blockBytes && (size < 4 || l.evex) {
		return nil
	}
	shifts := map[*ir.Value]int{}
	place := func(q pick) int {
		return q.at - q.at%span + (q.at/size*fields*size+shifts[q.from])%span + q.at%size
	}
	if !p.all(func(i int, q pick) bool {
		if _, ok := shifts[q.from]; !ok {
			shifts[q.from] = (i - place(q)) & (span - 1)
		}
		next := i + fields*size
		return place(q) == i && (next/span != i/span || p[next] == pick{q.from, q.at + size})
	}) {
		return nil
	}
	spread := l.eachSource(p, place)
	return p.moved(func(i int, q pick) pick { return pick{spread[q.from], i} })
}

// dealtToBlocks handles the interleaving of 2, 4 or 8 fields in registers of four blocks. Dealing the runs
// of each source to the blocks in turn leaves only unpacking. It returns what is left to do, or nil.
func (l *lowerer) dealtToBlocks(p picks) picks {
	const blocks = 4
	fields := len(p.sources())
	run := blockBytes / fields
	if len(p) != blocks*blockBytes || fields == 1 || fields > 8 || blockBytes%fields != 0 || p.withinBlocks() ||
		!p.all(func(i int, q pick) bool { return q.at/run%blocks == i/blockBytes }) {
		return nil
	}
	place := func(q pick) int { return q.at/run%blocks*blockBytes + q.at/run/blocks*run + q.at%run }
	dealt := l.eachSource(p, place)
	return p.moved(func(_ int, q pick) pick { return pick{dealt[q.from], place(q)} })
}

// eachSource returns the sources of p, each with all its bytes moved to the given places.
func (l *lowerer) eachSource(p picks, place func(pick) int) map[*ir.Value]*ir.Value {
	moved := map[*ir.Value]*ir.Value{}
	for _, x := range p.sources() {
		order := make(picks, len(p))
		for at := range order {
			order[place(pick{x, at})] = pick{x, at}
		}
		moved[x] = l.arrange(order)
	}
	return moved
}
