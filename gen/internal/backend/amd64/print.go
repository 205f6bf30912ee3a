package amd64

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	avo "github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	avoprinter "github.com/mmcloughlin/avo/printer"
	"github.com/mmcloughlin/avo/reg"

	"github.com/lanes/lanes/gen/internal/backend/mach"
	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/ir"
)

// printer turns allocated instructions into avo's. None of avo's passes runs: they would drop a MOVL that zero-extends.
type printer struct {
	*machine
	link  target.Link
	nodes []avo.Node
	data  map[string][]byte
	needs map[string]bool      // the features of the instructions so far
	wide  map[*mach.Instr]bool // those that may find upper halves in use

	macros map[string]string
	opened bool // a Late frame is there
}

func newPrinter(m *machine, link target.Link) *printer {
	return &printer{
		machine: m, link: link, wide: afterWide(m.fn),
		data: map[string][]byte{}, needs: map[string]bool{}, macros: map[string]string{},
	}
}

// decimal is an immediate, which avo would print in padded hexadecimal.
type decimal int64

func (d decimal) Asm() string { return fmt.Sprintf("$%d", int64(d)) }

// afterWide returns the instructions of the blocks that may run with upper halves in use.
func afterWide(f *mach.Func) map[*mach.Instr]bool {
	wide := slices.DeleteFunc(slices.Clone(f.Blocks), func(block *mach.Block) bool { return !slices.ContainsFunc(block.Instrs, isWide) })
	instrs := map[*mach.Instr]bool{}
	for block := range mach.Onward(wide...) {
		for _, in := range block.Instrs {
			instrs[in] = true
		}
	}
	return instrs
}

func isWide(in *mach.Instr) bool {
	return slices.ContainsFunc(in.Operands, func(o mach.Operand) bool { return o.Kind == mach.Register && o.Size > 16 })
}

func (p *printer) alignFrame() {
	if frame, base := &p.fn.Frame, mach.In(alignedBase, 8); frame.Align > 0 {
		p.emit("LEAQ", mach.At(mach.Outgoing, frame.Unaligned(), 0), base)
		p.emit("ANDQ", mach.Imm(int64(-frame.Align)), base)
	}
}

var padding = regexp.MustCompile(`(?m)^(\t[A-Z][\w.]*) +`)

// body returns the instructions without the padding, blank lines and offsets of 0 that avo adds.
func (p *printer) body() (string, error) {
	file, fn := avo.NewFile(), avo.NewFunction(p.link.Symbol)
	fn.Nodes = p.nodes
	file.AddSection(fn)
	printed, err := avoprinter.NewGoAsm(avoprinter.Config{}).Print(file)
	_, body, _ := strings.Cut(string(printed), "\nTEXT ")
	_, body, _ = strings.Cut(body, "\n")
	return padding.ReplaceAllString(strings.NewReplacer("\n\n", "\n", "<>+0(", "<>(").Replace(body), "$1 "), err
}

// raw adds what avo has no form for, or needs none.
func (p *printer) raw(name string, operands ...operand.Op) {
	p.nodes = append(p.nodes, &avo.Instruction{Opcode: name, Operands: operands})
}

func (p *printer) emit(name string, operands ...mach.Operand) {
	if unlocked, ok := strings.CutPrefix(name, lock); ok {
		p.raw("LOCK")
		name = unlocked
	}
	in := &mach.Instr{Op: name, Operands: slices.DeleteFunc(slices.Clone(operands), func(o mach.Operand) bool { return o.Hidden })}
	in = p.withBroadcast(in)
	form := p.formOf(in)
	if !p.has(form) {
		panic(ir.Errorf(0, "internal error: no instruction %s in this instruction set", p.describe(in)))
	}
	for _, feature := range form.features {
		p.needs[feature] = true
	}
	converted := make([]operand.Op, len(in.Operands))
	for i, o := range in.Operands {
		converted[i] = p.operand(o, form.samples[i])
	}
	either(isEncoded(in.Op), p.encoded, p.raw)(in.Op, converted...)
}

func (p *printer) operand(o mach.Operand, sample operand.Op) operand.Op {
	switch o.Kind {
	case mach.Immediate:
		return decimal(o.Imm)
	case mach.Register:
		return physical(o.Reg, int(sample.(reg.Register).Size()))
	}
	var at operand.Mem
	switch o.Area {
	case mach.Based:
		at = operand.Mem{Base: physical(o.Reg, 8), Disp: int(o.Imm)}
	case mach.Pool:
		p.data[o.Symbol] = p.fn.Pool[o.Symbol]
		at = operand.NewDataAddr(operand.NewStaticSymbol(o.Symbol), int(o.Imm))
	case mach.Argument:
		at = operand.NewParamAddr(o.Symbol, p.fn.Frame.Offset(o))
	default:
		at = operand.NewStackAddr(p.fn.Frame.Offset(o))
		if p.fn.Frame.IsAligned(o) {
			at.Base = physical(alignedBase, 8)
		}
	}
	if o.Index != 0 {
		at = at.Idx(physical(o.Index, max(o.IndexSize, 8)), uint8(o.Scale))
	}
	return at
}

// Instr implements mach.Printer.
func (p *printer) Instr(in *mach.Instr, rest []*mach.Instr) {
	switch in.Op {
	case mach.Move:
		p.move(in.Operands[0], in.Operands[1], rest)
	case mach.Return:
		if p.wide[in] { // the SSE instructions of Go code are slow while upper halves are in use
			p.emit("VZEROUPPER")
		}
		p.raw("RET")
	case mach.Panic:
		p.panic(in)
	case mach.OpenFrame, mach.CloseFrame:
		p.lateFrame(in.Op == mach.OpenFrame)
	case mach.Yield:
		p.yield(in)
	case mach.Detach, mach.Attach:
		p.emit(either(in.Op == mach.Detach, "SUBQ", "ADDQ"), in.Operands...)
	default:
		p.emit(in.Op, in.Operands...)
	}
}

// Jump implements mach.Printer.
func (p *printer) Jump(label string) { p.raw("JMP", operand.LabelRef(label)) }

// Branch implements mach.Printer.
func (p *printer) Branch(_ *mach.Instr, cond mach.Cond, label string) {
	switch cond {
	case floatNotEqual:
		p.Branch(nil, notEqual, label)
		p.Branch(nil, unordered, label)
	case floatEqual:
		p.Branch(nil, notEqual, "2(PC)")
		p.Branch(nil, ordered, label)
	default:
		p.raw("J"+condNames[cond], operand.LabelRef(label))
	}
}

// Poll implements mach.Printer.
func (p *printer) Poll(in *mach.Instr, label string) {
	p.emit("SUBQ", in.Operands...)
	p.Branch(nil, less, label)
}

// Label implements mach.Printer.
func (p *printer) Label(name string) { p.nodes = append(p.nodes, avo.Label(name)) }

// Align implements mach.Printer. It goes before the labels of empty blocks,
// since Go's assembler may never finish a function that jumps to a PCALIGN.
func (p *printer) Align() {
	at := len(p.nodes)
	for ; at > 0; at-- {
		if _, isInstruction := p.nodes[at-1].(*avo.Instruction); isInstruction {
			break
		}
	}
	labels := slices.Clone(p.nodes[at:])
	p.nodes = p.nodes[:at]
	p.raw("PCALIGN", decimal(32))
	p.nodes = append(p.nodes, labels...)
}

// Comment implements mach.Printer.
func (p *printer) Comment(text string) { p.nodes = append(p.nodes, avo.NewComment(text)) }
