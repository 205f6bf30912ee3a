package amd64

import (
	"fmt"
	"slices"
	"strings"

	avo "github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/lanes/lanes/gen/internal/backend/mach"
)

//go:generate go run ./internal/mnemonics

type (
	constructor0 func() (*avo.Instruction, error)
	constructor1 func(a operand.Op) (*avo.Instruction, error)
	constructor2 func(a, b operand.Op) (*avo.Instruction, error)
	constructor3 func(a, b, c operand.Op) (*avo.Instruction, error)
	constructor4 func(a, b, c, d operand.Op) (*avo.Instruction, error)
	constructor5 func(a, b, c, d, e operand.Op) (*avo.Instruction, error)
	constructorN func(...operand.Op) (*avo.Instruction, error)
)

// construct returns avo's instruction, or nil if there is no such form.
func construct(name string, ops []operand.Op) *avo.Instruction {
	var in *avo.Instruction
	switch n := len(ops); {
	case isEncoded(name):
		in = constructEncoded(name, ops)
	case mnemonicsN[name] != nil:
		in, _ = mnemonicsN[name](ops...)
	case n == 0 && mnemonics0[name] != nil:
		in, _ = mnemonics0[name]()
	case n == 1 && mnemonics1[name] != nil:
		in, _ = mnemonics1[name](ops[0])
	case n == 2 && mnemonics2[name] != nil:
		in, _ = mnemonics2[name](ops[0], ops[1])
	case n == 3 && mnemonics3[name] != nil:
		in, _ = mnemonics3[name](ops[0], ops[1], ops[2])
	case n == 4 && mnemonics4[name] != nil:
		in, _ = mnemonics4[name](ops[0], ops[1], ops[2], ops[3])
	case n == 5 && mnemonics5[name] != nil:
		in, _ = mnemonics5[name](ops[0], ops[1], ops[2], ops[3], ops[4])
	}
	return in
}

// shape is what decides which form an operand matches.
type shape struct {
	kind  mach.Kind
	class mach.Class // of a register, or of an address's index
	size  uint8      // of a vector register, or the bytes that an immediate needs
}

type signature struct {
	name   string
	shapes [5]shape
}

// form is one of avo's forms of an instruction.
type form struct {
	features []string
	samples  []operand.Op // operands that match it
}

func (m *machine) classOf(r mach.Reg) mach.Class {
	if r < mach.FirstVirtual {
		return r.Class()
	}
	return m.fn.Regs[r].Class
}

func (m *machine) shapeOf(o mach.Operand) shape {
	r, size := o.Reg, o.Size
	switch o.Kind {
	case mach.Immediate:
		return shape{kind: o.Kind, size: immediateSize(o.Imm)}
	case mach.Memory:
		r, size = o.Index, o.IndexSize
	}
	if r == 0 {
		return shape{kind: o.Kind}
	}
	if class := m.classOf(r); class != mach.Vector {
		return shape{kind: o.Kind, class: class}
	}
	return shape{o.Kind, mach.Vector, uint8(max(size, 16))}
}

func immediateSize(x int64) uint8 {
	switch {
	case -1<<7 <= x && x < 1<<8:
		return 1
	case mach.FitsInt32(x):
		return 4
	}
	return 8
}

// formOf returns the form that in matches, or nil.
func (m *machine) formOf(in *mach.Instr) *form {
	key, n := signature{name: in.Op}, 0
	for _, o := range in.Operands {
		if needsLinker(o) && isEncoded(in.Op) {
			return nil
		}
		if !o.Hidden {
			key.shapes[n] = m.shapeOf(o)
			n++
		}
	}
	found, ok := m.forms[key]
	if !ok {
		found = match(in.Op, key.shapes[:n], nil)
		m.forms[key] = found
	}
	return found
}

// match tries each width of the general registers and immediates among shapes.
func match(name string, shapes []shape, chosen []operand.Op) *form {
	if len(shapes) == 0 {
		if in := construct(name, chosen); in != nil {
			return &form{in.ISA, chosen}
		}
		return nil
	}
	for _, sample := range shapes[0].samples() {
		if found := match(name, shapes[1:], append(slices.Clip(chosen), sample)); found != nil {
			return found
		}
	}
	return nil
}

func (s shape) samples() []operand.Op {
	switch {
	case s.kind == mach.Immediate && s.size == 1:
		return []operand.Op{operand.I8(2), operand.I16(2), operand.I32(2)}
	case s.kind == mach.Immediate && s.size == 4:
		return []operand.Op{operand.I32(2), operand.I16(2)}
	case s.kind == mach.Immediate:
		return []operand.Op{operand.I64(2)}
	case s.kind == mach.Memory && s.class == mach.Vector:
		return []operand.Op{operand.Mem{Base: reg.RBX, Index: physical(mach.Physical(mach.Vector, 1), int(s.size)), Scale: 1}}
	case s.kind == mach.Memory:
		return []operand.Op{operand.Mem{Base: reg.RBX}}
	case s.class == mach.General:
		return []operand.Op{reg.RBX, reg.EBX, reg.BX, reg.BL, reg.CL}
	}
	return []operand.Op{physical(mach.Physical(s.class, 1), int(s.size))}
}

// physical returns avo's register for the first size bytes of r.
func physical(r mach.Reg, size int) reg.Register {
	kind := [...]reg.Kind{mach.General: reg.KindGP, mach.Vector: reg.KindVector, mach.Mask: reg.KindOpmask}[r.Class()]
	switch kind {
	case reg.KindVector:
		size = max(size, 16)
	case reg.KindOpmask:
		size = 8
	}
	specs := map[int]reg.Spec{1: reg.S8L, 2: reg.S16, 4: reg.S32, 8: reg.S64, 16: reg.S128, 32: reg.S256, 64: reg.S512}
	return reg.LookupPhysical(kind, reg.Index(r.Number()), specs[size])
}

// has reports whether the level has every feature that f needs.
func (l *level) has(f *form) bool {
	return f != nil && !slices.ContainsFunc(f.features, func(feature string) bool { return !slices.Contains(l.extensions, feature) })
}

// describe names an instruction's form in an error.
func (m *machine) describe(in *mach.Instr) string {
	var shapes []string
	for _, o := range in.Operands {
		shapes = append(shapes, m.shapeOf(o).samples()[0].Asm())
	}
	return fmt.Sprintf("%s %s", in.Op, strings.Join(shapes, ", "))
}
