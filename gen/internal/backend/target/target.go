// Package target is what the shared pipeline knows of a CPU back end.
package target

import (
	"go/token"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/internal/isa"
)

// Target is one instruction set.
type Target struct {
	ISA   string // as package asm spells it: "avx2"
	Level string // the constant in asm/abi, and the suffix of symbols: "AVX2"
	Arch  string // GOARCH

	VectorRegisters int
	// MaskedTails reports whether masked loads and stores of every width cost about as much as plain ones.
	MaskedTails bool
	// MaskRegisters reports whether a mask is one bit for each lane, which a general register can take in one move.
	MaskRegisters bool
	// Features is what the code may count on. With returns the same target with those of one of its Bundles.
	Features isa.Features
	Bundles  []isa.Bundle
	With     func(isa.Features) *Target
	// DotsBytes reports whether one instruction sums four products of bytes.
	DotsBytes bool
	// FloatsAsBits reports whether a float result is stored and read as an integer. AMD's cores forward that
	// at no cost, where the load of a float holds up every later load until the result is ready: 5 ns after a sum.
	FloatsAsBits bool
	// IndexScales lists the s for which vector accesses have a free base + index*s + displacement form.
	IndexScales []int64
	Traits
	Costs *Costs

	// Legalize rewrites vectors of any length into the types and operations that the target has. It makes no Native.
	// Its input has no Span, Map, Check, marked loop or work-item operation.
	Legalize func(*ir.Func) *ir.Func
	// Lower turns the operations that Legalize left into those that Assemble takes.
	Lower func(*ir.Func) *ir.Func
	// Assemble selects instructions and registers. It keeps the order of operations that it is given.
	Assemble func(*ir.Func, Link) (*Code, error)
	// Keeper returns the text of one.
	Keeper func(Keeper, Registers) string
}

// Traits decide between forms of an expression that cost the same on paper.
type Traits struct {
	VectorBytes          int  // 0 if there are no vector registers
	FoldsLoads           bool // arithmetic may take one operand from memory
	SlowMaskBits         bool // a mask's bits take several instructions, so the parts of a mask should share them
	CrossLaneWidenIsSlow bool // widening and narrowing in order are shuffles across the register, which few units do
	MultipliesBytes      bool // one instruction adds adjacent products of unsigned and signed bytes, if 16 bits hold the sums
	MultiShifts          bool // it has ir.MultiShift
	Tables               Tables
}

// Link names the Go functions around one assembly function, all in the user's package.
type Link struct {
	Symbol string // func(params..., roots... unsafe.Pointer) (results...)
	Panic  string // func(site, a, b int)
	Yield  string // func(), or for a kernel func(frame unsafe.Pointer)
	// Line returns the comment for a source position, such as "sum += x", or "".
	Line func(token.Pos) string
}

// Code is one assembled function.
type Code struct {
	Text string // from TEXT to the last instruction; its arguments are named p0, p1, ..., its results r0, r1, ...
	// Data holds the read-only symbols that Text refers to as NAME<>(SB).
	// A name is derived from the content, so functions in one file share them.
	Data map[string][]byte
	// Macros holds the definitions of those that Text uses, by name, and Keeps the routines that it calls. See Target.Support.
	Macros map[string]string
	Keeps  map[Keeper]Registers
	// Sites lists the panics that the code may raise.
	Sites []int
	// Roots counts the unsafe.Pointer arguments that follow the function's own. The twin passes nil;
	// the code keeps the pointers that it loads or chooses there, where the collector sees them.
	Roots int
	// Spills counts the spill and reload instructions in each loop, by the loop's position.
	Spills map[token.Pos]int
	// Extensions lists those that the instructions need, as avo spells them.
	Extensions []string
	// Needs is the features that the code has a use for. Code that needs none suits the whole level.
	Needs isa.Features
}

// PoorestWith returns the first of t's bundles that has some features.
func (t *Target) PoorestWith(features isa.Features) isa.Bundle {
	return t.Bundles[slices.IndexFunc(t.Bundles, func(b isa.Bundle) bool { return b.Features.Has(features) })]
}
