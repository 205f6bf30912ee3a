package ptx

import (
	"fmt"
	"go/token"
	"strconv"
	"strings"
	"unsafe"

	"github.com/lanes/lanes/gen/internal/analysis/ranges"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/internal/gpuframe"
)

// preamble names the oldest GPUs whose threads can leave a barrier's group, and the first PTX version for them
// that has every instruction used here.
const preamble = ".version 6.3\n.target sm_70\n.address_size 64\n"

// class is a set of registers.
type class uint8

const (
	predicates class = iota
	words
	doubles
	classes
)

var classNames = [classes]struct{ prefix, typ string }{{"%p", "pred"}, {"%r", "b32"}, {"%d", "b64"}}

func classOf(k ir.Kind) class {
	switch {
	case k == ir.Bool:
		return predicates
	case k.Bits() == 64:
		return doubles
	}
	return words
}

// typed returns the type of an instruction on the register of a k. Letter is b, s or u; floats have their own.
func typed(letter byte, k ir.Kind) string {
	if k.IsFloat() {
		letter = 'f'
	}
	if k == ir.Bool {
		return "pred"
	}
	return string(letter) + strconv.Itoa(max(k.Bits(), 32))
}

type printer struct {
	f      *ir.Func
	ranges *ranges.Analysis
	uses   []int

	globals, locals, body, faults strings.Builder

	registers [classes]int
	labels    int
	operands  map[*ir.Value][]string // a register or a constant for each lane
	lows      map[*ir.Value]string   // the word that an I64 was extended from
	homes     map[*ir.Value]home     // of pointers whose state space is known
	addressed map[*ir.Value]bool
	exits     map[*ir.Value]string // the label after each loop

	failArgs string
	line     func(token.Pos) string
	lastLine string
}

func printKernel(f *ir.Func, params []Param, line func(token.Pos) string) *Kernel {
	p := &printer{
		f: f, ranges: ranges.Analyze(f), uses: f.Uses(), line: line, operands: map[*ir.Value][]string{},
		lows: map[*ir.Value]string{}, homes: map[*ir.Value]home{}, exits: map[*ir.Value]string{},
	}
	_, p.addressed = pointerUses(f)
	passed, offsets, size := passings(f, params)
	for i, param := range f.Body.Params {
		p.receive(param, passed[i], home{"param", "args", int64(offsets[i])})
	}
	if f.Body.Has(ir.Check.Is) {
		p.prepareFaults()
	}
	p.region(f.Body)
	p.emit("ret")
	p.body.WriteString(p.faults.String())
	shared := p.sharedOffset(dynamicField)
	return &Kernel{Text: p.module(size), SharedBytes: int(shared), Passed: passed}
}

func (p *printer) module(argBytes int) string {
	var s strings.Builder
	fmt.Fprintf(&s, "%s\n.extern .shared .align %d .b8 group[];\n%s\n", preamble, gpuframe.SharedAlign, &p.globals)
	fmt.Fprintf(&s, ".visible .entry %s(.param .align 8 .b8 header[%d]", gpuframe.Entry, unsafe.Sizeof(gpuframe.Header{}))
	if argBytes > 0 {
		fmt.Fprintf(&s, ", .param .align %d .b8 args[%d]", gpuframe.ArgAlign, argBytes)
	}
	s.WriteString(")\n" + gpuframe.Prologue())
	for c, names := range classNames {
		fmt.Fprintf(&s, "\t.reg .%s %s<%d>;\n", names.typ, names.prefix, p.registers[c]+1)
	}
	fmt.Fprintf(&s, "%s%s}\n", &p.locals, &p.body)
	return s.String()
}

func (p *printer) emit(instruction string, operands ...string) {
	p.body.WriteString("\t" + strings.TrimSpace(instruction+" "+strings.Join(operands, ", ")) + ";\n")
}

func (p *printer) register(k ir.Kind) string {
	c := classOf(k)
	p.registers[c]++
	return classNames[c].prefix + strconv.Itoa(p.registers[c])
}

// compute emits an instruction that writes a new register for a k, and returns that.
func (p *printer) compute(k ir.Kind, instruction string, operands ...string) string {
	result := p.register(k)
	p.emit(instruction, append([]string{result}, operands...)...)
	return result
}

func (p *printer) label() string {
	p.labels++
	return "L" + strconv.Itoa(p.labels)
}

func (p *printer) mark(label string) { p.body.WriteString(label + ":\n") }

func (p *printer) of(v *ir.Value) string { return p.operands[v][0] }

func (p *printer) all(values []*ir.Value) []string {
	operands := make([]string, len(values))
	for i, v := range values {
		operands[i] = p.of(v)
	}
	return operands
}

func (p *printer) set(v *ir.Value, operands ...string) { p.operands[v] = operands }

// low returns the low word of an integer.
func (p *printer) low(v *ir.Value) string {
	switch bits, isConst := v.Bits(); {
	case isConst:
		return p.constant(ir.I32, ir.I32.Wrap(bits))
	case v.Type != i64:
		return p.of(v)
	case p.lows[v] != "":
		return p.lows[v]
	}
	return p.compute(ir.I32, "cvt.u32.u64", p.of(v))
}

func (p *printer) constant(k ir.Kind, bits uint64) string {
	switch k {
	case ir.Bool:
		return p.compute(k, "setp.ne.b32", strconv.FormatUint(bits, 10), "0")
	case ir.F32:
		return fmt.Sprintf("0f%08X", bits)
	case ir.F64:
		return fmt.Sprintf("0d%016X", bits)
	}
	if k.Size() < 4 || k.Signed(bits) > -1<<16 {
		return strconv.FormatInt(max(k, ir.I32).Signed(bits), 10)
	}
	return fmt.Sprintf("%#x", bits)
}

// printable keeps to ASCII, as PTX must, and to what a raw string of Go can hold.
func printable(r rune) rune {
	if r < ' ' || r > '~' || r == '`' {
		return '?'
	}
	return r
}

func (p *printer) region(r *ir.Region) {
	for _, v := range r.Ops {
		// Pure operations have been moved about, so their lines would only be noise.
		if line := p.line(v.Pos); line != "" && line != p.lastLine && !v.IsPure() {
			p.lastLine = line
			p.body.WriteString("\t// " + strings.Map(printable, line) + "\n")
		}
		p.operation(v)
	}
}

func (p *printer) operation(v *ir.Value) {
	switch v.Op {
	case ir.Const:
		for _, bits := range v.Table {
			p.operands[v] = append(p.operands[v], p.constant(v.Type.Kind, bits))
		}
	case ir.Extract:
		p.set(v, p.operands[v.Args[0]][v.Aux])
	case ir.Insert:
		p.operands[v] = append([]string(nil), p.operands[v.Args[0]]...)
		p.operands[v][v.Aux] = p.of(v.Args[1])
	case ir.Bitcast:
		p.set(v, p.of(v.Args[0]))
	case ir.If:
		p.branch(v)
	case ir.For, ir.Loop:
		p.loop(v)
	case ir.Exit:
		p.exit(v)
	case ir.Check:
		p.check(v)
	case ir.LocalID, ir.BoxField, ir.ArenaOffset, ir.Barrier, ir.Collective:
		p.itemOp(v)
	case ir.Alloca, ir.Data, ir.PtrAdd, ir.PtrDiff, ir.Addr:
		p.pointerOp(v)
	case ir.Load:
		p.load(v)
	case ir.Store:
		p.store(v)
	case ir.Atomic:
		p.atomic(v)
	default:
		p.set(v, p.arithmetic(v))
	}
}
