package plan

import (
	"math/bits"
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/alias"
	"github.com/lanes/lanes/gen/internal/analysis/ranges"
	"github.com/lanes/lanes/gen/internal/ir"
)

// A vector loop makes one access for all its lanes before the next access for any. This file finds the
// pairs of accesses for which that could change the result, and proves each harmless, leaves it to a
// test at run time, or refuses the loop.

// OverlapTest is a pair of accesses, the first no later in the body, that the guard must test.
type OverlapTest struct {
	A, B *Access
	// For a pair that moves in step: the ranges of m for which a, m iterations after b, must not touch b's bytes.
	Ranges []DistanceRange
}

// DistanceRange is a range of differences between the iterations of one vector iteration.
type DistanceRange uint8

// The ranges.
const (
	later         DistanceRange = iota // 1 to lanes-1
	earlier                            // -(lanes-1) to -1
	earlierOrSame                      // -(lanes-1) to 0
	same                               // 0
	AnyDistance                        // -(lanes-1) to lanes-1
)

// Bounds returns the least and the greatest difference at so many lanes.
func (d DistanceRange) Bounds(lanes int) (lo, hi int64) {
	most := int64(lanes - 1)
	switch d {
	case later:
		return 1, most
	case earlier:
		return -most, -1
	case earlierOrSame:
		return -most, 0
	case AnyDistance:
		return -most, most
	}
	return 0, 0
}

// findDependences starts again when it finds a late test, since the speculative pass must then know that load's address.
func (p *Plan) findDependences() {
	for late := -1; late < len(p.LateTests); {
		late = len(p.LateTests)
		if p.Speculates() {
			p.early = p.backwardSlice(p.wanted()...)
		}
		p.Tests = nil
		p.dependAll()
	}
}

func (p *Plan) dependAll() {
	for i, a := range p.Accesses {
		for _, b := range p.Accesses[i:] {
			// Atomics promise no order.
			if (a.Op.Writes() || b.Op.Writes()) && p.MayConflict(a, b) && (a.Op != ir.Atomic || b.Op != ir.Atomic) {
				p.depend(a, b)
			}
		}
	}
}

// MayConflict reports whether two accesses, in different iterations, could touch the same byte.
// No store meets the load of a pointer: Go does not let one be written as a number, past the collector.
func (p *Plan) MayConflict(a, b *Access) bool {
	return alias.MayAlias(a.Ptr(), b.Ptr()) && !p.IsPrivate(a.Ptr()) && !p.IsPrivate(b.Ptr()) &&
		a.Type.Kind != ir.Ptr && b.Type.Kind != ir.Ptr
}

// SameStride reports whether two accesses keep one distance, which the guard can compute.
func (p *Plan) SameStride(a, b *Access) bool {
	movesSteadily := func(x *Access) bool {
		return x.IsAffine() && x.IsContiguous() && p.isInvariant(x.Ptr().Root()) && p.IsOfCounter(x.Args[1])
	}
	return movesSteadily(a) && movesSteadily(b) && a.Stride == b.Stride && a.Stride != 0 && StrideCannotOverflow(a.Stride)
}

// repeat reports whether both accesses lie in one inner loop, so that each also runs after the other.
func (p *Plan) repeat(a, b *Access) bool {
	for r := a.Region; r != p.Body; r = r.Parent {
		if r.Role == ir.Repeat && r.Contains(b.Value) {
			return true
		}
	}
	return false
}

// Reordered reports whether the vector code changes the order of the two within one iteration.
func (p *Plan) Reordered(a, b *Access) bool {
	return a.DoneAt().ID > b.DoneAt().ID || p.IsUpdate(a.Value) || p.isAppend(a) || p.loadPassesStore(b, a) || p.repeat(a, b) && p.loadPassesStore(a, b)
}

// loadPassesStore reports whether a load may be made without a store that should have come before it.
func (p *Plan) loadPassesStore(load, store *Access) bool {
	return load.Op == ir.Load && store.Op.Writes() && (p.Invariant[load.Value] || !p.ReadsBack(load.Value, store.Value) && p.early[load.Value])
}

