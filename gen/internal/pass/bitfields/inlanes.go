package bitfields

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// piece is the bits of each lane that come from one byte of a source, by one shift.
type piece struct {
	from  *ir.Value
	picks []uint64
	shift int // to the left
	mask  int64
}

// inLanes makes bytes from pieces of bytes, where the source went through wider lanes. It returns nil unless all lanes are made alike.
// It is for targets that shift bytes, and take fields apart as they load them.
func (m *mover) inLanes(bits layout, t ir.Type) *ir.Value {
	if m.CrossLaneWidenIsSlow || t.Kind != ir.I8 || !ir.All(bits.sources(), func(v *ir.Value) bool { return v.Type.Kind == ir.I8 }) {
		return nil
	}
	var pieces []piece
	for i, first := range bits[:8] {
		p := piece{from: first.from, shift: i - first.at%8}
		for lane := range slices.Chunk(bits, 8) {
			if lane[i].from != first.from || lane[i].at%8 != first.at%8 {
				return nil
			}
			p.picks = append(p.picks, uint64(lane[i].at/8))
		}
		if p.from == nil {
			continue
		}
		k := slices.IndexFunc(pieces, func(q piece) bool { return q.from == p.from && q.shift == p.shift && slices.Equal(q.picks, p.picks) })
		if k < 0 {
			k, pieces = len(pieces), append(pieces, p)
		}
		pieces[k].mask |= 1 << i
	}
	all := m.Const(t, 0)
	for _, p := range pieces {
		v := m.Shuffle(p.picks, as(m.Builder, ir.I8, m.Get(p.from)))
		v = m.DoInt(ir.ShrU, m.DoInt(ir.Shl, v, int64(max(p.shift, 0))), int64(max(-p.shift, 0)))
		if m.bringsMore(p) {
			v = m.DoInt(ir.And, v, p.mask)
		}
		all = m.Do(ir.Or, all, v)
	}
	return all
}

// bringsMore reports whether p's shift may leave bits set outside its mask.
func (m *mover) bringsMore(p piece) bool {
	source := m.traced(p.from)
	for i := max(p.shift, 0); i < min(8+p.shift, 8); i++ {
		if p.mask>>i&1 == 0 && slices.ContainsFunc(p.picks, func(pick uint64) bool { return source[8*int(pick)+i-p.shift].from != nil }) {
			return true
		}
	}
	return false
}
