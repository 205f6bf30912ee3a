package ptx

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
	"github.com/lanes/lanes/internal/gpuframe"
	"github.com/lanes/lanes/internal/groupframe"
)

const warp = groupframe.SubGroupSize

// The parts of scratch memory, which collectives pass values through. A barrier lies between
// the last read of a part and the next collective's write to it.
const (
	totalsAt  = 0        // a value from each sub-group
	foldedAt  = 8 * warp // what the first sub-group made of them
	offeredAt = 2 * foldedAt
)

// warpShuffle is the one collective that reaches the printer: of an I32, and giving some value if there is no such item.
var warpShuffle = ir.GroupOp{Kind: ir.GroupShuffle, Scope: ir.SubGroup}.Pack()

// lowerGroups zeroes local memory, and builds the collectives from warp shuffles, scratch memory and barriers.
func lowerGroups(f *ir.Func) *ir.Func {
	g := &groups{simplify.NewCopier(f)}
	kernel := g.Func.Kernel
	kernel.LocalBytes, kernel.ScratchBytes = gpuframe.Pad(kernel.LocalBytes, gpuframe.SharedAlign), 0
	// Zeroing waits for the first access, so that it runs while the loads before that are under way.
	first := slices.IndexFunc(f.Body.Ops, func(v *ir.Value) bool { return v.Has(accessesLocal) })
	g.Visit = func(old *ir.Value) {
		if first >= 0 && old == f.Body.Ops[first] {
			g.zeroLocal(f.Body.Has(func(v *ir.Value) bool { return v.Op == ir.BoxField && v.Aux == dynamicField }))
		}
		if old.Op == ir.Collective {
			g.Set(old, g.collective(old.GroupOp(), g.GetAll(old.Args)))
		} else {
			g.Copy(old)
		}
	}
	return ir.Prune(g.Run(f))
}

func accessesLocal(v *ir.Value) bool {
	return (v.Op.Reads() || v.Op.Writes()) && slices.ContainsFunc(origins(v.Args[0]), isShared)
}

type groups struct{ *ir.Copier }

func (g *groups) size(d int64) *ir.Value { return g.OpAux(ir.BoxField, i64, sizeField+8*d) }

func (g *groups) items() *ir.Value {
	return g.Do(ir.Mul, g.Do(ir.Mul, g.size(0), g.size(1)), g.size(2))
}

func (g *groups) item() *ir.Value {
	id := g.OpAux(ir.LocalID, i64, 2)
	for d := int64(1); d >= 0; d-- {
		id = g.Do(ir.Add, g.Do(ir.Mul, id, g.size(d)), g.OpAux(ir.LocalID, i64, d))
	}
	// The mask changes nothing, but tells the range.
	return g.DoInt(ir.And, id, groupframe.MaxItems-1)
}

func (g *groups) lane() *ir.Value { return g.DoInt(ir.And, g.item(), warp-1) }

// lanes counts the items of this item's sub-group.
func (g *groups) lanes() *ir.Value {
	return g.DoInt(ir.MinS, g.Do(ir.Sub, g.items(), g.Do(ir.Sub, g.item(), g.lane())), warp)
}

func (g *groups) barrier() { g.OpAux(ir.Barrier, ir.Type{}, int64(ir.WorkGroup)) }

func (g *groups) zeroLocal(dynamic bool) {
	if bytes := g.Func.Kernel.LocalBytes; bytes > 0 {
		g.zero(localField, g.Int(int64(bytes)))
	}
	if dynamic {
		g.zero(dynamicField, g.OpAux(ir.BoxField, i64, dynamicSizeField))
	}
	g.barrier()
}

// zero clears a part of shared memory up to its padded size. One store for each item is nearly always enough.
func (g *groups) zero(field int64, bytes *ir.Value) {
	store := func(at *ir.Value) {
		g.Store(g.OpAux(ir.BoxField, ptr, field), g.Convert(ir.SExt, ir.I64, at), g.Const(ir.I32.Vector(widest/4), 0))
	}
	word := func(x *ir.Value) *ir.Value { return g.Convert(ir.Trunc, ir.I32, x) }
	first, step, end := word(g.DoInt(ir.Mul, g.item(), widest)), word(g.DoInt(ir.Mul, g.items(), widest)), word(bytes)
	when(g.Builder, g.Do(ir.LtS, first, end), func() { store(first) })
	when(g.Builder, g.Do(ir.LtS, step, end), func() {
		g.Loop(values(first), func(last []*ir.Value) []*ir.Value {
			at := g.Do(ir.Add, last[0], step)
			g.Exit(g.Do(ir.LeS, end, at), at)
			store(at)
			return values(at)
		}).Mode = ir.Short
	})
}

// collective follows the order of evaluation that package esimd documents.
func (g *groups) collective(op ir.GroupOp, args []*ir.Value) *ir.Value {
	x := args[0]
	switch op.Kind {
	case ir.GroupShuffle, ir.GroupBroadcast:
		return g.shuffle(op.Scope, x, args[1])
	case ir.GroupReduce:
		return g.reduce(op, x)
	case ir.GroupInclusiveScan:
		return g.scan(op, x)
	}
	id, start := g.item(), ir.Identity(op.Op, x.Type.Kind)
	if op.Scope == ir.SubGroup {
		id = g.lane()
	}
	if op.Op == ir.FAdd {
		start = 0 // not -0
	}
	previous := g.shuffle(op.Scope, g.scan(op, x), g.DoInt(ir.Sub, id, 1))
	return g.Do(ir.Select, g.DoInt(ir.Eq, id, 0), g.Bits(x.Type, start), previous)
}

