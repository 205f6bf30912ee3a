package vectorize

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

// overlapTest is a pair of accesses, the first no later in the body, that the guard must test.
type overlapTest struct {
	a, b *access
	// For a pair that moves in step: the ranges of m for which a, m iterations after b, must not touch b's bytes.
	ranges []distanceRange
}

// distanceRange is a range of differences between the iterations of one trip.
type distanceRange uint8

const (
	later         distanceRange = iota // 1 to lanes-1
	earlier                            // -(lanes-1) to -1
	earlierOrSame                      // -(lanes-1) to 0
	same                               // 0
	anyDistance                        // -(lanes-1) to lanes-1
)

func (d distanceRange) bounds(lanes int) (lo, hi int64) {
	most := int64(lanes - 1)
	switch d {
	case later:
		return 1, most
	case earlier:
		return -most, -1
	case earlierOrSame:
		return -most, 0
	case anyDistance:
		return -most, most
	}
	return 0, 0
}

// findDependences starts again when it finds a late test, since the dry run must then know that load's address.
func (p *plan) findDependences() {
	for late := -1; late < len(p.lateTests); {
		late = len(p.lateTests)
		if p.hasDryRun() {
			p.early = p.backwardSlice(p.wanted()...)
		}
		p.tests = nil
		p.dependAll()
	}
}

func (p *plan) dependAll() {
	for i, a := range p.accesses {
		for _, b := range p.accesses[i:] {
			// Atomics promise no order.
			if (a.Op.Writes() || b.Op.Writes()) && p.mayConflict(a, b) && (a.Op != ir.Atomic || b.Op != ir.Atomic) {
				p.depend(a, b)
			}
		}
	}
}

// mayConflict reports whether two accesses, in different iterations, could touch the same byte.
// No store meets the load of a pointer: Go does not let one be written as a number, past the collector.
func (p *plan) mayConflict(a, b *access) bool {
	return alias.MayAlias(a.ptr(), b.ptr()) && !p.isPrivate(a.ptr()) && !p.isPrivate(b.ptr()) &&
		a.Type.Kind != ir.Ptr && b.Type.Kind != ir.Ptr
}

// sameStride reports whether two accesses keep one distance, which the guard can compute.
func (p *plan) sameStride(a, b *access) bool {
	assumedUnchanged := func(x *access) bool {
		return x.isAffine() && x.IsContiguous() && p.isInvariant(x.ptr().Root()) && p.isOfCounter(x.Args[1])
	}
	return assumedUnchanged(a) && assumedUnchanged(b) && a.stride == b.stride && a.stride != 0 && strideCannotOverflow(a.stride)
}

// repeat reports whether both accesses lie in one inner loop, so that each also runs after the other.
func (p *plan) repeat(a, b *access) bool {
	for r := a.Region; r != p.body; r = r.Parent {
		if r.Role == ir.Repeat && r.Contains(b.Value) {
			return true
		}
	}
	return false
}

// reordered reports whether the vector code changes the order of the two within one iteration.
func (p *plan) reordered(a, b *access) bool {
	return a.doneAt().ID > b.doneAt().ID || p.loadPassesStore(b, a) || p.repeat(a, b) && p.loadPassesStore(a, b)
}

// loadPassesStore reports whether a load may be made without a store that should have come before it.
func (p *plan) loadPassesStore(load, store *access) bool {
	return load.Op == ir.Load && store.Op.Writes() && (p.invariant[load.Value] || !p.readsBack(load.Value, store.Value) && p.early[load.Value])
}

func (p *plan) distanceRangesOf(a, b *access) []distanceRange {
	switch swapped := p.reordered(a, b); {
	case p.loop.Mode == ir.Items && swapped:
		return []distanceRange{same}
	case p.loop.Mode == ir.Items:
		return nil
	case swapped && !p.hasDryRun() && !p.repeat(a, b):
		return []distanceRange{earlierOrSame}
	case swapped:
		return []distanceRange{later, earlierOrSame}
	case p.repeat(a, b) || a.doneAt() == b.doneAt() && a != b:
		return []distanceRange{later, earlier}
	}
	return []distanceRange{later}
}

