package ir

import (
	"math"
	"slices"
)

// Walk visits the operations of r and its nested regions in program order, owners first.
func (r *Region) Walk(visit func(*Value)) {
	for _, v := range r.Ops {
		visit(v)
		for _, inner := range v.Regions {
			inner.Walk(visit)
		}
	}
}

// Has reports whether match holds for an operation of r or of a nested region.
func (r *Region) Has(match func(*Value) bool) bool {
	for _, v := range r.Ops {
		if v.Has(match) {
			return true
		}
	}
	return false
}

// Has reports whether match holds for v or for an operation in its regions.
func (v *Value) Has(match func(*Value) bool) bool {
	if match(v) {
		return true
	}
	for _, inner := range v.Regions {
		if inner.Has(match) {
			return true
		}
	}
	return false
}

// Uses counts, by Value.ID, each appearance as an argument or as a region's output.
func (f *Func) Uses() []int {
	uses := make([]int, f.values)
	count := func(values []*Value) {
		for _, v := range values {
			uses[v.ID]++
		}
	}
	count(f.Body.Out)
	f.Body.Walk(func(v *Value) {
		count(v.Args)
		for _, r := range v.Regions {
			count(r.Out)
		}
	})
	return uses
}

// Size counts the operations of r and of its nested regions.
func (r *Region) Size() int {
	n := 0
	r.Walk(func(*Value) { n++ })
	return n
}

// EachUse visits every argument of v, and every argument and output in its regions.
func (v *Value) EachUse(visit func(*Value)) {
	for _, arg := range v.Args {
		visit(arg)
	}
	for _, r := range v.Regions {
		for _, op := range r.Ops {
			op.EachUse(visit)
		}
		for _, out := range r.Out {
			visit(out)
		}
	}
}

// All reports whether match holds for every value.
func All[T any](values []T, match func(T) bool) bool {
	for _, v := range values {
		if !match(v) {
			return false
		}
	}
	return true
}

// Choices returns the two values that a Select or the result of an If picks from, or nil.
func Choices(v *Value) []*Value {
	switch {
	case v.Op == Select:
		return v.Args[1:]
	case v.Op == Result && v.Owner.Op == If:
		k := slices.Index(v.Owner.Results, v)
		return []*Value{v.Owner.Regions[0].Out[k], v.Owner.Regions[1].Out[k]}
	}
	return nil
}

// ConstTrips returns the trips of a For with small constant bounds, and otherwise 0.
func (v *Value) ConstTrips() int64 {
	if v.Op != For {
		return 0
	}
	start, fixedStart := v.Start().Int()
	end, fixedEnd := v.End().Int()
	if !fixedStart || !fixedEnd || start >= end || start < math.MinInt32 || end > math.MaxInt32 {
		return 0
	}
	return (end-start-1)/v.Aux + 1
}

// ComparesAddresses reports whether a condition has a difference of two pointers near its top, as a test for overlap does.
func (v *Value) ComparesAddresses() bool {
	const maxDepth = 6
	return v.hasPtrDiff(maxDepth)
}

func (v *Value) hasPtrDiff(depth int) bool {
	return v.Op == PtrDiff || depth > 0 && slices.ContainsFunc(v.Args, func(arg *Value) bool { return arg.hasPtrDiff(depth - 1) })
}
