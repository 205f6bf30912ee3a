package amd64

import (
	"github.com/lanes/lanes/gen/internal/backend/mach"
	"github.com/lanes/lanes/gen/internal/ir"
)

// Integers narrower than 32 bits are computed in 32, and extended only where their upper bits matter.

func (s *selector) scalar(v *ir.Value) {
	switch v.Op {
	case ir.Store:
		s.store(v)
	case ir.Prefetch:
		s.emit("PREFETCHT0", s.address(v))
	default:
		s.Define(v, s.scalarValue(v))
	}
}

func (s *selector) scalarValue(v *ir.Value) mach.Operand {
	switch k := v.Type.Kind; {
	case v.Op == ir.Load:
		return s.load(v)
	case v.Op == ir.Atomic:
		return s.atomic(v)
	case v.Op.IsCompare():
		return s.boolean(s.compare(v))
	case v.Op.IsConvert() || v.Op == ir.Bitcast:
		return s.convert(v)
	case k.IsFloat():
		return s.float(v)
	case v.Op == ir.Select:
		x, y := s.Reg(v.Args[1]), s.Reg(v.Args[2])
		return s.choose(s.flags(v.Args[0]), x, y)
	}
	return s.integer(v)
}

// wide returns the suffix of the instructions that compute a k.
func wide(k ir.Kind) string {
	if k.Bits() == 64 {
		return "Q"
	}
	return "L"
}

// exact returns the suffix of the instructions that touch only the bytes of a k.
func exact(k ir.Kind) string { return sizeSuffix[k.Size()] }

var sizeSuffix = map[int]string{1: "B", 2: "W", 4: "L", 8: "Q"}

// result notes that x was written by an instruction with the suffix wide(k).
func (s *selector) result(k ir.Kind, x mach.Operand) mach.Operand {
	return s.Bounded(x, max(k.Bits(), 32))
}

// alu adds a two-address instruction that computes x name y.
func (s *selector) alu(name string, k ir.Kind, x, y mach.Operand) mach.Operand {
	return s.result(k, s.update(name+wide(k), y, x))
}

// whole is rm for instructions with the suffix wide, which read at least 4 bytes.
func (s *selector) whole(v *ir.Value) mach.Operand {
	if v.Type.Size() < 4 {
		return s.Reg(v)
	}
	return s.rm(v)
}

// source is whole, or an immediate.
func (s *selector) source(v *ir.Value) mach.Operand {
	if c, ok := v.Int(); ok && mach.FitsInt32(c) {
		return mach.Imm(c)
	}
	return s.whole(v)
}

var (
	zeroExtensions = map[int]string{1: "MOVBLZX", 2: "MOVWLZX", 4: "MOVL", 8: "MOVQ"}
	signExtensions = map[int]string{1: "MOVBQSX", 2: "MOVWQSX", 4: "MOVLQSX"}
)

// unsigned returns v zero-extended to 64 bits.
func (s *selector) unsigned(v *ir.Value) mach.Operand {
	k := v.Type.Kind
	if s.BitsOf(v) <= k.Bits() {
		return s.Reg(v)
	}
	return s.Bounded(s.gp(zeroExtensions[k.Size()], s.rm(v)), k.Bits())
}

// signed returns v sign-extended to 64 bits.
func (s *selector) signed(v *ir.Value) mach.Operand {
	k := v.Type.Kind
	if c, ok := v.Int(); ok {
		return s.Integer(c)
	}
	if k == ir.I64 || s.BitsOf(v) < k.Bits() {
		return s.Reg(v)
	}
	return s.gp(signExtensions[k.Size()], s.rm(v))
}

// extended returns v with all the bits valid that instructions with the suffix wide read.
func (s *selector) extended(v *ir.Value, signed bool) mach.Operand {
	switch {
	case v.Type.Size() >= 4:
		return s.rm(v)
	case signed:
		return s.signed(v)
	}
	return s.unsigned(v)
}

func (s *selector) load(v *ir.Value) mach.Operand {
	if k := v.Type.Kind; k.IsFloat() {
		return s.vec("VMOV"+floatSuffix(k), 16, s.address(v))
	}
	return s.Bounded(s.gp(zeroExtensions[v.Type.Size()], s.address(v)), v.Type.Kind.Bits())
}

func (s *selector) store(v *ir.Value) {
	x := v.Args[2]
	k, at := x.Type.Kind, s.address(v)
	if x.Op == ir.Bitcast && s.UsedOnce(x) {
		x = x.Args[0]
		k = x.Type.Kind
	}
	switch c, ok := x.Int(); {
	case ok && mach.FitsInt32(c):
		s.emit("MOV"+exact(k), mach.Imm(c), at)
	case k.IsFloat():
		s.emit("VMOV"+floatSuffix(k), s.Reg(x), at)
	case !s.modify(v, at):
		s.emit("MOV"+exact(k), s.Reg(x), at)
	}
}

var twoAddress = map[ir.Op]string{ir.Add: "ADD", ir.Sub: "SUB", ir.And: "AND", ir.Or: "OR", ir.Xor: "XOR"}

// modify emits a Store as a read-modify-write instruction, if it is one.
func (s *selector) modify(store *ir.Value, at mach.Operand) bool {
	x := store.Args[2]
	name, ok := twoAddress[x.Op]
	if !ok || !s.UsedOnce(x) {
		return false
	}
	for i, arg := range x.Args {
		load := s.FoldableLoad(arg)
		if load == nil || i == 1 && !x.Op.Commutes() ||
			load.Args[0] != store.Args[0] || load.Args[1] != store.Args[1] || load.Aux != store.Aux {
			continue
		}
		other := s.source(x.Args[1-i])
		other.Load = nil
		s.emit(name+exact(x.Type.Kind), other, at)
		return true
	}
	return false
}