func (p *plan) depend(a, b *access) {
	lags := p.distanceRangesOf(a, b)
	distance, known := b.Distance(a.Access)
	switch {
	case lags == nil, a == b && !p.repeat(a, b):
	case areOtherFields(a, b):
		p.needOneRoot(a)
		p.needWholeElements(a)
		p.needWholeElements(b)
	case known && p.sameStride(a, b):
		p.limitByDistance(a, b, distance, lags)
	case p.sameStride(a, b):
		p.test(overlapTest{a, b, lags})
	case known && a.isAffine() && a.stride == 0 && p.isInvariant(a.Args[1]):
		if !a.Apart(b.Access) {
			p.refuseDependence(a, b)
		}
		p.needOneRoot(a)
	case p.canTest(a, b):
		p.test(overlapTest{a: a, b: b})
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
func (p *plan) needOneRoot(a *access) {
	if p.varies(a.ptr().Root()) && p.loop.Mode != ir.Items {
		p.maxLanes = 1
		p.note(p.loop, OwnPointers)
	}
}

// needWholeElements is for an access that is taken to keep to one field. A product that wraps is still a multiple of a
// power of two, but 3*k may be any number, and then the loop stays scalar. A k that is itself an index does not wrap.
func (p *plan) needWholeElements(a *access) {
	for _, t := range a.varyingPart.Terms {
		isChecked := func(g ir.Guard) bool {
			return g.At.Op.IsCheck() && comparesWithLength(g.At) && g.At.Args[0].Op == ir.LtU && g.At.Args[0].Args[0] == t.Value
		}
		mayWrap := p.ranges.Of(t.Value).Times(ranges.Exactly(t.Scale)) == ranges.Full(ir.I64) && !slices.ContainsFunc(a.Guards, isChecked)
		if mayWrap && bits.OnesCount64(uint64(max(t.Scale, -t.Scale))) > 1 && p.loop.Mode != ir.Items {
			p.maxLanes = 1
			p.note(p.loop, WrappingIndex)
		}
	}
}

func (p *plan) addLateTest(load, store *access) {
	if !slices.Contains(p.lateTests[load], store) {
		p.lateTests[load] = append(p.lateTests[load], store)
	}
}

func (p *plan) test(t overlapTest) {
	p.tests = append(p.tests, t)
	p.note(p.loop, OverlapTest)
}

// areOtherFields reports whether two accesses into one array take different fields, of whichever elements.
func areOtherFields(a, b *access) bool {
	if a.ptr().Root() != b.ptr().Root() || !a.IsContiguous() || !b.IsContiguous() {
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
	return ok && distance >= a.size && distance+b.size <= element
}

// limitByDistance narrows the loop until no lanes of a trip meet.
func (p *plan) limitByDistance(a, b *access, distance int64, all []distanceRange) {
	for _, l := range all {
		lo, hi := l.bounds(ir.MaxLoopLanes)
		for m := lo; m <= hi; m++ {
			if gap := distance - a.stride*m; gap <= -b.size || gap >= a.size {
				continue
			}
			if max(m, -m) < minLanes {
				p.refuseDependence(a, b)
			}
			p.maxLanes = min(p.maxLanes, 1<<(bits.Len64(uint64(max(m, -m)))-1))
		}
	}
}

func (p *plan) canTest(a, b *access) bool {
	if p.affineAccessOf(a) != nil && p.affineAccessOf(b) != nil || p.trailingCompressIndex(a, b) != nil {
		return a != b || p.affineAccessOf(a).across
	}
	sameSlice := a.ptr().Root() == b.ptr().Root() && (p.spanOf(a) == p.spanOf(b) || p.spanOf(a) == nil || p.spanOf(b) == nil)
	return p.hasExtent(a) && p.hasExtent(b) && !sameSlice
}

func (p *plan) canTestLate(load, store *access) bool {
	return p.hasExtent(store) && !p.isInvariant(load.ptr().Root()) &&
		(p.varies(load.ptr()) || load.ptr().Op == ir.Span && ir.All(load.ptr().Args, p.uniform))
}

func (p *plan) refuseDependence(a, b *access) {
	if !a.Op.Writes() {
		a, b = b, a
	}
	advice := "write to another slice, carry a sum or extreme in a local variable"
	if a != b && a.Args[1] == b.Args[1] && p.isInvariant(a.ptr().Root()) && p.affineAccessOf(a) == nil {
		advice = "for a histogram use esimd.AtomicAdd in a work-item kernel"
	}
	err := &ir.Error{
		Pos: a.Pos, Other: b.Pos, OtherMessage: "another iteration may read it here",
		Message: "iterations of a marked loop depend on each other through the element that this line writes; " +
			advice + ", or leave this loop unmarked",
	}
	if b.Op.Writes() {
		err.OtherMessage = "another iteration may write it here"
	}
	panic(err)
}
