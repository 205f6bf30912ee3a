package bitfields

import (
	"math"
	"math/bits"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// A decoder looks its digits up, and leaves the loop if any has a high bit set. That test needs no field apart from
// the others, and past it the bits are known to be 0.

// probe is the bits that a test is about.
type probe struct {
	bits   layout
	fields []*ir.Value // through which it looks at them
}

// masks returns p's bits of each byte of a source.
func (p probe) masks(source *ir.Value) []uint64 {
	masks := make([]uint64, source.Type.Size())
	for _, b := range p.bits {
		if b.from == source {
			masks[b.at/8] |= 1 << (b.at % 8)
		}
	}
	return masks
}

func (m *mover) exit(old *ir.Value) {
	if m.merged[old] {
		return
	}
	var p probe
	if !old.Region.Has(isByteLookup) || !m.probes(&p, old.Cond()) || !ir.All(p.bits.sources(), isByteLookup) {
		m.Copy(old)
		return
	}
	source := p.bits.source()
	if source != nil {
		p = m.withNextExits(p, old)
	}
	if source == nil || len(p.fields) == 1 && p.fields[0].Type.Lanes == source.Type.Lanes {
		m.Copy(old) // it takes nothing apart
	} else {
		m.Exit(m.anySet(source, p.masks(source)), m.GetAll(old.Carried())...)
		m.changed = true
		for _, v := range p.fields {
			m.uses[v.ID] = max(m.uses[v.ID]-1, 1)
		}
	}
	for _, source := range p.bits.sources() {
		m.learn(source, p.masks(source))
	}
}

// withNextExits adds to p the exits that follow one, test the same source, and have the same effect.
func (m *mover) withNextExits(p probe, exit *ir.Value) probe {
	for _, next := range exit.Region.Ops[slices.Index(exit.Region.Ops, exit)+1:] {
		if next.IsPure() {
			continue
		}
		wider := p
		if next.Op != ir.Exit || !slices.Equal(next.Carried(), exit.Carried()) || !m.probes(&wider, next.Cond()) || wider.bits.source() == nil {
			break
		}
		p, m.merged[next] = wider, true
	}
	return p
}

// probes reports whether cond holds just if some bits are not all 0, and adds them to p.
func (m *mover) probes(p *probe, cond *ir.Value) bool {
	switch {
	case cond.Op == ir.Or:
		return m.probes(p, cond.Args[0]) && m.probes(p, cond.Args[1])
	case cond.Op == ir.MaskAny:
		return m.probes(p, cond.Args[0])
	case !cond.Op.IsCompare() || !cond.Type.IsVector() || !cond.Args[0].Type.Kind.IsInt():
		return false
	}
	x, y := cond.Args[0], cond.Args[1]
	bound, isBound := x.Bits()
	switch {
	case cond.Op == ir.LtU && isBound && bound&(bound+1) == 0:
		return m.probesBits(p, y, ^bound)
	case cond.Op == ir.LeU && isBound && bits.OnesCount64(bound) == 1:
		return m.probesBits(p, y, -bound)
	case cond.Op == ir.LtS && y.Is(0):
		return m.probesBits(p, x, 1<<(x.Type.Kind.Bits()-1))
	case cond.Op == ir.Ne && y.Is(0):
		return m.probesBits(p, x, math.MaxUint64)
	case cond.Op == ir.Eq && y.Is(-1) && x.Type.Kind == ir.I8:
		return m.areEntries(x) && m.probesBits(p, x, 0x80)
	}
	return false
}

func (m *mover) probesBits(p *probe, x *ir.Value, mask uint64) bool {
	switch x.Op {
	case ir.Or:
		return m.probesBits(p, x.Args[0], mask) && m.probesBits(p, x.Args[1], mask)
	case ir.And:
		if kept, uniform := x.Args[1].Bits(); uniform {
			return m.probesBits(p, x.Args[0], mask&kept)
		}
	}
	p.fields = append(p.fields, x)
	for i, b := range m.traced(x) {
		if b.from != nil && mask>>(i%x.Type.Kind.Bits())&1 != 0 {
			p.bits = append(p.bits, b)
		}
	}
	return true
}

// areEntries reports whether x is an Or of whole bytes of look-ups in constant tables, in which only 0xff has the top bit.
func (m *mover) areEntries(x *ir.Value) bool {
	if x.Op == ir.Or {
		return ir.All(x.Args, m.areEntries)
	}
	bits := m.traced(x)
	return bits.bytePicks() != nil && ir.All(bits.sources(), func(v *ir.Value) bool {
		return entriesOf(v) != nil && ir.All(entriesOf(v), func(entry uint64) bool { return entry < 0x80 || entry == math.MaxUint8 })
	})
}

// entriesOf returns all that the bytes of v can be, if it is a look-up in a constant table that has every index.
func entriesOf(v *ir.Value) []uint64 {
	if !isByteLookup(v) || v.Args[0].Op != ir.Const || v.Args[0].Type.Lanes != 256 {
		return nil
	}
	return v.Args[0].Table
}

// anySet makes the test. Halves with the same masks are joined first.
func (m *mover) anySet(source *ir.Value, masks []uint64) *ir.Value {
	x := m.Get(source)
	for half := len(masks) / 2; half >= m.VectorBytes && slices.Equal(masks[:half], masks[half:]); half /= 2 {
		x, masks = m.Do(ir.Or, m.Slice(x, 0, half), m.Slice(x, half, half)), masks[:half]
	}
	return m.Any(m.DoInt(ir.Ne, m.Do(ir.And, x, m.Lanes(x.Type, masks)), 0))
}

// learn notes that some bits of a source are 0, and so all that only the entries with one of them have.
func (m *mover) learn(source *ir.Value, masks []uint64) {
	entries := entriesOf(source)
	for i, mask := range masks {
		possible := ^mask
		if entries != nil {
			possible = 0
			for _, entry := range entries {
				if entry&mask == 0 {
					possible |= entry
				}
			}
		}
		for k := range 8 {
			if possible>>k&1 == 0 {
				m.zeros[bit{source, 8*i + k}] = true
			}
		}
	}
	clear(m.layouts)
}
