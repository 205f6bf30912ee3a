package arm64

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/lanes/lanes/gen/internal/backend/mach"
	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/internal/isa"
)

// printer implements mach.Printer.
type printer struct {
	*mach.Func
	link target.Link
	text strings.Builder
	data map[string][]byte

	macros map[string]string
	needs  isa.Features
}

// beyondARMv8 has the feature of each instruction that not every CPU has.
var beyondARMv8 = map[string]isa.Features{"pmull/quad": isa.PMULL, "sdot": isa.DotProd, "udot": isa.DotProd, "usdot": isa.I8MM}

func newPrinter(fn *mach.Func, link target.Link) *printer {
	return &printer{Func: fn, link: link, data: map[string][]byte{}, macros: map[string]string{}}
}

var (
	temp   = mach.In(mach.Physical(mach.General, 16), 8)
	status = mach.In(mach.Physical(mach.General, 17), 8)
)

// named returns an operand that is printed as it is.
func named(text string) mach.Operand { return mach.Operand{Kind: mach.Immediate, Symbol: text} }

func (p *printer) emit(name string, operands ...mach.Operand) {
	if strings.Contains(name, ".") {
		mnemonic, _, _ := strings.Cut(name, ".")
		p.needs |= beyondARMv8[mnemonic]
		m := encode(name, operands)
		p.macro(m.name, m.definition, m.args...)
		return
	}
	if name == vectorMoves[vectorBytes] {
		operands = []mach.Operand{p.withinReach(operands[0]), p.withinReach(operands[1])}
	}
	p.text.WriteString("\t" + name)
	for i, o := range operands {
		p.text.WriteString(choose(i == 0, " ", ", ") + p.operand(o))
	}
	p.text.WriteString("\n")
}

// withinReach returns an operand of FMOVQ, after putting its address in temp if Go 1.21 cannot assemble its offset.
// Later assemblers add an instruction for such an offset too.
func (p *printer) withinReach(o mach.Operand) mach.Operand {
	if o.Kind != mach.Memory || o.Area == mach.Pool || o.Area == mach.Argument {
		return o
	}
	offset := int(o.Imm)
	if o.Area != mach.Based {
		offset = p.frameOffset(o)
	}
	if -256 <= offset && offset < 256 || 0 < offset && offset < 1<<23 && offset%vectorBytes == 0 {
		return o
	}
	o.Kind = mach.Address
	p.emit("MOVD", o, temp)
	return mach.Through(temp)
}

func (p *printer) macro(name, definition string, args ...string) {
	p.macros[name] = definition
	fmt.Fprintf(&p.text, "\t%s(%s)\n", name, strings.Join(args, ", "))
}

func registerName(r mach.Reg) string {
	return fmt.Sprint(choose(r.Class() == mach.General, "R", "F"), r.Number())
}

func (p *printer) operand(o mach.Operand) string {
	switch {
	case o.Kind == mach.Register:
		return registerName(o.Reg) + o.Symbol // a shift or an extension
	case o.Kind == mach.Immediate:
		return choose(o.Symbol != "", o.Symbol, fmt.Sprint("$", o.Imm))
	case o.Kind == mach.Address:
		o.Kind = mach.Memory
		return "$" + p.operand(o)
	case o.Area == mach.Pool:
		p.data[o.Symbol] = p.Pool[o.Symbol]
		return o.Symbol + "<>" + choose(o.Imm != 0, fmt.Sprintf("%+d", o.Imm), "") + "(SB)"
	case o.Area == mach.Argument:
		return fmt.Sprintf("%s+%d(FP)", o.Symbol, p.Frame.Offset(o))
	case o.Area != mach.Based:
		return fmt.Sprintf("%d(RSP)", p.frameOffset(o))
	case o.Index != 0:
		return fmt.Sprintf("(%s)(%s%s)", registerName(o.Reg), registerName(o.Index), choose(o.Scale > 1, fmt.Sprint("<<", log2(o.Scale)), ""))
	}
	return fmt.Sprintf("%s(%s)", choose(o.Imm != 0, fmt.Sprint(o.Imm), ""), registerName(o.Reg))
}

// frameOffset skips the link register, which is saved at RSP. RSP is a multiple of 16.
func (p *printer) frameOffset(o mach.Operand) int {
	if p.Frame.IsAligned(o) {
		return (8+p.Frame.Unaligned())&^(vectorBytes-1) + p.Frame.Offset(o)
	}
	return 8 + p.Frame.Offset(o)
}

