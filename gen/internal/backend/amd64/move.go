package amd64

import (
	"bytes"
	"math"
	"strings"

	"github.com/lanes/lanes/gen/internal/backend/mach"
)

// move prints a mach.Move, which must leave the flags alone if rest reads them.
func (p *printer) move(from, to mach.Operand, rest []*mach.Instr) {
	class := mach.General
	for _, o := range []mach.Operand{from, to} {
		if o.Kind == mach.Register {
			class = o.Reg.Class()
		}
	}
	switch {
	case from.Kind == mach.Register && to.Kind == mach.Register && from.Reg == to.Reg:
	case class == mach.Vector:
		p.moveVector(from, to)
	case class == mach.Mask:
		p.emit("KMOVQ", from, to)
	case to.Kind == mach.Memory:
		p.emit("MOV"+sizeSuffix[to.Size], from, to)
	case from.Kind == mach.Address:
		from.Kind = mach.Memory
		p.emit("LEAQ", from, to)
	case from.Kind == mach.Memory:
		p.emit(zeroExtensions[from.Size], from, to)
	case from.Kind == mach.Immediate:
		p.moveImmediate(from.Imm, to, rest)
	default:
		p.emit("MOVQ", from, to)
	}
}

func (p *printer) moveImmediate(x int64, to mach.Operand, rest []*mach.Instr) {
	switch {
	case x == 0 && !readsFlags(rest):
		p.emit("XORL", to, to)
	case x >= 0 && x <= math.MaxUint32:
		p.emit("MOVL", mach.Imm(int64(int32(x))), to)
	default:
		p.emit("MOVQ", mach.Imm(x), to)
	}
}

// readsFlags reports whether instrs may read the flags before they set them.
func readsFlags(instrs []*mach.Instr) bool {
	const lookahead = 256
	for i, in := range instrs {
		switch name := in.Op; {
		case name == mach.Move && i < lookahead:
		case i == lookahead, name == mach.Branch, hasPrefix(name, "SET", "CMOV", "ADC", "SBB"):
			return true
		case hasPrefix(name, "CMP", "TEST", "ADD", "SUB", "AND", "OR", "XOR", "NEG", "VUCOMI", "VPTEST", "VTEST", "KORTEST", "KTEST", lock):
			return strings.HasPrefix(name, "VPTESTM") || strings.HasPrefix(name, "VPTESTN")
		}
	}
	return false
}

func hasPrefix(name string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return false
}

func (p *printer) moveVector(from, to mach.Operand) {
	if from.Kind == mach.Register && to.Kind == mach.Register {
		size := min(from.Size, to.Size)
		p.emit("VMOVAPS", from.Sized(size), to.Sized(size))
		return
	}
	if from.Area == mach.Pool && p.makeUniform(p.fn.Pool[from.Symbol], to) {
		return
	}
	size := from.Size
	if to.Kind == mach.Memory {
		size = to.Size
	}
	name := map[int]string{4: "VMOVSS", 8: "VMOVSD"}[size]
	if name == "" {
		name = "VMOVUPS"
	}
	p.emit(name, from.Sized(size), to.Sized(size))
}

// makeUniform makes all zeros or all ones without memory, and reports whether it could.
func (p *printer) makeUniform(data []byte, to mach.Operand) bool {
	switch {
	case bytes.Count(data, []byte{0}) == len(data):
		to = to.Sized(16)
		p.emit("VXORPS", to, to, to)
	case bytes.Count(data, []byte{0xff}) == len(data) && len(data) <= 32 && to.Reg.Number() < 16:
		to = to.Sized(len(data))
		p.emit("VPCMPEQD", to, to, to)
	default:
		return false
	}
	return true
}
