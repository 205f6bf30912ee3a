package parallel

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"

	"github.com/lanes/lanes/gen/internal/ir"
)

// source has a bit for each of nest.loops whose counter a value follows from. Such a value is known: it can be computed
// in front of the loop, for any values of those counters. That takes what it loads to be unchanged, which is then tested too.
type source uint64

const (
	fixed   source = 0
	unknown        = ^fixed
)

func (s source) within(listed source) bool { return s != unknown && s&^listed == 0 }

func (n *nest) bitOf(loop *ir.Value) source {
	if i := slices.Index(n.loops, loop); i < 63 {
		return 1 << i
	}
	return unknown
}

// loopsOf returns the loops of s, the outer ones first.
func (n *nest) loopsOf(s source) []*ir.Value {
	return slices.DeleteFunc(slices.Clone(n.loops), func(loop *ir.Value) bool { return !n.bitOf(loop).within(s) })
}

func (n *nest) sourceOf(values ...*ir.Value) (all source) {
	for _, v := range values {
		s, seen := n.sources[v]
		if !seen {
			s = n.findSource(v)
			n.sources[v] = s
		}
		all |= s
	}
	return all
}

func (n *nest) findSource(v *ir.Value) source {
	switch {
	case n.isVisible(v):
		return fixed
	case v == v.Region.Index:
		loop := v.Region.Owner
		return n.bitOf(loop) | n.sourceOf(loop.Start(), loop.End())
	case v.Type.IsVector():
		return unknown
	case v.Op == ir.Result && ir.Choices(v) != nil:
		return n.sourceOf(v.Owner.Cond()) | n.sourceOf(ir.Choices(v)...)
	case v.Op == ir.Load:
		conditions, ok := n.conditionsOf(v)
		if !ok {
			return unknown
		}
		s := n.sourceOf(objectOf(v.Args[0]), v.Args[1])
		for _, c := range conditions {
			s |= n.sourceOf(c.values...)
		}
		return s
	case v.IsPure() || v.Op.IsDivision():
		return n.sourceOf(v.Args...)
	}
	return unknown
}

// objectOf returns the widest span of ptr's root, or the root if it has none.
func objectOf(ptr *ir.Value) *ir.Value {
	for ptr.Op == ir.Span && ptr.Args[0].Op == ir.Span {
		ptr = ptr.Args[0]
	}
	return ptr
}

// isWhole reports whether all of an object can be read, unless it is nil: it is not one that the code has sliced under a check.
func (n *nest) isWhole(object *ir.Value) bool {
	root := object.Root()
	if root.Op == ir.Data || root.Op == ir.Alloca {
		return n.isVisible(root)
	}
	isLoaded := func(p *ir.Value) bool { return p.Op == ir.Load || p.Op == ir.Const }
	choices := ir.Choices(root)
	return object.Op == ir.Span && (isLoaded(root) || root.Op == ir.Param && root.Region.Parent == nil || choices != nil && ir.All(choices, isLoaded))
}

// isMeasured reports whether an object has the bounds that its slice or pointer came with. A slice that a loop
// advances does not, and can be read only under the checks that made it.
func (n *nest) isMeasured(object *ir.Value) bool {
	if object.Op != ir.Span || n.isVisible(object) {
		return true
	}
	size := affine.Decompose(object.Args[2])
	return object.Args[1].Is(0) && (len(size.Terms) == 0 || len(size.Terms) == 1 && size.Const == 0 && size.Terms[0].Value.Op == ir.Length && size.Terms[0].Scale > 0)
}

// condition is a Bool that is to hold or not, or the start and end of a loop that is to be entered.
type condition struct {
	values []*ir.Value
	holds  bool
}

// conditionsOf returns what must hold, beyond its lying in its object, for a load to be made out of its place.
// Any number will do for one that the loop would not make. A pointer will not: it must be the same field
// of some element of a slice, or else pass its guards.
func (n *nest) conditionsOf(load *ir.Value) (all []condition, ok bool) {
	if !n.isWhole(objectOf(load.Args[0])) {
		return nil, false
	}
	if n.isMeasured(objectOf(load.Args[0])) && (load.Type.Kind != ir.Ptr || load.Args[1].Op == ir.Const || elementSize(load) > 0) {
		return nil, true
	}
	add := func(holds bool, values ...*ir.Value) { all = append(all, condition{values, holds}) }
	for _, g := range load.Guards {
		switch at, owner := g.At, g.At.Region.Owner; {
		case n.isVisible(at) && at != n.loop, g.At == n.loop.Body().Entry:
		case g.All:
			return nil, false
		case at.Op == ir.Check:
			add(true, at.Args[0])
		case at.Op == ir.Exit:
			add(false, at.Cond())
		case at.Op == ir.Entry && owner.Op == ir.If:
			add(owner.Regions[0] == at.Region, owner.Cond())
		case at.Op == ir.Entry && owner.Op == ir.For:
			for r := at.Region; r != nil && !r.Contains(n.loop) && r != n.loop.Body(); r = r.Parent {
				if r.Index != nil {
					add(true, r.Owner.Start(), r.Owner.End())
				}
			}
		case at.Op != ir.Entry:
			return nil, false
		}
	}
	return all, true
}

