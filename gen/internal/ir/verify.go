package ir

import (
	"fmt"
	"slices"
)

// Verify reports the first operation of f that is ill-typed, uses a value out of scope, or has strayed from its guards.
func Verify(f *Func) error {
	return (&scope{byID: make([]*Value, f.values)}).verifyRegion(f.Body)
}

// scope is what precedes an operation on every path to it.
type scope struct {
	byID     []*Value
	order    []*Value
	occupied []*Value // masks that have a set lane
}

func (s *scope) has(v *Value) bool { return v.ID < len(s.byID) && s.byID[v.ID] == v }

func (s *scope) add(values ...*Value) {
	for _, v := range values {
		s.byID[v.ID] = v
	}
	s.order = append(s.order, values...)
}

func (s *scope) verifyRegion(r *Region) error {
	s.add(r.Entry)
	s.add(r.Params...)
	if r.Index != nil {
		s.add(r.Index)
	}
	outOfScope := func(v *Value) bool { return !s.has(v) }
	for _, v := range r.Ops {
		if slices.ContainsFunc(v.Args, outOfScope) {
			return fmt.Errorf("%s: an argument is out of scope", v.Describe())
		}
		if n := v.Op.Arity(); v.Region != r || n >= 0 && n != len(v.Args) || !wellTyped(v) {
			return fmt.Errorf("%s: ill-formed, with arguments %s", v.Describe(), typed(v.Args))
		}
		if err := s.verifyGuards(v); err != nil {
			return fmt.Errorf("%s: %w", v.Describe(), err)
		}
		for i := range v.Regions {
			if err := s.verifyInner(v, i); err != nil {
				return err
			}
		}
		if v.Op == Exit {
			s.learn(v.Cond(), false)
		}
		s.add(v)
		if v.Regions != nil {
			s.add(v.Defs()...)
		}
	}
	if slices.ContainsFunc(r.Out, outOfScope) {
		return fmt.Errorf("out %v: a value is out of scope", r.Out)
	}
	return nil
}

func (s *scope) verifyInner(owner *Value, i int) error {
	values, masks := len(s.order), len(s.occupied)
	if owner.Op == If {
		s.learn(owner.Cond(), i == 0)
	} else if owner.IsLoop() {
		s.learnCarried(owner)
	}
	err := s.verifyRegion(owner.Regions[i])
	for _, v := range s.order[values:] {
		s.byID[v.ID] = nil
	}
	s.order, s.occupied = s.order[:values], s.occupied[:masks]
	return err
}

func sameTypes(a, b []*Value) bool {
	return slices.EqualFunc(a, b, func(x, y *Value) bool { return x.Type == y.Type })
}

func allOfType(values []*Value, t Type) bool {
	return !slices.ContainsFunc(values, func(v *Value) bool { return v.Type != t })
}

func isMask(t Type, lanes int) bool {
	return t.IsVector() && t.Lanes == lanes && (t.Kind == Bool || t.Kind.IsInt())
}

func wellTyped(v *Value) bool {
	t, k := v.Type, v.Type.Kind
	switch table[v.Op].class {
	case onInts:
		return k.IsInt() && allOfType(v.Args, t)
	case onBits:
		return (k.IsInt() || k == Bool) && allOfType(v.Args, t)
	case onFloats:
		return k.IsFloat() && allOfType(v.Args, t)
	case compares:
		from := v.Args[0].Type
		return allOfType(v.Args, from) && from.Kind.IsFloat() == (v.Op >= FEq) && from.Kind != Ptr &&
			(t == from.With(Bool) || isMask(t, from.Lanes))
	case converts:
		return v.Args[0].Type.Lanes == t.Lanes && convertible(v.Op, v.Args[0].Type.Kind, k)
	}
	if v.Op.Reads() || v.Op.Writes() {
		return v.Args[0].Type == Ptr.Scalar() && v.Args[1].Type == I64.Scalar() && accessWellTyped(v)
	}
	return vectorWellTyped(v) && controlWellTyped(v)
}

func convertible(op Op, from, to Kind) bool {
	switch op {
	case SExt, ZExt:
		return (from == Bool || from.IsInt()) && to.IsInt() && from < to
	case Trunc, NarrowS, NarrowU:
		return from.IsInt() && to.IsInt() && from > to
	case SToF, UToF:
		return (from == I32 || from == I64) && to.IsFloat()
	case FToF:
		return from.IsFloat() && to.IsFloat() && from != to
	case FToU:
		return from.IsFloat() && to == I64
	case F16ToF32:
		return from == I16 && to == F32
	case F32ToF16:
		return from == F32 && to == I16
	}
	return from.IsFloat() && (to == I32 || to == I64)
}

