package template_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/lanes/lanes/gen/internal/backend/template"
)

func add(name, op string, size, offset int) string {
	return fmt.Sprintf("TEXT ·lanes_%s(SB), $0-%d\n\t// s += x[i]\nl1:\n\t// in %[1]s\n\t%[3]s %[4]d(SI)(DI*%[2]d), Y0, Y0\n", name, size, op, offset) +
		strings.Repeat("\tJLT l1\n", 16)
}

func TestFunctionsOfOneShapeShareAMacro(t *testing.T) {
	other := "TEXT ·lanes_Other(SB), $0-0\n\tRET\n"
	functions := []string{add("A", "VPADDD", 4, 32), add("B", "VPADDQ", 8, -32), add("C", "VADDPS.BCST", 4, 32), other}
	text := template.Join(functions)
	assert.Equal(t, `
#define LIKE_A(name, N1, OP1, N2) \
TEXT name(SB), $0-N1 \
	\ // s += x[i]
l1: \
	OP1 N2(SI)(DI*N1), Y0, Y0`+strings.Repeat(" \\\n\tJLT l1", 16)+`
LIKE_A(·lanes_A, 4, VPADDD, 32)
LIKE_A(·lanes_B, 8, VPADDQ, -32)
LIKE_A(·lanes_C, 4, VADDPS.BCST, 32)

`+other, text)
	for _, f := range functions {
		assert.Contains(t, template.Expand(text), template.Expand(f))
	}
}

func TestFunctionsThatDifferTooMuchStayApart(t *testing.T) {
	var a, b string
	for i := range 200 {
		a, b = a+fmt.Sprintf("\tMOVL $%d, AX\n", i), b+fmt.Sprintf("\tMOVL $%d, AX\n", -i)
	}
	a, b = "TEXT ·lanes_A(SB), $0-0\n"+a, "TEXT ·lanes_B(SB), $0-0\n"+b
	assert.Equal(t, "\n"+a+"\n"+b, template.Join([]string{a, b}))
}

func TestWholeOperandsMayDiffer(t *testing.T) {
	rest := strings.Repeat("\tJLT l1\n", 16)
	a, b := "TEXT ·lanes_A(SB), $0-0\n\tADDQ $-1, DI\n"+rest, "TEXT ·lanes_B(SB), $0-0\n\tLEAQ -1(DI)(DI*1), DI\n"+rest
	text := template.Join([]string{a, b})
	assert.Contains(t, text, "\tOP1 ARG1, DI \\\n")
	assert.Contains(t, text, "LIKE_A(·lanes_A, ADDQ, $-1)\nLIKE_A(·lanes_B, LEAQ, -1(DI)(DI*1))\n")
	assert.Equal(t, "\n"+a+b, template.Expand(text))
}
