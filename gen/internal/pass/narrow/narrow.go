// Package narrow computes integer vectors in the smallest lanes that give the same result.
//
// A value may be narrowed because its range fits, or because only its low bits are looked at. Either way
// it is extended again at once; a user that narrows too truncates it, and the pair folds away.
package narrow

import (
	"github.com/lanes/lanes/gen/internal/analysis/predicate"
	"github.com/lanes/lanes/gen/internal/analysis/ranges"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
)

// Run narrows the vectors of f.
func Run(f *ir.Func) *ir.Func {
	n := &narrower{
		ranges: ranges.Analyze(f), demand: demandOf(f),
		carried: map[*ir.Region][]ir.Kind{}, converted: map[*ir.Value]bool{}, computedIn: map[*ir.Value]ir.Kind{},
	}
	uses := f.Uses()
	f.Body.Walk(func(v *ir.Value) {
		if v.Op == ir.SToF && uses[v.Args[0].ID] == 1 {
			n.converted[v.Args[0]] = true
		}
	})
	narrowed := n.attempt(f)
	if len(n.computedIn) > 0 {
		narrowed = n.attempt(f)
	}
	return ir.Prune(narrowed)
}

func (n *narrower) attempt(f *ir.Func) *ir.Func {
	n.Copier = simplify.NewCopier(f)
	n.Visit = n.visit
	return n.Run(f)
}

type narrower struct {
	*ir.Copier
	ranges    *ranges.Analysis
	demand    []int
	converted map[*ir.Value]bool // used only to make floats
	carried   map[*ir.Region][]ir.Kind
	// computedIn has, by its parameter, each recurrence that the first attempt carried in fewer bits than it computed it in.
	computedIn map[*ir.Value]ir.Kind
}

func isIntVector(v *ir.Value) bool { return v.Type.IsVector() && v.Type.Kind.IsInt() }

func holding(bits int) ir.Kind {
	k := ir.I8
	for k < ir.I64 && k.Bits() < bits {
		k++
	}
	return k
}

// needed returns the least kind from which old's users get what they look at.
func (n *narrower) needed(old *ir.Value) ir.Kind {
	fits, _ := n.ranges.Of(old).Narrowest()
	return min(fits, holding(n.demand[old.ID]), old.Type.Kind)
}

// natural returns the lanes that a new value is at hand in; narrowing it further costs instructions.
func natural(v *ir.Value) ir.Kind {
	switch {
	case v.Op == ir.Const || v.Op == ir.Splat:
		return ir.I8
	case v.Op == ir.SExt || v.Op == ir.ZExt || v.Op == ir.Not && v.Type.Kind == ir.Bool:
		return natural(v.Args[0])
	case v.Op.IsCompare():
		return holding(v.Args[0].Type.Kind.Bits())
	case v.Type.Kind == ir.Bool && (v.Op == ir.And || v.Op == ir.Or || v.Op == ir.AndNot):
		return natural(v.Args[1])
	}
	return holding(v.Type.Kind.Bits())
}

// widest returns k, or the widest natural kind of values, but no more than limit.
func widest(k, limit ir.Kind, values ...*ir.Value) ir.Kind {
	for _, v := range values {
		k = max(k, natural(v))
	}
	return min(k, limit)
}

func (n *narrower) cut(k ir.Kind, v *ir.Value) *ir.Value {
	if !isIntVector(v) {
		return v
	}
	return n.Convert(ir.Trunc, k, v)
}

func (n *narrower) cutAll(k ir.Kind, values []*ir.Value) []*ir.Value {
	cut := make([]*ir.Value, len(values))
	for i, v := range values {
		cut[i] = n.cut(k, v)
	}
	return cut
}

// restore makes v, extended, stand for old.
func (n *narrower) restore(old, v *ir.Value) {
	extend := ir.SExt
	if v.Type.Kind < old.Type.Kind && n.ranges.Of(old).In(ranges.FullUnsigned(v.Type.Kind)) {
		extend = ir.ZExt
	}
	n.Set(old, n.Convert(extend, old.Type.Kind, v))
}

