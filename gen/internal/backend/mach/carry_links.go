package mach

import (
	"cmp"
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/carry"
	"github.com/lanes/lanes/gen/internal/ir"
)

// carryLink is sum = x + y + in, or x - y - in, with its carry. In is 0 or 1. Any of in, sum and carry may be nil.
type carryLink struct {
	subtracts  bool
	x, y, in   *ir.Value
	sum, carry *ir.Value
	first      *ir.Value // whichever of sum and carry comes first
	made       *Instr
}

// findLinks returns the links of f that pass a carry to another or take one, by their sums and carries.
func findLinks(f *ir.Func) map[*ir.Value]*carryLink {
	links := map[*ir.Value]*carryLink{}
	add := func(l *carryLink) {
		if links[l.sum] != nil || links[l.carry] != nil {
			return
		}
		for _, v := range []*ir.Value{l.sum, l.carry} {
			if v != nil {
				links[v] = l
			}
		}
		r := cmp.Or(l.carry, l.sum).Region
		l.first = r.Ops[slices.IndexFunc(r.Ops, func(v *ir.Value) bool { return links[v] == l })]
	}
	uses := f.Uses()
	// The parts of a larger form would also pass for smaller ones, so it comes first.
	for _, match := range []func(*ir.Value) *carryLink{linkOfSum, linkOfCarry, func(v *ir.Value) *carryLink { return lastLink(v, uses) }} {
		f.Body.Walk(func(v *ir.Value) {
			l := match(v)
			if l == nil || l.in == nil || l.in.Region != v.Region {
				return
			}
			before := linkOfCarry(l.in)
			if before != nil && before.subtracts == l.subtracts && before.isSound() {
				add(before)
				add(l)
			}
		})
	}
	return links
}

// isSound reports whether l is worth an instruction, and takes in nothing but 0 or 1. Its own carry is then 0 or 1 too.
func (l *carryLink) isSound() bool {
	if l.in == nil {
		return l.sum != nil
	}
	return isBit(l.in, map[*ir.Value]bool{})
}

// addedTo returns y if sum is x + y.
func addedTo(sum, x *ir.Value) *ir.Value {
	if i := slices.Index(sum.Args, x); sum.Op == ir.Add && i >= 0 {
		return sum.Args[1-i]
	}
	return nil
}

// isDifference reports whether v is x - y.
func isDifference(v, x, y *ir.Value) bool {
	if c, isConstant := y.Int(); isConstant && v.Op == ir.Add {
		return v.Args[0] == x && v.Args[1].Is(-c)
	}
	return v.Op == ir.Sub && v.Args[0] == x && v.Args[1] == y
}

func differenceIn(r *ir.Region, x, y *ir.Value) *ir.Value {
	if i := slices.IndexFunc(r.Ops, func(v *ir.Value) bool { return isDifference(v, x, y) }); i >= 0 {
		return r.Ops[i]
	}
	return nil
}

// linkOfCarry matches the forms that the front end gives a carry, with p = x ± y:
//
//	add:      (p < x) + (p+in < p)
//	subtract: (x < y) + (p < in)
//
// One term is gone if y or in is 0.
func linkOfCarry(v *ir.Value) *carryLink {
	var l *carryLink
	if v.Op == ir.Add {
		l = twoStepLink(v.Args[0], v.Args[1])
		if l == nil {
			l = twoStepLink(v.Args[1], v.Args[0])
		}
	} else if x, y := carry.Below(v); x != nil {
		l = oneStepLink(x, y, v.Region)
	}
	if l == nil {
		return nil
	}
	l.carry = v
	if l.sum != nil && l.sum.Region != v.Region {
		l.sum = nil
	}
	return l
}

// linkOfSum is linkOfCarry for the forms that have both terms.
func linkOfSum(v *ir.Value) *carryLink {
	if v.Op != ir.Add {
		return nil
	}
	return linkOfCarry(v)
}

func oneStepLink(lesser, greater *ir.Value, r *ir.Region) *carryLink {
	l := &carryLink{x: greater, y: addedTo(lesser, greater), sum: lesser}
	if l.y == nil {
		l = &carryLink{subtracts: true, x: lesser, y: greater, sum: differenceIn(r, lesser, greater)}
	}
	if carry.Is(l.y) {
		l.y, l.in = Constant(ir.I64, 0), l.y
	}
	return l
}

func twoStepLink(first, second *ir.Value) *carryLink {
	a, b := carry.Below(first)
	c, d := carry.Below(second)
	switch {
	case a == nil || c == nil:
	case d == a && addedTo(a, b) != nil && addedTo(c, a) != nil:
		return &carryLink{x: b, y: addedTo(a, b), in: addedTo(c, a), sum: c}
	case isDifference(c, a, b):
		return &carryLink{subtracts: true, x: a, y: b, in: d, sum: differenceIn(second.Region, c, d)}
	}
	return nil
}

// lastLink matches x - y - in, or the sum of x, y and in in any order, where nothing uses the carry.
func lastLink(v *ir.Value, uses []int) *carryLink {
	if v.Op != ir.Add && v.Op != ir.Sub || v.Type != ir.I64.Scalar() {
		return nil
	}
	terms := slices.Clone(v.Args)
	for i, p := range v.Args {
		isPartial := p.Op == v.Op && uses[p.ID] == 1 && p.Region == v.Region && !carry.Is(p) && (i == 0 || v.Op == ir.Add)
		if !isPartial {
			continue
		}
		// A partial sum that takes the carry is a link of its own, unless a constant is all that this one adds.
		if all := append(slices.Clone(p.Args), v.Args[1-i]); !slices.ContainsFunc(p.Args, carry.Is) || slices.ContainsFunc(all, ir.Const.Is) {
			terms = all
			break
		}
	}
	in := -1
	for i, term := range terms {
		if carry.Is(term) {
			in = i
		}
	}
	if in < 0 || in == 0 && v.Op == ir.Sub {
		return nil
	}
	l := &carryLink{subtracts: v.Op == ir.Sub, in: terms[in], sum: v}
	terms = append(slices.Delete(terms, in, in+1), Constant(ir.I64, 0))
	l.x, l.y = terms[0], terms[1]
	return l
}

// isBit reports whether v is 0 or 1. A carried value is assumed to be while its successor is looked at.
func isBit(v *ir.Value, assumed map[*ir.Value]bool) bool {
	switch {
	case assumed[v], v.Is(0), v.Is(1), v.Op == ir.ZExt && v.Args[0].Type.Kind == ir.Bool, v.Op == ir.And && v.Args[1].Is(1):
		return true
	case v.Op == ir.Param && v.Region.Role == ir.Repeat && v != v.Region.Index:
		k := slices.Index(v.Region.Params, v)
		assumed[v] = true
		return isBit(v.Region.Owner.Args[k], assumed) && isBit(v.Region.Out[k], assumed)
	}
	l := linkOfCarry(v)
	return l != nil && isBit(l.in, assumed)
}
