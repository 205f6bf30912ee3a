package bitfields

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// bit is one of a vector's, counted from the lowest of its first lane. With no vector it is 0.
type bit struct {
	from *ir.Value
	at   int
}

// layout says where each bit of a vector comes from.
type layout []bit

func makeLayout(t ir.Type, from func(lane, i int) bit) layout {
	width := t.Kind.Bits()
	bits := make(layout, t.Lanes*width)
	for i := range bits {
		bits[i] = from(i/width, i%width)
	}
	return bits
}

// sources returns the vectors that l draws on.
func (l layout) sources() (sources []*ir.Value) {
	for _, b := range l {
		if b.from != nil && !slices.Contains(sources, b.from) {
			sources = append(sources, b.from)
		}
	}
	return sources
}

// source returns nil unless there is just one.
func (l layout) source() *ir.Value {
	if sources := l.sources(); len(sources) == 1 {
		return sources[0]
	}
	return nil
}

// bytePicks returns l as a Shuffle of the bytes of its sources, or nil if it takes a byte apart.
func (l layout) bytePicks() (picks []uint64) {
	starts, total := map[*ir.Value]int{}, 0
	for _, source := range l.sources() {
		starts[source], total = total, total+source.Type.Size()
	}
	for bits := range slices.Chunk(l, 8) {
		first := bits[0]
		for i, b := range bits {
			if b.from != first.from || b.from != nil && b.at != first.at&^7+i {
				return nil
			}
		}
		pick := ir.Zero
		if first.from != nil {
			pick = uint64(starts[first.from] + first.at/8)
		}
		picks = append(picks, pick)
	}
	return picks
}

// movesBits reports whether each bit of v is 0 or one of its operands', whatever they hold, or v is an Or, which may be so.
func movesBits(v *ir.Value) bool {
	if !v.Type.IsVector() || !v.Type.Kind.IsInt() {
		return false
	}
	switch v.Op {
	case ir.Shuffle, ir.Trunc, ir.ByteSwap, ir.Or:
		return true
	case ir.Bitcast, ir.ZExt:
		return v.Args[0].Type.Kind.IsInt()
	case ir.And, ir.Shl, ir.ShrU:
		return v.Args[1].Op == ir.Const
	case ir.Select:
		return v.Args[0].Op == ir.Const && v.Args[0].Type.IsVector()
	}
	return false
}

// tracer finds layouts.
type tracer struct {
	layouts map[*ir.Value]layout
	zeros   map[bit]bool // what is known of the sources
}

func newTracer() *tracer { return &tracer{map[*ir.Value]layout{}, map[bit]bool{}} }

// traced returns the layout of an integer vector. One that mixes bits is its own source.
func (t *tracer) traced(v *ir.Value) layout {
	bits := t.layouts[v]
	if bits == nil && movesBits(v) {
		bits = t.moved(v)
	}
	if bits == nil {
		bits = makeLayout(v.Type, func(lane, i int) bit {
			own := bit{v, lane*v.Type.Kind.Bits() + i}
			if len(t.zeros) > 0 && t.zeros[own] || v.Op == ir.Const && v.Table[lane]>>i&1 == 0 {
				return bit{}
			}
			return own
		})
	}
	t.layouts[v] = bits
	return bits
}

// moved returns nil for an Or of bits that may both be set.
func (t *tracer) moved(v *ir.Value) layout {
	last := v.Args[len(v.Args)-1]
	switch v.Op {
	case ir.Bitcast:
		return t.traced(last)
	case ir.Or:
		return joined(t.traced(v.Args[0]), t.traced(last))
	case ir.Select:
		arms := [2]layout{t.traced(last), t.traced(v.Args[1])}
		return makeLayout(v.Type, func(lane, i int) bit { return arms[v.Args[0].Table[lane]][lane*v.Type.Kind.Bits()+i] })
	}
	x, width := t.traced(v.Args[0]), v.Args[0].Type.Kind.Bits()
	if v.Op == ir.Shuffle {
		for _, arg := range v.Args[1:] {
			x = slices.Concat(x, t.traced(arg))
		}
	}
	return makeLayout(v.Type, func(lane, i int) bit {
		switch v.Op {
		case ir.Shuffle:
			if v.Table[lane] == ir.Zero {
				return bit{}
			}
			lane = int(v.Table[lane])
		case ir.And:
			if last.Table[lane]>>i&1 == 0 {
				return bit{}
			}
		case ir.Shl:
			i -= int(min(last.Table[lane], 64))
		case ir.ShrU:
			i += int(min(last.Table[lane], 64))
		case ir.ByteSwap:
			i ^= width - 8
		}
		if i < 0 || i >= width {
			return bit{}
		}
		return x[lane*width+i]
	})
}

func joined(x, y layout) layout {
	both := slices.Clone(x)
	for i, b := range y {
		if both[i].from == nil {
			both[i] = b
		} else if b.from != nil && b != both[i] {
			return nil
		}
	}
	return both
}