func (p *Plan) distanceRangesOf(a, b *Access) []DistanceRange {
	reordered, independent := p.Reordered(a, b), p.Loop.Mode == ir.Items || p.Loop.Parallel
	switch {
	case independent && reordered:
		return []DistanceRange{same}
	case independent:
		return nil
	case reordered && !p.Speculates() && !p.repeat(a, b):
		return []DistanceRange{earlierOrSame}
	case reordered:
		return []DistanceRange{later, earlierOrSame}
	case p.repeat(a, b) || a.DoneAt() == b.DoneAt() && a != b:
		return []DistanceRange{later, earlier}
	}
	return []DistanceRange{later}
}

func (p *Plan) depend(a, b *Access) {
	distances := p.distanceRangesOf(a, b)
	distance, known := b.Distance(a.Access)
	switch {
	case distances == nil, p.IsUpdate(a.Value) && p.IsUpdate(b.Value), p.isAppend(a) && p.isAppend(b), a == b && !p.repeat(a, b):
	case areOtherFields(a, b):
		p.needOneRoot(a)
		p.needWholeElements(a)
		p.needWholeElements(b)
	case known && p.SameStride(a, b):
		p.limitByDistance(a, b, distance, distances)
	case p.SameStride(a, b):
		p.test(OverlapTest{a, b, distances})
	case known && a.IsAffine() && a.Stride == 0 && p.isInvariant(a.Args[1]):
		if !a.Apart(b.Access) {
			p.refuseDependence(a, b)
		}
		p.needOneRoot(a)
	case p.canTest(a, b):
		p.test(OverlapTest{A: a, B: b})
	case a.Op == ir.Load && p.canTestLate(a, b):
		p.addLateTest(a, b)
	case b.Op == ir.Load && p.canTestLate(b, a):
		p.addLateTest(b, a)
	default:
		p.refuseDependence(a, b)
	}
}

// needOneRoot is for accesses that are apart by their offsets from one pointer. That proves nothing if each iteration
// has its own, since p[1] of one may be p[0] of the next, so the loop then stays scalar. Items do not share what they write.
func (p *Plan) needOneRoot(a *Access) {
	if p.Varies(a.Ptr().Root()) && p.Loop.Mode != ir.Items {
		p.maxLanes = 1
		p.note(p.Loop, OwnPointers)
	}
}

// needWholeElements is for an access that is taken to keep to one field. A product that wraps is still a multiple of a
// power of two, but 3*k may be any number, and then the loop stays scalar. A k that is itself an index does not wrap.
func (p *Plan) needWholeElements(a *Access) {
	for _, t := range a.VaryingPart.Terms {
		isChecked := func(g ir.Guard) bool {
			return g.At.Op.IsCheck() && ComparesWithLength(g.At) && g.At.Args[0].Op == ir.LtU && g.At.Args[0].Args[0] == t.Value
		}
		mayWrap := p.Ranges.Of(t.Value).Times(ranges.Exactly(t.Scale)) == ranges.Full(ir.I64) && !slices.ContainsFunc(a.Guards, isChecked)
		if mayWrap && bits.OnesCount64(uint64(max(t.Scale, -t.Scale))) > 1 && p.Loop.Mode != ir.Items {
			p.maxLanes = 1
			p.note(p.Loop, WrappingIndex)
		}
	}
}

func (p *Plan) addLateTest(load, store *Access) {
	if !slices.Contains(p.LateTests[load], store) {
		p.LateTests[load] = append(p.LateTests[load], store)
		p.note(p.Loop, TestsOverlap)
	}
}

func (p *Plan) test(t OverlapTest) {
	p.Tests = append(p.Tests, t)
	p.note(p.Loop, TestsOverlap)
}