// fromLane returns the x of another item of the sub-group.
func (g *groups) fromLane(x, lane *ir.Value) *ir.Value {
	if x.Type.Kind == ir.Bool {
		return g.DoInt(ir.Ne, g.fromLane(g.Convert(ir.ZExt, ir.I32, x), lane), 0)
	}
	if k := x.Type.Kind; k.Size() < 4 {
		return g.Convert(ir.Trunc, k, g.fromLane(g.Convert(ir.ZExt, ir.I32, x), lane))
	}
	words := recut(g.Builder, values(x), ir.I32)
	for i, word := range words {
		words[i] = g.OpAux(ir.Collective, i32, warpShuffle, word, lane)
	}
	return recut(g.Builder, words, x.Type.Kind)[0]
}

// slot returns the place of element i of an array of t in scratch memory, which has n elements.
func (g *groups) slot(array int64, t ir.Type, i *ir.Value, n int) (scratch, offset *ir.Value) {
	kernel := g.Func.Kernel
	kernel.ScratchBytes = max(kernel.ScratchBytes, int(array)+n*t.Size())
	return g.OpAux(ir.BoxField, ptr, scratchField), g.DoInt(ir.Add, g.DoInt(ir.Mul, i, int64(t.Size())), array)
}

func (g *groups) put(array int64, i, x *ir.Value) {
	scratch, offset := g.slot(array, x.Type, i, warp)
	g.Store(scratch, offset, x)
}

func (g *groups) get(array int64, i *ir.Value, t ir.Type) *ir.Value {
	scratch, offset := g.slot(array, t, i, warp)
	return g.Load(t, scratch, offset)
}

func (g *groups) shuffle(scope ir.Scope, x, from *ir.Value) *ir.Value {
	if scope == ir.SubGroup {
		return g.Do(ir.Select, g.Do(ir.LtU, from, g.lanes()), g.fromLane(x, from), x)
	}
	scratch, own := g.slot(offeredAt, x.Type, g.item(), groupframe.MaxItems)
	g.Store(scratch, own, x)
	g.barrier()
	y := g.get(offeredAt, g.Do(ir.Select, g.Do(ir.LtU, from, g.items()), from, g.item()), x.Type)
	g.barrier()
	return y
}

// halve leaves in lane 0 the fold of the first n lanes.
func (g *groups) halve(op ir.Op, x, n *ir.Value) *ir.Value {
	for s := int64(warp / 2); s > 0; s /= 2 {
		from := g.DoInt(ir.Add, g.lane(), s)
		x = g.Do(ir.Select, g.Do(ir.LtS, from, n), g.Do(op, x, g.fromLane(x, from)), x)
	}
	return x
}

func (g *groups) scanLanes(op ir.Op, x *ir.Value) *ir.Value {
	for d := int64(1); d < warp; d *= 2 {
		from := g.DoInt(ir.Sub, g.lane(), d)
		x = g.Do(ir.Select, g.Do(ir.LeS, g.Int(0), from), g.Do(op, g.fromLane(x, from), x), x)
	}
	return x
}

// acrossSubGroups hands the x in one lane of each sub-group to the lanes of the first, and leaves
// at foldedAt what fold makes of them there. Only the first is sure to have a lane for each sub-group.
func (g *groups) acrossSubGroups(x, lane *ir.Value, fold func(totals, n *ir.Value) *ir.Value) {
	when(g.Builder, g.Do(ir.Eq, g.lane(), lane), func() { g.put(totalsAt, g.DoInt(ir.DivU, g.item(), warp), x) })
	g.barrier()
	when(g.Builder, g.DoInt(ir.LtS, g.item(), warp), func() {
		n := g.DoInt(ir.DivU, g.DoInt(ir.Add, g.items(), warp-1), warp)
		g.put(foldedAt, g.item(), fold(g.get(totalsAt, g.item(), x.Type), n))
	})
	g.barrier()
}

func (g *groups) reduce(op ir.GroupOp, x *ir.Value) *ir.Value {
	x = g.halve(op.Op, x, g.lanes())
	if op.Scope == ir.SubGroup {
		return g.fromLane(x, g.Int(0))
	}
	g.acrossSubGroups(x, g.Int(0), func(totals, n *ir.Value) *ir.Value { return g.halve(op.Op, totals, n) })
	return g.get(foldedAt, g.Int(0), x.Type)
}

func (g *groups) scan(op ir.GroupOp, x *ir.Value) *ir.Value {
	x = g.scanLanes(op.Op, x)
	if op.Scope == ir.SubGroup {
		return x
	}
	g.acrossSubGroups(x, g.DoInt(ir.Sub, g.lanes(), 1), func(totals, _ *ir.Value) *ir.Value { return g.scanLanes(op.Op, totals) })
	previous := g.DoInt(ir.Sub, g.DoInt(ir.DivU, g.item(), warp), 1)
	return choose(g.Builder, g.DoInt(ir.LtS, previous, 0),
		func() *ir.Value { return x },
		func() *ir.Value { return g.Do(op.Op, g.get(foldedAt, previous, x.Type), x) })
}
