package mach

import (
	"math/bits"

	"github.com/lanes/lanes/gen/internal/ir"
)

// Offset is Index*Scale + Disp.
type Offset struct {
	Index *ir.Value // nil if there is none
	Scale int64
	Disp  int64
}

// SplitOffset takes apart the I64 offset + disp, absorbing a factor that scales accepts.
func (b *Builder) SplitOffset(offset *ir.Value, disp int64, scales func(int64) bool) Offset {
	if c, ok := offset.Int(); ok {
		return Offset{Disp: disp + c}
	}
	if len(offset.Args) == 2 {
		c, ok := offset.Args[1].Int()
		switch {
		case !ok:
		case b.Absorbs(offset, ir.Add) && FitsInt32(c) && FitsInt32(disp+c):
			return b.SplitOffset(offset.Args[0], disp+c, scales)
		case offset.Op == ir.Mul && scales(c):
			return Offset{offset.Args[0], c, disp}
		case offset.Op == ir.Shl && scales(1<<uint64(c)):
			return Offset{offset.Args[0], 1 << c, disp}
		}
	}
	return Offset{offset, 1, disp}
}

// Displacement returns the constant that the access v adds to its offset.
func Displacement(v *ir.Value) int64 {
	if v.Op == ir.Gather || v.Op == ir.Scatter || v.Op == ir.Atomic {
		return 0
	}
	return v.Aux
}

// Through returns the memory that the register ptr points to.
func Through(ptr Operand) Operand { return Operand{Kind: Memory, Reg: ptr.Reg} }

// Direct returns the memory that ptr points to, if it is in an area and so needs no base register.
func (b *Builder) Direct(ptr Operand) (Operand, bool) {
	home := b.Regs[ptr.Reg].Home
	if home.Kind != Address {
		return Operand{}, false
	}
	home.Kind = Memory
	return home, true
}

// FitsInt32 reports whether x is a sign-extended 32-bit number.
func FitsInt32(x int64) bool { return x == int64(int32(x)) }

func bitLength(x int64) int { return bits.Len64(uint64(x)) }
