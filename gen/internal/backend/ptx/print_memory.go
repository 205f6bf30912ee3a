package ptx

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/lanes/lanes/gen/internal/ir"
)

// home is an address within a state space. A pointer that is chosen at run time has none, and is a generic address.
type home struct {
	space  string
	base   string // a symbol or a register
	offset int64
}

func (h home) operand(displacement int64) string {
	if h.offset+displacement == 0 {
		return "[" + h.base + "]"
	}
	return fmt.Sprintf("[%s+%d]", h.base, h.offset+displacement)
}

// instruction names an access to h.
func (h home) instruction(verb, typ string) string {
	if h.space == "" {
		return verb + "." + typ
	}
	return verb + "." + h.space + "." + typ
}

// homeOf returns where pointer v points.
func (p *printer) homeOf(v *ir.Value) home {
	if h, ok := p.homes[v]; ok {
		return h
	}
	return home{base: p.compute(ir.Ptr, "mov.b64", p.of(v))}
}

// settle gives a root its home, and its generic address if that is used.
func (p *printer) settle(root *ir.Value, h home) {
	p.homes[root] = h
	if !p.addressed[root] {
		return
	}
	address := p.compute(ir.Ptr, "cvta."+h.space+".u64", h.base)
	if h.offset != 0 {
		address = p.compute(ir.Ptr, "add.s64", address, strconv.FormatInt(h.offset, 10))
	}
	p.set(root, address)
}

// receive reads a parameter, which lies at slot.
func (p *printer) receive(param *ir.Value, how Passing, slot home) {
	switch {
	case how == Unused:
	case param.Type != ptr:
		p.set(param, p.read(param.Type, slot, 0)...)
	case how == ByValue:
		p.homes[param] = slot
	default:
		p.set(param, p.read(ptr, slot, 0)...)
		p.homes[param] = home{space: "global", base: p.compute(ir.Ptr, "cvta.to.global.u64", p.of(param))}
	}
}

func (p *printer) pointerOp(v *ir.Value) {
	name := v.Op.String() + strconv.Itoa(v.ID)
	switch v.Op {
	case ir.Alloca:
		fmt.Fprintf(&p.locals, "\t.local .align %d .b8 %s[%d];\n", widest, name, max(v.Aux, 1))
		p.settle(v, home{space: "local", base: name})
	case ir.Data:
		bytes := []string{"0"}
		for i, b := range v.Table {
			bytes = append(bytes[:i], strconv.FormatUint(b, 10))
		}
		fmt.Fprintf(&p.globals, ".global .align %d .b8 %s[%d] = {%s};\n", widest, name, len(bytes), strings.Join(bytes, ","))
		p.settle(v, home{space: "global", base: name})
	case ir.Addr:
		p.set(v, p.of(v.Args[0]))
	case ir.PtrDiff:
		p.set(v, p.compute(ir.I64, "sub.s64", p.all(v.Args)...))
	default:
		h, k, offset := p.homeOf(v.Args[0]), ir.I64, p.of(v.Args[1])
		if h.space == "shared" {
			k, offset = ir.I32, p.low(v.Args[1])
		}
		if !strings.HasPrefix(h.base, "%") {
			h.base = p.compute(k, "mov."+typed('u', k), h.base)
		}
		h.base = p.compute(k, "add."+typed('s', k), h.base, offset)
		p.homes[v] = h
	}
}

// inMemory returns the type of an instruction that loads or stores a t.
func inMemory(t ir.Type) string {
	typ := "u" + strconv.Itoa(8*t.Kind.Size())
	if t.Kind.IsFloat() {
		typ = typed('f', t.Kind)
	}
	if t.IsVector() {
		return fmt.Sprintf("v%d.%s", t.Lanes, typ)
	}
	return typ
}

func list(operands []string) string {
	if len(operands) == 1 {
		return operands[0]
	}
	return "{" + strings.Join(operands, ", ") + "}"
}

func (p *printer) read(t ir.Type, from home, displacement int64) []string {
	if t.Kind == ir.Bool {
		return []string{p.compute(ir.Bool, "setp.ne.b32", p.read(ir.I8.Scalar(), from, displacement)[0], "0")}
	}
	lanes := make([]string, t.Count())
	for i := range lanes {
		lanes[i] = p.register(t.Kind)
	}
	p.emit(from.instruction("ld", inMemory(t)), list(lanes), from.operand(displacement))
	return lanes
}

func (p *printer) load(v *ir.Value) { p.set(v, p.read(v.Type, p.homeOf(v.Args[0]), v.Aux)...) }

func (p *printer) store(v *ir.Value) {
	to, x := p.homeOf(v.Args[0]), v.Args[2]
	operand := list(p.operands[x])
	if x.Type.Kind == ir.Bool {
		operand = p.choice(ir.I8, operand, "1", "0")
	}
	p.emit(to.instruction("st", inMemory(x.Type)), to.operand(v.Aux), operand)
}

var atomics = [...]struct {
	name   string
	letter byte
}{
	ir.AtomicAdd: {"add", 'u'}, ir.AtomicMinS: {"min", 's'}, ir.AtomicMinU: {"min", 'u'},
	ir.AtomicMaxS: {"max", 's'}, ir.AtomicMaxU: {"max", 'u'}, ir.AtomicAnd: {"and", 'b'},
	ir.AtomicOr: {"or", 'b'}, ir.AtomicXor: {"xor", 'b'}, ir.AtomicSwap: {"exch", 'b'}, ir.AtomicCAS: {"cas", 'b'},
}

func (p *printer) atomic(v *ir.Value) {
	at, row := p.homeOf(v.Args[0]), atomics[v.Aux]
	operands := []string{at.operand(0), p.of(v.Args[2])}
	if len(v.Args) > 3 {
		operands = []string{operands[0], p.of(v.Args[3]), operands[1]}
	}
	p.set(v, p.compute(v.Type.Kind, at.instruction("atom", row.name+"."+typed(row.letter, v.Type.Kind)), operands...))
}
