// Package amd64 is the x86-64 back end.
package amd64

import (
	"maps"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/backend/mach"
	"github.com/lanes/lanes/gen/internal/backend/regalloc"
	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/internal/isa"
)

// AVX2 returns the target for AVX2 with FMA, F16C, BMI1, BMI2, LZCNT, POPCNT and PCLMULQDQ.
func AVX2() *target.Target { return avx2.target(isa.AVX2) }

// AVX512 returns the target that adds AVX-512 F, CD, BW, DQ and VL to AVX2.
func AVX512() *target.Target { return avx512.target(isa.AVX512) }

func (l *level) target(set isa.Level) *target.Target {
	return &target.Target{
		ISA: set.String(), Level: strings.ToUpper(set.String()), Arch: "amd64",
		VectorRegisters: l.vectorRegisters, MaskedTails: l.evex, MaskRegisters: l.evex,
		Features: l.features, Bundles: set.Bundles(), DotsBytes: l.dotsBytes(),
		With:        func(features isa.Features) *target.Target { return l.with(features).target(set) },
		IndexScales: []int64{1, 2, 4, 8}, FloatsAsBits: true, Costs: l.withBitCosts(l.withGFNI(either(l.evex, avx512Costs, avx2Costs))),
		Legalize: l.legalize, Lower: l.lower, Assemble: l.assemble, Keeper: keeper,
		Traits: target.Traits{
			VectorBytes: l.vectorBytes, FoldsLoads: true, CrossLaneWidenIsSlow: true, MultipliesBytes: true,
			MultiShifts: l.features.Has(isa.VBMI), Tables: l.tables(),
		},
	}
}

// level is one of the instruction sets.
type level struct {
	vectorBytes     int
	vectorRegisters int
	evex            bool // AVX-512: mask registers, and only instructions that reach all 32 vector registers
	features        isa.Features
	extensions      []string // as avo spells them
}

var avx2 = &level{
	vectorBytes:     32,
	vectorRegisters: 16,
	extensions:      []string{"CMOV", "MMX+", "SSE", "AVX", "AVX2", "FMA3", "F16C", "BMI", "BMI2", "LZCNT", "POPCNT", "PCLMULQDQ"},
}

var avx512 = &level{
	vectorBytes:     64,
	vectorRegisters: 32,
	evex:            true,
	extensions:      append(slices.Clip(avx2.extensions), "AVX512F", "AVX512CD", "AVX512BW", "AVX512DQ", "AVX512VL"),
}

func (l *level) with(features isa.Features) *level {
	richer := *l
	richer.features |= features
	for _, extension := range isa.Extensions {
		if features.Has(extension.Feature) {
			richer.extensions = append(slices.Clip(richer.extensions), strings.ToUpper(extension.Setting))
		}
	}
	return &richer
}

func (l *level) dotsBytes() bool { return l.features.Has(either(l.evex, isa.VNNI, isa.AVXVNNI)) }

// needs returns the features that f has a use for, if its instructions are of some extensions.
func (l *level) needs(f *ir.Func, extensions map[string]bool) (needed isa.Features) {
	for _, extension := range isa.Extensions {
		if extensions[strings.ToUpper(extension.Setting)] {
			needed |= extension.Feature
		}
	}
	if l.evex && f.Body.Has(isCarryless) { // even on XMM registers, since it may have one of the upper 16
		needed |= l.features & isa.VPCLMULQDQ
	}
	if f.Body.Has(isPlainGather) || f.Body.Has(isTuned) {
		needed |= l.features & isa.FastGather
	}
	return needed
}

// machine is a level, and what has been learnt of its instructions while compiling fn.
type machine struct {
	*level
	fn     *mach.Func
	forms  map[signature]*form
	traits map[string]traits

	vexOnly bool // some instruction reaches only the first 16 vector registers
}

func newMachine(l *level) *machine {
	return &machine{level: l, forms: map[signature]*form{}, traits: map[string]traits{}}
}

// generalOrder leaves out SP and BP, and has last the registers that some instructions insist on.
var generalOrder = []int{3, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 1, 2, 0}

// Registers implements regalloc.Machine.
func (m *machine) Registers(c mach.Class) []mach.Reg {
	switch c {
	case mach.General:
		return slices.DeleteFunc(mach.PhysicalList(c, generalOrder...), func(r mach.Reg) bool { return r == alignedBase && m.fn.Frame.Align > 0 })
	case mach.Vector:
		return mach.PhysicalRange(c, 0, either(m.vexOnly, avx2.vectorRegisters, m.vectorRegisters))
	}
	return mach.PhysicalRange(c, 1, 8) // K0 cannot mask
}

// alignedBase points to the aligned part of the frame, if there is one.
var alignedBase = mach.Physical(mach.General, 15)

func (m *machine) compile(f *ir.Func, align int) {
	b := mach.NewBuilder()
	m.fn, b.Frame.Align, b.FloatsAsBits = b.Func, align, true
	shareAddresses(b.Lower(f, &selector{b, m, findWideProducts(f), map[division]halfUsed{}, nil}))
	regalloc.Allocate(m.fn, m)
}

// loopsOverFrame reports whether a loop moves wide vectors to or from the frame,
// where they would often straddle two cache lines.
func loopsOverFrame(f *mach.Func) bool {
	return slices.ContainsFunc(f.Blocks, func(block *mach.Block) bool {
		return block.Loop != nil && block.Cold == 0 && slices.ContainsFunc(block.Instrs, func(in *mach.Instr) bool {
			return isWide(in) && slices.ContainsFunc(in.Operands, func(o mach.Operand) bool { return o.Area >= mach.Slots })
		})
	})
}

func (l *level) assemble(f *ir.Func, link target.Link) (code *target.Code, err error) {
	defer ir.Catch(&err)
	m := newMachine(l)
	m.vexOnly = l.multipliesByBlocks(f)
	m.compile(f, 0)
	if loopsOverFrame(m.fn) {
		m.compile(f, l.vectorBytes)
	}
	fn := m.fn
	dropRetests(fn)
	fn.Frame.Late, fn.Unrolls = fn.Frame.MayBeLate(), f.Kernel == nil
	p := newPrinter(m, link)
	p.alignFrame()
	fn.Print(p, link.Line)
	code = &target.Code{
		Data: p.data, Macros: p.macros, Keeps: fn.Keeps, Sites: fn.Sites(),
		Roots: fn.Frame.Roots, Spills: fn.Spills(), Extensions: slices.Sorted(maps.Keys(p.needs)), Needs: l.needs(f, p.needs),
	}
	body, err := p.body()
	code.Text = fn.Header(link.Symbol) + body
	return code, err
}
