package fuzz

import "strings"

// iterators holds, by name, functions of n that return an iterator over values from 0 to n-1. Its body is given.
var iterators = map[string]string{
	"upTo":     "for i := range n {\nif !yield(i) {\nreturn\n}\n}",
	"downFrom": "for i := n - 1; i >= 0 && yield(i); i-- {\n}",
	"odd":      "for i := 0; i < n; i++ {\nif i&1 == 1 && !yield(i) {\nbreak\n}\n}",
	"halves":   "for _, part := range [2][2]int{{0, n / 2}, {n / 2, n}} {\nfor i := part[0]; i < part[1]; i++ {\nif !yield(i) {\nreturn\n}\n}\n}",
	"adapted":  "for i := range func(next func(int) bool) {\nfor i := 0; i < n && next(i); i++ {\n}\n} {\nif !yield(n - 1 - i) {\nreturn\n}\n}",
	"wrapped":  "step := func(i int) bool { return i%3 == 0 || yield(i) }\nfor i := range n {\nif !step(i) {\nreturn\n}\n}",
	// The jumps from the bodies of these are relayed.
	"relayed": "for i := range n {\nif more := yield(i); !more {\nreturn\n}\n}",
	"deaf":    "for i := range n {\nyield(i)\n}",
}

// iteratorKernel is a loopKernel whose marked loops range over functions.
func (g *generator) iteratorKernel() *node {
	name := pick(g, "upTo", "upTo", "downFrom", "odd", "halves", "adapted", "wrapped", "relayed", "deaf")
	g.shared(name, "(n int) func(func(int) bool) {\nreturn func(yield func(int) bool) {\n"+iterators[name]+"\n}\n}")
	g.heads, g.kernel.mayBeRefused = []string{"for i := range " + name + own + "(n)"}, name == "relayed" || name == "deaf"
	return g.loopKernel()
}

// callKernel has a loop that calls function values or the standard library's searches.
func (g *generator) callKernel() *node {
	g.features &^= pressure | gathers | calls
	g.declare("n", intType, false)
	t := g.integerType()
	g.shared("apply", "[T any](dst, src []T, f func(T) T) {\n"+mark+"for i, v := range src {\ndst[i] = f(v)\n}\n}")
	// With values from so few, matches are neither sure nor rare.
	text := func() string {
		return g.param("a", "[]byte", shape{per: 1, extra: 9, traits: pick(g, binary, binary, small)}).name
	}
	names := map[string]string{
		"X": g.newSlice(t.elem, 1, 0), "Y": g.newSlice(t.elem, 1, 0), "A": text(), "B": text(), "Z": g.newSlice("int", 1, 0),
		"P": g.param("p", "int", shape{traits: small}).name, "R": g.resultFrom("int", "0"), "F": g.name("v"), "G": g.name("v"),
		"L": pick(g, "for", "for", mark+"for"), "M": "apply" + own,
	}
	literal := `"` + strings.Repeat(`\x00`, g.IntN(3)) + strings.Repeat(`\x01`, g.IntN(pick(g, 3, 20))) + `"`
	names["U"] = substitute(pick(g, "A[i:]", "A[:i]", "A[i:i+P&7]", "A[i:][:4]", "A[i:min(i+P, n)]"), names)
	names["V"] = substitute(pick(g, "B[i:]", "B[:P&3]", "B[i:i+P&7]", "A[i/2:i]", "A[:min(P, n)]", "[]byte("+literal+")"), names)
	names["S"] = substitute(pick(g, searchForms...), names)
	form := "L i := range n {\n" + pick(g, "R += S", "Z[i] = S", "if S > P&3 {\nR = i\nbreak\n}") + "\n_ = i\n}"
	if g.chance(3) {
		form = pick(g, closureForms...)
	}
	g.shared("one", "(holds bool) (n int) {\nif holds {\nn = 1\n}\nreturn n\n}")
	return g.fill(t, 1, substitute(form, names)+"\n")
}

// In these, U and V are parts of slices of bytes.
var searchForms = []string{
	"bytes.IndexByte(U, byte(P&1))", "bytes.LastIndexByte(U, byte(P))", "bytes.Count(U, []byte{1})", "bytes.Count(U, V)",
	"bytes.Index(U, V)", "bytes.Index(U, V)", "bytes.Compare(U, V)", "bytes.IndexAny(U, \"\\x01\\x07\")", "bytes.IndexRune(U, rune(P*P))",
	"one" + own + "(bytes.Equal(U, V))", "one" + own + "(bytes.HasPrefix(U, V))", "one" + own + "(bytes.HasSuffix(U, V))",
	"one" + own + "(string(U) <= string(B[i/2:i]))", "one" + own + "(string(U) != \"\\x01\\x00\\x00\\x01\")",
}

