package mach

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"go/token"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// Selector chooses a back end's instructions. It may compute an operand afresh, say as part of an
// address: instructions whose results end up unused are dropped.
type Selector interface {
	// Select emits v and defines its value. It sees no constants, control flow, Allocas or Data.
	Select(v *ir.Value)
	// Test emits what a branch on the scalar Bool v needs, and returns that Branch.
	Test(v *ir.Value) *Instr
	// Above returns the condition that x > c, unsigned, after the Test of x == c for a constant c other than 0.
	Above() Cond
	Carrier
}

// Builder lowers one function.
type Builder struct {
	*Func
	FloatsAsBits bool // as in target.Target

	selector Selector
	uses     []int
	regs     map[*ir.Value]Reg
	made     map[string]Reg          // constants, by class and content
	stands   map[*ir.Value]*ir.Value // what a result is on the path being lowered
	loaded   map[*ir.Value]int       // the epoch of each Load
	epoch    int                     // changes wherever memory may, and with the block

	links     map[*ir.Value]*carryLink
	handovers []handover
	carrying  map[int]bool // the groups of links
	follows   map[int]Reg  // by group: the result of the instruction whose flags it reads

	place
	block  *Block // nil where nothing can reach
	pos    token.Pos
	needed []bool // by group: it stays even if its results are unused
	fuel   *ir.Value
}

// NewBuilder returns a builder for Lower.
func NewBuilder() *Builder {
	return &Builder{
		Func:     &Func{Regs: make([]RegInfo, FirstVirtual), Pool: map[string][]byte{}},
		regs:     map[*ir.Value]Reg{},
		made:     map[string]Reg{},
		stands:   map[*ir.Value]*ir.Value{},
		carrying: map[int]bool{},
		follows:  map[int]Reg{},
		loaded:   map[*ir.Value]int{},
	}
}

// ClassOf returns the class of registers that hold t.
func ClassOf(t ir.Type) Class {
	switch {
	case t.IsVector() && t.Kind == ir.Bool:
		return Mask
	case t.IsVector() || t.Kind.IsFloat():
		return Vector
	}
	return General
}

// Reg returns a use of the register that holds v. A Bool there is 0 or 1 in all 64 bits;
// what lies beyond any other value is unknown, except as RegInfo.Bits says.
func (b *Builder) Reg(v *ir.Value) Operand {
	r, ok := b.regs[v]
	if !ok {
		r = b.constant(v)
		b.regs[v] = r
	}
	return In(r, registerSize(ClassOf(v.Type), v.Type.Size()))
}

// Define makes the register x hold v. Several values may share one.
func (b *Builder) Define(v *ir.Value, x Operand) { b.regs[v] = x.Reg }

// Temp returns the definition of a new register.
func (b *Builder) Temp(c Class, size int) Operand { return b.Whole(b.NewReg(c, size)).As(Def) }

// Tie returns an operand that starts as a copy of x and is then overwritten, leaving x as it was.
func (b *Builder) Tie(x Operand) Operand {
	tied := b.Temp(b.Regs[x.Reg].Class, x.Size).As(Tied)
	tied.From = x.Reg
	return tied
}

// Block returns the block that instructions are being added to.
func (b *Builder) Block() *Block { return b.block }

// Add appends an instruction.
func (b *Builder) Add(in *Instr) *Instr {
	in.Pos, in.group = b.pos, len(b.needed)-1
	b.block.Instrs = append(b.block.Instrs, in)
	return in
}

// Copy returns a new register of class c with the value of x, which is memory or a register of that class.
func (b *Builder) Copy(c Class, x Operand) Operand {
	to := b.Temp(c, x.Size)
	b.Add(NewMove(x, to))
	return to.Value()
}

// UsedOnce reports whether v has a single use.
func (b *Builder) UsedOnce(v *ir.Value) bool { return v.ID >= 0 && b.uses[v.ID] == 1 }

