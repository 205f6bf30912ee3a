package parallel

import (
	"math"
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/predicate"
	"github.com/lanes/lanes/gen/internal/analysis/recur"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/internal/loopframe"
)

// table is memory into which iterations accumulate with one associative operation: a histogram, or a sum in a field.
// Each chunk does that in a private copy, and the copies are merged in order.
type table struct {
	root     *ir.Value
	op       ir.Op
	kind     ir.Kind
	accesses []*ir.Value

	// In the new function: the frame's Memory, and the bounds of the copy in it and what is added to offsets, which are 0 without a copy.
	memory *ir.Value
	place  []*ir.Value
}

func (t *table) has(access *ir.Value) bool { return slices.Contains(t.accesses, access) }

func (r *rewriter) tableOf(access *ir.Value) *table {
	if i := slices.IndexFunc(r.tables, func(t *table) bool { return t.has(access) }); i >= 0 {
		return r.tables[i]
	}
	return nil
}

// findTables groups the updates whose place does not simply move with the loop, and those that these may meet.
func (n *nest) findTables() (tables []*table) {
	for _, walking := range []bool{false, true} {
		for _, store := range n.accesses {
			if store.Op != ir.Store || n.sourceOf(objectOf(store.Args[0])) != fixed || !n.isWhole(objectOf(store.Args[0])) || n.walks(store) != walking {
				continue
			}
			root, op, kind := store.Args[0].Root(), n.updateOf(store), store.Args[2].Type.Kind
			if op == ir.Invalid || (op == ir.FAdd || op == ir.FMul) && !n.old.Fast {
				continue
			}
			i := slices.IndexFunc(tables, func(t *table) bool { return n.same(t.root, root) && t.op == op && t.kind == kind })
			if walking && (i < 0 || ir.All(tables[i].accesses, func(v *ir.Value) bool { return n.sourceOf(v.Args[1]) == fixed })) {
				continue
			}
			if i < 0 {
				i, tables = len(tables), append(tables, &table{root: root, op: op, kind: kind})
			}
			if len(tables) > loopframe.MaxTables {
				n.refuse(store, "a parallel loop may accumulate into at most 16 slices and structs: split it")
			}
			tables[i].accesses = append(tables[i].accesses, n.cellOf(store)...)
		}
	}
	return tables
}

// walks reports whether each loop of the range moves a store on, by a step or through a subslice of its own.
// It does not if an inner loop takes the same step, as in c[i+j].
func (n *nest) walks(store *ir.Value) bool {
	return ir.All(n.levels, func(level *ir.Value) bool {
		offset, _ := n.widen(expand(store.Args[1]))
		var inner []affine.Polynomial
		for _, loop := range slices.Backward(n.loops) {
			step, rest := offset.Around(loop.Body().Index)
			if loop == level || !level.Body().Contains(loop) || len(step) == 0 {
				continue
			}
			if n.isStretch(loop) && n.follows(loop.End(), level) {
				return true
			}
			offset, inner = rest.Plus(step.Times(expand(loop.Start()))), append(inner, step.Times(affine.Constant(loop.Aux)))
		}
		step, _ := offset.Around(level.Body().Index)
		return len(step) > 0 && !slices.ContainsFunc(inner, step.Equal)
	})
}

// isStretch reports whether a loop goes from one loaded number to another, as one over a row of a sparse matrix does.
func (n *nest) isStretch(loop *ir.Value) bool {
	ends := affine.Decompose(loop.End()).Minus(affine.Decompose(loop.Start())).Terms
	return len(ends) == 2 && ends[0].Scale == -ends[1].Scale &&
		ir.All(ends, func(t affine.Term) bool { return n.sourceOf(t.Value) != unknown && n.loadsByCounter(t.Value) })
}

// cellOf returns the loads and stores that have the address of an access.
func (n *nest) cellOf(access *ir.Value) []*ir.Value {
	return slices.DeleteFunc(slices.Clone(n.accesses), func(v *ir.Value) bool {
		return v.Args[1] != access.Args[1] || !n.same(v.Args[0].Root(), access.Args[0].Root()) || !n.loop.Body().Contains(v)
	})
}

