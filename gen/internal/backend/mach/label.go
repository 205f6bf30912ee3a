package mach

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// place is what new blocks inherit.
type place struct {
	loop   *Loop
	body   *ir.Region // of loop
	exit   *label     // where an Exit goes
	weight float64
	cold   int
}

// label is a point further on where paths meet. Each brings its own registers for values.
type label struct {
	place
	values []*ir.Value
	edges  []edge
}

// edge is a block that will jump to a label. One that a Branch leads to is not in the function yet.
type edge struct {
	from *Block
	args []Reg
}

const unplaced = -1

func (b *Builder) newLabel(values ...*ir.Value) *label {
	if b.fuel != nil {
		values = append(slices.Clip(values), b.fuel)
	}
	return &label{place: b.place, values: values}
}

func (b *Builder) newBlock() *Block {
	return &Block{Index: unplaced, Loop: b.loop, Weight: b.weight, Cold: b.cold}
}

// open adds a block to the function and continues in it.
func (b *Builder) open(block *Block) {
	block.Index = len(b.Blocks)
	b.Blocks = append(b.Blocks, block)
	b.block = block
	b.epoch++
}

// end closes the current block.
func (b *Builder) end(last *Instr, succs ...*Block) {
	b.needed[len(b.needed)-1] = true
	b.Add(last)
	link(b.block, succs...)
	b.block = nil
}

func link(from *Block, succs ...*Block) {
	from.Succs = succs
	for _, to := range succs {
		to.Preds = append(to.Preds, from)
	}
}

func (b *Builder) current(values []*ir.Value) []Reg {
	regs := make([]Reg, len(values))
	for i, v := range values {
		regs[i] = b.Reg(v).Reg
	}
	return regs
}

func (b *Builder) rebind(values []*ir.Value, regs []Reg) {
	for i, v := range values {
		b.regs[v] = regs[i]
		delete(b.stands, v)
	}
}

func (b *Builder) jump(to *label) {
	if b.block != nil {
		to.edges = append(to.edges, edge{b.block, b.current(to.values)})
		b.block = nil
	}
}

// fork ends the current block with a Branch.
func (b *Builder) fork(branch *Instr, yes, no *label) {
	var succs []*Block
	for _, to := range []*label{yes, no} {
		from := &Block{Index: unplaced, Loop: to.loop, Weight: min(to.weight, b.weight), Cold: max(to.cold, b.cold), Aside: true}
		to.edges = append(to.edges, edge{from, b.current(to.values)})
		succs = append(succs, from)
	}
	b.end(branch, succs...)
}

// enter continues at l, once all its edges are known. It reports whether there is one.
func (b *Builder) enter(l *label) bool {
	b.place, b.block = l.place, nil
	if len(l.edges) == 0 {
		return false
	}
	if only := l.edges[0]; len(l.edges) == 1 && only.from.Index == unplaced {
		only.from.Aside, only.from.Cold, only.from.Weight = false, l.cold, l.weight
		b.open(only.from)
		b.rebind(l.values, only.args)
		return true
	}
	for _, e := range l.edges {
		if e.from.Index == unplaced {
			b.open(e.from)
		}
	}
	join := b.newBlock()
	b.open(join)
	jumps := make([]*Instr, len(l.edges))
	for i, e := range l.edges {
		jumps[i] = &Instr{Op: Jump}
		e.from.Instrs = append(e.from.Instrs, jumps[i])
		link(e.from, join)
	}
	regs := slices.Clone(l.edges[0].args)
	for k, v := range l.values {
		if !slices.ContainsFunc(l.edges, func(e edge) bool { return e.args[k] != regs[k] }) {
			continue
		}
		regs[k] = b.newParam(v.Type)
		bits := 0
		for i, e := range l.edges {
			jumps[i].Operands = append(jumps[i].Operands, b.Whole(e.args[k]))
			bits = max(bits, b.Regs[e.args[k]].Bits)
		}
		b.Regs[regs[k]].Bits = min(b.Regs[regs[k]].Bits, bits)
	}
	b.rebind(l.values, regs)
	return true
}

// newParam gives the current block, which is still empty, a parameter.
func (b *Builder) newParam(t ir.Type) Reg {
	r := b.NewReg(ClassOf(t), t.Size())
	b.block.Params = append(b.block.Params, r)
	b.describe(r, t)
	return r
}

// describe notes what the type of a new value says of its register.
func (b *Builder) describe(r Reg, t ir.Type) {
	info := &b.Regs[r]
	switch {
	case t == ir.Bool.Scalar():
		info.Bits = min(info.Bits, 1)
	case t.Kind == ir.Ptr && info.Root == 0 && info.Home.Kind == None:
		info.Root = r
		b.Add(&Instr{Op: keepRoot, Operands: []Operand{b.Whole(r)}})
	}
}

// Either emits both of two alternatives, which may be nil, and runs the first if branch is taken.
// It returns the values that they give, as Synthetic values of the given types.
func (b *Builder) Either(branch *Instr, then, otherwise func() []Operand, types ...ir.Type) []*ir.Value {
	return b.alternatives([2]ir.Role{}, branch, then, otherwise, types)
}

// Unlikely is Either for a branch that is rarely taken.
func (b *Builder) Unlikely(branch *Instr, then, otherwise func() []Operand, types ...ir.Type) []*ir.Value {
	return b.alternatives([2]ir.Role{ir.Cold}, branch, then, otherwise, types)
}

func (b *Builder) alternatives(roles [2]ir.Role, branch *Instr, then, otherwise func() []Operand, types []ir.Type) []*ir.Value {
	results := make([]*ir.Value, len(types))
	for i, t := range types {
		results[i] = Synthetic(ir.Param, t)
	}
	arms, join := b.armLabels(roles, nil), b.newLabel(results...)
	b.fork(branch, arms[0], arms[1])
	for k, arm := range []func() []Operand{then, otherwise} {
		b.enter(arms[k])
		if arm != nil {
			for i, x := range arm() {
				b.Define(results[i], x)
			}
		}
		b.jump(join)
	}
	b.enter(join)
	return results
}
