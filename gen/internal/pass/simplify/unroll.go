package simplify

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/alias"
	"github.com/lanes/lanes/gen/internal/ir"
)

// Limits on unrolling, in trips and in operations after it.
const (
	smallTrips  = 16
	smallSize   = 320
	vectorTrips = 8 // so many fill a register, and are too many to be the fields of an element
	neededTrips = 256
	neededSize  = 16384 // with the loops inside it unrolled too
	funcSize    = 1 << 17
)

// unroll replaces a For of constant bounds by copies of its body, where that pays.
func (p *pass) unroll(old *ir.Value) bool {
	start, end := p.Get(old.Start()), p.Get(old.End())
	values, body := p.GetAll(old.Carried()), old.Body()
	first, startKnown := start.Int()
	last, endKnown := end.Int()
	switch {
	case startKnown && endKnown && first >= last, start == end, p.ranges.Trips(old) == 0:
		p.SetAll(old.Results, values)
		p.Set(old.Final, start)
		return true
	case !startKnown || !endKnown || uint64(last-first) > neededTrips*uint64(old.Aux):
		return false
	}
	trips := int((last - first + old.Aux - 1) / old.Aux)
	if size := trips * p.unrolledSize(body); !p.worthUnrolling(old, trips, size) || trips > 1 && p.Func.NumValues()+size > funcSize {
		return false
	}
	for ; first < last; first += old.Aux {
		p.Set(body.Index, p.Int(first))
		p.SetAll(body.Params, values)
		values = p.InlineUnder(p.InBounds(), body)
	}
	p.SetAll(old.Results, values)
	p.Set(old.Final, p.Int(first))
	return true
}

// unrolledSize returns the size of r once the loops around it and in it are unrolled, where that pays.
func (p *pass) unrolledSize(r *ir.Region) int {
	total := len(r.Ops)
	for _, v := range r.Ops {
		for _, inner := range v.Regions {
			size := p.unrolledSize(inner)
			if v.Op == ir.For && ofCounters(v.Start(), boundDepth) && ofCounters(v.End(), boundDepth) {
				if trips := p.ranges.Trips(v); trips <= neededTrips && p.worthUnrolling(v, int(trips), int(trips)*size) {
					size *= int(trips)
				}
			}
			total += size
		}
	}
	return total
}

// boundDepth is how far ofCounters looks into the bound of a loop.
const boundDepth = 4

// ofCounters reports whether v is computed from constants and loop counters alone.
func ofCounters(v *ir.Value, depth int) bool {
	if v.Op == ir.Const || v == v.Region.Index {
		return true
	}
	return depth > 0 && v.IsPure() && len(v.Args) > 0 &&
		!slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return !ofCounters(arg, depth-1) })
}

// worthUnrolling reports whether a loop should become size operations.
func (p *pass) worthUnrolling(loop *ir.Value, trips, size int) bool {
	body := loop.Body()
	switch {
	case loop.Mode == ir.Marked || loop.Mode == ir.Items || loop.OnCores || len(loop.Exits()) > 0:
		return false
	case trips == 1:
		return true
	case doomedAround(loop, nil) != nil, body.Has(isLargeArray):
		return false
	case body.Has(func(v *ir.Value) bool { return isLongMarked(v) || v.Op == ir.Barrier || v.Op == ir.Collective }):
		return false
	case size <= neededSize && counterPicksRegisters(body, trips):
		return true
	case trips <= smallTrips && size <= 2*smallSize && loop.Region.Loop() != nil && !isCold(loop.Region) && counterPicksConstants(body):
		return true
	case loop.Mode == ir.Short && p.Func.Kernel == nil && isCold(loop.Region):
		return false
	case loop.Mode == ir.Bulk, loop.Mode == ir.Rows && size > smallSize/4 && !body.Has((*ir.Value).IsLoop):
		return trips <= 4
	case trips >= vectorTrips && p.Func.Kernel == nil && awaitsVectoriser(loop):
		return false
	}
	if !loop.IsFree() || !counterDecides(body) { // the copies are cold, or save only the loop's own instructions
		size += trips * furtherRegisters(body)
	}
	return trips <= smallTrips && size <= smallSize && !body.Has((*ir.Value).IsLoop)
}

func isCold(r *ir.Region) bool {
	return r.Owner != nil && (r.Role == ir.Cold || isCold(r.Owner.Region))
}