// updateOf returns the operation by which all stores to a store's address combine what was loaded from it with something else.
// It returns Invalid if there is none, or if anything else sees what is loaded or stored.
func (n *nest) updateOf(store *ir.Value) ir.Op {
	cell, t := n.cellOf(store), store.Args[2].Type
	// A load in front of an inner loop of the range is made again for each piece of that.
	if !ir.All(cell, n.levels[len(n.levels)-1].Body().Contains) {
		return ir.Invalid
	}
	if t.Kind == ir.Bool && n.onlySets(store.Args[0].Root()) {
		return ir.Or
	}
	if len(cell) == 2 && cell[0].Op == ir.Load && cell[0].Accessed() == t {
		if op := n.improvementOf(cell[0], store); op != ir.Invalid {
			return op
		}
	}
	chain, op := map[*ir.Value]int{}, ir.Invalid // the uses of each value of the cell that lie on the way to a store
	isLoaded := func(v *ir.Value) bool { return v.Op == ir.Load && slices.Contains(cell, v) }
	var reaches func(v *ir.Value) bool
	reaches = func(v *ir.Value) bool {
		if _, seen := chain[v]; seen || isLoaded(v) {
			chain[v]++
			return true
		}
		if v.Op == ir.Select && reaches(v.Args[1]) && reaches(v.Args[2]) {
			chain[v]++
			return true
		}
		for i, arg := range v.Args {
			own := recur.Combiner(v, i, n.old.Fast)
			if own != ir.Invalid && (op == ir.Invalid || op == own) && n.loop.Body().Contains(arg) && arg.Type == t && leadsTo(arg, isLoaded, maxLevels) {
				op = own
				chain[v]++
				return reaches(arg)
			}
		}
		return false
	}
	for _, v := range cell {
		if v.Accessed() != t || t.IsVector() || v.Op != ir.Load && (v.Op != ir.Store || !reaches(v.Args[2])) {
			return ir.Invalid
		}
		if v.Op == ir.Load {
			chain[v] += 0
		}
	}
	for v, uses := range chain {
		if n.uses[v.ID] != uses {
			return ir.Invalid
		}
	}
	return op
}

// onlySets reports whether all that the loop does with the Bools of root is to store true.
func (n *nest) onlySets(root *ir.Value) bool {
	own := slices.DeleteFunc(slices.Clone(n.accesses), func(v *ir.Value) bool { return v.Accessed().Kind != ir.Bool || !n.same(v.Args[0].Root(), root) })
	return ir.All(own, func(v *ir.Value) bool { return v.Op == ir.Store && v.Args[2].Op == ir.Const && !v.Args[2].Is(0) })
}

// improvementOf returns the operation of "if x > *p { *p = x }" and the like, or Invalid.
func (n *nest) improvementOf(load, store *ir.Value) ir.Op {
	branch, ops := store.Region.Owner, load.Region.Ops
	if branch.Op != ir.If || branch.Region != load.Region || len(branch.Results) > 0 || len(branch.Regions[0].Ops)+len(branch.Regions[1].Ops) != 1 ||
		n.uses[load.ID] != 1 || n.uses[branch.Cond().ID] != 1 || !branch.Cond().Op.IsCompare() ||
		slices.ContainsFunc(ops[slices.Index(ops, load):slices.Index(ops, branch)], writes) {
		return ir.Invalid
	}
	when := predicate.Conjuncts(branch.Cond(), store.Region == branch.Regions[0])[0]
	choices := improvements[when.Op]
	switch {
	case when.Orders(load, store.Args[2]):
		return choices[0]
	case when.Orders(store.Args[2], load):
		return choices[1]
	}
	return ir.Invalid
}

// improvements has the operations that keep the greater and the lesser by a comparison.
var improvements = map[ir.Op][2]ir.Op{
	ir.LtS: {ir.MaxS, ir.MinS}, ir.LeS: {ir.MaxS, ir.MinS}, ir.LtU: {ir.MaxU, ir.MinU}, ir.LeU: {ir.MaxU, ir.MinU}, ir.FLt: {ir.FGreater, ir.FLesser},
}

func leadsTo(v *ir.Value, match func(*ir.Value) bool, levels int) bool {
	return match(v) || levels > 0 && v.IsPure() && slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return leadsTo(arg, match, levels-1) })
}

