package ir

import "slices"

// HasActive reports whether a mask picks among the lanes of an Active, maybe in another order.
func (v *Value) HasActive() bool { return v.narrows(Active.Is) }

// narrows reports whether the lanes of a mask all lie in one that matches.
func (v *Value) narrows(match func(*Value) bool) bool {
	within := func(mask *Value) bool { return mask.narrows(match) }
	switch {
	case match(v):
		return true
	case v.Op == And:
		return slices.ContainsFunc(v.Args, within)
	case v.Op == Active, v.Op == AndNot, v.Op == Permute, v.Op == SExt, v.Op == Shuffle && len(v.Args) == 1, v.Op == Ne && v.Args[1].Is(0):
		return within(v.Args[0])
	case v.Op == Param && v.Region.Owner != nil && v.Region.Owner.IsLoop():
		// By induction: it starts within, and each trip only narrows it.
		k := slices.Index(v.Region.Params, v)
		return k >= 0 && shrinks(v, v.Region.Out[k]) && within(v.Region.Owner.Args[k])
	}
	return false
}

// shrinks reports whether next is mask without some lanes.
func shrinks(mask, next *Value) bool {
	for next.Op == Active {
		next = next.Args[0]
	}
	return next == mask
}
