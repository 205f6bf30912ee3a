package amd64

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// pick is where a byte of a shuffle comes from, or a larger unit after picks.inUnits.
type pick struct {
	from *ir.Value
	at   int
}

// The picks that have no source.
var anyPick, zeroPick = pick{}, pick{at: -1}

// picks describes a shuffle.
type picks []pick

func makePicks(n int, at func(i int) pick) picks {
	p := make(picks, n)
	for i := range p {
		p[i] = at(i)
	}
	return p
}

// moved returns p with each pick that has a source replaced.
func (p picks) moved(to func(i int, old pick) pick) picks {
	return makePicks(len(p), func(i int) pick {
		if p[i].from == nil {
			return p[i]
		}
		return to(i, p[i])
	})
}

// sources returns the values that p picks from, in the order of their first use.
func (p picks) sources() (sources []*ir.Value) {
	for _, q := range p {
		if q.from != nil && !slices.Contains(sources, q.from) {
			sources = append(sources, q.from)
		}
	}
	return sources
}

// all reports whether every pick that has a source passes a test.
func (p picks) all(test func(i int, q pick) bool) bool {
	for i, q := range p {
		if q.from != nil && !test(i, q) {
			return false
		}
	}
	return true
}

func (p picks) hasZero() bool { return slices.Contains(p, zeroPick) }

func (p picks) inPlace() bool { return p.all(func(i int, q pick) bool { return q.at == i }) }

func (p picks) withinBlocks() bool {
	return p.all(func(i int, q pick) bool { return q.at/blockBytes == i/blockBytes })
}

// inUnits returns p in units of size bytes, or nil if it takes such units apart.
func (p picks) inUnits(size int) picks {
	units := make(picks, len(p)/size)
	for i, q := range p {
		if q.from != nil {
			if q.at%size != i%size {
				return nil
			}
			q.at /= size
		}
		if !units[i/size].becomes(q) {
			return nil
		}
	}
	return units
}

// becomes makes p also stand for q, and reports whether it can.
func (p *pick) becomes(q pick) bool {
	if *p == anyPick {
		*p = q
	}
	return *p == q || q == anyPick
}

// unit returns the most bytes, up to a block, that p always moves together.
func (p picks) unit() int {
	size := blockBytes
	for p.inUnits(size) == nil {
		size /= 2
	}
	return size
}

// pattern returns what p does in every block, in units of size bytes, or nil if the blocks differ.
func (p picks) pattern(size int) picks {
	units, n := p.inUnits(size), blockBytes/size
	if units == nil || !p.withinBlocks() {
		return nil
	}
	pattern := make(picks, n)
	for i, q := range units.moved(func(_ int, q pick) pick { return pick{q.from, q.at % n} }) {
		if !pattern[i%n].becomes(q) {
			return nil
		}
	}
	return pattern
}

// model says which operand, and which byte of it, an instruction puts in byte i. Operand -1 is a zero.
type model func(i int) (operand, at int)

// operands returns the sources on which m gives p. An unused or zero operand is nil.
func (p picks) operands(m model) (operands [2]*ir.Value, ok bool) {
	var bound [2]pick
	for i, q := range p {
		operand, at := m(i)
		switch {
		case q == anyPick || operand < 0 && q == zeroPick:
		case operand < 0 || q.from != nil && q.at != at:
			return operands, false
		case !bound[operand].becomes(pick{q.from, min(q.at, 0)}):
			return operands, false
		}
	}
	return [2]*ir.Value{bound[0].from, bound[1].from}, true
}

// fields packs the positions of units, each of so many bits, into an immediate.
func (p picks) fields(bits int) (imm int) {
	for i, q := range p {
		imm |= either(q.from == nil, i, q.at) & (1<<bits - 1) << (bits * i)
	}
	return imm
}

// chosen returns a bit for each unit that comes from x.
func (p picks) chosen(x *ir.Value) (bits int) {
	for i, q := range p {
		bits |= either(q.from == x, 1, 0) << i
	}
	return bits
}
