package amd64

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/backend/mach"
	"github.com/lanes/lanes/gen/internal/ir"
)

// Arithmetic on numbers of several words: both halves of a product, and carries.

// factors are the operands of a multiplication in some region.
type factors struct {
	x, y   *ir.Value
	region *ir.Region
}

func factorsOf(v *ir.Value) factors {
	x, y := v.Args[0], v.Args[1]
	if x.ID > y.ID {
		x, y = y, x
	}
	return factors{x, y, v.Region}
}

// wideProduct is a 128-bit product that one MULX has made. Operations may be lowered once for each
// path that leads to them, so it serves only in the same block, and for the same registers.
type wideProduct struct {
	low, high mach.Operand
	block     *mach.Block
	x, y      mach.Reg
}

// findWideProducts returns the 64-bit multiplications of f whose upper half is wanted, none of them made yet.
func findWideProducts(f *ir.Func) map[factors]wideProduct {
	products := map[factors]wideProduct{}
	f.Body.Walk(func(v *ir.Value) {
		if v.Op == ir.MulHiU && v.Type == ir.I64.Scalar() {
			products[factorsOf(v)] = wideProduct{}
		}
	})
	return products
}

// wideProductOf returns the product of which v, a Mul or a MulHiU, is one half.
func (s *selector) wideProductOf(v *ir.Value) wideProduct {
	of := factorsOf(v)
	p, x, y := s.products[of], s.Reg(of.x).Reg, s.Reg(of.y).Reg
	if p.block != s.Block() || p.x != x || p.y != y {
		low, high := s.Temp(mach.General, 8), s.Temp(mach.General, 8)
		other, pinned := v.Args[0], v.Args[1]
		if other == s.lastPinned {
			other, pinned = pinned, other
		}
		s.emit("MULXQ", s.rm(other), low, high, s.Reg(pinned).Pinned(dx))
		s.lastPinned = pinned
		p = wideProduct{low.Value(), high.Value(), s.Block(), x, y}
		s.products[of] = p
	}
	return p
}

// isCarry reports whether v is 1 if one number is below another and otherwise 0, and may be taken from the carry flag.
// It must have no other use: withCarry may read an operand from memory again, and under a race two copies could differ.
func (s *selector) isCarry(v *ir.Value) bool {
	return s.Absorbs(v, ir.ZExt) && s.Absorbs(v.Args[0], ir.LtU) && v.Args[0].Args[0].Op != ir.Const
}

// withCarry adds carry to x by ADC, or subtracts it by SBB.
func (s *selector) withCarry(name string, k ir.Kind, x, carry *ir.Value) mach.Operand {
	other := s.Reg(x) // before the flags are set, since it may take an instruction
	less := carry.Args[0]
	sum, addend := less.Args[0], less.Args[1]
	if i := slices.Index(sum.Args, addend); sum.Op == ir.Add && i >= 0 && sum.Type.Size() >= 4 && s.Nearby(sum) {
		// a+b < a is the carry of a+b. Adding again does not have to wait for the sum, as a comparison would.
		s.emit("ADD"+wide(sum.Type.Kind), s.source(sum.Args[1-i]), s.Tie(s.Reg(addend))).Rigid = true
	} else {
		s.compare(less)
	}
	return s.alu(name, k, other, mach.Imm(0))
}

// SetCarry implements mach.Carrier.
func (s *selector) SetCarry(_ bool, bit mach.Operand) { s.update("NEGQ", bit) }

// AddCarrying implements mach.Carrier.
func (s *selector) AddCarrying(subtracts, carryIn bool, x, y *ir.Value) mach.Operand {
	name := either(subtracts, either(carryIn, "SBBQ", "SUBQ"), either(carryIn, "ADCQ", "ADDQ"))
	sum := s.Tie(s.Reg(x))
	in := &mach.Instr{Op: name, Operands: []mach.Operand{s.source(y), sum}, Rigid: true}
	s.Add(s.foldLoad(in))
	return sum.Value()
}

// GetCarry implements mach.Carrier.
func (s *selector) GetCarry(bool) mach.Operand { return s.boolean(below) }

// KeepsFlags implements mach.Carrier.
func (s *selector) KeepsFlags(in *mach.Instr) bool {
	return in.Op == mach.Move || hasPrefix(in.Op, "MOV", "MULX", "SET")
}
