package front

import (
	"go/types"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/internal/groupframe"
)

// scopeOf returns which Group the first argument is.
func (l *lowerer) scopeOf(c *call) ir.Scope {
	scope, fixed := c.arg(0).Int()
	if !fixed {
		l.reject("the choice between Group and SubGroup cannot wait until run time: make the call once for each")
	}
	return ir.Scope(scope)
}

func (l *lowerer) memberID(scope ir.Scope) *ir.Value {
	id := l.linear(l.localID(), sizeField)
	if scope == ir.SubGroup {
		return l.DoInt(ir.And, id, groupframe.SubGroupSize-1)
	}
	return id
}

func (l *lowerer) groupSize(scope ir.Scope) *ir.Value {
	size := l.dims(sizeField)
	items := l.Do(ir.Mul, l.Do(ir.Mul, size[2], size[1]), size[0])
	if scope == ir.SubGroup {
		first := l.DoInt(ir.And, l.memberID(ir.WorkGroup), -groupframe.SubGroupSize)
		return l.DoInt(ir.MinS, l.sub(items, first), groupframe.SubGroupSize)
	}
	return items
}

func (l *lowerer) barrier(scope ir.Scope) []*ir.Value {
	l.synchronize()
	l.OpAux(ir.Barrier, ir.Type{}, int64(scope))
	return nil
}

func (l *lowerer) collective(op ir.GroupOp, args ...*ir.Value) *ir.Value {
	l.synchronize()
	return l.OpAux(ir.Collective, args[0].Type, op.Pack(), args...)
}

// groupOps is indexed by esimd.Op.
var groupOps = []ops{
	addOps, mulOps, minOps, maxOps, {signed: ir.And, unsigned: ir.And}, {signed: ir.Or, unsigned: ir.Or}, {signed: ir.Xor, unsigned: ir.Xor},
}

func fold(kind ir.CollectiveKind) intrinsic {
	return func(l *lowerer, c *call) []*ir.Value {
		if !isWithin(c.arg(2), len(groupOps)) {
			l.reject("esimd.%s needs one of the constants of esimd.Op", c.fn.Name())
		}
		op := groupOps[c.arg(2).Table[0]].on(c.result)
		if op == ir.Invalid {
			l.reject("And, Or and Xor need integers, not floats")
		}
		return values(l.collective(ir.GroupOp{Kind: kind, Scope: l.scopeOf(c), Op: op}, c.arg(1)))
	}
}

func vote(op ir.Op) intrinsic {
	return func(l *lowerer, c *call) []*ir.Value {
		return values(l.collective(ir.GroupOp{Kind: ir.GroupReduce, Scope: l.scopeOf(c), Op: op}, c.arg(1)))
	}
}

// shuffle reads from the item whose ID is op of this one's and the last argument, or with no op, that argument.
func shuffle(op ir.Op) intrinsic { return exchange(ir.GroupShuffle, op) }

func exchange(kind ir.CollectiveKind, op ir.Op) intrinsic {
	return func(l *lowerer, c *call) []*ir.Value {
		scope, from := l.scopeOf(c), c.arg(2)
		if op != ir.Invalid {
			from = l.Do(op, l.memberID(scope), from)
		}
		if lay := l.layoutOf(c.result); lay.large || lay.pointers || lay.masks {
			l.reject("esimd.%s cannot pass a %s: pass up to %d numbers, or use local memory", c.fn.Name(), l.typeName(c.result), maxLeaves)
		}
		pass := func(x *ir.Value) *ir.Value {
			return l.collective(ir.GroupOp{Kind: kind, Scope: scope}, x, from)
		}
		leaves := slices.Clone(c.args[1].leaves)
		for i, x := range leaves {
			if !x.Type.IsVector() {
				leaves[i] = pass(x)
			}
			for lane := range x.Type.Lanes {
				leaves[i] = l.OpAux(ir.Insert, x.Type, int64(lane), leaves[i], pass(l.Extract(x, lane)))
			}
		}
		return leaves
	}
}

func broadcast(l *lowerer, c *call) []*ir.Value {
	if from, size := c.arg(2), l.groupSize(l.scopeOf(c)); !from.Is(0) {
		l.check(misuse("esimd: Broadcast from item %d is out of range of a group of %d"), l.Do(ir.LtU, from, size), from, size)
	}
	return exchange(ir.GroupBroadcast, ir.Invalid)(l, c)
}

// misuse returns the site of a runtime.Error that esimd or privmem raises.
func misuse(text string) Site { return Site{Kind: Fault, Text: text} }

// groupCopy has each item copy every Size-th element, between two barriers.
func groupCopy(l *lowerer, c *call) []*ir.Value {
	scope, stride, inward := l.scopeOf(c), c.arg(3), c.fn.Name() == "AsyncCopyIn"
	slice := func(i int) sequence { return l.sliceArg(c, i, types.Unalias(c.typeArgs[0])) }
	local, global := slice(choose(inward, 1, 2)), slice(choose(inward, 2, 1))
	l.check(misuse("esimd: group copy with a stride of %d; it must be at least 1"), l.Do(ir.LtS, l.Int(0), stride), stride, l.Int(0))
	last := l.DoInt(ir.Sub, local.length, 1)
	fits := l.and(l.DoInt(ir.Eq, l.Do(ir.MulHiU, last, stride), 0), l.Do(ir.LtU, l.Do(ir.Mul, last, stride), global.length))
	l.check(misuse("esimd: group copy of %d elements is out of range, at its stride, of a global slice of length %d"),
		l.or(l.DoInt(ir.Eq, local.length, 0), fits), local.length, global.length)
	l.barrier(scope)
	size := l.groupSize(scope)
	l.Loop(values(l.memberID(scope)), func(carried []*ir.Value) []*ir.Value {
		i := carried[0]
		l.Exit(l.Do(ir.LeS, local.length, i), i)
		near, far := l.element(local, i), l.element(global, l.Do(ir.Mul, i, stride))
		l.store(choose(inward, near, far), l.load(choose(inward, far, near)))
		return values(l.add(i, size))
	})
	return l.barrier(scope)
}
