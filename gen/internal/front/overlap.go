package front

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/ir"
)

// A loop that takes some memory as unchanged is versioned: a test in front of it finds whether any of its
// stores can reach that memory, and if so a cold, cautious copy runs in its place.

// extent is the bytes from offset lo up to hi of a root.
type extent struct{ root, lo, hi *ir.Value }

// bounds lists extents that each hold an access, the narrowest first.
type bounds []extent

// apart is a load that is taken as unchanged, and a store that must not reach it.
type apart struct{ load, store bounds }

func (l *lowerer) boundsOf(p place) (b bounds) {
	for ptr := p.root; ptr.Op == ir.Span; ptr = ptr.Args[0] {
		b = append(b, extent{ptr.Root(), ptr.Args[1], ptr.Args[2]})
	}
	if p.whole.root != nil {
		b = append(b, p.whole)
	}
	return b
}

// before returns the narrowest extent that is known in front of a loop's body.
func (b bounds) before(body *ir.Region) (extent, bool) {
	precedes := func(v *ir.Value) bool { return encloses(v.Region, body.Parent) }
	i := slices.IndexFunc(b, func(x extent) bool { return ir.All(values(x.root, x.lo, x.hi), precedes) })
	if i < 0 {
		return extent{}, false
	}
	return b[i], true
}

func (a apart) isKnownBefore(body *ir.Region) bool {
	_, load := a.load.before(body)
	_, store := a.store.before(body)
	return load && store
}

// argumentOf returns the argument that root is, or the zero Arg.
func (l *lowerer) argumentOf(root *ir.Value) Arg {
	if i := slices.Index(l.Func.Body.Params, root); i >= 0 {
		return l.out.Args[i]
	}
	return Arg{}
}

// isShared reports whether the caller may have given ptr's memory another type too.
// What is passed by value is the twin's own copy.
func (l *lowerer) isShared(ptr *ir.Value) bool {
	root := ptr.Root()
	arg := l.argumentOf(root)
	isOwn := root.Op == ir.Alloca || root.Op == ir.BoxField || root.Op == ir.Data || root.Op == ir.Const
	return !isOwn && arg.Part != ResultAddress && (arg.Part != Address || arg.Global != nil)
}

// noteStore records a store to p in the open loops.
func (l *lowerer) noteStore(p place) {
	if len(l.loops) == 0 || !l.isShared(p.root) {
		return
	}
	b := l.boundsOf(p)
	if n := len(b); n > 0 {
		x := b[n-1]
		b = append(b, extent{l.selected(x.root, maxSelectDepth), l.selected(x.lo, maxSelectDepth), l.selected(x.hi, maxSelectDepth)})
	}
	for _, lp := range l.loops {
		lp.written = b.addTo(lp.written)
	}
}

// maxSelectDepth bounds how far selected looks into a value.
const maxSelectDepth = 6

// selected returns v with Selects for the results of branches in loops. A Select leaves the loops that do not change it,
// so a slice that is chosen in the same way on every trip is known in front of them.
func (l *lowerer) selected(v *ir.Value, depth int) *ir.Value {
	args, choices := v.Args, ir.Choices(v)
	isResult := v.Op == ir.Result && choices != nil
	if isResult {
		args = append(values(v.Owner.Cond()), choices...)
	}
	if depth == 0 || v.Region.Loop() == nil || !isResult && !v.IsPure() {
		return v
	}
	args = slices.Clone(args)
	for i, arg := range args {
		args[i] = l.selected(arg, depth-1)
		if !encloses(args[i].Region, l.Current()) {
			return v
		}
	}
	if isResult {
		return l.Do(ir.Select, args...)
	}
	return l.Like(v, v.Type, args...)
}

func (l *lowerer) noteUntestable(lp *loop) {
	if !lp.untestable {
		lp.untestable, l.mustRetry = true, true
	}
}

// noteUnchanged records that lp takes p, which is known in front of it, as unchanged.
func (l *lowerer) noteUnchanged(lp *loop, p place) {
	if !l.isShared(p.root) {
		return
	}
	b := l.boundsOf(p)
	if !p.spills {
		b = slices.Insert(b, 0, extent{p.root.Root(), p.offset, l.add(p.offset, l.Int(l.layoutOf(p.typ).size))})
	}
	lp.unchanged = b.addTo(lp.unchanged)
}

