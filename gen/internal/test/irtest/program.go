package irtest

import (
	"encoding/gob"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/test/irtest/replay"
	"github.com/lanes/lanes/gen/internal/test/scratch"
)

const mainSource = `package main

import (
	_ "embed"
	"unsafe"

	"` + scratch.Lanes + `/gen/internal/test/irtest/replay"
)

//go:embed record.gob
var record []byte

func raise(site, a, b int)       { replay.Panic(site, a, b) }
func yield()                     { replay.Yield(); clobber() }
func yieldKernel(unsafe.Pointer) { yield() }
func clobber()

func main() { replay.Main(%q, record, []any{%s}) }

%s`

var goTypes = [...]string{
	ir.Bool: "bool", ir.I8: "int8", ir.I16: "int16", ir.I32: "int32", ir.I64: "int64",
	ir.F32: "float32", ir.F64: "float64", ir.Ptr: "unsafe.Pointer",
}

func (a *assembled) stub() string {
	var params, results strings.Builder
	body := a.Func.Body
	for i, p := range body.Params {
		fmt.Fprintf(&params, "p%d %s, ", i, goTypes[p.Type.Kind])
	}
	for i := range a.code.Roots {
		fmt.Fprintf(&params, "p%d unsafe.Pointer, ", len(body.Params)+i)
	}
	for i, r := range body.Out {
		fmt.Fprintf(&results, "r%d %s, ", i, goTypes[r.Type.Kind])
	}
	return fmt.Sprintf("//go:noescape\nfunc %s(%s) (%s)\n\n", a.symbol, &params, &results)
}

// clobber returns a function that overwrites the registers that a call to Go may.
func clobber(tgt *target.Target) string {
	var s strings.Builder
	each := func(format string, from, to int) {
		for n := from; n <= to; n++ {
			fmt.Fprintf(&s, "\t"+format+"\n", n)
		}
	}
	s.WriteString("TEXT ·clobber(SB), NOSPLIT, $0-0\n")
	if tgt.Arch == "arm64" {
		each("MOVD $-77, R%d", 0, 17)
		each("MOVD $-77, R%d", 19, 26)
		each("VDUP R0, V%d.D2", 0, 31)
		return s.String() + "\tRET\n"
	}
	for _, r := range []string{"AX", "BX", "CX", "DX", "SI", "DI"} {
		fmt.Fprintf(&s, "\tMOVQ $-77, %s\n", r)
	}
	each("MOVQ AX, R%d", 8, 15)
	s.WriteString("\tVZEROALL\n")
	if tgt.VectorRegisters > 16 {
		each("VPBROADCASTQ AX, Z%d", 16, 31)
		each("KMOVQ AX, K%d", 0, 7)
	}
	return s.String() + "\tRET\n"
}

func assembly(tgt *target.Target, funcs []*assembled) string {
	var s strings.Builder
	s.WriteString("#include \"textflag.h\"\n#include \"funcdata.h\"\n\n" + clobber(tgt))
	var codes []*target.Code
	for _, a := range funcs {
		codes = append(codes, a.code)
	}
	s.WriteString(tgt.Support(codes))
	data := map[string][]byte{}
	for _, a := range funcs {
		fmt.Fprintf(&s, "\n// %s\n%s\n", a.Func.Name, a.code.Text)
		maps.Copy(data, a.code.Data)
	}
	for _, name := range slices.Sorted(maps.Keys(data)) {
		for i, b := range data[name] {
			fmt.Fprintf(&s, "DATA %s<>+%d(SB)/1, $%d\n", name, i, b)
		}
		fmt.Fprintf(&s, "GLOBL %s<>(SB), RODATA|NOPTR, $%d\n", name, len(data[name]))
	}
	return s.String()
}

var assemblyLine = regexp.MustCompile(`code\.s:(\d+)`)

func build(m *scratch.Module, tgt *target.Target, funcs []*assembled) (*scratch.Program, error) {
	var symbols, stubs, encoded strings.Builder
	var records []replay.Func
	for _, a := range funcs {
		symbols.WriteString(a.symbol + ", ")
		stubs.WriteString(a.stub())
		records = append(records, a.record)
	}
	text := assembly(tgt, funcs)
	err := errors.Join(
		gob.NewEncoder(&encoded).Encode(records),
		m.Write("record.gob", encoded.String()),
		m.Write("main.go", fmt.Sprintf(mainSource, tgt.PoorestWith(tgt.Features).Name, &symbols, &stubs)),
		m.Write("code.s", text))
	if err != nil {
		return nil, err
	}
	program, err := m.Build(tgt.Arch, "replay", "build", ".")
	if err != nil {
		lines := strings.Split(text, "\n")
		for _, match := range assemblyLine.FindAllStringSubmatch(err.Error(), 20) {
			n, _ := strconv.Atoi(match[1])
			err = fmt.Errorf("%w\n%s is %s", err, match[0], lines[n-1])
		}
	}
	return program, err
}