func (p *printer) Instr(in *mach.Instr, _ []*mach.Instr) {
	o := in.Operands
	pair := func(x, y mach.Operand) mach.Operand { return named("(" + p.operand(x) + ", " + p.operand(y) + ")") }
	switch in.Op {
	case mach.Move:
		p.move(o[0], o[1])
	case mach.OpenFrame, mach.CloseFrame: // the frame is never late
	case mach.Return:
		p.emit("RET")
	case mach.Panic:
		p.macro("PANIC", fmt.Sprintf(panicMacro, p.link.Panic), fmt.Sprint(o[0].Imm), p.operand(o[1]), p.operand(o[2]))
	case mach.Yield:
		p.emit("CALL " + p.Keeper(in, p.link).Symbol())
	case mach.Detach, mach.Attach:
		root := choose(o[0].Kind == mach.Register, o[0], status)
		p.move(o[0], root)
		pointer := choose(o[1].Kind == mach.Register, o[1], temp)
		p.move(o[1], pointer)
		p.emit(choose(in.Op == mach.Detach, "SUB", "ADD"), root, pointer)
		p.move(pointer, o[1])
	case loadPair:
		p.emit(in.Op, o[0], pair(o[1], o[2]))
	case storePair:
		p.emit(in.Op, pair(o[1], o[2]), o[0])
	case exclusiveUpdate, exclusiveSwap:
		p.exclusive(in)
	default:
		p.emit(in.Op, o...)
	}
}

var (
	integerLoads  = map[int]string{1: "MOVBU", 2: "MOVHU", 4: "MOVWU", 8: "MOVD"}
	integerStores = map[int]string{1: "MOVB", 2: "MOVH", 4: "MOVW", 8: "MOVD"}
	vectorMoves   = map[int]string{4: "FMOVS", 8: "FMOVD", 16: "FMOVQ"}
)

func allBytes(o mach.Operand) mach.Operand { return named(fmt.Sprintf("V%d.B16", o.Reg.Number())) }

func isVector(o mach.Operand) bool { return o.Kind == mach.Register && o.Reg.Class() == mach.Vector }

func (p *printer) move(from, to mach.Operand) {
	switch {
	case from.Kind == mach.Register && to.Kind == mach.Register && from.Reg == to.Reg:
	case isVector(from) && isVector(to):
		p.emit("VMOV", allBytes(from), allBytes(to))
	case isVector(from):
		p.emit(vectorMoves[to.Size], from, to)
	case isVector(to) && from.Area == mach.Pool:
		p.constant(from, to)
	case isVector(to):
		p.emit(vectorMoves[from.Size], from, to)
	case to.Kind == mach.Memory && from.Kind == mach.Immediate && from.Imm == 0 && from.Symbol == "":
		p.emit(integerStores[to.Size], named("ZR"), to)
	case to.Kind == mach.Memory && from.Kind == mach.Immediate:
		p.emit("MOVD", from, temp)
		p.emit(integerStores[to.Size], temp, to)
	case to.Kind == mach.Memory:
		p.emit(integerStores[to.Size], from, to)
	case from.Kind == mach.Memory:
		p.emit(integerLoads[from.Size], from, to)
	default:
		p.emit("MOVD", from, to)
	}
}

func (p *printer) constant(from, to mach.Operand) {
	switch data := p.Pool[from.Symbol]; {
	case bytes.Count(data, data[:1]) == len(data):
		p.emit("VMOVI", mach.Imm(int64(data[0])), allBytes(to))
	case bytes.Count(data[8:], []byte{0}) == 8:
		p.emit("FMOVD", from, to)
	default:
		from.Kind = mach.Address
		p.emit("MOVD", from, temp)
		p.emit("FMOVQ", mach.Through(temp), to)
	}
}

func (p *printer) Jump(label string) { p.emit("B", named(label)) }

func (p *printer) Branch(in *mach.Instr, cond mach.Cond, label string) {
	p.emit(choose(cond < isZero, "B", "")+condNames[cond], append(in.Operands[:len(in.Operands):len(in.Operands)], named(label))...)
}

func (p *printer) Poll(in *mach.Instr, label string) {
	p.emit("SUBS", in.Operands...)
	p.emit("BLT", named(label))
}

func (p *printer) Label(name string)   { p.text.WriteString(name + ":\n") }
func (p *printer) Align()              { p.emit("PCALIGN", mach.Imm(16)) }
func (p *printer) Comment(text string) { p.text.WriteString("\t// " + text + "\n") }