// areOtherFields reports whether two accesses into one array take different fields, of whichever elements.
func areOtherFields(a, b *Access) bool {
	if a.Ptr().Root() != b.Ptr().Root() || !a.IsContiguous() || !b.IsContiguous() {
		return false
	}
	fixed := func(l affine.Linear) affine.Linear {
		_, outer := l.Split(func(v *ir.Value) bool { return v.Region.Loop() != nil })
		return outer
	}
	moving := affine.Linear{Terms: append(a.Offset.Minus(fixed(a.Offset)).Terms, b.Offset.Minus(fixed(b.Offset)).Terms...)}
	element, _ := moving.Factored()
	distance, ok := fixed(b.Offset).Distance(fixed(a.Offset))
	distance = (distance%element + element) % element
	return ok && distance >= a.Size && distance+b.Size <= element
}

// limitByDistance narrows the loop until no lanes of a vector iteration meet.
func (p *Plan) limitByDistance(a, b *Access, distance int64, all []DistanceRange) {
	for _, l := range all {
		lo, hi := l.Bounds(ir.MaxLoopLanes)
		for m := lo; m <= hi; m++ {
			if gap := distance - a.Stride*m; gap <= -b.Size || gap >= a.Size {
				continue
			}
			if max(m, -m) < MinLanes {
				p.refuseDependence(a, b)
			}
			p.maxLanes = min(p.maxLanes, floorPowerOfTwo(int(max(m, -m))))
			if int64(p.maxLanes)*a.Size < int64(p.Target.VectorBytes) && max(m, -m) < 2*int64(p.maxLanes) {
				p.note(storeOf(a, b).Value, NearDependence)
			}
		}
	}
}

func (p *Plan) canTest(a, b *Access) bool {
	if p.AffineAccessOf(a) != nil && p.AffineAccessOf(b) != nil || p.TrailingCompressIndex(a, b) != nil {
		return a != b || p.AffineAccessOf(a).Across
	}
	sameSlice := a.Ptr().Root() == b.Ptr().Root() && (p.SpanOf(a) == p.SpanOf(b) || p.SpanOf(a) == nil || p.SpanOf(b) == nil)
	return p.HasExtent(a) && p.HasExtent(b) && !sameSlice
}

func (p *Plan) canTestLate(load, store *Access) bool {
	return p.HasExtent(store) && !p.isInvariant(load.Ptr().Root()) &&
		(p.Varies(load.Ptr()) || load.Ptr().Op == ir.Span && ir.All(load.Ptr().Args, p.Uniform))
}

func (p *Plan) refuseDependence(a, b *Access) {
	if !a.Op.Writes() {
		a, b = b, a
	}
	err := &ir.Error{
		Pos: a.Pos, Other: b.Pos, OtherMessage: "another iteration may read it here",
		Message: "iterations of a marked loop depend on each other through the element of " + ir.Subject + " that this line writes; " +
			"write to another slice, carry a sum or extreme in a local variable, or leave this loop unmarked",
	}
	if b.Op.Writes() {
		err.OtherMessage = "another iteration may write it here"
	}
	p.refuse(Dependence, err)
}

func storeOf(a, b *Access) *Access {
	if a.Op.Writes() {
		return a
	}
	return b
}

// ExpectsOverlap reports whether a test in the guard is likely to fail whenever it matters. That is so for two accesses
// to one slice of which one runs along it in an inner loop, in steps as small as those from lane to lane.
func (p *Plan) ExpectsOverlap() bool {
	runsAlong := func(a *Access) bool {
		m := p.AffineAccessOf(a)
		return m != nil && a.IsAffine() && slices.ContainsFunc(a.Offset.Terms, func(t affine.Term) bool {
			return t.Value == t.Value.Region.Index && slices.Contains(m.Inner, t.Value.Region.Owner) &&
				max(t.Scale, -t.Scale) < int64(p.Widths[0])*a.Size && max(a.Stride, -a.Stride) <= maxFields*a.Size
		})
	}
	return slices.ContainsFunc(p.Tests, func(t OverlapTest) bool {
		return t.A.Ptr().Root() == t.B.Ptr().Root() && (runsAlong(t.A) || runsAlong(t.B))
	})
}