// Unused reports whether nothing uses v.
func (b *Builder) Unused(v *ir.Value) bool { return b.uses[v.ID] == 0 }

// Nearby reports whether v is computed in the current loop, so that computing it again undoes no hoisting.
func (b *Builder) Nearby(v *ir.Value) bool {
	return v.Region == nil || b.body == nil || b.body.Contains(v)
}

// Absorbs reports whether v is an op that is best computed as part of its only use, the current operation.
func (b *Builder) Absorbs(v *ir.Value, op ir.Op) bool {
	return v.Op == op && b.UsedOnce(v) && b.Nearby(v) && b.links[v] == nil
}

// FoldableLoad returns the Load that v is, Bitcasts apart, if the current operation
// is its only use and may read the memory itself. Otherwise it returns nil.
func (b *Builder) FoldableLoad(v *ir.Value) *ir.Value {
	for v.Op == ir.Bitcast && b.UsedOnce(v) {
		v = v.Args[0]
	}
	if v.Op == ir.Load && b.UsedOnce(v) && b.loaded[v] == b.epoch {
		return v
	}
	return nil
}

// ScratchSpace returns size bytes of the frame, which every operation shares.
func (b *Builder) ScratchSpace(size int) Operand {
	b.Frame.Reserve(Scratch, size)
	return At(Scratch, 0, size)
}

// Pooled returns read-only memory that holds data.
func (f *Func) Pooled(data []byte) Operand {
	// Padding lets a scalar be the operand of a vector instruction.
	padded := slices.Concat(data, make([]byte, -len(data)&15))
	sum := sha256.Sum256(padded)
	name := fmt.Sprintf("c%x", sum[:6])
	f.Pool[name] = padded
	return Operand{Kind: Memory, Area: Pool, Symbol: name, Size: len(data)}
}

// Bytes returns a constant vector register. The allocator loads it where that is cheapest.
func (b *Builder) Bytes(data []byte) Operand {
	whole := make([]byte, registerSize(Vector, len(data)))
	copy(whole, data)
	return b.homed(Vector, b.Pooled(whole))
}

// MaskBits returns a constant mask register.
func (b *Builder) MaskBits(bits uint64) Operand {
	return b.homed(Mask, b.Pooled(binary.LittleEndian.AppendUint64(nil, bits)))
}

// Integer returns a constant general register.
func (b *Builder) Integer(x int64) Operand { return b.homed(General, Imm(x)) }

// AddressOf returns a register that points to memory in the pool or the frame.
func (b *Builder) AddressOf(memory Operand) Operand {
	memory.Kind = Address
	x := b.homed(General, memory)
	b.Regs[x.Reg].Root = x.Reg
	return x
}

func (b *Builder) homed(c Class, home Operand) Operand {
	key := fmt.Sprint(c, home.Kind, home.Area, home.Imm, home.Symbol)
	r, ok := b.made[key]
	if !ok {
		r = b.NewReg(c, home.Size)
		b.made[key], b.Regs[r].Home = r, home
		if home.Kind == Immediate {
			b.Regs[r].Bits = bitLength(home.Imm)
		}
	}
	return b.Whole(r)
}

func (b *Builder) constant(v *ir.Value) Reg {
	switch {
	case v.Op == ir.Data:
		return b.AddressOf(b.Pooled(ir.Pack(ir.I8, v.Table))).Reg
	case v.Op != ir.Const:
		panic(fmt.Sprintf("mach: %s has no register", v.Describe()))
	case ClassOf(v.Type) == General:
		return b.Integer(int64(v.Table[0])).Reg
	case ClassOf(v.Type) == Vector:
		return b.Bytes(ir.Pack(v.Type.Kind, v.Table)).Reg
	}
	var bits uint64
	for i, lane := range v.Table {
		bits |= lane << i
	}
	return b.MaskBits(bits).Reg
}