func (n *narrower) visit(old *ir.Value) {
	switch {
	case old.Op == ir.If:
		n.branch(old)
	case old.IsLoop():
		n.loop(old)
	case old.Op == ir.Exit:
		n.Exit(n.Get(old.Cond()), n.cutEach(n.carried[old.Region], n.GetAll(old.Carried()))...)
	case old.Op == ir.Gather || old.Op == ir.Scatter || old.Op == ir.SToF:
		args, i := n.GetAll(old.Args), max(len(old.Args)-2, 0)
		if n.ranges.Of(old.Args[i]).In(ranges.Full(ir.I32)) {
			args[i] = n.Convert(ir.Trunc, ir.I32, args[i])
		}
		n.Set(old, n.Like(old, old.Type, args...))
	case len(old.Args) == 0 || !isIntVector(old.Args[len(old.Args)-1]):
		n.Copy(old)
	case old.Op.IsCompare():
		n.Set(old, n.compare(old))
	default:
		if v := n.arithmetic(old); v != nil {
			n.restore(old, v)
		} else {
			n.Copy(old)
		}
	}
}

// arithmetic returns old in narrower lanes, or nil.
func (n *narrower) arithmetic(old *ir.Value) *ir.Value {
	args, own := n.GetAll(old.Args), old.Type.Kind
	count, shifts := shiftCount(old)
	least := ir.I8
	if shifts || old.Op == ir.Mul || old.Op.IsDivision() {
		// No target multiplies bytes as cheaply.
		least = max(ir.I16, holding(count+1))
	}
	if first := args[0]; n.converted[old] && (first.Op == ir.ZExt || first.Op == ir.SExt) && first.Args[0].Op == ir.Load {
		// A load widens for nothing, and a register does not.
		least = ir.I32
	}
	switch {
	case (old.Op == ir.ZExt || old.Op == ir.SExt) && args[0].Op == ir.Trunc:
		return n.extendInPlace(old, args[0])
	case old.Op == ir.Abs && old.Args[0].Op == ir.Sub:
		if v := n.distance(old.Args[0]); v != nil {
			return v
		}
	case keepsLowBits(old):
		k := widest(max(n.needed(old), least), own, args...)
		return n.Like(old, old.Type.With(k), n.cutAll(k, args)...)
	case shifts && holding(n.demand[old.ID]+count) < own:
		if k := widest(max(holding(n.demand[old.ID]+count), least), own, args[0]); n.exactKind(old, least) > k {
			return n.Do(ir.ShrU, n.cutAll(k, args)...)
		}
	}
	switch old.Op {
	case ir.MinS, ir.MinU, ir.MaxS, ir.MaxU, ir.DivS, ir.DivU, ir.RemS, ir.RemU, ir.Abs, ir.ShrS, ir.ShrU, ir.AvgU:
		k := n.exactKind(old, least)
		if op := n.opFor(old, k); k < own && op != ir.Invalid {
			return n.Do(op, n.cutAll(k, args)...)
		}
	}
	return nil
}

// distance returns the absolute value of a difference in the lanes of its operands, or nil if those are no narrower.
func (n *narrower) distance(difference *ir.Value) *ir.Value {
	r, args := n.ranges.Of(difference.Args[0]).Union(n.ranges.Of(difference.Args[1])), n.GetAll(difference.Args)
	k, _ := r.Narrowest()
	k = widest(k, difference.Type.Kind, args...)
	if k == difference.Type.Kind {
		return nil
	}
	most, least := ir.MaxS, ir.MinS
	if r.Lo >= 0 {
		most, least = ir.MaxU, ir.MinU
	}
	args = n.cutAll(k, args)
	return n.Convert(ir.ZExt, difference.Type.Kind, n.Do(ir.Sub, n.Do(most, args...), n.Do(least, args...)))
}

// extendInPlace extends the low part of wide lanes without leaving them.
func (n *narrower) extendInPlace(old, cut *ir.Value) *ir.Value {
	wide := cut.Args[0]
	if wide.Type.Kind > old.Type.Kind || n.demand[old.ID] <= cut.Type.Kind.Bits() {
		return nil
	}
	if old.Op == ir.ZExt {
		return n.DoInt(ir.And, wide, ranges.FullUnsigned(cut.Type.Kind).Hi)
	}
	spare := int64(wide.Type.Kind.Bits() - cut.Type.Kind.Bits())
	if count, ok := shiftCount(wide); ok && wide.Op == ir.ShrU && int64(count) == spare {
		return n.DoInt(ir.ShrS, wide.Args[0], spare)
	}
	return n.DoInt(ir.ShrS, n.DoInt(ir.Shl, wide, spare), spare)
}

