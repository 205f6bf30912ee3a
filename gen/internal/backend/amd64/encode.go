package amd64

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	avo "github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/lanes/lanes/gen/internal/backend/mach"
)

// Instructions that Go's assembler lacks are encoded here, and printed as macros for their bytes. The arguments are
// in Go's order, with vector registers by number:
//
//	VDPBF16PS_Z(1, 2, 3)                          VDPBF16PS Z1, Z2, Z3
//	VDPBF16PS_BCST_Z_AT8X(64, rBX, rCX, 4, 2, 3)  VDPBF16PS.BCST 64(BX)(CX*4), Z2, Z3

// encoding describes an instruction of the opcode map 0F38 with W clear, which takes (register or memory, register, register).
type encoding struct {
	extension string // as avo would spell it
	evex      bool   // it has no VEX form; with .BCST it repeats 4 bytes
	prefix    uint32 // the field pp
	opcode    uint32
}

const prefix66, prefixF3 = 1, 2

// vexSuffix marks the VEX form of an instruction of which Go's assembler has only the EVEX one.
const vexSuffix = ".VEX"

var encodings = map[string]encoding{
	"VPDPBUSD" + vexSuffix: {"AVXVNNI", false, prefix66, 0x50},
	"VPDPWSSD" + vexSuffix: {"AVXVNNI", false, prefix66, 0x52},
	"VDPBF16PS":            {"AVX512BF16", true, prefixF3, 0x52},
	"VDPBF16PS.BCST":       {"AVX512BF16", true, prefixF3, 0x52},
}

func isEncoded(name string) bool { return encodings[name].extension != "" }

// needsLinker reports whether o is an address that a macro cannot spell as bytes.
func needsLinker(o mach.Operand) bool { return o.Kind == mach.Memory && o.Area == mach.Pool }

// constructEncoded is construct for an instruction of the table.
func constructEncoded(name string, ops []operand.Op) *avo.Instruction {
	e := encodings[name]
	for _, isVector := range []func(operand.Op) bool{operand.IsXMM, operand.IsYMM, operand.IsZMM}[:either(e.evex, 3, 2)] {
		if len(ops) == 3 && isVector(ops[1]) && isVector(ops[2]) &&
			(operand.IsM(ops[0]) || isVector(ops[0]) && !strings.HasSuffix(name, ".BCST")) {
			return &avo.Instruction{ISA: []string{e.extension}}
		}
	}
	return nil
}

// source is what the first operand gives to a macro.
type source struct {
	suffix, syntax string
	params, args   []string
	high           string // its inverted bits in the prefix
	mod            uint32 // of the ModRM byte
	rest           string // from the end of the ModRM byte's expression on
}

func (p *printer) encoded(name string, ops ...operand.Op) {
	e, size := encodings[name], int(ops[2].(reg.Register).Size())
	length := uint32(slices.Index([]int{16, 32, 64}, size))
	letter, broadcast := "XYZ"[length:length+1], strings.HasSuffix(name, ".BCST")
	from := source{
		syntax: letter + "m", params: []string{"m"}, args: []string{number(ops[0])},
		high: " ^ (m>>3)<<13", mod: 0xc0, rest: " + (m&7))",
	}
	if at, ok := ops[0].(operand.Mem); ok {
		// EVEX counts a short displacement in units of what is read.
		from = p.memorySource(at, either(e.evex, either(broadcast, 4, size), 1))
	}
	// The prefix has the upper bits of each register's number, inverted.
	prefix := fmt.Sprintf("LONG $(%#08x ^ (d>>3)<<15 ^ v<<19%s)", 0x78e2c4|e.prefix<<16|length<<18|e.opcode<<24, from.high)
	if e.evex {
		prefix = fmt.Sprintf("LONG $(%#08x ^ (d&8)<<12 ^ (d&16)<<8 ^ (v&15)<<19 ^ (v&16)<<23%s); BYTE $%#x",
			0x087cf262|e.prefix<<16|length<<29|either[uint32](broadcast, 1<<28, 0), from.high, e.opcode)
	}
	macro := strings.ReplaceAll(name, ".", "_") + "_" + letter + from.suffix
	p.macro(macro, fmt.Sprintf("#define %s(%s, v, d) %s; BYTE $(%#02x + (d&7)<<3%s // %s %s, %sv, %[8]sd\n",
		macro, strings.Join(from.params, ", "), prefix, from.mod, from.rest, strings.TrimSuffix(name, vexSuffix), from.syntax, letter),
		append(from.args, number(ops[1]), number(ops[2]))...)
}

// memorySource always has a SIB byte, with which no base is special.
func (p *printer) memorySource(at operand.Mem, unit int) source {
	const withSIB, noIndex = 4, 4
	from := source{
		suffix: "_AT32", syntax: "off(base)", params: []string{"off", "base"}, args: []string{fmt.Sprint(at.Disp), p.generalName(at.Base)},
		high: " ^ (base>>3)<<13", mod: 0x80 | withSIB,
	}
	displacement, index := "LONG $(off)", fmt.Sprintf("%#x", noIndex<<3)
	if 0 <= at.Disp && at.Disp < 128*unit && at.Disp%unit == 0 { // Go's assembler divides no negative number
		from.suffix, from.mod, displacement = "_AT8", 0x40|withSIB, fmt.Sprintf("BYTE $(off/%d)", unit)
	}
	if at.Index != nil {
		from.suffix, from.syntax, from.high = from.suffix+"X", from.syntax+"(index*scale)", from.high+" ^ (index>>3)<<14"
		from.params, from.args = append(from.params, "index", "scale"), append(from.args, p.generalName(at.Index), fmt.Sprint(at.Scale))
		index = "(scale/2 - scale/8)<<6 + (index&7)<<3" // the logarithm of 1, 2, 4 or 8
	}
	from.rest = fmt.Sprintf("); BYTE $(%s + (base&7)); %s", index, displacement)
	return from
}

// generalName returns a macro for the number of r.
func (p *printer) generalName(r reg.Register) string {
	name := "r" + strings.TrimPrefix(r.Asm(), "R")
	p.macros[name] = fmt.Sprintf("#define %s %s\n", name, cmp.Or(number(r), number(reg.RSP)))
	return name
}

// number returns the hardware's number for a register, and nothing for memory or for avo's stack pointer.
func number(o operand.Op) string {
	if r, ok := o.(reg.Physical); ok && r.Kind() != reg.KindPseudo {
		return fmt.Sprint(int(r.PhysicalIndex()))
	}
	return ""
}