// identityOf returns the bits of the value that op leaves its other operand alone with.
func identityOf(op ir.Op, kind ir.Kind) uint64 {
	switch op {
	case ir.Mul:
		return 1
	case ir.And, ir.MinU:
		return kind.Wrap(math.MaxUint64)
	case ir.MinS:
		return kind.Wrap(math.MaxUint64) >> 1
	case ir.MaxS:
		return 1 << (kind.Bits() - 1)
	case ir.FAdd:
		return kind.FloatBits(math.Copysign(0, -1))
	case ir.FMul:
		return kind.FloatBits(1)
	case ir.FMin, ir.FMinInf, ir.FLesser:
		return kind.FloatBits(math.Inf(1))
	case ir.FMax, ir.FMaxInf, ir.FGreater:
		return kind.FloatBits(math.Inf(-1))
	}
	return 0
}

func (r *rewriter) describeTable(i int, t *table) {
	word := identityOf(t.op, t.kind)
	for size := t.kind.Size(); size < 8; size *= 2 {
		word |= word << (8 * size)
	}
	ptr, offset := r.tableField(i, rootField)
	r.Store(ptr, offset, r.known.address(t.root))
	ptr, offset = r.tableField(i, identityField)
	r.Store(ptr, offset, r.Int(int64(word)))
}

// placeOf returns a table's place in a chunk's memory.
func (r *rewriter) placeOf(i int) []*ir.Value {
	load := func(field int64) *ir.Value {
		ptr, offset := r.tableField(i, field)
		return r.Load(ir.I64.Scalar(), ptr, offset)
	}
	lo := load(copyField)
	return []*ir.Value{lo, r.Do(ir.Add, lo, load(sizeField)), r.Do(ir.Sub, lo, load(offsetField))}
}

// redirect copies an access of a table, which a chunk makes in its copy.
func (r *rewriter) redirect(t *table, old *ir.Value) {
	object, args := r.Get(objectOf(old.Args[0])), r.GetAll(old.Args)
	pick := func(inCopy, otherwise *ir.Value) *ir.Value {
		return r.Do(ir.Select, r.is(loopframe.Chunk), inCopy, otherwise)
	}
	args[0] = r.Op(ir.Span, object.Type, pick(t.memory, object.Root()), pick(t.place[0], object.Args[1]), pick(t.place[1], object.Args[2]))
	args[1] = r.Do(ir.Add, args[1], t.place[2])
	r.Set(old, r.Guarded(r.GuardsOf(old), func() *ir.Value { return r.Like(old, old.Type, args...) }))
}

// mergeTable folds the later copies into the first, and that into the table. It stores nothing where that would change nothing,
// since the elements that the loop does not touch may be another goroutine's.
func (r *rewriter) mergeTable(i int, t *table, memory *ir.Value) {
	place, size := r.placeOf(i), int64(t.kind.Size())
	elements := r.DoInt(ir.DivU, r.Do(ir.Sub, place[1], place[0]), size)
	at := func(base, element *ir.Value) *ir.Value { return r.Do(ir.Add, base, r.DoInt(ir.Mul, element, size)) }
	combine := func(ptr, offset, x *ir.Value) { r.Store(ptr, offset, r.Do(t.op, x, r.Load(x.Type, ptr, offset))) }
	r.eachChunk(1, nil, func(chunk *ir.Value, _ []*ir.Value) []*ir.Value {
		r.For(r.Int(0), elements, 1, nil, func(e *ir.Value, _ []*ir.Value) []*ir.Value {
			combine(memory, at(place[0], e), r.Load(t.kind.Scalar(), memory, at(r.Do(ir.Add, chunk, place[0]), e)))
			return nil
		})
		return nil
	})
	object := r.known.value(objectOf(t.accesses[0].Args[0]))
	r.For(r.Int(0), elements, 1, nil, func(e *ir.Value, _ []*ir.Value) []*ir.Value {
		x := r.Load(t.kind.Scalar(), memory, at(place[0], e))
		return r.If(r.differ(x, r.Bits(x.Type, identityOf(t.op, t.kind))), func() []*ir.Value {
			combine(object, at(r.Do(ir.Sub, place[0], place[2]), e), x)
			return nil
		}, nil)
	}).Mode = ir.Inspector
}

// differ returns whether two values have other bits.
func (r *rewriter) differ(x, y *ir.Value) *ir.Value {
	if kind := x.Type.Kind; kind.IsFloat() {
		x, y = r.Convert(ir.Bitcast, ir.IntKind(kind.Bits()), x), r.Convert(ir.Bitcast, ir.IntKind(kind.Bits()), y)
	}
	return r.Do(ir.Ne, x, y)
}
