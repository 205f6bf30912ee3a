package front

import (
	"go/types"
	"math"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/internal/groupframe"
)

// pointerFree returns the layout of the type that c allocates.
func (l *lowerer) pointerFree(c *call) (types.Type, *layout) {
	t := types.Unalias(c.typeArgs[0])
	lay := l.layoutOf(t)
	if lay.pointers || lay.masks {
		l.refuse("%s.%s cannot hold a %s: the collector does not see this memory, so use numbers, and arrays and structs of them",
			c.fn.Pkg().Name(), c.fn.Name(), l.typeName(t))
	}
	return t, lay
}

func (l *lowerer) needWholeGroup(c *call) {
	if l.Current() != l.Func.Body {
		l.refuse("every item must make the same calls of esimd.%s: put them first in the kernel, outside any branch or loop", c.fn.Name())
	}
}

func staticLocal(l *lowerer, c *call) []*ir.Value {
	const cacheLine, word, limit = 64, 8, 16 << 20
	l.needWholeGroup(c)
	_, lay := l.pointerFree(c)
	k := l.Func.Kernel
	if lay.size < 0 || lay.size > int64(limit-k.StaticLocal) {
		l.refuse("a group has at most %d bytes of local memory: use a slice that is passed in", limit)
	}
	size := int(lay.size)
	at := k.LocalBytes + -k.LocalBytes&(choose(size >= cacheLine, cacheLine, word)-1)
	k.StaticLocal, k.LocalBytes = k.StaticLocal+size, at+size
	offset := l.Int(int64(at))
	return values(l.span(l.boxField(ir.Ptr, localField), offset, l.Int(lay.size)), offset)
}

// takeBytes checks that n values of the given size fit from offset at in total bytes, and returns their bytes.
func (l *lowerer) takeBytes(full Site, n *ir.Value, size int64, at, total *ir.Value) *ir.Value {
	bytes := l.scale(n, size)
	asked := l.Do(ir.Select, l.DoInt(ir.LeS, n, math.MaxInt64/max(size, 1)), bytes, l.Int(math.MaxInt64))
	l.check(full, l.Do(ir.LeS, asked, l.sub(total, at)), asked, total)
	return bytes
}

// padding returns the distance from at up to a multiple of align, which is a power of two.
func (l *lowerer) padding(at, align *ir.Value) *ir.Value {
	return l.Do(ir.And, l.Do(ir.Neg, at), l.DoInt(ir.Sub, align, 1))
}

func localSlice(l *lowerer, c *call) []*ir.Value {
	l.needWholeGroup(c)
	t, lay := l.pointerFree(c)
	n, at := c.arg(1), l.kernel.dynamic
	if differsByItem(n, map[*ir.Value]bool{}) {
		l.refuse("every item must ask esimd.LocalSlice for the same length: compute it from parameters and the group's sizes")
	}
	l.check(misuse("esimd: LocalSlice of a negative length, %d"), l.Do(ir.LeS, l.Int(0), n), n, l.Int(0))
	at = l.add(at, l.padding(at, l.Int(lay.align)))
	bytes := l.takeBytes(misuse("esimd: no room for %d more bytes in a dynamic segment of %d bytes; raise its size with Range.WithLocal"),
		n, lay.size, at, l.boxField(ir.I64, dynamicSizeField))
	l.kernel.dynamic = l.add(at, bytes)
	piece := values(l.span(l.boxField(ir.Ptr, dynamicField), at, bytes), at, n, n)
	return l.derive(value{types.NewSlice(t), piece}, l.pointee(t, piece)).leaves
}

// differsByItem reports whether v is computed from an item's own id.
func differsByItem(v *ir.Value, seen map[*ir.Value]bool) bool {
	if seen[v] {
		return false
	}
	seen[v] = true
	differs := func(v *ir.Value) bool { return differsByItem(v, seen) }
	if v.Op == ir.Result {
		return v.Owner.Has(differs) || slices.ContainsFunc(v.Owner.Regions, func(r *ir.Region) bool { return slices.ContainsFunc(r.Out, differs) })
	}
	return v.Op == ir.LocalID || v.Op == ir.ArenaOffset || v.Op == ir.Atomic || slices.ContainsFunc(v.Args, differs)
}

func privmemIntrinsic(name string) intrinsic {
	switch name {
	case "Alloc":
		return allocPrivate
	case "Arena.Reset":
		return func(l *lowerer, c *call) []*ir.Value {
			l.needItemArena(c)
			l.writeCells(l.kernel.private, values(l.Int(0)))
			return nil
		}
	}
	return nil
}

func (l *lowerer) needItemArena(c *call) {
	if c.args[0].isNil() || c.args[0].leaves[rootLeaf].Op != ir.BoxField {
		l.refuse("only a work-item's own arena compiles, since any other may allocate: use it.Private(), or pass a slice in")
	}
}

func allocPrivate(l *lowerer, c *call) []*ir.Value {
	l.needItemArena(c)
	t, lay := l.pointerFree(c)
	l.Func.Kernel.Arenas = ir.OneArena
	n, align, zero := c.arg(1), c.arg(2), l.Int(0)
	l.check(misuse("privmem: Alloc of a negative length, %d"), l.Do(ir.LeS, zero, n), n, zero)
	l.check(misuse("privmem: Alloc with an alignment of %d bytes; it must be 0 or a power of two"),
		l.and(l.Do(ir.LeS, zero, align), l.DoInt(ir.Eq, l.Do(ir.And, align, l.DoInt(ir.Sub, align, 1)), 0)), align, zero)
	align = l.DoInt(ir.MaxS, align, lay.align)

	root, arena := c.args[0].leaves[rootLeaf], l.Op(ir.ArenaOffset, ir.I64.Scalar())
	used := l.readCells(l.kernel.private, []leaf{{typ: ir.I64.Scalar()}})[0]
	address := used // an arena starts at a multiple of groupframe.Align
	if !isWithin(align, groupframe.Align+1) {
		address = l.add(l.add(l.Op(ir.Addr, ir.I64.Scalar(), root), arena), used)
	}
	at := l.add(used, l.padding(address, align))
	bytes := l.takeBytes(misuse("privmem: no room for %d more bytes in an arena of %d bytes; raise its size with Range.WithPrivate"),
		n, lay.size, at, l.boxField(ir.I64, privateSizeField))
	l.writeCells(l.kernel.private, values(l.add(at, bytes)))

	offset := l.add(arena, at)
	piece := value{types.NewSlice(t), values(l.span(root, offset, bytes), offset, n, n)}
	l.derive(piece, l.pointee(t, piece.leaves))
	l.fill(l.writable(piece).first, n)
	return piece.leaves
}
