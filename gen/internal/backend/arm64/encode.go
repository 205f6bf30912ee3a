package arm64

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/backend/mach"
	"github.com/lanes/lanes/gen/internal/ir"
)

// Go's assembler lacks most vector instructions, so they are encoded here and printed as macros for WORDs.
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
	listed  uint32 // the consecutive registers of a list
}

func wordOf(arrangement string, operands []mach.Operand) word {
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
	return w
}

// macroUse is one instruction, as in
//
//	#define FADD_4S(D, N, M) WORD $(0x4e20d400 + D + N<<5 + M<<16) // fadd vD.4s, vN.4s, vM.4s
//	FADD_4S(0, 1, 2)
type macroUse struct {
	name, definition string
	args             []string
}

func encode(name string, operands []mach.Operand) macroUse {
	key, arrangement, _ := strings.Cut(name, ".")
	e, ok := encodings[key]
	if !ok {
		panic(ir.Errorf(0, "internal error: no instruction %s", name))
	}
	w := wordOf(arrangement, operands)
	mnemonic, form, _ := strings.Cut(key, "/")
	if e.halves && w.q == 1 {
		mnemonic += "2"
	}
	parts := slices.DeleteFunc([]string{mnemonic, form, arrangement}, func(s string) bool { return s == "" })
	if w.listed > 1 {
		parts = append(parts, fmt.Sprint("x", w.listed))
	}
	var params, terms, args []string
	param := func(letter, term string, value uint32) {
		params, terms, args = append(params, letter), append(terms, term), append(args, fmt.Sprint(value))
	}
	for i, r := range w.regs {
		param("DNM"[i:i+1], []string{"+ D", "+ N<<5", "+ M<<16"}[i], r)
	}
	zero := w
	zero.imm = [2]uint32{}
	for i, letter := range []string{"I", "J"} {
		if strings.Contains(e.syntax, letter) {
			param(letter, e.immediateTerm(zero, i, letter), w.imm[i])
		}
	}
	macro := strings.ToUpper(strings.Join(parts, "_"))
	return macroUse{macro, fmt.Sprintf("#define %s(%s) WORD $(%#08x %s) // %s %s\n",
		macro, strings.Join(params, ", "), e.bits|w.q<<30|e.fields(zero), strings.Join(terms, " "), mnemonic, w.spell(e.syntax)), args}
}

// immediateTerm returns what immediate i adds to the word in which it is zero.
// Each is one field that counts up or down, but for the lane of a multiplication, whose two bits lie apart.
func (l layout) immediateTerm(zero word, i int, letter string) string {
	step := func(imm uint32) int {
		w := zero
		w.imm[i] = imm
		return int(l.fields(w)) - int(l.fields(zero))
	}
	switch one, two := step(1), step(2); {
	case one < 0:
		return fmt.Sprintf("- %s<<%d", letter, log2(-one))
	case two != 2*one:
		return fmt.Sprintf("+ (%s&1)<<%d + (%[1]s>>1)<<%[3]d", letter, log2(one), log2(two))
	default:
		return fmt.Sprintf("+ %s<<%d", letter, log2(one))
	}
}

// spell returns a syntax in ARM's terms, with the letters of the registers and immediates left in.
func (w word) spell(syntax string) string {
	var text strings.Builder
	arrangement := arrangements[2*w.size+w.q]
	for i, c := range syntax {
		switch c {
		case 'T':
			text.WriteString(arrangement)
		case 'W':
			text.WriteString(arrangements[2*w.size+3])
		case 'E':
			text.WriteByte("bhsd"[w.size])
		case 'R':
			text.WriteByte("wwwx"[w.size])
		case 'L':
			first := choose(i == 0, "D", "N")
			fmt.Fprintf(&text, "{v%s.%s", first, arrangement)
			if w.listed > 1 {
				fmt.Fprintf(&text, "%sv%s+%d.%s", choose(w.listed == 2, ", ", "-"), first, w.listed-1, arrangement)
			}
			text.WriteByte('}')
		default:
			text.WriteRune(c)
		}
	}
	return text.String()
}
