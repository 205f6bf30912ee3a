package fuzz

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/lanes/lanes/gen/internal/test/kerneltest"
)

// Tangle returns a small loop in which a few carried values steer and replace one another at random.
// Most can be vectorised or nearly so, which tests that the compiler tells the two apart: it may refuse one, and must not get it wrong.
func Tangle(seed uint64) *Kernel {
	g := newGenerator(seed)
	t := tangler{generator: g, number: pick(g, pick(g, integers...), pick(g, integers...), pick(g, floats...)), names: map[string]string{}}
	// With few forms to a kernel, they meet more often.
	for range 1 + g.IntN(4) {
		t.tests = append(t.tests, pick(g, tangledTests...))
	}
	for range 2 + g.IntN(4) {
		t.steps = append(t.steps, pick(g, tangledSteps...))
	}
	// Few different values give many ties.
	element := func() string {
		if g.chance(2) {
			return fmt.Sprintf("%s(%s[i] & 3)", t.number, g.newSlice("uint8", 1, 0))
		}
		return g.newSlice(t.number.elem, 1, 0) + "[i]"
	}
	head := fmt.Sprintf("//lanes:simd\n%s {\nv, w := %s, %s\n_, _ = v, w\n¤}", pick(g, markedHeads...), element(), element())
	g.kernel.body = block(g.start, compose(head, t.statements(4, 0)))
	g.kernel.options, g.kernel.Kind, g.kernel.mayBeRefused = append(g.kernel.options, "UpTo(600)"), tangleKind, true
	return g.kernel
}

var dependence = regexp.MustCompile(`depends on itself|depend on each other`)

// Excuses reports whether a result is a refusal that k may meet.
func (k *Kernel) Excuses(r kerneltest.Result) bool {
	return k.mayBeRefused && r.Status == kerneltest.Refused && (dependence.MatchString(r.Output) || parallelRefusal.MatchString(r.Output))
}

type tangler struct {
	*generator
	number       typ
	tests, steps []string
	names        map[string]string // of the capitals in the forms
}

// In these, A and B are carried numbers, P and Q carried ints, F is a carried flag, and C a cursor. X and Y are slices of numbers, Z of ints.
var (
	tangledTests = []string{
		"v ~ A", "v ~ A", "v ~ A", "v ~ A", "v ~ A", "v ~ A", "v ~ A", "v ~ A", "v ~ B", "w ~ A", "w ~ B", "A ~ B", "v == A", "v != A", "v ~ w", "v ~ 2", "w == 1", "A ~ 2",
		"F", "!F", "P < 0", "P == 0", "Q ~ 5", "i == 0", "i%3 == 0", "i ~ n/2", "X[i] ~ X[P]",
	}
	tangledSteps = []string{
		"A = v", "A = v", "A = v", "A = w", "B = v", "B = w", "B = A", "A = 1", "A = max(A, v)", "A = min(A, v)", "B = max(B, v)", "B = min(A, B)",
		"A, P = v, i", "A, P = v, i", "A, Q = v, i", "B, Q = v, i", "P = i", "P = i", "Q = i", "Q = i",
		"Q = P", "P = -1", "P++", "Q++", "Q += P", "Q = max(Q, i)", "Q ^= i",
		"F = true", "F = false", "F = !F", "F = v > w", "Y[i] = A", "Z[i] = P", "Y[C] = v\nC++",
	}
	capital = regexp.MustCompile(`\b[A-Z]\b`)
)

func (t tangler) statements(most, depth int) *node {
	var list []*node
	for range 1 + t.IntN(most) {
		list = append(list, t.statement(depth).mayGo())
	}
	return block(list...)
}

func (t tangler) statement(depth int) *node {
	if depth == 2 || t.IntN(3) <= 2*depth-t.IntN(2) {
		return t.form(t.steps)
	}
	switch then := t.statements(2, depth+1); t.IntN(8) {
	case 0:
		return compose("if ¤ {\n¤} else {\n¤}", t.test(), then, t.statements(2, depth+1))
	case 1:
		return compose("if ¤ {\n¤} else if ¤ {\n¤}", t.test(), then, t.test(), t.statements(2, depth+1))
	case 2:
		return compose("if ¤ && "+t.newSlice("uint8", 1, 0)+"[i]%32 == 7 {\n¤"+pick(t.generator, "break", "continue", "return")+"\n}", t.test(), then)
	default:
		return compose("if ¤ {\n¤}", t.test(), then)
	}
}

func (t tangler) test() *node {
	if t.chance(4) {
		return compose(pick(t.generator, "(¤ && ¤)", "(¤ || ¤)", "!(¤ || ¤)"), t.form(t.tests), t.form(t.tests))
	}
	return t.form(t.tests)
}

func (t tangler) form(forms []string) *node {
	form := strings.Replace(pick(t.generator, forms...), "~", pick(t.generator, "<", ">", "<=", ">="), 1)
	return compose(capital.ReplaceAllStringFunc(form, func(letter string) string {
		if t.names[letter] == "" {
			t.names[letter] = t.declared(letter)
		}
		return t.names[letter]
	}))
}

func (t tangler) declared(letter string) string {
	switch letter {
	case "A", "B":
		return t.result(t.number)
	case "P", "Q":
		return t.resultFrom("int", pick(t.generator, "0", "0", "-1", "n%3 - 1"))
	case "F":
		return t.result(boolType)
	case "C":
		return t.resultFrom("int", "0")
	case "Z":
		return t.newSlice("int", 1, 0)
	}
	return t.newSlice(t.number.elem, 1, 0)
}
