// Package lowerchecks spells out checks as branches to panics, and drops what only the analyses needed.
package lowerchecks

import (
	"unsafe"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
	"github.com/lanes/lanes/internal/groupframe"
)

// Run returns f without Check, Span, Restrict, Length and BoxField, and without atomics on a group's own memory.
func Run(f *ir.Func) *ir.Func {
	c := simplify.NewCopier(f)
	c.Visit = func(old *ir.Value) {
		switch {
		case old.Op == ir.AliasScope:
		case old.Op == ir.Span || old.Op == ir.Restrict || old.Op == ir.Length:
			c.Set(old, c.Get(old.Args[0]))
		case old.Op == ir.BoxField:
			c.Set(old, c.Load(old.Type, frame(c), c.Int(old.Aux)))
		case old.Op == ir.Check:
			lowerCheck(c, old)
		case old.Op == ir.Atomic && (old.Args[0].Root().Op == ir.BoxField || old.Args[0].Root().Op == ir.Alloca):
			c.Set(old, unshared(c.Builder, ir.AtomicKind(old.Aux), old.Type, c.GetAll(old.Args)))
		default:
			c.Copy(old)
		}
	}
	return ir.Prune(c.Run(f))
}

func frame(c *ir.Copier) *ir.Value { return c.Func.Body.Params[0] }

func lowerCheck(c *ir.Copier, old *ir.Value) {
	args := c.GetAll(old.Args)
	c.Rarely(c.Do(ir.Not, args[0]), func() []*ir.Value {
		for n, site := range old.Table {
			c.If(c.DoInt(ir.Eq, c.DoInt(ir.RemU, args[3], int64(len(old.Table))), int64(n)), func() []*ir.Value {
				c.OpAux(ir.Panic, ir.Type{}, int64(site), args[1], args[2])
				return nil
			}, nil)
		}
		if len(args) > 3 && old.Table == nil {
			c.Store(frame(c), c.Int(int64(unsafe.Offsetof(groupframe.Frame{}.FaultItem))), args[3])
		}
		c.OpAux(ir.Panic, ir.Type{}, old.Aux, args[1], args[2])
		return nil
	}, nil)
}

var (
	intUpdates = map[ir.AtomicKind]ir.Op{
		ir.AtomicAdd: ir.Add, ir.AtomicMinS: ir.MinS, ir.AtomicMinU: ir.MinU, ir.AtomicMaxS: ir.MaxS,
		ir.AtomicMaxU: ir.MaxU, ir.AtomicAnd: ir.And, ir.AtomicOr: ir.Or, ir.AtomicXor: ir.Xor,
	}
	floatUpdates = map[ir.AtomicKind]ir.Op{ir.AtomicAdd: ir.FAdd, ir.AtomicMinS: ir.FMin, ir.AtomicMaxS: ir.FMax}
)

// unshared does an atomic's work without a lock: one goroutine runs a whole group.
func unshared(b *ir.Builder, kind ir.AtomicKind, t ir.Type, args []*ir.Value) *ir.Value {
	ptr, offset, x := args[0], args[1], args[2]
	old := b.Load(t, ptr, offset)
	switch {
	case kind == ir.AtomicSwap:
	case kind == ir.AtomicCAS:
		bits := ir.IntKind(t.Kind.Bits())
		x = b.Do(ir.Select, b.Do(ir.Eq, b.Convert(ir.Bitcast, bits, old), b.Convert(ir.Bitcast, bits, args[3])), x, old)
	case t.Kind.IsFloat():
		x = b.Do(floatUpdates[kind], old, x)
	default:
		x = b.Do(intUpdates[kind], old, x)
	}
	b.Store(ptr, offset, x)
	return old
}