func accessWellTyped(v *Value) bool {
	t, last := v.Type, v.Args[len(v.Args)-1].Type
	if v.Op.Writes() {
		t = v.Args[2].Type
	}
	switch v.Op {
	case Load, Store:
		return t.Kind != Void
	case Atomic:
		return v.Type == t && last == t && !t.IsVector() && t.Size() >= 4
	case Gather, Scatter:
		index := v.Args[len(v.Args)-2].Type
		return (index == t.With(I32) || index == t.With(I64)) && isMask(last, t.Lanes)
	}
	return isMask(last, t.Lanes)
}

func vectorWellTyped(v *Value) bool {
	t := v.Type
	arg := func(i int) Type { return v.Args[i].Type }
	switch v.Op {
	case Const:
		return len(v.Table) == t.Count()
	case Select:
		return allOfType(v.Args[1:], t) && (arg(0) == Bool.Scalar() || isMask(arg(0), t.Lanes))
	case Bitcast:
		return arg(0).Size() == t.Size() && arg(0).IsVector() == t.IsVector() && t.Kind != Bool && arg(0).Kind != Bool
	case Splat:
		return t.IsVector() && arg(0) == t.Kind.Scalar() && t.Kind != Ptr
	case Extract, Reduce:
		return arg(0).IsVector() && t == arg(0).Kind.Scalar() && (v.Op == Reduce || int(v.Aux) < arg(0).Lanes)
	case Insert:
		return arg(0) == t && arg(1) == t.Kind.Scalar() && int(v.Aux) < t.Lanes
	case Shuffle:
		total := 0
		for _, a := range v.Args {
			if !a.Type.IsVector() || a.Type.Kind != t.Kind {
				return false
			}
			total += a.Type.Lanes
		}
		return len(v.Table) == t.Lanes && !slices.ContainsFunc(v.Table, func(p uint64) bool { return p < AnyLane && p >= uint64(total) })
	case Permute, Lookup:
		last := len(v.Args) - 1
		return last > 0 && arg(0).IsVector() && allOfType(v.Args[:last], arg(0)) && arg(last).Kind.IsInt() && t == arg(last).With(arg(0).Kind)
	case Compress, Expand:
		return arg(0) == t && isMask(arg(1), t.Lanes)
	case DotAdd:
		return arg(0) == t && arg(1).Lanes == arg(2).Lanes && (arg(1).Lanes == 2*t.Lanes || arg(1).Lanes == 4*t.Lanes)
	case DotBF16:
		return t.Kind == F32 && t.IsVector() && arg(0) == t && allOfType(v.Args[1:], t.With(I32))
	case SumAbsDiff:
		return t.Kind == I64 && allOfType(v.Args, I8.Vector(8*t.Lanes))
	case CarrylessMul, CarrylessMulBytes, GFMul, GFInverse, GFAffine:
		return t.IsVector() && galoisWellTyped(v)
	case MultiShift:
		return t.IsVector() && t.Kind == I64 && allOfType(v.Args, t)
	case MaskAny, MaskAll:
		return t == Bool.Scalar() && isMask(arg(0), arg(0).Lanes)
	case MaskBits:
		return t == I64.Scalar() && isMask(arg(0), min(arg(0).Lanes, 64))
	case Active:
		return t.Kind == Bool && t.IsVector() && allOfType(v.Args, t)
	case MaskFromBits:
		return arg(0) == I64.Scalar() && isMask(t, min(t.Lanes, 64))
	}
	return true
}

func controlWellTyped(v *Value) bool {
	switch v.Op {
	case If:
		return v.Cond().Type == Bool.Scalar() && sameTypes(v.Regions[0].Out, v.Results) && sameTypes(v.Regions[1].Out, v.Results)
	case For, Loop:
		if v.Op == For && (v.Aux <= 0 || v.Body().Index == nil || !allOfType(v.Args[len(v.Args)-2:], I64.Scalar())) {
			return false
		}
		return sameTypes(v.Carried(), v.Results) && sameTypes(v.Body().Params, v.Results) && sameTypes(v.Body().Out, v.Results)
	case Exit:
		loop := v.Region.Owner
		return loop != nil && loop.IsLoop() && v.Cond().Type == Bool.Scalar() && sameTypes(v.Carried(), loop.Results)
	case Check, Implied, Precheck:
		return len(v.Args) >= 3 && v.Args[0].Type == Bool.Scalar() && allOfType(v.Args[1:], I64.Scalar())
	case Panic, Poll:
		return allOfType(v.Args, I64.Scalar())
	case Restrict:
		return v.Args[0].Type == Ptr.Scalar() && v.Args[1].Op == AliasScope
	case Span, PtrAdd:
		return v.Args[0].Type == Ptr.Scalar() && allOfType(v.Args[1:], I64.Scalar())
	}
	return true
}
