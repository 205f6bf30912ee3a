package amd64

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/backend/mach"
)

// readsQuadwords matches instructions that broadcast 8 bytes. Those that end in DQ, and conversions, may broadcast 4.
var readsQuadwords = regexp.MustCompile(`^V(CMP|[^C]).*(PD|[^D]Q)$`)

func repeats(data []byte, size int) bool { return bytes.Equal(data[size:], data[:len(data)-size]) }

// withBroadcast returns in, or if it reads a ZMM constant whose lanes are alike, a form that reads one lane.
// Each such constant would otherwise take a whole cache line.
func (m *machine) withBroadcast(in *mach.Instr) *mach.Instr {
	at := slices.IndexFunc(in.Operands, func(o mach.Operand) bool { return o.Kind == mach.Memory && o.Area == mach.Pool })
	if at < 0 || in.Operands[at].Size != avx512.vectorBytes || in.Operands[at].Imm != 0 {
		return in
	}
	data := m.fn.Pool[in.Operands[at].Symbol]
	stem, _, _ := strings.Cut(in.Op, ".")
	short := &mach.Instr{Op: stem + ".BCST" + in.Op[len(stem):], Operands: slices.Clone(in.Operands)}
	switch {
	case !repeats(data, 8):
		return in
	case in.Op == "VMOVUPS":
		short.Op = "VBROADCASTSD"
	case !repeats(data, 4) && !readsQuadwords.MatchString(stem):
		return in
	}
	short.Operands[at] = m.fn.Pooled(data[:8])
	return either(m.has(m.formOf(short)), short, in)
}
