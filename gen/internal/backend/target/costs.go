package target

import (
	"math/bits"

	"github.com/lanes/lanes/gen/internal/ir"
)

// Costs is the timing of a typical core of a target, with its data in the first-level cache.
// It is rough on purpose: one table has to serve every maker's cores.
type Costs struct {
	// The operations that start in a cycle. That is fewer instructions of vector code, whose loads fold into arithmetic,
	// and more of scalar code, with its moves and polls.
	ScalarIssue, VectorIssue float64
	Scalar, Vector           [NumClasses]Cost
	// Sequences holds the instructions for one register, by lanes of 1, 2, 4 and 8 bytes, of each
	// operation that takes more than one. A division is by a variable.
	Sequences map[ir.Op][4]int
	// MaskedAccessBytes is the narrowest lane that an instruction loads or stores under a mask, or 0 if none does.
	MaskedAccessBytes int
	// CompressedBytes is the narrowest lane that an instruction compresses or expands, or 0 if none does.
	CompressedBytes int
	// CountsBitsInVector reports whether a scalar goes to a vector register and back for its population count.
	CountsBitsInVector bool
	// MapsBytes says that one instruction shifts or rotates bytes by a count that they share.
	MapsBytes bool
}

// Cost is what one instruction takes, in cycles.
type Cost struct {
	Unit    Unit
	Busy    float64 // until the units of its kind can take the next: the reciprocal throughput
	Latency float64
}

// Unit is a kind of execution unit. Different kinds work at the same time.
type Unit uint8

// The units.
const (
	IntegerUnit Unit = iota
	MultiplyUnit
	VectorUnit // scalar floats too
	ShuffleUnit
	DivideUnit
	LoadUnit
	StoreUnit
	BranchUnit
	NumUnits
)

// Class is a group of instructions with the same Cost.
type Class uint8

// The classes.
const (
	Simple Class = iota // integer arithmetic, logic, comparisons and choices
	Multiply
	Divide // only a scalar instruction divides integers
	Float
	FloatDivide // and the square root
	Load
	Store
	MaskedStore
	Shuffle  // and a change of lane size
	Transfer // a lane or a mask, to or from a general register
	Branch
	NumClasses
)

// ClassOf returns the class of an operation that computes a value lane by lane.
func ClassOf(op ir.Op) Class {
	switch op {
	case ir.Mul, ir.MulHiS, ir.MulHiU:
		return Multiply
	case ir.DivS, ir.DivU, ir.RemS, ir.RemU, ir.DivWide, ir.RemWide:
		return Divide
	case ir.FDiv, ir.FSqrt:
		return FloatDivide
	case ir.FAdd, ir.FSub, ir.FMul, ir.FMA, ir.FFloor, ir.FCeil, ir.FTrunc, ir.FRoundEven,
		ir.SToF, ir.UToF, ir.FToS, ir.FToU, ir.FToSSat, ir.FToUSat, ir.FToF, ir.F16ToF32, ir.F32ToF16:
		return Float
	}
	return Simple
}

// Compresses reports whether one instruction compresses or expands lanes of so many bytes.
func (c *Costs) Compresses(laneBytes int64) bool {
	return c.CompressedBytes > 0 && laneBytes >= int64(c.CompressedBytes)
}

// Instructions returns how many op takes for a register of lanes of so many bytes.
func (c *Costs) Instructions(op ir.Op, laneBytes int) int {
	return max(c.Sequences[op][bits.Len(uint(laneBytes))-1], 1)
}
