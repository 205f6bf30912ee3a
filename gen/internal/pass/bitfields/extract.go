package bitfields

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// field is a run of bits that starts in one byte of a source, and goes on through others, in any order.
type field struct {
	bytes        []uint64
	shift, width int
}

// fieldsOf returns the field at the bottom of each lane, or nil if some lane holds anything else.
func fieldsOf(bits layout, k ir.Kind) (fields []field) {
	for lane := range slices.Chunk(bits, k.Bits()) {
		f := field{shift: lane[0].at % 8}
		for ; f.width < len(lane) && lane[f.width].from != nil; f.width++ {
			at := lane[f.width].at
			if f.width == 0 || at%8 == 0 {
				f.bytes = append(f.bytes, uint64(at/8))
			}
			if at != 8*int(f.bytes[len(f.bytes)-1])+(f.shift+f.width)%8 {
				return nil
			}
		}
		if f.width == 0 || lane[f.width:].sources() != nil {
			return nil
		}
		fields = append(fields, f)
	}
	return fields
}

// extracted brings each lane the bytes of its field, and shifts that down. It returns nil if the lanes are no fields,
// or if these all start at the same bit of a byte, which the source's own shifts do well.
func (m *mover) extracted(bits layout, t ir.Type) *ir.Value {
	source := bits.source()
	for k := t.Kind; source != nil && k >= ir.I8; k-- {
		fields := fieldsOf(bits, k)
		if !slices.ContainsFunc(fields, func(f field) bool { return f.shift != fields[0].shift }) {
			continue
		}
		x := extractor{m.Builder, as(m.Builder, ir.I8, m.Get(source)), fields, k}
		switch {
		case k > ir.I8:
			return as(m.Builder, t.Kind, x.wide())
		case m.MultiShifts && len(fields)%8 == 0 && x.fitWords():
			return as(m.Builder, t.Kind, x.byMultiShift())
		case m.CrossLaneWidenIsSlow && len(fields)%2 == 0:
			return as(m.Builder, t.Kind, x.inPairs())
		}
	}
	return nil
}

// extractor makes lanes of kind k from fields of source.
type extractor struct {
	*ir.Builder
	source *ir.Value
	fields []field
	k      ir.Kind
}

// each returns a constant with a lane for each field.
func (x extractor) each(lane func(field) int) *ir.Value {
	lanes := make([]uint64, len(x.fields))
	for i, f := range x.fields {
		lanes[i] = uint64(lane(f))
	}
	return x.Lanes(x.k.Vector(len(lanes)), lanes)
}

func (x extractor) masked(v *ir.Value) *ir.Value {
	return x.Do(ir.And, v, x.each(func(f field) int { return 1<<f.width - 1 }))
}

// filled appends n picks, of which those beyond bytes do not matter.
func filled(picks, bytes []uint64, n int) []uint64 {
	for i := range n {
		picks = append(picks, bytes[min(i, len(bytes)-1)])
	}
	return picks
}

// gathered returns lanes that start with some bytes of their fields.
func (x extractor) gathered(bytes func(field) []uint64) *ir.Value {
	var picks []uint64
	for _, f := range x.fields {
		picks = filled(picks, bytes(f), x.k.Size())
	}
	return as(x.Builder, x.k, x.Shuffle(picks, x.source))
}

func (x extractor) wide() *ir.Value {
	all, width := x.k.Bits(), x.fields[0].width
	if slices.ContainsFunc(x.fields, func(f field) bool { return f.shift+f.width > all }) { // so the first byte comes by itself
		first := x.Do(ir.ShrU, x.gathered(func(f field) []uint64 { return f.bytes[:1] }), x.each(func(f field) int { return all - 8 + f.shift }))
		rest := x.gathered(func(f field) []uint64 { return f.bytes[min(1, len(f.bytes)-1):] })
		return x.masked(x.Do(ir.Or, first, x.Do(ir.Shl, rest, x.each(func(f field) int { return 8 - f.shift }))))
	}
	lanes := x.gathered(func(f field) []uint64 { return f.bytes })
	if x.k == ir.I16 && ir.All(x.fields, func(f field) bool { return f.width == width }) { // AVX2 can shift these left, by a product
		return x.DoInt(ir.ShrU, x.Do(ir.Shl, lanes, x.each(func(f field) int { return all - width - f.shift })), int64(all-width))
	}
	return x.masked(x.Do(ir.ShrU, lanes, x.each(func(f field) int { return f.shift })))
}

// inPairs makes bytes in lanes of 16 bits: the even ones by a shift to the right, and the odd ones by one to the left.
// In base 64 both start from the same two bytes.
func (x extractor) inPairs() *ir.Value {
	halves := [2]extractor{{x.Builder, x.source, nil, ir.I16}, {x.Builder, x.source, nil, ir.I16}}
	for pair := range slices.Chunk(x.fields, 2) {
		even, odd := pair[0], pair[1]
		if len(even.bytes) == 1 {
			even.bytes, even.shift = []uint64{odd.bytes[0], even.bytes[0]}, even.shift+8
		}
		if len(odd.bytes) == 1 && odd.bytes[0] == even.bytes[0] {
			odd.bytes = even.bytes
		}
		halves[0].fields, halves[1].fields = append(halves[0].fields, even), append(halves[1].fields, odd)
	}
	own := func(f field) []uint64 { return f.bytes }
	even, odd := halves[0], halves[1]
	low := even.masked(x.Do(ir.ShrU, even.gathered(own), even.each(func(f field) int { return f.shift })))
	high := x.Do(ir.Shl, odd.gathered(own), odd.each(func(f field) int { return 8 - f.shift }))
	return x.Do(ir.Or, low, x.Do(ir.And, high, odd.each(func(f field) int { return (1<<f.width - 1) << 8 })))
}

// word returns bytes in which each of some fields lies in one piece, and the bit at which each starts.
func word(fields []field) (bytes, starts []uint64) {
	starts = make([]uint64, len(fields))
	for _, size := range []int{2, 1} { // a field in one byte may then find it there
		for i, f := range fields {
			if len(f.bytes) != size {
				continue
			}
			at := 0
			for !slices.Equal(bytes[at:min(at+size, len(bytes))], f.bytes[:min(size, len(bytes)-at)]) {
				at++
			}
			bytes = append(bytes, f.bytes[min(size, len(bytes)-at):]...)
			starts[i] = uint64(8*at + f.shift)
		}
	}
	return bytes, starts
}

// fitWords reports whether each 8 fields lie in 8 bytes.
func (x extractor) fitWords() bool {
	return ir.All(slices.Collect(slices.Chunk(x.fields, 8)), func(fields []field) bool {
		bytes, _ := word(fields)
		return len(bytes) <= 8
	})
}

func (x extractor) byMultiShift() *ir.Value {
	var picks, shifts []uint64
	for fields := range slices.Chunk(x.fields, 8) {
		bytes, starts := word(fields)
		picks, shifts = filled(picks, bytes, 8), append(shifts, starts...)
	}
	words, starts := x.Shuffle(picks, x.source), x.Lanes(ir.I8.Vector(len(shifts)), shifts)
	return x.masked(as(x.Builder, ir.I8, x.Do(ir.MultiShift, as(x.Builder, ir.I64, words), as(x.Builder, ir.I64, starts))))
}