func (b bounds) addTo(all []bounds) []bounds {
	if slices.ContainsFunc(all, func(c bounds) bool { return slices.Equal(b, c) }) {
		return all
	}
	return append(all, b)
}

// mayMeet reports whether a store of another type can reach a load. Under one root all has the types that it seems to have.
func (l *lowerer) mayMeet(load, store *ir.Value) bool {
	return load != store && (l.argumentOf(load).Global == nil || l.argumentOf(store).Global == nil)
}

// pairsToTest returns the loads and stores that a finished loop takes to be apart.
// It leaves to the loop around it those that can be tested there.
func (l *lowerer) pairsToTest(lp *loop) (pairs [][2]extent) {
	if l.foundReslice { // the next pass holds the header, and may then know more extents
		return nil
	}
	for _, load := range lp.unchanged {
		for _, store := range lp.written {
			if load == nil || store == nil || l.mayMeet(load[0].root, store[0].root) {
				lp.tests = append(lp.tests, apart{load, store})
			}
		}
	}
	for _, test := range lp.tests {
		switch n := len(l.loops); {
		case n > 0 && !l.loops[n-1].untestable && test.isKnownBefore(l.loops[n-1].body):
			l.loops[n-1].tests = append(l.loops[n-1].tests, test)
		case test.isKnownBefore(lp.body):
			pairs = l.merged(pairs, l.extentToTest(test.load, lp), l.extentToTest(test.store, lp))
		default:
			l.noteUntestable(lp)
		}
	}
	return pairs
}

// extentToTest returns one of b that is known in front of lp. One that all lanes share needs only one test.
func (l *lowerer) extentToTest(b bounds, lp *loop) extent {
	shared := slices.DeleteFunc(slices.Clone(b), func(x extent) bool { return l.mayDifferByLane(values(x.root, x.lo, x.hi)) })
	x, _ := slices.Concat(shared, b).before(lp.body)
	return x
}

// merged adds a load and a store to pairs. The fields of one struct share a test.
func (l *lowerer) merged(pairs [][2]extent, load, store extent) [][2]extent {
	for i, pair := range pairs {
		old := &pairs[i][0]
		below, fixedLo := affine.Decompose(load.lo).Distance(affine.Decompose(old.lo))
		above, fixedHi := affine.Decompose(load.hi).Distance(affine.Decompose(old.hi))
		if pair[1] == store && old.root == load.root && fixedLo && fixedHi {
			old.lo, old.hi = choose(below < 0, load.lo, old.lo), choose(above > 0, load.hi, old.hi)
			return pairs
		}
	}
	return append(pairs, [2]extent{load, store})
}

// meet returns whether two extents may share a byte. With d the distance from the start of y to the last byte
// of x, they do if 0 <= d < len(x) + len(y) - 1.
func (l *lowerer) meet(x, y extent) *ir.Value {
	last := l.DoInt(ir.Sub, x.hi, 1)
	d := l.add(l.Op(ir.PtrDiff, ir.I64.Scalar(), x.root, y.root), l.sub(last, y.lo))
	return l.Do(ir.LtU, d, l.add(l.sub(last, x.lo), l.sub(y.hi, y.lo)))
}

// repeatOrCautiously lowers a loop as p says, with a cautious copy if it needs one. After, if set, sees the first.
func (l *lowerer) repeatOrCautiously(p, cautious plan, after func(op *ir.Value, lp *loop)) {
	before := l.cells
	op, lp := l.repeat(p)
	if after != nil {
		after(op, lp)
	}
	pairs := l.pairsToTest(lp)
	if len(pairs) == 0 {
		return
	}
	usual, overlaps := &arm{l.Enclose(op), l.cells}, l.Bool(false)
	for _, pair := range pairs {
		overlaps = l.or(overlaps, l.meet(pair[0], pair[1]))
	}
	l.cells = before
	l.join(overlaps, l.newArm(ir.Cold, func() { l.repeatCautiously(cautious) }), usual)
}

func (l *lowerer) repeatCautiously(p plan) {
	outer := l.cautious
	l.cautious = true
	l.repeat(p)
	l.cautious = outer
}