// counterDecides reports whether a constant counter would settle a branch or a mask. A check is cheap, and ranges settle most.
func counterDecides(body *ir.Region) bool {
	known := map[*ir.Value]bool{body.Index: true}
	return body.Has(func(v *ir.Value) bool {
		known[v] = v.IsPure() && len(v.Args) > 0 && ir.All(v.Args, func(arg *ir.Value) bool { return known[arg] || arg.Op == ir.Const })
		isSettled := func(arg *ir.Value) bool { return known[arg] && arg.Type.Kind == ir.Bool }
		return !known[v] && !v.Op.IsCheck() && slices.ContainsFunc(v.Args, isSettled)
	})
}

// furtherRegisters returns the instructions that the vectors of r take beyond one for each operation.
func furtherRegisters(r *ir.Region) (n int) {
	const registerBytes = 16
	r.Walk(func(v *ir.Value) { n += max(v.Accessed().Size()/registerBytes-1, 0) })
	return n
}

// awaitsVectoriser reports whether a loop only walks along slices, and the vectoriser has yet to see it.
// If that leaves it scalar, it is unrolled then.
func awaitsVectoriser(loop *ir.Value) bool {
	body, walks := loop.Body(), false
	if loop.Auto || loop.Aux != 1 || loop.AskedLanes > 0 || !loop.IsFree() {
		return false
	}
	return !body.Has(func(v *ir.Value) bool {
		if !v.Op.Reads() && !v.Op.Writes() {
			return v.Type.IsVector()
		}
		slope, linear := affine.Slope(v.Args[1], body)
		walks = walks || slope != 0
		size := int64(v.Accessed().Size())
		// A sum over pairs, such as those that go with the two nibbles of a byte, still walks along its slice.
		inPairs := slope == 2*size && len(loop.Results) > 0 && loop.ConstTrips() >= 2*vectorTrips
		along := (max(slope, -slope) == size || inPairs) && alias.IsGlobal(v.Args[0]) && v.Type.Kind != ir.Ptr
		return !linear || slope != 0 && !along || v.Accessed().IsVector()
	}) && walks
}

// isLargeArray reports whether v is a variable that is too large to have once for each trip.
func isLargeArray(v *ir.Value) bool { return v.Op == ir.Alloca && v.Aux > 1<<14 }

// isLongMarked reports whether v is a marked loop that will still be a loop once it is vectorised.
func isLongMarked(v *ir.Value) bool {
	if v.Mode != ir.Marked {
		return false
	}
	if v.Op == ir.Loop {
		return true
	}
	start, fixedStart := v.Start().Int()
	end, fixedEnd := v.End().Int()
	return !fixedStart || !fixedEnd || uint64(end-start) > 2*maxScalarCells
}

// maxScalarCells is the longest array of scalars that is worth keeping in registers.
const maxScalarCells = 32

// counterPicksRegisters reports whether a constant counter would turn a run-time choice of lanes,
// or of elements of a local array, into none.
func counterPicksRegisters(body *ir.Region, trips int) bool {
	follows := map[*ir.Value]bool{body.Index: true}
	picks := false
	body.Walk(func(v *ir.Value) {
		switch {
		case v.Op == ir.Permute && follows[v.Args[1]]:
			picks = true
		case (v.Op == ir.Load || v.Op == ir.Store) && follows[v.Args[1]] && v.Args[0].Root().Op == ir.Alloca:
			t := v.Accessed()
			picks = picks || trips <= maxScalarCells || t.IsVector() && trips <= 2*maxScalarCells
		case v.IsPure(), v.Op == ir.Load && v.Args[0].Root().Op == ir.Data:
			follows[v] = slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return follows[arg] })
		}
	})
	return picks
}

// counterPicksConstants reports whether a constant counter would turn a vector that is loaded from constant data into a constant.
// A loop around can then keep that in a register, and else it is at least aligned.
func counterPicksConstants(body *ir.Region) bool {
	return slices.ContainsFunc(body.Ops, func(v *ir.Value) bool {
		return v.Op == ir.Load && v.Type.IsVector() && v.Args[0].Root().Op == ir.Data && ofCounters(v.Args[1], boundDepth)
	}) && !body.Has((*ir.Value).IsLoop)
}
