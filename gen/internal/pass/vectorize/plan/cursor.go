package plan

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/ranges"
	"github.com/lanes/lanes/gen/internal/analysis/recur"
	"github.com/lanes/lanes/gen/internal/ir"
)

// Cursor is an index that follows a running sum of small natural numbers, as j does in "if c { j++ }; y[i] = x[j]".
// The lanes of a vector iteration then lie close together, and from where the sum starts on.
type Cursor struct {
	*recur.Scan
	Fixed affine.Linear // the part that is the same in all lanes, with the sum as it is in the first
	Ahead affine.Linear // the rest, in elements, but for what the sum has gained
	// Expands is set if just the iterations that load move the cursor, by one, and an instruction hands out such elements.
	Expands bool
	step    int64 // the most that the sum gains in an iteration
	ahead   int64 // the most that Ahead is
}

// maxStep is the most that a cursor moves in an iteration.
const maxStep = 4

// CursorIn returns the Cursor that l is, in elements of size bytes, or nil.
func (p *Plan) CursorIn(l affine.Linear, size int64) *Cursor {
	for _, s := range p.Scans {
		param := p.Param(s.Slot)
		if s.Op != ir.Add || param.Type.Kind != ir.I64 || !slices.Contains(l.Terms, affine.Term{Value: param, Scale: size}) {
			continue
		}
		c := &Cursor{Scan: s}
		c.Ahead, c.Fixed = l.Split(func(v *ir.Value) bool { return v != param && !p.Uniform(v) })
		for i, t := range c.Ahead.Terms {
			if t.Scale%size != 0 {
				return nil
			}
			c.Ahead.Terms[i].Scale /= size
		}
		step, ahead := p.Ranges.OfLinear(s.Term), p.Ranges.OfLinear(c.Ahead)
		if small := (ranges.Range{Hi: maxStep}); step.In(small) && ahead.In(small) {
			c.step, c.ahead = step.Hi, ahead.Hi
			return c
		}
	}
	return nil
}

// CursorCheckedBy returns the Cursor that ok compares with a length, or nil.
func (p *Plan) CursorCheckedBy(ok *ir.Value) *Cursor {
	if ok.Op != ir.LtU || !p.Uniform(ok.Args[1]) {
		return nil
	}
	return p.CursorIn(affine.Decompose(ok.Args[0]), 1)
}

// Reach returns how many elements so many lanes may be spread over.
func (c *Cursor) Reach(lanes int) int { return int(int64(lanes-1)*c.step + c.ahead + 1) }

// findExpansion reports whether a is a load at a Cursor. It is then one load and a permutation, so the loop keeps to a register or two.
func (p *Plan) findExpansion(a *Access) bool {
	if !p.isLoop() || a.Op != ir.Load || a.Type.Kind == ir.Ptr || p.SpanOf(a) == nil {
		return false
	}
	a.Cursor = p.CursorIn(a.Offset, a.Size)
	if a.Cursor == nil {
		return false
	}
	count, _ := p.compressIndexIn(a.Region, a.Offset)
	a.Cursor.Expands = count == a.Cursor.Scan && a.Cursor.ahead == 0 && p.Target.Costs.Compresses(a.Size)
	lanes := p.Target.VectorBytes / int(a.Size)
	if a.Size < 4 && !a.Cursor.Expands { // a look-up of bytes is cheap only within 16 of them
		lanes = 16 / int(a.Size)
	}
	p.maxLanes = min(p.maxLanes, lanes)
	return true
}

// Appends is the stores of a loop that appends a varying number of elements in each iteration. On every path through the
// body they fill the elements from the cursor on, in order, and the cursor moves past them. So they are one compressing store.
type Appends struct {
	*recur.Scan
	Stores []*Access
	// Places numbers the stores so that on each path the numbers rise. Stores that have the same exclude each other.
	Places []int
	Always []bool        // for each place, whether every path stores it
	First  affine.Linear // the offset of an iteration's first element
	Span   *ir.Value     // that they all stay in
}

// The most stores, and the most conditions around them, that are taken for Appends.
const (
	maxAppends    = 8
	maxConditions = 6
)

func (p *Plan) isAppend(a *Access) bool {
	return p.Appends != nil && slices.Contains(p.Appends.Stores, a)
}

func (p *Plan) findAppends() {
	for _, a := range p.Accesses {
		c := p.CursorIn(a.Offset, a.Size)
		if !p.isLoop() || a.Op != ir.Store || c == nil || !p.isInvariant(a.Ptr().Root()) || p.Appends != nil {
			continue
		}
		stores := slices.DeleteFunc(slices.Clone(p.Accesses), func(b *Access) bool { return b.Op != ir.Store || b.Ptr().Root() != a.Ptr().Root() })
		unfit := func(b *Access) bool {
			return b.Accessed() != a.Accessed() || b.Region.Loop() != p.Body || p.IsUpdate(b.Value)
		}
		span := p.sharedSpan(stores)
		if span == nil || len(stores) < 2 || len(stores) > maxAppends || slices.ContainsFunc(stores, unfit) {
			continue
		}
		appends := &Appends{Scan: c.Scan, Stores: stores, Places: placesOf(stores), Span: span}
		if p.fillsEveryPath(appends) {
			p.Appends = appends
		}
	}
}

