package fuzz

import (
	"fmt"
	"strings"
)

// dividedKind is that of the kernels which Go runs, with their loops in assembly.
const dividedKind Kind = "divided"

// divider writes such a kernel. What only Go can run is a call of N, which hashes its arguments into the result R, so that
// each effect and their order are compared.
type divider struct {
	*generator
	number typ
	names  map[string]string // of the capitals in the forms
	jumps  []string          // that may end a path
}

// In the forms, X and Y are slices of numbers, and K, L and C local ones. S is a local sum, and A a struct of sums.
// O is an error, and Q a slice of arrays that are too large for registers.
// In a loop, v is an element, and V stands for some variables. Every exit depends on v, so that assembly is the first to touch memory.
var (
	dividedHeads = []string{
		"for i, e := range X {\nv := e", "for i, v := range X {", "for i := range X {\nv := X[i]", "for i, v := range slices.All(X) {",
		"for I = range X {\ni, v := I, X[I]", "for I = 0; I < len(X); I++ {\ni, v := I, X[I]",
		"for i := 0; ; i++ {\nif i >= n {\nbreak\n}\nv := X[i]", "for i, j := 0, n-1; i < n && j >= 0; i, j = i+1, j-1 {\nv := X[j]",
	}
	// Go looks at a string before assembly does, so this is never a kernel's first loop.
	runeHead    = "for i, e := range Z {\nv := $T(e)"
	grownSlices = []string{"[]$T(nil)", "make([]$T, 0, n/2)", "make([]$T, 1, 2*n+1)", "make([]$T, 0, 40)", "Y[:0]", "Y[:0:n/2]", "X[:0]"}
	deferred    = []string{
		"defer func() { R = N(R, recover() != nil) }()", "defer func() { R = N(R, recover() != nil, S) }()",
		"defer func() { P[0] = N(R, S, A) }()", "defer func() { P[0] = N(R, len(K), len(C)) }()", "defer func(h uint64) { P[0] = h }(R)",
	}
	// In these, W is a rare condition and E a path for Go.
	exitForms = []string{
		"if W {\nE}", "if W {\nE}", "if W {\nE}",
		"if u := v + $c; $b {\nS += u\n} else if W {\nS ^= u\nE} else {\nS--\n}",
		"if v&2 == 0 {\nconst k = 3\nu := v * k\nif W {\nE}\nS += u + k\n}",
		"switch u := v + $x; {\ncase W:\nif v&64 == 0 {\nR = N(R, u)\nbreak\n}\nE case $b:\nS += u\n}",
		"switch {\ncase v&7 == 2:\nS++\nfallthrough\ncase v&7 == 3:\nif W {\nE}\nS += v\ndefault:\nS ^= $x\n}",
		"{\nw := X[i:min(i+3, n)]\nif W {\nR = N(R, w, cap(w))\nw[0]++\nE}\nS += w[0]\n}",
		"{\nw := &X[i]\nif W {\nR = N(R, *w)\n*w += 3\nE}\nS += *w\n}",
		"{\nw := [3]$T{v, $x}\nw[v&1]++\nif W {\nR = N(R, w)\nE}\nS += w[1]\n}",
		"if W {\nif N(R, i)&1 == 0 {\nE}\nS--\n}",
	}
	stepForms = []string{
		"K = append(K, v)", "if $b {\nK = append(K, $x)\n}", "if v&3 != 0 {\nK = append(K, v)\n}", "if W {\nK = append(K, $T(i), v)\n}",
		"if v&1 == 0 {\nK = append(K, v)\n} else {\nL = append(L, $x, $T(len(K)))\n}", "if v > $c {\nL = append(L, v)\ncontinue\n}",
		"K, S = append(K, v), v", "if $b {\nS, K, A.a = $T(len(K)), append(K, $x), X[i]\n}", "if v&3 != 0 {\nL, Y[i] = append(L, v, S), Y[0]\n}",
		"if v&7 == 1 {\nQ = append(Q, Q[:cap(Q)][(len(Q)+1)%cap(Q)], Q[:cap(Q)][len(Q)%cap(Q)])\n}",
		"S += v", "S += $x", "A.a += v\nA.b = max(A.b, v)", "X[i] = $x", "Y[i] += v", "S += T[uint8(v)]",
		"C = C[1:]", "S += C[0]\nC = C[1:]", "if W {\nC = X[i:]\n}", "if W {\nC = C[:len(C)/2]\n}",
	}
	// F has a rare path for Go, and G adds to its first argument before it calls F. Assembly may give up in F only if nothing has changed.
	// J seldom returns an error.
	callForms = []string{
		"S += F(v, &R)", "X[i] = F(v, &R) + F(v+1, &R)", "S, Y[i] = F(F(v, &R), &R), S",
		"if v&3 == 1 {\nif F(v, &R) > $c && F(v>>1, &R) != 3 {\nS++\n}\n}",
		"switch u := F(v, &R); u & 3 {\ncase 0:\nS += u\n}", "if v&3 == 1 {\nK = append(K, F(v, &R))\n}", "if v&3 == 1 {\nS ^= G(&Y[i], v, &R)\n}",
		"if v&3 == 1 {\nY[i] = F(v>>2, &R) - G(&X[i], v, &R)\n}", "if v&3 == 1 {\nY[i] = G(&A.a, v>>2, &R) - F(v, &R)\n}",
		"if v&3 == 1 {\nO = J(v)\n} else if O = nil; v&3 == 2 {\nS++\n}", "if O != nil {\nS++\n}", "if v&3 == 1 {\nif O = J(v); O == nil {\nS--\n}\n}",
		"if v&3 == 1 {\nif G(&A.b, v>>2, &R)&1 == 0 || F(v, &R) == 3 {\nS++\n}\n}",
	}
	pathForms = []string{
		"R = N(R, i, S)", "R = N(R, v, V)", "R = N(R, V, A)", "R = N(R, len(K), len(L), len(C), X[i])", "S = $T(N(R, S))",
		"K = K[:N(R)&1*uint64(len(K))]", "K = append(K, X[i:min(i+2, n)]...)", "C = X[N(R)%uint64(n):]", "X[min(i+1, n-1)] = $T(N(R, i))",
		"defer func(i int) { R = N(R, i) }(i)",
	}
)

