package legalize

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// maskKind returns the kind of the pieces of a mask for lanes of kind k.
func (s *splitter) maskKind(k ir.Kind) ir.Kind { return choose(s.MaskRegisters, ir.Bool, intOf(k)) }

// mask returns the lanes of an old mask, fit to govern lanes of kind k.
func (s *splitter) mask(old *ir.Value, k ir.Kind) []lane {
	to, n := s.maskKind(k), old.Type.Lanes
	switch old.Op {
	case ir.Const:
		return s.constant(to, table(n, func(i int) uint64 { return -old.Table[i] }))
	case ir.Splat:
		return slices.Repeat([]lane{{from: s.Convert(ir.SExt, to, s.Get(old.Args[0]))}}, n)
	case ir.MaskFromBits:
		return s.inParts(n, s.lanesOf(k), func(first, n int) *ir.Value {
			return s.maskFromBits(to.Vector(ceilPow2(n)), s.Get(old.Args[0]), first)
		})
	}
	lanes := s.lanes[old]
	from := kindOf(lanes)
	if from == to {
		return lanes
	}
	return s.settled(s.inParts(n, s.lanesOf(max(from, to)), func(first, n int) *ir.Value {
		x := s.piece(lanes[first : first+n])
		return s.OpAux(choose(from < to, ir.SExt, ir.Trunc), x.Type.With(to), choose[int64](from < to, 0, OfMask), x)
	}))
}

// maskFromBits returns a mask of type t from the bits of an I64, starting at bit first.
func (s *splitter) maskFromBits(t ir.Type, bits *ir.Value, first int) *ir.Value {
	from := func(bit int) *ir.Value { return choose(bit == 0, bits, s.DoInt(ir.ShrU, bits, int64(bit))) }
	if t.Kind == ir.Bool {
		return s.Op(ir.MaskFromBits, t, from(first))
	}
	width := t.Kind.Bits()
	words := s.Splat(s.Convert(ir.Trunc, t.Kind, from(first-first%width)), t.Lanes)
	if t.Lanes > width {
		copies := s.As(t.Kind, s.Splat(bits, t.Size()/8))
		perCopy := 64 / width
		words = s.Shuffle(table(t.Lanes, func(i int) uint64 { return uint64(i - i%perCopy + (first+i)/width) }), copies)
	}
	own := s.Lanes(t, table(t.Lanes, func(i int) uint64 { return 1 << ((first + i) % width) }))
	return s.Op(ir.Eq, t, s.Do(ir.And, words, own), own)
}

// filled returns the lanes of a mask as a piece of n, in which the rest are all set or all clear.
func (s *splitter) filled(lanes []lane, n int, set bool) *ir.Value {
	x := s.padded(lanes, n)
	if len(lanes) == n {
		return x
	}
	rest := s.Lanes(x.Type, table(n, func(i int) uint64 { return choose(i < len(lanes), 0, ^uint64(0)) }))
	return s.Do(choose(set, ir.Or, ir.AndNot), x, rest)
}

// testMask splits a MaskAny or a MaskAll.
func (s *splitter) testMask(v *ir.Value) *ir.Value {
	k, all := s.kinds.of(v.Args[0]), v.Op == ir.MaskAll
	lanes := s.mask(v.Args[0], k)
	step := min(s.lanesOf(k), ceilPow2(len(lanes)))
	var pieces []*ir.Value
	for part := range slices.Chunk(lanes, step) {
		pieces = append(pieces, s.filled(part, step, all))
	}
	for len(pieces) > 1 {
		pieces = append(pieces[2:], s.Do(choose(all, ir.And, ir.Or), pieces[0], pieces[1]))
	}
	return s.Op(v.Op, v.Type, pieces[0])
}

func (s *splitter) maskBits(v *ir.Value) (bits *ir.Value) {
	k, n := s.kinds.of(v.Args[0]), v.Args[0].Type.Lanes
	if !s.MaskRegisters && k < ir.I64 && n*k.Size() > s.VectorBytes*k.Size()/2 {
		k = ir.I8
	}
	lanes := s.mask(v.Args[0], k)
	for first := 0; first < n; first += s.lanesOf(k) {
		part := lanes[first:min(first+s.lanesOf(k), n)]
		more := s.Op(ir.MaskBits, v.Type, s.filled(part, ceilPow2(len(part)), false))
		if first > 0 {
			more = s.Do(ir.Or, bits, s.DoInt(ir.Shl, more, int64(first)))
		}
		bits = more
	}
	return bits
}
