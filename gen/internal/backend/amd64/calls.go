package amd64

import (
	"fmt"
	"strings"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/lanes/lanes/gen/internal/backend/mach"
	"github.com/lanes/lanes/gen/internal/backend/target"
)

// The calls of Go code. Where the frame is Late, each makes one as Go's own prologue would, frame pointer included,
// so the runtime sees no difference. The last ADJSP of PANIC never runs, but the assembler follows SP from line to line.
const (
	panicMacro = `// PANIC raises the panic of a site, in a function without a frame.
#define PANIC(site, a, b) \
	PUSHQ BP \
	MOVQ SP, BP \
	PUSHQ b \
	PUSHQ a \
	PUSHQ $site \
	VZEROUPPER \
	CALL ·%s(SB) \
	UNDEF \
	ADJSP $-32
`
	panicInFrameMacro = `// PANIC_IN_FRAME raises the panic of a site.
#define PANIC_IN_FRAME(site, a, b) \
	MOVQ $site, (SP) \
	PUSHQ a \
	POPQ 8(SP) \
	PUSHQ b \
	POPQ 16(SP) \
	VZEROUPPER \
	CALL ·%s(SB) \
	UNDEF
`
	yieldMacro = `// YIELD calls a routine, in a function without a frame.
#define YIELD(routine) \
	PUSHQ BP \
	MOVQ SP, BP \
	CALL routine \
	POPQ BP
`
)

func (p *printer) macro(name, definition string, args ...string) {
	p.macros[name] = definition
	p.raw(name + "(" + strings.Join(args, ", ") + ")")
}

func (p *printer) panic(in *mach.Instr) {
	name, definition := "PANIC", panicMacro
	if !p.fn.Frame.Late {
		name, definition = "PANIC_IN_FRAME", panicInFrameMacro
	}
	word := func(i int) string { return p.operand(in.Operands[i], reg.RAX).Asm() }
	p.macro(name, fmt.Sprintf(definition, p.link.Panic), fmt.Sprint(in.Operands[0].Imm), word(1), word(2))
}

func (p *printer) yield(in *mach.Instr) {
	routine := p.fn.Keeper(in, p.link).Symbol()
	if p.fn.Frame.Late && !p.opened {
		p.macro("YIELD", yieldMacro, routine)
	} else {
		p.raw("CALL", operand.LabelRef(routine))
	}
	p.alignFrame()
}

// lateFrame makes or removes the frame.
func (p *printer) lateFrame(open bool) {
	p.opened = open
	switch size := decimal(p.fn.Frame.Size()); {
	case !p.fn.Frame.Late:
	case open:
		p.raw("PUSHQ", reg.RBP)
		p.raw("MOVQ", reg.RSP, reg.RBP)
		p.raw("ADJSP", size)
	default:
		p.raw("ADJSP", -size)
		p.raw("POPQ", reg.RBP)
	}
}

// DeadCall implements mach.Printer.
func (p *printer) DeadCall() {
	p.callYield()
	p.raw("RET")
}

func (p *printer) callYield() { p.raw("CALL", operand.LabelRef("·"+p.link.Yield+"(SB)")) }

// keeper serves both levels: only AVX-512 code calls one that keeps 64 bytes.
func keeper(k target.Keeper, kept target.Registers) string {
	m := newMachine(avx512)
	fn, save, restore := mach.NewKeeper(k, kept, 0)
	m.fn = fn
	p := newPrinter(m, target.Link{Yield: k.Yield})
	mach.PrintAll(p, save)
	p.emit("VZEROUPPER")
	p.callYield()
	mach.PrintAll(p, restore)
	p.raw("RET")
	body, err := p.body()
	if err != nil {
		panic(err) // avo fails only on a section that it does not know
	}
	return fn.KeeperHeader(k) + body
}