// In these, M maps its second slice into its first.
var closureForms = []string{
	"M(Y, X, func(v $T) $T { return v ^ $x })",
	"M(Y, X, func(v $T) $T {\nif $b {\nreturn $x\n}\nR += int(v)\nreturn v\n})",
	"F := func(k $T) func($T) $T { return func(v $T) $T { return v*k + $c } }\nM(Y, X, F($x))\nM(X, X, F($c))",
	"F := func(i int) { R += int(X[i]) }\nG := func(i int) bool {\nF(i)\nreturn X[i]&31 == 1\n}\nL i := range n {\nif G(i) {\nbreak\n}\nY[i] = $x\n}",
	"R = slices.IndexFunc(X, func(v $T) bool { return v&31 == $T(P&31) })",
	"L i, v := range slices.Backward(X) {\nif v&31 == 0 {\nreturn\n}\nY[i] = v + $x\nR++\n}",
	"for F := range slices.Chunk(X, P&7) {\nR += int(F[0]) * len(F)\nF[len(F)-1] += $c\n}",
	"L F := range slices.Chunk(X, 3) {\nif F[0]&31 == 0 {\nbreak\n}\nfor _, v := range F {\nR += int(v) * cap(F)\n}\n}",
	"L F := range slices.Chunk(X, 2) {\nY[R] = F[0] - F[1]\nR++\n}",
	"F := slices.Values(X[:min(n, 40)])\nfor v := range F {\nL w := range F {\nif w&31 == v&31 {\nbreak\n}\nR += int(w)\n}\n}",
	"R = func() (G int) {\nfor v := range func(yield func($T) bool) {\nfor i := 0; i < n && yield(X[i]); i++ {\n}\nG += P\n} {\n" +
		"if v&31 == 0 {\nreturn int(v)\n}\nG++\n}\nreturn -G\n}()",
}

// cursorKernel reslices the slices in a struct of its caller's, perhaps through two pointers to one struct.
func (g *generator) cursorKernel() *node {
	g.features &^= pressure | gathers | calls
	g.declare("n", intType, false)
	t := g.integerType()
	holder := "holder" + own
	g.kernel.decls = append(g.kernel.decls, &named{name: holder, decl: text("type %s struct {\na, b []%s\nk int\n}\n\n"+
		"func (h *%[1]s) next() %[2]s {\nv := h.a[0]\nh.a = h.a[1:]\nreturn v\n}\n\nfunc (h %[1]s) left() int { return len(h.a) }", holder, t)})
	pointer := func() string {
		return g.param("p", "*"+holder, shape{per: 2, extra: 3, traits: pick(g, 0, 0, atMost, orNil)}).name
	}
	names := map[string]string{
		"H": pointer(), "X": g.newSlice(t.elem, 1, 0), "P": g.param("p", "int", shape{traits: small}).name,
		"R": g.resultFrom("int", "0"), "S": pick(g, "1", "1", "2", "3"), "A": g.name("v"), "L": pick(g, "for", mark+"for"),
	}
	names["G"] = names["H"]
	if g.chance(2) {
		names["G"] = g.param("p", "*"+holder, shape{per: 2, extra: 3, traits: mayRepeat}).name
	}
	names["E"] = substitute(pick(g, "", "", "if H.a[0]&31 == 0 {\nbreak\n}\n", "if H.a[0]&31 == 1 {\nreturn\n}\n", "R += int(X[H.a[0]&63])\n"), names)
	g.kernel.mayBeRefused = true
	return g.fill(t, 0, substitute(pick(g, cursorForms...)+"\nR ^= len(H.a) + 3*cap(G.a) + 5*len(G.b)\n", names))
}

// In these, H and G point to structs, L starts a loop, S is a constant step, and E may leave the loop or panic.
var cursorForms = []string{
	"L len(H.a) >= S {\nE R += int(H.a[S-1])\nH.a = H.a[S:]\n}",
	"L H.left() > 0 {\nE R += int(H.next())\n}",
	"L i := range X {\nE X[i] = H.next() + $c\n}",
	"for i := range X {\nX[i] = H.next() - G.next()\nE }",
	"for i := range X {\nH.a = H.a[1:]\nX[i] = G.a[0] + $T(G.left())\n}",
	"L len(H.a) > 0 && len(G.b) >= S {\nE G.b[0] = H.a[0] ^ $c\nH.a, G.b = H.a[1:], G.b[S:]\nH.k++\n}",
	"L len(H.a) > P {\nE H.a[len(H.a)-1] += $c\nH.a = H.a[:len(H.a)-S]\n}",
	"H.b = H.b[:0]\nL _, v := range X {\nH.b = H.b[:len(H.b)+1]\nH.b[len(H.b)-1] = v\n}",
	"H.b = H.b[:0]\nfor _, v := range X {\nif v&3 != 0 {\nG.b = G.b[:len(G.b)+1]\nG.b[len(G.b)-1] = v + H.next()\n}\n}",
	"for i := 0; i < len(G.a); i++ {\nE R += int(G.a[i])\nH.a = H.a[1:]\n}",
	"for _, v := range X {\nE H.a = H.a[v&1:]\nR += len(G.a)\n}",
	"A := H.a\nL len(A) > S {\nR += int(A[0])\nA = A[S:]\n}\nH.a = A[:1:1]\nR += int(G.a[0])",
	"A := H.a\nfor range P & 3 {\nH.a = A[P&1:]\nL len(H.a) > n {\nE H.a[0] += $c\nH.a = H.a[S:]\n}\nR += len(G.a)\n}",
	"A := G.a\nL len(H.a) > n {\nE H.a = H.a[S:]\n}\nR += len(G.a)\nG.a = A[P&1:]",
	"for len(G.b) > 0 {\nG.b[0] = H.next()\nG.b = G.b[1:]\nfor range G.b[:min(len(G.b), P&15)] {\nR += int(H.next())\n}\n}",
}
