package selfcheck

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/ir/interp"
	"github.com/lanes/lanes/internal/groupframe"
)

// maxGrown is the greatest length that a repair gives.
const maxGrown = 1 << 15

// trace adds to seen the values that v is computed from.
func trace(v *ir.Value, seen map[*ir.Value]bool) {
	for work := []*ir.Value{v}; len(work) > 0; {
		v, work = work[len(work)-1], work[:len(work)-1]
		if seen[v] {
			continue
		}
		seen[v], work = true, append(work, v.Args...)
		switch owner := v.Region.Owner; {
		case v.Op == ir.Result:
			work = append(work, v.Owner)
		case v.Op == ir.Param && owner != nil && v == v.Region.Index:
			work = append(work, owner.Start(), owner.End())
		case v.Op == ir.Param && owner != nil:
			work = append(work, owner)
		}
		for _, r := range v.Regions {
			work = append(work, r.Out...)
		}
	}
}

// origins is what a value of the source depends on.
type origins struct {
	variables map[*variable]bool
	elements  map[*variable]bool // those from whose memory it takes a number
	box       bool
}

func (s *search) originsOf(v *ir.Value) origins {
	if o, known := s.origins[v]; known {
		return o
	}
	o, seen := origins{variables: map[*variable]bool{}, elements: map[*variable]bool{}}, map[*ir.Value]bool{}
	trace(v, seen)
	// A call of panic is a check that always fails, in the branches that lead to it.
	for r := v.Region; v.Op == ir.Check && v.Args[0].Op == ir.Const && r.Owner != nil; r = r.Parent {
		if r.Owner.Op == ir.If {
			trace(r.Owner.Cond(), seen)
		}
	}
	params := s.lowered.Func.Body.Params
	variableOf := func(param *ir.Value) *variable {
		if i := slices.Index(params, param); i >= 0 {
			return s.byArg[s.lowered.Args[i]]
		}
		return nil
	}
	for from := range seen {
		switch {
		case from.Op == ir.Param:
			o.variables[variableOf(from)] = true
		case from.Op.Reads():
			root := from.Args[0].Root()
			for root.Op == ir.Load {
				root = root.Args[0].Root()
			}
			o.elements[variableOf(root)] = true
		case from.Op == ir.BoxField || from.Op == ir.LocalID:
			o.box = true
		}
	}
	s.origins[v] = o
	s.pending += int64(len(seen))
	return o
}

// repair changes one thing that a panic depends on, and reports whether there is any.
// It guesses: a wrong guess only costs an attempt.
func (s *search) repair(r *recipe, p *interp.Panic) bool {
	d := &s.dice
	all, index, bound := s.originsOf(p.Op), s.originsOf(p.Op.Args[1]), s.originsOf(p.Op.Args[2])
	isIndex := p.Op.Args[1].Op != ir.Const || p.Op.Args[2].Op != ir.Const
	var bounding, others []*node
	for _, n := range s.nodes {
		switch ch := &r.choices[n.id]; {
		case !all.variables[n.variable]:
		case n.form == pointer && ch.isNil:
			ch.isNil = false
			return true
		case n.hasLength() && bound.variables[n.variable] && (ch.length == p.B || ch.length+ch.spare == p.B || ch.ragged):
			bounding = append(bounding, n)
		case n.hasLength() && (!isIndex || bound.variables[n.variable] || p.Op.Args[2].Op == ir.Const && ch.length == p.A), n.isSize():
			others = append(others, n)
		case n.form == number && all.elements[n.variable] && (!isIndex || index.elements[n.variable]):
			others = append(others, n, n)
		}
	}
	near := p.A >= 0 && p.A < min(maxGrown, 64*(r.n+8))
	fromData := slices.ContainsFunc(others, func(n *node) bool { return n.form == number && n.repeated })
	switch {
	case len(bounding) > 0 && near && (!fromData || p.B == 0 || d.oneIn(3)):
		ch := &r.choices[oneOf(d, bounding...).id]
		ch.length, ch.ragged, ch.grown = min(4*max(p.A+1, ch.length, r.n), maxGrown), false, true
	case all.box && (len(others) == 0 || d.oneIn(4)):
		return s.repairFrame(r, p)
	case len(others) > 0:
		s.change(r, oneOf(d, others...), p)
	default:
		return false
	}
	return true
}

func (s *search) change(r *recipe, n *node, p *interp.Panic) {
	d, ch := &s.dice, &r.choices[n.id]
	switch {
	case n.hasLength():
		ch.length, ch.ragged = min(max(oneOf(d, r.n, r.n, 2*r.n, 3*r.n, 4*r.n, 4*ch.length, p.B), 1), maxGrown), false
	case n.isSize():
		ch.value = oneOf(d, 1+d.below(4), 1+d.below(4), d.below(min(max(p.B, 1), r.n+1)), 0)
	default:
		ch.style, ch.outlier, ch.rarity, ch.seed = oneOf(d, indices, indices, ascending), -1, 0, d.next()
		ch.limit = either(p.B > 0, min(p.B, ch.limit), ch.limit)
		if p.B == 0 && d.oneIn(2) {
			ch.style = uniform
		}
	}
}

// repairFrame gives a kernel more memory, or else fewer items.
func (s *search) repairFrame(r *recipe, p *interp.Panic) bool {
	const most = 64 << 10
	f := &r.frame
	switch {
	case p.Op.Args[2].Op == ir.BoxField && p.B == f.DynamicSize && p.B < most:
		f.DynamicSize *= 4
	case p.Op.Args[2].Op == ir.BoxField && p.B == f.PrivateSize && p.B < most:
		f.PrivateSize *= 4
		f.PrivateStride = f.PrivateSize + -f.PrivateSize&(groupframe.Align-1)
	case volume(f.Size) > 1:
		*f = s.drawFrame(min(volume(f.Size)/2, max(p.B, 8)))
	default:
		return false
	}
	return true
}
