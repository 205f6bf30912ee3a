package front

import (
	"go/token"
	"go/types"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// A slice or string in the caller's memory may be set to a part of itself, as in r.buf = r.buf[n:], though assembly stores no pointer.
// The length and the capacity are stored in place. The pointer stays, and the bytes that it has yet to move by go to a Moved argument.
// The twin adds those when the assembly returns or panics. Until then, for every header h that is loaded,
//
//	h's first element = h's pointer + the Moved of each resliced header that lies where h does.
//
// A loop that reslices a header also holds it in cells, so that it can be counted. That rests on the guess of overlap.go.

// header is a slice or string at a fixed offset behind a pointer parameter, or in a variable that is passed by address.
type header struct {
	owner  Arg
	offset int64
}

// resliced is what is known of a header that the function stores to.
type resliced struct {
	header
	typ   types.Type
	moves bool // some store changes where it starts
}

// address is where a pointer was loaded from.
type address struct{ root, offset *ir.Value }

// headerAt returns the header that lies at an address, if it is one that may be resliced.
func (l *lowerer) headerAt(at address) (header, bool) {
	owner := l.argumentOf(at.root.Root())
	offset, fixed := at.offset.Int()
	isVariable := owner.Part == Address && owner.Global != nil
	return header{owner, offset}, fixed && (owner.Part == Pointer || isVariable) && l.Func.Kernel == nil
}

// reslice stores v to the slice or string at p, and reports whether it could: v must be a part of what p holds.
func (l *lowerer) reslice(p place, v value) bool {
	h, ok := l.headerAt(address{p.root, p.offset})
	if !ok || !isString(p.typ) && under[*types.Slice](p.typ) == nil || !l.comesFrom(v.leaves[rootLeaf], h) {
		return false
	}
	if l.facts.fills != nil && !slices.Equal(v.leaves, l.extended) {
		l.refuse("a loop that appends to a slice in memory can reslice no other, since the two may be one")
	}
	r := l.noteResliced(h, p.typ)
	l.wrote(l.accesses(p)...)
	l.noteStore(p)
	if !r.moves && !v.leaves[offsetLeaf].Is(0) {
		r.moves, l.mustRetry = true, true
	}
	lp, cells := l.holder(r)
	if r.moves {
		// Another resliced header may be this one, and have moved it already. In a loop that holds it, none has since the start.
		others := cells.others
		if lp == nil {
			others = l.movedBy(address{p.root, p.offset}, r)
		}
		l.storeLeaves(l.movedOf(r), values(l.sub(v.leaves[offsetLeaf], others)))
	}
	end := l.guardedBy(p)
	for i, lf := range l.layoutOf(p.typ).leaves[lenLeaf:] {
		l.Store(p.root, l.add(p.offset, l.Int(lf.offset)), v.leaves[lenLeaf+i])
	}
	end()
	if lp != nil {
		if !isUnder(v.leaves[rootLeaf], cells.span) { // it may reach outside the span
			l.noteUntestable(lp)
		}
		l.writeCells(cells.first+offsetLeaf, v.leaves[offsetLeaf:])
	}
	return true
}

// comesFrom reports whether root is the pointer of h, which compiled code never changes.
func (l *lowerer) comesFrom(root *ir.Value, h header) bool {
	seen := map[*ir.Value]bool{}
	var loaded func(root *ir.Value) bool
	loaded = func(root *ir.Value) bool {
		root = root.Root()
		if from, ok := l.pointerOf[root]; ok || seen[root] {
			return from == h || seen[root]
		}
		seen[root] = true
		inflows := inflowsOf(root)
		return inflows != nil && ir.All(inflows, loaded)
	}
	return loaded(root)
}

// isUnder reports whether root is span, or a span within it.
func isUnder(root, span *ir.Value) bool {
	return root == span || root.Op == ir.Span && isUnder(root.Args[0], span)
}

// noteResliced records a store to h in the function and its open loops.
func (l *lowerer) noteResliced(h header, t types.Type) *resliced {
	i := slices.IndexFunc(l.facts.resliced, func(r *resliced) bool { return r.header == h })
	if i < 0 {
		i, l.facts.resliced, l.mustRetry = len(l.facts.resliced), append(l.facts.resliced, &resliced{header: h, typ: t}), true
	}
	r := l.facts.resliced[i]
	for _, lp := range l.loops {
		if !slices.Contains(lp.reslices, r) {
			lp.reslices, l.foundReslice, l.mustRetry = append(lp.reslices, r), true, true
		}
	}
	return r
}

// notePointers records which of the leaves that were loaded from p are the pointers of headers.
func (l *lowerer) notePointers(p place, loaded []*ir.Value) {
	h, ok := l.headerAt(address{p.root, p.offset})
	for i, lf := range l.layoutOf(p.typ).leaves {
		if ok && lf.role == rootRole {
			l.pointerOf[loaded[i]] = header{h.owner, h.offset + lf.offset}
		}
	}
}

// placeOfHeader returns where r lies, unless its owner is nil.
func (l *lowerer) placeOfHeader(r *resliced) place {
	if r.owner.Global != nil {
		l.global(r.owner.Global) // which adds its argument
	}
	owner := l.Func.Body.Params[slices.Index(l.out.Args, r.owner)]
	p := l.fixedPlace(r.typ, l.span(owner, l.Int(r.offset), l.Int(l.layoutOf(r.typ).size)))
	p.offset = l.Int(r.offset)
	return p.where(l.notNil(owner))
}

// movedOf returns the place of the bytes by which the pointer of r has yet to move.
func (l *lowerer) movedOf(r *resliced) place {
	root := obtain(l.moved, r, func() *ir.Value {
		return l.argument(Arg{Part: Moved, Index: r.owner.Index, Global: r.owner.Global, Offset: r.offset, OfString: isString(r.typ)}, ir.Ptr)
	})
	return l.object(intType, root)
}

// movedBy returns how far the resliced headers, but for one, have yet to move the header at an address.
func (l *lowerer) movedBy(at address, except *resliced) *ir.Value {
	total := l.Int(0)
	for _, r := range l.facts.resliced {
		if r == except || !r.moves {
			continue
		}
		p := l.placeOfHeader(r)
		gap := l.distance(at.root, at.offset, p.root, p.offset)
		if gap == nil || gap.Op == ir.Const && !gap.Is(0) {
			continue
		}
		moved := l.loadLeaves(l.movedOf(r))[0]
		if !gap.Is(0) {
			moved = l.Do(ir.Select, l.DoInt(ir.Eq, gap, 0), moved, l.Int(0))
		}
		total = l.add(total, moved)
	}
	return total
}

// mayReslice reports whether a loop may store to a header in p in a way that no test of addresses finds: under the same root.
func (l *lowerer) mayReslice(f *loopFacts, p place) bool {
	owner, lay := l.argumentOf(p.root.Root()), l.layoutOf(p.typ)
	from, fixed := p.offset.Int()
	return lay.pointers && slices.ContainsFunc(f.reslices, func(r *resliced) bool {
		return r.owner == owner && (!fixed || from <= r.offset && r.offset < from+lay.size)
	})
}

// heldHeader is a header that a loop holds in cells.
type heldHeader struct {
	first  int       // cell
	span   *ir.Value // of all that it can reach in front of the loop
	others *ir.Value // the part of its offset that is not its own Moved
}

// holder returns the open loop that holds r, or nil.
func (l *lowerer) holder(r *resliced) (*loop, heldHeader) {
	for _, lp := range l.loops {
		if held, ok := lp.held[r]; ok {
			return lp, held
		}
	}
	return nil, heldHeader{}
}

// holdHeaders loads what a loop reslices, in front of it.
func (l *lowerer) holdHeaders(lp *loop, pos token.Pos) {
	if l.cautious || lp.untestable {
		return
	}
	lp.held = map[*resliced]heldHeader{}
	for i, r := range lp.reslices {
		if outer, _ := l.holder(r); outer != nil {
			continue
		}
		p := l.placeOfHeader(r)
		l.noteUnchanged(lp, p)
		v := value{r.typ, l.loadUnlessNil(p, p.conds[0])}
		span := l.span(v.leaves[rootLeaf], v.leaves[offsetLeaf], l.scale(v.leaves[len(v.leaves)-1], l.layoutOf(elemOf(r.typ)).size))
		v.leaves[rootLeaf] = span
		cells := l.allocate(variableKey{pos, -10 - i}, r.typ)
		l.store(cells, v)
		lp.held[r] = heldHeader{l.cellsAt(cells), span, l.movedBy(address{p.root, p.offset}, r)}
	}
}

// withHeldHeaders returns the leaves of p, with those of the headers that the open loops hold read from their cells.
func (l *lowerer) withHeldHeaders(p place, loaded []*ir.Value) []*ir.Value {
	h, ok := l.headerAt(address{p.root, p.offset})
	if !ok {
		return loaded
	}
	leaves := l.layoutOf(p.typ).leaves
	for _, r := range l.facts.resliced {
		i := slices.IndexFunc(leaves, func(lf leaf) bool { return lf.role == rootRole && r.header == header{h.owner, h.offset + lf.offset} })
		if lp, held := l.holder(r); lp != nil && i >= 0 {
			loaded = slices.Clone(loaded)
			copy(loaded[i:], l.readCells(held.first, l.layoutOf(r.typ).leaves))
		}
	}
	return loaded
}