func (g *generator) dividedKernel() *node {
	// A statement with a label cannot be copied after an exit, so Go would keep the whole loop.
	g.features &^= pressure | innerLoops | risks
	g.kernel.small = !g.chance(4)
	g.declare("n", intType, false)
	t := g.integerType()
	g.shared("note", "(h uint64, values ...any) uint64 {\nfor _, c := range fmt.Sprintln(values...) {\nh = h*31 + uint64(c)\n}\nreturn h\n}")
	g.shared("cut", "[T comparable](x []T, at T) ([]T, bool) {\nfor i, v := range x {\nif v == at {\nreturn x[i:], true\n}\n}\nreturn nil, false\n}")
	g.kernel.decls = append(g.kernel.decls, &named{name: "rarely" + own, decl: text(
		"func rarely%s(v %s, h *uint64) %[2]s {\nif v&%d == 1 {\n*h = note%[1]s(*h, v)\nreturn 3\n}\nreturn v + 1\n}", own, t, pick(g, 7, 63, 127))},
		&named{name: "add" + own, decl: text("func add%s(p *%s, v %[2]s, h *uint64) %[2]s {\n*p += v\nreturn rarely%[1]s(v, h)\n}", own, t)},
		&named{name: "fails" + own, decl: text("func fails%s(v %s) error {\nif v&15 == 1 {\nreturn fmt.Errorf(\"%%d\", v)\n}\nreturn nil\n}", own, t)})
	d := &divider{generator: g, number: t, names: map[string]string{
		"F": "rarely" + own, "G": "add" + own, "J": "fails" + own, "O": g.name("v"), "Q": g.name("v"),
		"N": "note" + own, "R": g.resultFrom("uint64", "1"), "X": g.newSlice(t.elem, 1, 0), "Y": g.newSlice(t.elem, 1, 0),
		"Z": g.param("s", "string", shape{}).name, "T": g.newSlice(t.elem, 0, pick(g, 254, 256)), "P": g.param("a", "*[1]uint64", shape{}).name,
		"K": g.name("v"), "L": g.name("v"), "C": g.name("v"), "S": g.name("v"), "A": g.name("v"), "I": g.name("v"),
	}}
	list := []*node{d.form("K, L, C, S, A, I := " + pick(g, grownSlices...) + ", " + pick(g, grownSlices...) +
		", X, $T($c), struct{ a, b $T }{}, 0\n_, _, _, _, _, _ = K, L, C, S, A, I"),
		d.form("O, Q := error(nil), [][200]$T{{1}, {2}, 98: {3}}[:0]\n_, _ = O, Q")}
	if g.chance(3) {
		list = append(list, d.form(pick(g, deferred...)).mayGo())
	}
	list = append(list, d.loop(d.head()))
	if g.chance(3) {
		list = append(list, d.form("if w, ok := cut"+own+"(X, S&1); ok {\nC = w\n}").mayGo(), d.loop(pick(g, d.head(), runeHead)).mayGo())
	}
	return block(append(list, d.form("R = N(R, K, L, C, cap(C), S, A, I, O, len(Q), Q[:2][1][0])"))...)
}

func (d *divider) form(template string) *node {
	d.names["W"] = fmt.Sprintf("uint8(v)&%d == 1", pick(d.generator, 3, 15, 63, 255, 255))
	return d.fill(d.number, 1, substitute(template, d.names))
}

func (d *divider) head() string {
	return pick(d.generator, pick(d.generator, dividedHeads...), pick(d.generator, markedHeads...)+" {\nv := X[i]")
}

func (d *divider) loop(head string) *node {
	g := d.generator
	return g.within(func() *node {
		wrapper, label := "¤", g.name("loop")
		d.jumps = []string{"", "", "", "", "continue", "continue " + label, "break " + label, "return", "panic(R)"}
		if g.chance(4) {
			outer := g.name("loop")
			wrapper, d.jumps = outer+":\nfor range "+pick(g, "n%3 + 1", "slices.All([]int{1, 2})")+" {\n¤\n}", append(d.jumps, "break "+outer, "continue "+outer)
		}
		start := d.form(label + ":\n" + head + "\n_, _ = i, v")
		g.marked, g.indexed, g.mayReturn = label, true, true
		g.declare("i", intType, false)
		g.declare("v", d.number, false)
		list := []*node{start, d.exit()}
		for range g.IntN(4) {
			step := func() *node { return d.form(pick(g, pick(g, stepForms, stepForms, callForms)...)) }
			list = append(list, pick(g, d.exit, step, step, step, func() *node { return g.statements(2) })().mayGo())
		}
		return compose(wrapper, compose("¤}", block(list...)))
	})
}

// exit returns a statement with a path that only Go can run.
func (d *divider) exit() *node {
	g := d.generator
	var path []*node
	for range 1 + g.IntN(2) {
		d.names["V"] = strings.ReplaceAll(pick(g, g.scope...).name+", "+pick(g, g.scope...).name, "$n", "1")
		path = append(path, d.form(pick(g, pathForms...)).mayGo())
	}
	path = append(path, d.form(pick(g, d.jumps...)).mayGo())
	before, after, _ := strings.Cut(pick(g, exitForms...), "E")
	return compose("¤¤¤", d.form(before), block(path...), d.form(after))
}