// elementSize returns that of the slice which a load is from, if its offset moves only by whole elements, and otherwise 0.
func elementSize(load *ir.Value) int64 {
	object := objectOf(load.Args[0])
	if object.Op != ir.Span {
		return 0
	}
	size, scales := affine.Factor(object.Args[2])
	step, _ := affine.Decompose(load.Args[1]).Factored()
	if !scales || size <= 0 || step%size != 0 {
		return 0
	}
	return size
}

// evaluator computes known values in front of the loop, without a fault.
type evaluator struct {
	*nest
	*ir.Copier
	values map[*ir.Value]*ir.Value // of old values; a counter's is set by the loop that lists it
	loaded []*ir.Value             // the old loads that have been made
}

func newEvaluator(n *nest, c *ir.Copier) *evaluator {
	return &evaluator{nest: n, Copier: c, values: map[*ir.Value]*ir.Value{}}
}

func (e *evaluator) value(old *ir.Value) *ir.Value {
	if v := e.values[old]; v != nil && v.Region.IsOpen() {
		return v
	}
	var v *ir.Value
	switch {
	case e.isVisible(old):
		return e.Get(old)
	case old.Op == ir.Result:
		choices := ir.Choices(old)
		v = e.Do(ir.Select, e.value(old.Owner.Cond()), e.value(choices[0]), e.value(choices[1]))
	case old.Op == ir.Load:
		v = e.load(old)
	default:
		args := make([]*ir.Value, len(old.Args))
		for i, arg := range old.Args {
			args[i] = e.value(arg)
		}
		if last := len(args) - 1; !old.IsPure() { // a division, which the loop makes only by what is not 0
			args[last] = e.Do(ir.Select, e.DoInt(ir.Eq, args[last], 0), e.Const(args[last].Type, 1), args[last])
		}
		v = e.Like(old, old.Type, args...)
	}
	e.values[old] = v
	return v
}

// load gives 0 where the loop could not make the load.
func (e *evaluator) load(old *ir.Value) *ir.Value {
	if !slices.Contains(e.loaded, old) {
		e.loaded, e.evaluated = append(e.loaded, old), append(e.evaluated, old)
	}
	object := objectOf(old.Args[0])
	ptr, offset := e.value(object), e.value(old.Args[1])
	lo, hi := e.extentOf(object)
	safe := e.Do(ir.And, e.Do(ir.LeS, lo, offset), e.Do(ir.LeS, offset, e.DoInt(ir.Sub, hi, int64(old.Type.Size()))))
	if root := object.Root(); root.Op != ir.Data && root.Op != ir.Alloca {
		safe = e.Do(ir.And, safe, e.DoInt(ir.Ne, e.address(root), 0))
	}
	if size := elementSize(old); size > 0 && old.Type.Kind == ir.Ptr { // the offset may have wrapped
		field := (affine.Decompose(old.Args[1]).Const%size + size) % size
		safe = e.Do(ir.And, safe, e.DoInt(ir.Eq, e.DoInt(ir.RemU, offset, size), field))
	}
	conditions, _ := e.conditionsOf(old)
	for _, c := range conditions {
		holds := e.value(c.values[0])
		if len(c.values) == 2 {
			holds = e.Do(ir.LtS, holds, e.value(c.values[1]))
		}
		safe = e.Do(ir.And, safe, e.Do(ir.Eq, holds, e.Bool(c.holds)))
	}
	return e.If(safe, func() []*ir.Value { return []*ir.Value{e.Load(old.Type, ptr, offset)} },
		func() []*ir.Value { return []*ir.Value{e.Const(old.Type, 0)} })[0]
}

// extentOf returns the offsets that accesses through ptr stay in.
func (e *evaluator) extentOf(ptr *ir.Value) (lo, hi *ir.Value) {
	switch root := ptr.Root(); {
	case root.Op == ir.Data:
		return e.Int(0), e.Int(int64(len(root.Table)))
	case root.Op == ir.Alloca:
		return e.Int(0), e.Int(root.Aux)
	case ptr.Op == ir.Span:
		return e.value(ptr.Args[1]), e.value(ptr.Args[2])
	}
	return e.Int(-ir.MaxLength), e.Int(ir.MaxLength)
}

// address returns a root as a number. While a long loop runs, all that it shares is on the heap, which does not move.
func (e *evaluator) address(root *ir.Value) *ir.Value {
	return e.Op(ir.Addr, ir.I64.Scalar(), e.value(root))
}