// involved returns the range of old's operands and, if it is a number, of its result.
func (n *narrower) involved(old *ir.Value) ranges.Range {
	r := n.ranges.Of(old.Args[0]).Union(n.ranges.Of(old.Args[len(old.Args)-1]))
	if old.Op.IsCompare() {
		return r
	}
	return r.Union(n.ranges.Of(old))
}

// exactKind returns the lanes for an operation that needs its operands whole.
func (n *narrower) exactKind(old *ir.Value, least ir.Kind) ir.Kind {
	k, _ := n.involved(old).Narrowest()
	return widest(max(k, least), old.Args[0].Type.Kind, n.GetAll(old.Args)...)
}

// opFor returns the operation that does old's work on exact operands of kind k, or Invalid.
func (n *narrower) opFor(old *ir.Value, k ir.Kind) ir.Op {
	r := n.involved(old)
	unsigned, isSigned := old.Op.Unsigned()
	switch {
	case old.Op == ir.Abs || isSigned:
		if r.In(ranges.Full(k)) {
			return old.Op
		}
		return unsigned
	case r.Lo >= 0 || old.Op.IsCompare():
		return old.Op
	}
	return ir.Invalid
}

func (n *narrower) compare(old *ir.Value) *ir.Value {
	args, own := n.GetAll(old.Args), old.Args[0].Type.Kind
	if k := n.exactKind(old, ir.I8); k < own {
		return n.Do(n.preferSigned(n.opFor(old, k), n.involved(old), k), n.cutAll(k, args)...)
	}
	for i, arg := range args {
		if arg.Op == ir.Splat || arg.Op == ir.Const {
			if v := n.compareClamped(old, args, i); v != nil {
				return v
			}
		}
	}
	return n.Do(n.preferSigned(old.Op, n.involved(old), own), args...)
}

// preferSigned picks the signed ordering where both agree, since some targets have no other.
func (n *narrower) preferSigned(op ir.Op, r ranges.Range, k ir.Kind) ir.Op {
	if (op == ir.LtU || op == ir.LeU) && r.Lo >= 0 && r.Hi <= k.MaxInt() {
		return op - ir.LtU + ir.LtS
	}
	return op
}

// compareClamped compares narrow lanes with a wide splat, args[i], by moving the splat to just beyond their range.
func (n *narrower) compareClamped(old *ir.Value, args []*ir.Value, i int) *ir.Value {
	r, own, bound := n.ranges.Of(old.Args[1-i]), old.Args[0].Type.Kind, args[i]
	unsigned := old.Op == ir.LtU || old.Op == ir.LeU
	if unsigned && r.Lo < 0 {
		// An index against a length: negative lanes fail in any width.
		k := widest(ir.I8, own, args[1-i])
		if k == own || !r.In(ranges.Full(k)) || (i == 1) != (old.Op == ir.LtU) || n.ranges.Of(old.Args[i]).Lo < 0 {
			return nil
		}
		args[i] = n.DoInt(ir.MinU, bound, k.MaxInt()+1)
		return n.Do(old.Op, n.cutAll(k, args)...)
	}
	beyond := r.Plus(ranges.Range{Lo: -1, Hi: 1})
	if unsigned {
		beyond.Lo = 0
	}
	k, _ := beyond.Narrowest()
	k = widest(k, own, args[1-i])
	if k == own {
		return nil
	}
	op := old.Op
	if unsigned {
		bound = n.DoInt(ir.MinU, bound, beyond.Hi)
	} else {
		bound = n.DoInt(ir.MaxS, n.DoInt(ir.MinS, bound, beyond.Hi), beyond.Lo)
		if !beyond.In(ranges.Full(k)) && predicate.IsOrdering(op) {
			op, _ = op.Unsigned()
		}
	}
	args[i] = bound
	return n.Do(n.preferSigned(op, beyond, k), n.cutAll(k, args)...)
}
