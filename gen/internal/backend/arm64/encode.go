package arm64

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/backend/mach"
	"github.com/lanes/lanes/gen/internal/ir"
)

// Go's assembler lacks most vector instructions, so they are encoded here and printed as WORDs.
// Their names are lower case with an arrangement, as in "fadd.4s", and their operands are in ARM's
// order, the result first. Where lanes differ in width the arrangement is that of the narrow ones.

// arrangements is by the size field, then by Q.
var arrangements = []string{"8b", "16b", "4h", "8h", "2s", "4s", "1d", "2d"}

// arranged returns the name of an instruction on lanes as wide as k, in a whole register or in its lower half.
func arranged(mnemonic string, k ir.Kind, whole bool) string {
	i := 2 * log2(k.Size())
	if whole {
		i++
	}
	return mnemonic + "." + arrangements[i]
}

// word is the variable parts of one instruction.
type word struct {
	size, q uint32
	regs    []uint32
	imm     [2]uint32
	list    uint32 // the first of the consecutive registers
	listed  uint32
}

func wordOf(arrangement string, operands []mach.Operand, listAt int) word {
	at := uint32(slices.Index(arrangements, arrangement))
	w, immediates := word{size: at / 2, q: at % 2, listed: 1}, 0
	for _, o := range operands {
		switch {
		case o.Kind == mach.Immediate:
			w.imm[immediates] = uint32(o.Imm)
			immediates++
		case o.Follows:
			w.listed++
		default:
			w.regs = append(w.regs, uint32(o.Reg.Number()))
		}
		if o.Index != 0 {
			w.regs = append(w.regs, uint32(o.Index.Number()))
		}
	}
	w.regs = append(w.regs, 0, 0)
	w.list = w.regs[listAt]
	return w
}

// encode returns an instruction's bits, and its text in ARM's syntax.
func encode(name string, operands []mach.Operand) (uint32, string) {
	key, arrangement, _ := strings.Cut(name, ".")
	e, ok := encodings[key]
	if !ok {
		panic(ir.Errorf(0, "internal error: no instruction %s", name))
	}
	before, _, _ := strings.Cut(e.syntax, "L")
	w := wordOf(arrangement, operands, min(strings.Count(before, ","), 1))
	mnemonic, _, _ := strings.Cut(key, "/")
	if e.halves && w.q == 1 {
		mnemonic += "2"
	}
	return e.bits | w.q<<30 | e.fields(w) | w.regs[0] | w.regs[1]<<5 | w.regs[2]<<16, mnemonic + " " + w.spell(e.syntax)
}

func (w word) spell(syntax string) string {
	var text strings.Builder
	arrangement := arrangements[2*w.size+w.q]
	for _, c := range syntax {
		switch c {
		case 'D', 'N', 'M':
			fmt.Fprint(&text, w.regs[strings.IndexRune("DNM", c)])
		case 'I', 'J':
			fmt.Fprint(&text, w.imm[c-'I'])
		case 'T':
			text.WriteString(arrangement)
		case 'W':
			text.WriteString(arrangements[2*w.size+3])
		case 'E':
			text.WriteByte("bhsd"[w.size])
		case 'R':
			text.WriteByte("wwwx"[w.size])
		case 'L':
			fmt.Fprintf(&text, "{v%d.%s", w.list, arrangement)
			if w.listed > 1 {
				fmt.Fprintf(&text, "%sv%d.%s", choose(w.listed == 2, ", ", "-"), w.list+w.listed-1, arrangement)
			}
			text.WriteByte('}')
		default:
			text.WriteRune(c)
		}
	}
	return text.String()
}
