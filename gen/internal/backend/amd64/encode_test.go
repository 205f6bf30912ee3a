package amd64

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/backend/mach"
)

var disassemble = flag.Bool("disassemble", false, "record what llvm-mc makes of the encoded instructions")

const disassembly = "testdata/encoded.txt"

// samples prints each form of each instruction, with registers that set each bit of their fields.
// It returns the same instructions as LLVM writes them.
func samples(p *printer) (spelled []string) {
	general := []reg.Register{reg.RAX, reg.R13, reg.RSI, reg.R12, reg.RDX, reg.R15, reg.RCX}
	for _, name := range slices.Sorted(maps.Keys(encodings)) {
		evex, broadcast := encodings[name].evex, strings.HasSuffix(name, ".BCST")
		for _, size := range []int{16, 32, 64}[:either(evex, 3, 2)] {
			add := func(first operand.Op, text string) {
				n := len(spelled)
				v, d := vector(11*n+2, size, evex), vector(5*n+1, size, evex)
				p.encoded(name, first, v, d)
				mnemonic, _, _ := strings.Cut(strings.ToLower(name), ".")
				spelled = append(spelled, fmt.Sprintf("%s%s %s, %s, %s", either(evex, "", "{vex} "), mnemonic, text, att(v), att(d)))
			}
			for n := range either(broadcast, 0, 5) {
				add(vector(1<<n, size, evex), att(vector(1<<n, size, evex)))
			}
			repeat := either(broadcast, fmt.Sprintf("{1to%d}", size/4), "")
			add(operand.NewStackAddr(64), "64(%rsp)"+repeat)
			for i, disp := range []int{0, 4, 127, 128, 127 * size, 128 * size, -64} {
				at := operand.Mem{Base: general[i], Disp: disp}
				text := att(at.Base)
				if (i+size/32)%2 == 0 {
					at = at.Idx(general[(i+2)%len(general)], 1<<(len(spelled)/2%4))
					text += "," + att(at.Index) + either(at.Scale > 1, fmt.Sprint(",", at.Scale), "")
				}
				add(at, fmt.Sprintf("%s(%s)%s", either(disp != 0, fmt.Sprint(disp), ""), text, repeat))
			}
		}
	}
	return spelled
}

func vector(n, size int, evex bool) reg.Register {
	return physical(mach.Physical(mach.Vector, n%either(evex, 32, 16)), size)
}

func att(r reg.Register) string {
	name := strings.ToLower(r.Asm())
	if r.Kind() == reg.KindVector {
		return "%" + name[:1] + "mm" + name[1:]
	}
	return "%r" + strings.TrimPrefix(name, "r")
}

var dumpedBytes = regexp.MustCompile(`(?m)^\t0x[0-9a-f]{4}((?: [0-9a-f]{2})+)  `)

// assembled returns the bytes that Go's assembler makes of what p has printed, in hexadecimal.
func assembled(t *testing.T, p *printer) []string {
	body, err := p.body()
	require.NoError(t, err)
	source := filepath.Join(t.TempDir(), "encoded.s")
	text := strings.Join(slices.Collect(maps.Values(p.macros)), "") + "TEXT f(SB), 4, $0\n" + body
	require.NoError(t, os.WriteFile(source, []byte(text), 0o600))
	command := exec.Command("go", "tool", "asm", "-S", "-p", "p", "-o", source+".o", source)
	command.Env = append(os.Environ(), "GOARCH=amd64")
	listing, err := command.CombinedOutput()
	require.NoError(t, err, "%s", listing)
	var bytes []string
	for _, row := range dumpedBytes.FindAllStringSubmatch(string(listing), -1) {
		bytes = append(bytes, strings.Fields(row[1])...)
	}
	return bytes
}

// The record has a line of bytes, and then what LLVM's disassembler reads in them.
func TestEncodingsMatchTheDisassembler(t *testing.T) {
	p := &printer{macros: map[string]string{}}
	want := samples(p)
	bytes := "0x" + strings.Join(assembled(t, p), " 0x")
	if *disassemble {
		command := exec.Command("llvm-mc", "--disassemble", "-triple=x86_64")
		command.Stdin = strings.NewReader(bytes)
		text, err := command.CombinedOutput()
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(disassembly, append([]byte(bytes+"\n"), text...), 0o600))
	}
	record, err := os.ReadFile(disassembly)
	require.NoError(t, err)
	recorded, text, _ := strings.Cut(strings.TrimSpace(string(record)), "\n\t.text\n\t")
	assert.Equal(t, recorded, bytes, "the bytes have changed: run the test with -disassemble")
	// %riz is LLVM's name for no index.
	assert.Equal(t, want, strings.Split(strings.NewReplacer("\n\t", "\n", "\t", " ", ",%riz", "").Replace(text), "\n"))
}
