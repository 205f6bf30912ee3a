// Package arm64 is the back end for ARMv8.0 with NEON.
package arm64

import (
	"math/bits"

	"github.com/lanes/lanes/gen/internal/backend/mach"
	"github.com/lanes/lanes/gen/internal/backend/regalloc"
	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/legalize"
	"github.com/lanes/lanes/internal/isa"
)

const (
	vectorBytes     = 16
	vectorRegisters = 32
)

// NEON returns the target.
func NEON() *target.Target { return level{}.target() }

// level is what the CPU has beyond ARMv8.0.
type level struct{ features isa.Features }

func (l level) target() *target.Target {
	return &target.Target{
		ISA: "neon", Level: "NEON", Arch: "arm64",
		VectorRegisters: vectorRegisters, IndexScales: []int64{1, 2, 4, 8, 16}, Costs: costs,
		Features: l.features, Bundles: isa.NEON.Bundles(), DotsBytes: l.features.Has(isa.DotProd),
		With:     func(features isa.Features) *target.Target { return level{features}.target() },
		Legalize: l.legalize, Lower: shareTransposes, Assemble: l.assemble, Keeper: keeper,
		Traits: target.Traits{VectorBytes: vectorBytes, SlowMaskBits: true, Tables: tables},
	}
}

// sumsFours reports whether v is for SDOT or UDOT.
func (l level) sumsFours(v *ir.Value) bool {
	return l.features.Has(isa.DotProd) && legalize.IsByteDot(v)
}

// mixesSigns reports whether USDOT could take v.
func (l level) mixesSigns(v *ir.Value) bool { return l.features.Has(isa.I8MM) && legalize.IsByteDot(v) }

func (l level) assemble(f *ir.Func, link target.Link) (_ *target.Code, err error) {
	defer ir.Catch(&err)
	f = shareAddresses(f)
	b := mach.NewBuilder()
	b.Frame.Align = vectorBytes
	fn := b.Lower(f, &selector{Builder: b, level: l, structures: findStructures(f)})
	for _, block := range fn.Blocks {
		pairAccesses(block)
	}
	regalloc.Allocate(fn, machine{})
	p := newPrinter(fn, link)
	fn.Print(p, link.Line)
	return &target.Code{
		Text: fn.Header(link.Symbol) + p.text.String(), Data: p.data, Macros: p.macros, Keeps: fn.Keeps, Sites: fn.Sites(),
		Roots: fn.Frame.Roots, Spills: fn.Spills(), Needs: p.needs,
	}, nil
}

// machine implements regalloc.Machine.
type machine struct{}

// Registers leaves R16 and R17 to the printer, R18 to the platform, R27 to the assembler, and R28 to R30 to Go.
func (machine) Registers(c mach.Class) []mach.Reg {
	switch c {
	case mach.General:
		return append(mach.PhysicalRange(c, 0, 16), mach.PhysicalRange(c, 19, 27)...)
	case mach.Vector:
		return mach.PhysicalRange(c, 0, vectorRegisters)
	}
	return nil
}

// Variants lets a bitwise select overwrite any one of its inputs.
func (machine) Variants(in *mach.Instr) []*mach.Instr {
	if in.Op != "bsl.16b" {
		return nil
	}
	return []*mach.Instr{in.Reordered("bit.16b", 2, 1, 0), in.Reordered("bif.16b", 1, 2, 0)}
}

func (machine) Folds(*mach.Instr, int, mach.Operand) bool { return false }

func log2(n int) int { return bits.Len(uint(n)) - 1 }

func choose[T any](cond bool, x, y T) T {
	if cond {
		return x
	}
	return y
}
