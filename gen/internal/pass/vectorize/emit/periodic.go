package emit

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/vectorize/plan"
)

// anchorAt returns the plan's Anchor in the iteration with that counter.
func (b *loopBuilder) anchorAt(counter *ir.Value) *ir.Value {
	return b.plan.Anchor.Build(b.Builder, counter.Type, affine.At(b.Copier, b.plan.Body, counter).Value)
}

// aligning returns the fewest iterations from counter on, and at least least, after which the Anchor is aligned.
func (b *loopBuilder) aligning(counter, least *ir.Value) *ir.Value {
	if b.plan.Alignment == 0 {
		return least
	}
	return b.Do(ir.Add, least, b.DoInt(ir.And, b.Do(ir.Neg, b.anchorAt(b.Do(ir.Add, counter, least))), b.plan.Alignment-1))
}

// iterationsInPattern returns the iterations up to the first period in which ok, a test of a Pattern, may fail.
func (g *guard) iterationsInPattern(ok *ir.Value) *ir.Value {
	side := slices.IndexFunc(ok.Args, g.plan.Varies)
	pattern := g.plan.PatternOf(affine.Decompose(ok.Args[side]))
	done := g.DoInt(ir.And, g.anchorAt(g.start), pattern.Period-1) // of the first period
	at := affine.At(g.Copier, g.plan.Body, g.Do(ir.Sub, g.start, done))
	for v := range g.first.With {
		if g.plan.Invariant[v] {
			at.With[v] = g.first.With[v]
		}
	}
	first, bound, moves := at.Value(ok.Args[side]), g.first.Value(ok.Args[1-side]), pattern.Lanes(int(pattern.Period))
	lowest, highest := g.DoInt(ir.Add, first, slices.Min(moves)), g.DoInt(ir.Add, first, slices.Max(moves))
	periods := g.Int(ir.MaxLength)
	for _, end := range []*ir.Value{lowest, highest} {
		args, slopes := [2]*ir.Value{bound, bound}, [2]int64{}
		args[side], slopes[side] = end, pattern.At(pattern.Period)
		periods = g.Do(ir.MinU, periods, affine.TripsWhile(g.Builder, ok.Op, args[0], args[1], slopes[0], slopes[1]))
	}
	iterations := g.DoInt(ir.MaxS, g.Do(ir.Sub, g.DoInt(ir.Mul, periods, pattern.Period), done), 0)
	return g.Do(ir.Select, g.Do(ir.LeU, lowest, highest), iterations, g.Int(0)) // or it wraps between them
}

// periodic gives f its lanes, and keeps the first as a scalar.
func (e *emitter) periodic(f *plan.Periodic) {
	first := e.Like(f.Value, f.Type, e.GetAll(f.Args)...)
	if f.Repeats() && int64(e.lanes) >= f.Period {
		first = e.Int(f.At(0))
	}
	moves := make([]uint64, e.lanes)
	for lane := range moves {
		moves[lane] = uint64(f.At(int64(lane)) - f.At(0))
	}
	e.Set(f.Value, first)
	e.vectors[f.Value] = e.Do(ir.Add, e.Splat(first, e.lanes), e.Lanes(e.wide(f.Type), moves))
}

// window returns the offset of the lowest element that a touches, and how many units of so many bytes from there on each lane's lies.
func (e *emitter) window(a *plan.Access, unit int64) (offset *ir.Value, picks []uint64) {
	moves := a.Window.Lanes(e.lanes)
	least := slices.Min(moves)
	for _, move := range moves {
		picks = append(picks, uint64((move-least)/unit))
	}
	return e.DoInt(ir.Add, a.Offset.Build(e.Builder, ir.I64.Scalar(), e.Get), least), picks
}

// loadWindow loads what a's neighbours need too, so that they all make the same load.
func (e *emitter) loadWindow(a *plan.Access, t ir.Type) *ir.Value {
	before, after := e.plan.WindowMargins(a)
	k := t.Kind
	if !a.Window.MovesBy(a.Size) || before%a.Size != 0 || after%a.Size != 0 {
		k = ir.I8
	}
	unit := int64(k.Size())
	offset, firsts := e.window(a, unit)
	var picks []uint64
	for _, first := range firsts {
		picks = append(picks, ir.Picks(int(a.Size/unit), int(first)+int(before/unit), 1)...)
	}
	run := e.like(a.Value, k.Vector(int(slices.Max(picks))+1+int(after/unit)), e.Get(a.Ptr()), e.DoInt(ir.Sub, offset, before))
	return e.Op(ir.Bitcast, t, e.Shuffle(picks, run))
}

func (e *emitter) storeWindow(a *plan.Access) {
	offset, picks := e.window(a, a.Size)
	inverse := make([]uint64, e.lanes)
	for lane, pick := range picks {
		inverse[pick] = uint64(lane)
	}
	e.storeMasked(e.Get(a.Ptr()), offset, e.Shuffle(inverse, e.stored(a)), e.Shuffle(inverse, e.active()), a)
}