// sharedSpan returns an invariant Span that all the accesses stay in, or nil.
func (p *Plan) sharedSpan(accesses []*Access) *ir.Value {
	for span := p.SpanOf(accesses[0]); span != nil && span.Op == ir.Span; span = span.Args[0] {
		staysIn := func(a *Access) bool {
			ptr := a.Ptr()
			for ptr != span && ptr.Op == ir.Span {
				ptr = ptr.Args[0]
			}
			return ptr == span
		}
		if ir.All(accesses, staysIn) {
			return span
		}
	}
	return nil
}

func placesOf(stores []*Access) []int {
	places := make([]int, len(stores))
	for i, a := range stores {
		for j, earlier := range stores[:i] {
			if !areInOtherArms(a.Region, earlier.Region) {
				places[i] = max(places[i], places[j]+1)
			}
		}
	}
	return places
}

func areInOtherArms(r, s *ir.Region) bool {
	for ; r.Owner != nil && r.Owner.Op == ir.If; r = r.Parent {
		if other := r.Owner.Regions[1-slices.Index(r.Owner.Regions, r)]; other.Contains(s.Entry) {
			return true
		}
	}
	return false
}

// fillsEveryPath reports whether the stores of s are Appends, and sets First and Always.
func (p *Plan) fillsEveryPath(s *Appends) bool {
	var conds []*ir.Value
	for _, a := range s.Stores {
		for r := a.Region; r != p.Body; r = r.Parent {
			conds = withAtoms(conds, r.Owner.Cond())
		}
	}
	if len(conds) > maxConditions {
		return false
	}
	paths := make([]int, 1+slices.Max(s.Places)) // that store each place
	for truths := range 1 << len(conds) {
		way, n := path{conds, truths}, int64(0)
		for i, a := range s.Stores {
			if !way.enters(a.Region, p.Body) {
				continue
			}
			start := way.resolve(a.Offset).Minus(affine.Linear{Const: n * a.Size})
			if s.First.Terms == nil {
				s.First = start
			}
			if d, known := start.Distance(s.First); !known || d != 0 {
				return false
			}
			n++
			paths[s.Places[i]]++
		}
		if gain := way.resolve(s.Term); len(gain.Terms) > 0 || gain.Const != n {
			return false
		}
	}
	for _, n := range paths {
		s.Always = append(s.Always, n == 1<<len(conds))
	}
	cursor, _ := s.First.Split(func(v *ir.Value) bool { return !p.isInvariant(v) })
	return slices.Equal(cursor.Terms, []affine.Term{{Value: p.Param(s.Slot), Scale: s.Stores[0].Size}})
}

// withAtoms adds to atoms the conditions that cond is a Boolean function of.
func withAtoms(atoms []*ir.Value, cond *ir.Value) []*ir.Value {
	if cond.Op == ir.And || cond.Op == ir.Or || cond.Op == ir.Not {
		for _, arg := range cond.Args {
			atoms = withAtoms(atoms, arg)
		}
		return atoms
	}
	if slices.Contains(atoms, cond) {
		return atoms
	}
	return append(atoms, cond)
}

// path is one way through a body: bit k of truths is the value of atom k.
type path struct {
	atoms  []*ir.Value
	truths int
}

func (w path) knows(cond *ir.Value) bool {
	return len(withAtoms(slices.Clip(w.atoms), cond)) == len(w.atoms)
}

func (w path) holds(cond *ir.Value) bool {
	switch cond.Op {
	case ir.And:
		return ir.All(cond.Args, w.holds)
	case ir.Or:
		return slices.ContainsFunc(cond.Args, w.holds)
	case ir.Not:
		return !w.holds(cond.Args[0])
	}
	return w.truths>>slices.Index(w.atoms, cond)&1 != 0
}

func (w path) enters(r, body *ir.Region) bool {
	return r == body || w.holds(r.Owner.Cond()) == (r == r.Owner.Regions[0]) && w.enters(r.Parent, body)
}

// resolve returns l with the choices that the path makes.
func (w path) resolve(l affine.Linear) affine.Linear {
	sum := affine.Linear{Const: l.Const}
	for _, t := range l.Terms {
		v, own := t.Value, affine.Linear{Terms: []affine.Term{{Value: t.Value, Scale: 1}}}
		switch choices := ir.Choices(v); {
		case v.Op == ir.ZExt && v.Args[0].Type.Kind == ir.Bool && w.knows(v.Args[0]):
			own = affine.Linear{}
			if w.holds(v.Args[0]) {
				own.Const = 1
			}
		case choices == nil || !w.knows(v.Definer().Args[0]):
		case w.holds(v.Definer().Args[0]):
			own = w.resolve(affine.Decompose(choices[0]))
		default:
			own = w.resolve(affine.Decompose(choices[1]))
		}
		sum = sum.Minus(own.Times(-t.Scale))
	}
	return sum
}
