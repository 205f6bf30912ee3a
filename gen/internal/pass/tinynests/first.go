package tinynests

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// maxDepth is how many operations deep a bound is followed.
const maxDepth = 8

// isKnownFirst reports whether the value that v has in the first iterations of nest can be computed in front of it.
func isKnownFirst(v, nest *ir.Value, depth int) bool {
	known := func(arg *ir.Value) bool { return isKnownFirst(arg, nest, depth-1) }
	switch {
	case !nest.Body().Contains(v):
		return true
	case depth == 0:
		return false
	case v == v.Region.Index:
		return known(v.Region.Owner.Start())
	case v.Op == ir.Load:
		return v.Type == ir.I64.Scalar() && argumentOf(v.Args[0], nest) != nil && known(v.Args[1])
	}
	return v.IsPure() && v.Op != ir.Param && v.Op != ir.Result && v.Type.Kind != ir.Ptr && ir.All(v.Args, known)
}

// argumentOf returns the Span of the whole slice that ptr points into, if that is an argument of the function. All of it may be read.
func argumentOf(ptr, nest *ir.Value) *ir.Value {
	for ptr.Op == ir.Span && ptr.Args[0].Op == ir.Span {
		ptr = ptr.Args[0]
	}
	if ptr.Op != ir.Span || nest.Body().Contains(ptr) || !ptr.Args[1].Is(0) {
		return nil
	}
	root, size := ptr.Args[0], ptr.Args[2]
	if root.Op != ir.Param || root.Region.Parent != nil || size.Op != ir.Mul || size.Args[1].Op != ir.Const {
		return nil
	}
	if length := size.Args[0]; length.Op != ir.Length || !isNextParam(root, length.Args[0]) {
		return nil
	}
	return ptr
}

func isNextParam(p, q *ir.Value) bool {
	i := slices.Index(p.Region.Params, q)
	return i > 0 && p.Region.Params[i-1] == p
}

// firstValues computes, in front of a nest, the values that are isKnownFirst.
type firstValues struct {
	*ir.Copier
	nest  *ir.Value
	known map[*ir.Value]*ir.Value
}

func (f firstValues) of(v *ir.Value) *ir.Value {
	switch {
	case !f.nest.Body().Contains(v):
		return f.Get(v)
	case f.known[v] != nil:
	case v == v.Region.Index:
		f.known[v] = f.of(v.Region.Owner.Start())
	case v.Op == ir.Load:
		f.known[v] = f.loadOrZero(f.Get(argumentOf(v.Args[0], f.nest)), f.of(v.Args[1]))
	case v.Op == ir.Length: // it promises a range, which a guess may not keep
		f.known[v] = f.of(v.Args[0])
	default:
		args := make([]*ir.Value, len(v.Args))
		for i, arg := range v.Args {
			args[i] = f.of(arg)
		}
		f.known[v] = f.Like(v, v.Type, args...)
	}
	return f.known[v]
}

// loadOrZero loads a word, such as the length of a row, if it lies in its slice.
func (f firstValues) loadOrZero(span, offset *ir.Value) *ir.Value {
	word := ir.I64.Scalar()
	inside := f.Do(ir.And, f.Do(ir.LtU, offset, span.Args[2]), f.Do(ir.LeS, f.DoInt(ir.Add, offset, int64(word.Size())), span.Args[2]))
	return f.If(inside, func() []*ir.Value {
		return []*ir.Value{f.Guarded(f.Here(), func() *ir.Value { return f.Load(word, span, offset) })}
	}, func() []*ir.Value { return []*ir.Value{f.Int(0)} })[0]
}
