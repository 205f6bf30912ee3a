package amd64

import (
	"regexp"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/backend/mach"
)

var (
	// commutative matches the instructions whose first two operands may be exchanged.
	commutative = regexp.MustCompile(`^((ADD|AND|OR|XOR|IMUL|TEST)[LQ]|V(ADD|MUL)[PS][SD]|V(AND|OR|XOR)P[SD]|VP(AND|OR|XOR)[DQ]?|` +
		`VP(ADD(S|US)?|AVG|CMPEQ|M(IN|AX)[SU])[BWDQ]|VPMUL(L[WDQ]|HU?W|HRSW|U?DQ)|VPMADDWD|VPDPWSSD(\.VEX)?|VDPBF16PS|VPSADBW|K(AND|OR|XOR|XNOR)[BWDQ])(\.Z)?$`)
	fused = regexp.MustCompile(`^(VFN?M(?:ADD|SUB))(132|213|231)([PS][SD])$`)
	// registerOnly matches the instructions that mean something else with memory in place of a register.
	registerOnly = regexp.MustCompile(`^(BT[CRS]?[WLQ]|VINSERTPS|VMOVS[SD]|VMOV[HL]P[SD]|XCHG.|XADD.|CMPXCHG.)(\.|$)`)
	// sizedRead matches the instructions for which go vet knows the size of an argument that they read.
	sizedRead = map[int]*regexp.Regexp{
		4: regexp.MustCompile(`^((ADD|SUB|AND|OR|XOR|CMP|IMUL)L|V(ADD|SUB|MUL|DIV|MIN|MAX|UCOMI|BROADCAST)SS)$`),
		8: regexp.MustCompile(`^((ADD|SUB|AND|OR|XOR|CMP|IMUL|VPBROADCAST)Q|V(ADD|SUB|MUL|DIV|MIN|MAX|UCOMI|BROADCAST)SD)$`),
	}
)

// fusedForms gives, for each form of an FMA, the operand that is the addend.
var fusedForms = []string{"213", "132", "231"}

// traits is what the patterns say of a mnemonic.
type traits struct {
	commutes, registerOnly bool
	fused                  []string
}

func (m *machine) traitsOf(name string) traits {
	t, ok := m.traits[name]
	if !ok {
		t = traits{commutative.MatchString(name), registerOnly.MatchString(name), fused.FindStringSubmatch(name)}
		m.traits[name] = t
	}
	return t
}

// Folds implements regalloc.Machine.
func (m *machine) Folds(in *mach.Instr, i int, memory mach.Operand) bool {
	o := in.Operands[i]
	switch {
	case o.Fixed != 0 || m.traitsOf(in.Op).registerOnly:
		return false
	case memory.Area == mach.Argument && (sizedRead[memory.Size] == nil || !sizedRead[memory.Size].MatchString(in.Op)):
		return false
	}
	in.Operands[i] = memory
	defer func() { in.Operands[i] = o }()
	return in.Op[0] < 'a' && m.has(m.formOf(in))
}

// Variants implements regalloc.Machine.
func (m *machine) Variants(in *mach.Instr) []*mach.Instr {
	var variants []*mach.Instr
	add := func(name string, order ...int) {
		if variant := in.Reordered(name, order...); variant != nil && m.has(m.formOf(variant)) {
			variants = append(variants, variant)
		}
	}
	switch t := m.traitsOf(in.Op); {
	case in.Rigid:
		return nil
	case t.commutes && len(in.Operands) >= 2:
		add(in.Op, 1, 0)
	case t.fused != nil && len(in.Operands) == 3:
		addend := slices.Index(fusedForms, t.fused[2])
		x, y := (addend+1)%3, (addend+2)%3
		for place, digits := range fusedForms {
			add(t.fused[1]+digits+t.fused[3], slices.Insert([]int{x, y}, place, addend)...)
			add(t.fused[1]+digits+t.fused[3], slices.Insert([]int{y, x}, place, addend)...)
		}
	}
	if width, ok := strings.CutPrefix(in.Op, "ADD"); ok && (width == "L" || width == "Q") {
		variants = append(variants, asAddress(in, "LEA"+width)...)
	}
	return variants
}

// asAddress returns an addition as the LEA that leaves both inputs alone.
func asAddress(add *mach.Instr, name string) []*mach.Instr {
	x, sum := add.Operands[0], add.Operands[1]
	if !sum.IsTied() || x.Kind == mach.Memory {
		return nil
	}
	at := mach.Through(mach.In(sum.From, 8)).Plus(int(x.Imm))
	if x.Kind == mach.Register {
		at = at.Indexed(x, 1)
	}
	lea := *add
	lea.Op, lea.Operands = name, []mach.Operand{at, sum.Value().As(mach.Def)}
	return []*mach.Instr{&lea}
}
