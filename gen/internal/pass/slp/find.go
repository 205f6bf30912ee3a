package slp

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/alias"
	"github.com/lanes/lanes/gen/internal/ir"
)

type finder struct {
	source  *ir.Func
	uses    []int
	stored  map[*ir.Value]bool // roots. A vector load would wait for scalar stores to them.
	inner   map[*ir.Value]bool // of a tree that has been looked at
	written map[*ir.Value]int  // how many operations of its region that may write come before an operation
	root    *ir.Value          // of the tree in hand
}

func newFinder(f *ir.Func) *finder {
	s := &finder{source: f, uses: f.Uses(), stored: map[*ir.Value]bool{}, inner: map[*ir.Value]bool{}, written: map[*ir.Value]int{}}
	f.Body.Walk(func(v *ir.Value) {
		if v.Op.Writes() {
			s.stored[v.Args[0].Root()] = true
		}
	})
	return s
}

// search adds to sums those of r, by their roots. It leaves out code that seldom runs.
func (f *finder) search(r *ir.Region, sums map[*ir.Value]*sum) {
	writes := 0
	for _, v := range r.Ops {
		f.written[v] = writes
		if v.Has(func(op *ir.Value) bool { return op.Op.Writes() }) {
			writes++
		}
		for _, inner := range v.Regions {
			if inner.Role != ir.Cold && v.Mode != ir.Short && v.Mode != ir.Tail {
				f.search(inner, sums)
			}
		}
	}
	for _, v := range slices.Backward(r.Ops) {
		if f.inner[v] || !f.isAssociative(v) {
			continue
		}
		f.root = v
		if s := f.pack(f.terms(v, nil)); len(s.packs) > 0 {
			sums[v] = s
		}
	}
}

func (f *finder) isAssociative(v *ir.Value) bool {
	switch v.Op {
	case ir.Add, ir.And, ir.Or, ir.Xor, ir.MinS, ir.MinU, ir.MaxS, ir.MaxU:
		return !v.Type.IsVector() && v.Type.Kind.IsInt()
	case ir.FAdd:
		return !v.Type.IsVector() && f.source.MayReorder(v)
	}
	return false
}

// terms appends the leaves of the tree at v.
func (f *finder) terms(v *ir.Value, terms []*ir.Value) []*ir.Value {
	if v != f.root && (v.Op != f.root.Op || !f.isAssociative(v) || !f.isOwn(v)) {
		return append(terms, v)
	}
	f.inner[v] = true
	return f.terms(v.Args[1], f.terms(v.Args[0], terms))
}

// isOwn reports whether v is computed for the tree alone.
func (f *finder) isOwn(v *ir.Value) bool { return v.Region == f.root.Region && f.uses[v.ID] == 1 }

// pack cuts terms into packs, taking them in the order in which they are computed.
func (f *finder) pack(terms []*ir.Value) *sum {
	s := &sum{}
	if len(terms) < leastTerms {
		return s
	}
	var own []*ir.Value
	for _, term := range terms {
		if term.Op != ir.Const && f.isOwn(term) {
			own = append(own, term)
		} else {
			s.rest = append(s.rest, term)
		}
	}
	slices.SortFunc(own, func(x, y *ir.Value) int { return x.ID - y.ID })
	for len(own) > 0 {
		n := 0
		for next := leastTerms; next <= min(len(own), mostTerms) && f.isPack(own[:next]); next *= 2 {
			n = next
		}
		if n == 0 {
			s.rest, own = append(s.rest, own[0]), own[1:]
		} else {
			s.packs, own = append(s.packs, own[:n]), own[n:]
		}
	}
	return s
}

// isPack reports whether the values can be the lanes of a vector that is computed at the root, in their place.
func (f *finder) isPack(pack []*ir.Value) bool {
	first := pack[0]
	alike := ir.All(pack, func(v *ir.Value) bool { return v.Op == first.Op && v.Type == first.Type && v.Aux == first.Aux })
	switch {
	case !alike || first.Type.IsVector() || !first.Type.Kind.IsInt() && !first.Type.Kind.IsFloat():
		return false
	case isUniform(pack) || first.Op == ir.Const:
		return true
	case !ir.All(pack, f.isOwn):
		return false
	case first.Op == ir.Load:
		isCurrent := func(load *ir.Value) bool { return f.written[load] == f.written[f.root] }
		return strideOf(pack) != 0 && !f.stored[first.Args[0].Root()] && ir.All(pack, isCurrent)
	}
	switch first.Op {
	case ir.Add, ir.Sub, ir.And, ir.Or, ir.Xor, ir.Abs, ir.SExt, ir.ZExt, ir.FAdd, ir.FSub, ir.FMul, ir.FAbs, ir.FNeg, ir.FToF:
	case ir.Mul:
		if first.Type.Kind == ir.I64 { // few targets have it
			return false
		}
	default:
		return false
	}
	for i := range first.Args {
		if !f.isPack(operands(pack, i)) {
			return false
		}
	}
	return true
}

func isUniform(pack []*ir.Value) bool {
	return ir.All(pack, func(v *ir.Value) bool { return v == pack[0] })
}

func operands(pack []*ir.Value, i int) []*ir.Value {
	args := make([]*ir.Value, len(pack))
	for lane, v := range pack {
		args[lane] = v.Args[i]
	}
	return args
}

// strideOf returns 1 or -1 if the loads are of consecutive elements, up or down, and otherwise 0.
func strideOf(loads []*ir.Value) int64 {
	first, size := alias.AccessOf(loads[0]), int64(loads[0].Type.Size())
	step, _ := alias.AccessOf(loads[1]).Distance(first)
	for lane, load := range loads {
		if d, known := alias.AccessOf(load).Distance(first); !known || d != int64(lane)*step || max(step, -step) != size {
			return 0
		}
	}
	return step / size
}
