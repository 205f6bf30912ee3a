package mach

import (
	"fmt"

	"github.com/lanes/lanes/gen/internal/ir"
)

// Fuel is about how many instructions run between two yields.
const Fuel = 200_000

// Lower turns f into machine form.
func (b *Builder) Lower(f *ir.Func, selector Selector) *Func {
	b.selector, b.uses, b.weight, b.pos = selector, f.Uses(), 1, f.Pos
	b.links = findLinks(f)
	b.begin(true)
	b.open(b.newBlock())
	b.declare(f)
	if f.Body.Has(ir.Poll.Is) {
		b.fuel = b.Wrap(ir.I64, b.Integer(Fuel))
	}
	b.region(f.Body.Ops, nil)
	if b.block != nil {
		b.begin(true)
		for i, v := range f.Body.Out {
			if k := v.Type.Kind; k.IsFloat() && b.FloatsAsBits {
				v = b.Compute(ir.Bitcast, ir.IntKind(k.Bits()), v)
			}
			b.put(v, b.Frame.result(i, v.Type.Size()))
		}
		b.end(&Instr{Op: Return})
	}
	b.prune()
	if b.joinCarries() {
		b.prune()
	}
	b.delayUpdates()
	return b.Func
}

func (b *Builder) declare(f *ir.Func) {
	b.Frame.kernel = f.HasFrame()
	for i, p := range f.Body.Params {
		home := b.Frame.argument(fmt.Sprint("p", i), p.Type.Size())
		r := b.homed(ClassOf(p.Type), home).Reg
		b.regs[p], b.Regs[r].Bits = r, p.Type.Kind.Bits()
		if p.Type.Kind == ir.Ptr {
			b.Regs[r].Root = r
		}
	}
	b.Frame.params = len(f.Body.Params)
}

// begin starts a group of instructions.
func (b *Builder) begin(needed bool) { b.needed = append(b.needed, needed) }

// Separate lets the instructions that follow be dropped without those that the operation has so far.
func (b *Builder) Separate() { b.begin(false) }

// put stores v in the frame.
func (b *Builder) put(v *ir.Value, to Operand) { b.Add(NewMove(b.small(v), to)) }

// small returns v as an immediate if it is a 32-bit integer, and otherwise its register.
func (b *Builder) small(v *ir.Value) Operand {
	if c, ok := v.Int(); ok && ClassOf(v.Type) == General && FitsInt32(c) {
		return Imm(c)
	}
	return b.Reg(v)
}

// region lowers ops. If tail is set, it ends each path through them, and may be called several times.
func (b *Builder) region(ops []*ir.Value, tail func()) {
	for len(ops) > 0 && b.block != nil {
		v := ops[0]
		b.pos = v.Pos
		b.begin(v.Op.HasEffect())
		if v.Op == ir.If {
			ops = b.conditional(ops, tail)
			continue
		}
		b.operation(v)
		ops = ops[1:]
	}
	if tail != nil && b.block != nil {
		tail()
	}
}

func (b *Builder) operation(v *ir.Value) {
	switch v.Op {
	case ir.Const, ir.Data:
	case ir.Alloca:
		b.Define(v, b.AddressOf(b.Frame.Allocate(Locals, max(int(v.Aux), 1))))
	case ir.For, ir.Loop:
		b.lowerLoop(v)
	case ir.Exit:
		stay := b.newLabel()
		b.leave(v, stay)
		b.enter(stay)
	case ir.Panic:
		b.Frame.Reserve(Outgoing, 3*8)
		b.end(&Instr{Op: Panic, Operands: []Operand{Imm(v.Aux), b.small(v.Args[0]), b.small(v.Args[1])}})
	case ir.Poll:
		left := b.Tie(b.Reg(b.fuel))
		b.Add(&Instr{Op: Poll, Operands: []Operand{b.small(v.Args[0]), left}})
		b.Define(b.fuel, left)
	default:
		b.selected(v)
	}
	if v.Op.HasEffect() {
		b.epoch++
	}
}

func (b *Builder) selected(v *ir.Value) {
	if v.Op == ir.Load {
		b.loaded[v] = b.epoch
	}
	if l := b.links[v]; l == nil {
		b.selector.Select(v)
	} else if v == l.first {
		b.selectLink(l)
	}
	switch {
	case v.Op == ir.PtrAdd:
		b.Regs[b.regs[v]].Root = b.Regs[b.Reg(v.Args[0]).Reg].Root
	case v.Type.Kind != ir.Void && b.regs[v] != 0:
		b.describe(b.regs[v], v.Type)
	}
}
