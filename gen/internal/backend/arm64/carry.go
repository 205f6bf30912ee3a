package arm64

import (
	"strings"

	"github.com/lanes/lanes/gen/internal/backend/mach"
	"github.com/lanes/lanes/gen/internal/ir"
)

// After a subtraction the flag is the opposite of the borrow.

// SetCarry implements mach.Carrier.
func (s *selector) SetCarry(subtracts bool, bit mach.Operand) {
	if subtracts {
		s.emit("CMP", bit, named("ZR"))
	} else {
		s.emit("CMP", imm(1), bit)
	}
}

// AddCarrying implements mach.Carrier.
func (s *selector) AddCarrying(subtracts, carryIn bool, x, y *ir.Value) mach.Operand {
	name := choose(subtracts, choose(carryIn, "SBCS", "SUBS"), choose(carryIn, "ADCS", "ADDS"))
	return s.gp(name, s.regOrZero(y), s.Reg(x))
}

// GetCarry implements mach.Carrier.
func (s *selector) GetCarry(subtracts bool) mach.Operand {
	return s.gp("CSET", condition(choose(subtracts, lower, higherSame)))
}

// KeepsFlags implements mach.Carrier.
func (s *selector) KeepsFlags(in *mach.Instr) bool {
	switch in.Op {
	case mach.Move, "CSET", "ADD", "SUB", "MUL", "UMULH":
		return true
	}
	return strings.HasPrefix(in.Op, "MOV")
}
