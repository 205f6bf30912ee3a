package legalize

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// lane says where one lane of an old vector is in the new function. Shuffles only rearrange
// these; instructions appear when an operation asks for some lanes as a piece.
type lane struct {
	from *ir.Value // a piece, a scalar or a Load of any length; nil for some value
	at   int
}

func kindOf(lanes []lane) ir.Kind {
	if i := slices.IndexFunc(lanes, func(l lane) bool { return l.from != nil }); i >= 0 {
		return lanes[i].from.Type.Kind
	}
	return ir.Void
}

func firstLanes(x *ir.Value, n int) []lane {
	lanes := make([]lane, n)
	for i := range lanes {
		lanes[i] = lane{x, i}
	}
	return lanes
}

func (s *splitter) constant(k ir.Kind, bits []uint64) []lane {
	lanes := make([]lane, len(bits))
	for i, x := range bits {
		lanes[i].from = s.Bits(k.Scalar(), x)
	}
	return lanes
}

// inParts returns n lanes that are computed up to step at a time.
func (s *splitter) inParts(n, step int, compute func(first, n int) *ir.Value) (lanes []lane) {
	for first := 0; first < n; first += step {
		count := min(step, n-first)
		lanes = append(lanes, firstLanes(compute(first, count), count)...)
	}
	return lanes
}

// settled returns lanes that have been gathered into whole registers.
func (s *splitter) settled(lanes []lane) []lane {
	return s.inParts(len(lanes), s.lanesOf(kindOf(lanes)), func(first, n int) *ir.Value { return s.piece(lanes[first : first+n]) })
}

// exactPart returns the part of n lanes in memory that holds lane i: whole registers come first, then powers of two.
func exactPart(n, perRegister, i int) (first, count int) {
	first = i - i%perRegister
	for {
		count = min(perRegister, floorPow2(n-first))
		if i < first+count {
			return first, count
		}
		first += count
	}
}

func (s *splitter) piece(lanes []lane) *ir.Value { return s.padded(lanes, ceilPow2(len(lanes))) }

// padded returns a piece of n lanes that starts with the given ones.
func (s *splitter) padded(given []lane, n int) *ir.Value {
	lanes := make([]lane, n)
	copy(lanes, given)
	s.readLoads(lanes)
	s.spreadScalars(lanes)
	var sources []*ir.Value
	starts, total, inPlace := map[*ir.Value]int{}, 0, true
	picks := table(n, func(i int) uint64 {
		l := lanes[i]
		switch {
		case l.from == nil:
			return ir.AnyLane
		case !l.from.Type.IsVector():
			inPlace = false
			return ir.Zero
		case !slices.Contains(sources, l.from):
			sources, starts[l.from] = append(sources, l.from), total
			total += l.from.Type.Lanes
		}
		inPlace = inPlace && l.at == i
		return uint64(starts[l.from] + l.at)
	})
	if inPlace && len(sources) == 1 && total == n {
		return sources[0]
	}
	return s.Shuffle(picks, sources...)
}

// spreadScalars puts scalars into pieces. Only zeros stay, and only beside other lanes.
func (s *splitter) spreadScalars(lanes []lane) {
	bits, last := make([]uint64, len(lanes)), uint64(0)
	onlyConstants, onlyZeros := true, true
	for i, l := range lanes {
		switch {
		case l.from == nil:
		case l.from.Op == ir.Const:
			last = l.from.Table[l.at]
			onlyZeros = onlyZeros && last == 0 && !l.from.Type.IsVector()
		default:
			onlyConstants = false
		}
		bits[i] = last
	}
	for i, l := range lanes {
		switch {
		case l.from == nil:
		case l.from.Op == ir.Const && (onlyConstants || !onlyZeros):
			lanes[i] = lane{s.sharedConstant(lanes[:i], l.from.Type.Kind, bits), i}
		case l.from.Op != ir.Const && !l.from.Type.IsVector():
			lanes[i] = lane{s.Splat(l.from, len(lanes)), i}
		}
	}
}

func (s *splitter) sharedConstant(before []lane, k ir.Kind, bits []uint64) *ir.Value {
	for _, l := range before {
		if l.from != nil && l.from.Op == ir.Const {
			return l.from
		}
	}
	return s.Lanes(k.Vector(len(bits)), bits)
}
