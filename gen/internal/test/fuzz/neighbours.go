package fuzz

// neighbourKernel gathers elements that lie next to each other, at indices that may wrap or be out of range.
// It may do so in an inner loop that also holds an invariant branch.
func (g *generator) neighbourKernel() *node {
	g.features &^= pressure | calls
	g.declare("n", intType, false)
	t := g.numberType()
	statement := func() *node {
		names := map[string]string{
			"X": g.newSlice(t.elem, 1, pick(g, 300, 300, 257, 130)), "I": g.newSlice("uint8", 1, 0), "J": g.name("j"), "A": g.name("v"), "C": g.name("v"),
			"K": g.name("j"), "W": pick(g, "int", "int", "int32", "int32", "uint32", "int16", "uint8", "int8"), "M": pick(g, "127", "127", "63"),
		}
		index := pick(g, "J := W(I[i] & M)\n", "J := W(I[i] & M)\n", "J := W(I[i])\n", "J := W(float32(I[i]) / 3)\n")
		lines := g.fill(t, 1, substitute(index+"_ = J\nvar A $T\n"+pick(g, neighbourForms...), names))
		return compose("{\n¤\n¤\n}", lines, g.store(t, text("%s", names["A"]), "=", "+="))
	}
	return g.smallLoop(g.anyHead(), func() *node { return g.some(2, statement) })
}

// In these, X is the table, J the index and A the result.
var neighbourForms = []string{
	"A = X[J] - X[J+1]",
	"A = X[J+1] - 2*X[J]",
	"A = X[J] + X[J+2] - X[J+1] - X[J+3]",
	"C := $T(X[J] * $x)\nA = X[J+5] + C\nA -= $T(X[J+1] * X[J+4])", // the conversions keep Go from fusing on arm64
	"A = X[1:][J] - X[:len(X)-1][J]",
	"A = X[J:][1] - X[J]",
	"A = X[J]\nif $b {\nA -= X[J+1]\n}",
	"if $b {\nA = X[J] - X[J+1]\n}",
	"A = X[2*int(J)] - X[2*int(J)+1]",
	"A = X[J]\nif I[i] == 77 {\nbreak\n}\nA -= X[J+1]",
	"for K := range W(n % 5) {\nA += X[J+K] - X[J+K+1]\n}",
	"for K := range n % 7 {\nC := float32(I[i])\nif C > 100 {\nC = C / 3 / (C + 1) / (C + 2)\n}\nA += X[int(C)+K] - X[int(C)+K+1]\n}",
}
