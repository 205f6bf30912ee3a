// Package unitstride is stride versioning. A marked loop over x[i*step], where step is known only at run time,
// gets a copy for a step of 1 and one for -1, whose accesses are contiguous. If it takes k adjacent elements at each step,
// as the bytes of a pixel, those steps are k and -k. The size of a block of quantised weights is versioned likewise.
package unitstride

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
)

// Limits in operations: on all the loops of a function that get a copy, and on a loop that gets a second one.
const (
	maxCopied       = 600
	maxReversedSize = 60
)

// Run returns f with those copies.
func Run(f *ir.Func) *ir.Func {
	strides, room := map[*ir.Value][]stride{}, maxCopied
	f.Body.Walk(func(v *ir.Value) {
		if v.Op != ir.For || v.Mode != ir.Marked || !v.IsFree() || v.Body().Size() > room {
			return
		}
		if found := stridesOf(v); found != nil {
			strides[v], room = found, room-v.Body().Size()
		}
	})
	if len(strides) == 0 {
		return f
	}
	c := simplify.NewCopier(f)
	c.Visit = func(old *ir.Value) {
		var versions [][]stride
		switch found := strides[old]; {
		case found == nil:
		case len(found) > 1 || old.Body().Size() > maxReversedSize:
			versions = [][]stride{found}
		default:
			versions = [][]stride{found, {{found[0].value, -found[0].unit}}}
		}
		version(c, old, versions, ir.UnitStride)
	}
	return simplify.Run(c.Run(f))
}

// stride is a value s by which an access moves s elements an iteration, and the size of s at which the loop leaves no gaps.
type stride struct {
	value *ir.Value
	unit  int64
}

// stridesOf returns those of a loop, but for one that looks like the width of a row.
func stridesOf(loop *ir.Value) (strides []stride) {
	body := loop.Body()
	var accesses []*ir.Value
	body.Walk(func(v *ir.Value) {
		if v.Op == ir.Load || v.Op == ir.Store {
			accesses = append(accesses, v)
		}
	})
	for _, v := range accesses {
		step, rest := affine.Expand(v.Args[1]).Around(body.Index)
		if len(step) != 1 || len(step[0].Factors) != 1 || max(step[0].Scale, -step[0].Scale) != int64(v.Accessed().Size()) {
			continue
		}
		s := step[0].Factors[0]
		picksColumn := rest.Has(func(x *ir.Value) bool { return x == x.Region.Index })
		isKnown := slices.ContainsFunc(strides, func(old stride) bool { return old.value == s })
		if !body.Contains(s) && s.Op != ir.Length && s != s.Region.Index && !picksColumn && !isKnown {
			strides = append(strides, stride{s, unitOf(s, v, accesses)})
		}
	}
	return strides
}

// unitOf returns the constant that s may be chosen from, or else how many elements lie from the first to the last that accesses take beside v.
func unitOf(s, v *ir.Value, accesses []*ir.Value) int64 {
	const most = 8 // the vectoriser gathers longer groups
	for _, choice := range ir.Choices(s) {
		if unit, isConstant := choice.Int(); isConstant && unit > 0 && unit <= most {
			return unit
		}
	}
	var first, last int64
	size := int64(v.Accessed().Size())
	for _, other := range accesses {
		distance, known := affine.Decompose(other.Args[1]).Distance(affine.Decompose(v.Args[1]))
		if known && other.Args[0].Root() == v.Args[0].Root() && distance > -most*size && distance < most*size {
			first, last = min(first, distance), max(last, distance)
		}
	}
	return (last-first)/size + 1
}

// version copies old once for each list of strides that are their units, and last as it is. It notes a transformation on the first copies.
func version(c *ir.Copier, old *ir.Value, versions [][]stride, note ir.Transforms) {
	if len(versions) == 0 {
		c.Copy(old)
		return
	}
	holds, strides := c.Bool(true), versions[0]
	for _, stride := range strides {
		holds = c.Do(ir.And, holds, c.DoInt(ir.Eq, c.Get(stride.value), stride.unit))
	}
	c.SetAll(old.Defs(), c.If(holds, func() []*ir.Value {
		s := substitution{Copier: c, was: map[*ir.Value]*ir.Value{}, seen: map[*ir.Value]bool{}}
		for _, stride := range strides {
			s.replace(stride.value, c.Int(stride.unit))
		}
		old.EachUse(func(used *ir.Value) {
			if !old.Body().Contains(used) {
				s.recompute(used)
			}
		})
		c.Assumed = c.Assumed.With(c.Current().Entry.Passed())
		c.Copy(old)
		c.Assumed = c.Assumed[:len(c.Assumed)-1]
		c.Current().Ops[len(c.Current().Ops)-1].Transforms |= note
		for v, was := range s.was {
			c.Set(v, was)
		}
		return c.GetAll(old.Defs())
	}, func() []*ir.Value {
		version(c, old, versions[1:], note)
		return c.GetAll(old.Defs())
	}))
}

// substitution gives values from outside a loop other copies, for a while.
type substitution struct {
	*ir.Copier
	was  map[*ir.Value]*ir.Value
	seen map[*ir.Value]bool
}

func (s substitution) replace(old, v *ir.Value) {
	s.was[old], s.seen[old] = s.Get(old), true
	s.Set(old, v)
}

// recompute replaces a value that follows from one that has been replaced, and reports whether it did.
func (s substitution) recompute(old *ir.Value) bool {
	if !s.seen[old] && old.IsPure() {
		changed := false
		for _, arg := range old.Args {
			changed = s.recompute(arg) || changed
		}
		if changed {
			s.replace(old, s.Like(old, old.Type, s.GetAll(old.Args)...))
		}
	}
	s.seen[old] = true
	return s.was[old] != nil
}
