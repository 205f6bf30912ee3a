package fuzz

// choiceKernel has loops without marks whose form the compiler picks by their length or by the nest around them.
func (g *generator) choiceKernel() *node {
	g.features &^= pressure | gathers | calls
	g.kernel.cpuOnly = true
	g.declare("n", intType, false)
	t := g.integerType()
	names := map[string]string{
		"X": g.newSlice(t.elem, 2, 40), "Y": g.newSlice(t.elem, 2, 40), "P": g.param("p", "int", shape{traits: small}).name,
		"R": g.resultFrom("int", "0"), "A": g.name("v"), "J": g.name("j"), "K": g.name("j"),
		"S": pick(g, "2", "3", "4", "7", "8", "9", "12", "16", "17", "31", "32"), "M": pick(g, "1", "7", "31", "127"),
	}
	forms := choiceForms
	if g.chance(6) {
		g.kernel.fast, g.kernel.small, forms = true, true, runningFloatForms
		names["F"] = pick(g, "float32", "float64")
		names["Z"] = g.newSlice(names["F"], 1, 0)
	}
	return g.fill(t, 0, substitute(pick(g, forms...), names)+"\n")
}

// In these, X and Y have 2*n+40 elements, S is at most 32, M is a mask, P is small, and R is the result.
var choiceForms = []string{
	// Short loops.
	"J := 0\nfor ; J+S <= n; J += S {\nR += int(X[J])\n}\nfor ; J < n; J++ {\nY[J] += X[J]\n}",
	"for J := n / S * S; J < n; J++ {\nR += int(X[J])\n}",
	"for J := len(X) - len(X)/S*S; J > 0; J-- {\nX[J-1] ^= $c\n}",
	"A := X\nfor len(A) >= S {\nR ^= int(A[0])\nA = A[S:]\n}\nfor J := range A {\nA[J] += $c\n}",
	"for J := 0; J < len(Y); J += S {\nfor K := J; K < min(J+S, len(Y)); K++ {\nY[K] = Y[K]*$c + X[K-J]\n}\n}",
	"for J := range n {\nfor K := range S {\nY[2*J+K] += X[K]\n}\n}",
	"for J := range P & M {\nif X[J] > $c {\nR = J\n}\n}",
	// Searches.
	"for J := range n {\nif X[J]&M == 1 {\nR = int(X[J]) - int(Y[J+P&7])\nbreak\n}\n}",
	"J := P & 7\nfor ; J < len(Y)+P&1; J++ {\nif X[J]&M == Y[J]&M {\nbreak\n}\n}\nR = J",
	"for J := range n {\nif X[J]&M == 0 {\nR = J\nreturn\n}\nY[J] = X[J] + $c\n}",
	"for J := 0; J < n; J++ {\nfor J < n && X[J]&M != 0 {\nJ++\n}\nR = 3*R + J\n}",
	"for J := range n {\nK := 0\nfor K < P&7 && X[J+K]&1 == Y[K]&1 {\nK++\n}\nif K == P&7 {\nR = J\nbreak\n}\n}",
	// Nests whose outer loop may take the lanes.
	"for J := range n {\nvar A $T\nfor K := range P & 31 {\nA += X[J+K] * X[K]\n}\nY[J] = A\n}",
	"for J := range n {\nA := Y[J]\nfor K := range P & 63 {\nA = A*$c ^ X[J+K]\n}\nY[J] = A\n}",
	"for J := range n {\nA := X[J]\nfor K := 0; K < S && A&M != 1; K++ {\nA = A*3 + 1\n}\nY[J] = A\n}",
	"for J := range n {\nfor K := range P & 3 {\nY[K*n+J] += X[J] >> 1\n}\nR += int(X[J])\n}",
	"for J := range n {\nvar A $T\nfor K := range P & 7 {\nA = A>>1 + Y[J+K]\n}\nY[J+P&15] = A\n}",
}

// F is a float type, and Z has n of it. No sum of these rounds.
var runningFloatForms = []string{
	"A := F(S)\nfor J := range n {\nZ[J] = A\nA += F(P&7) + 1\n}\nR = int(A)",
	"A := F(1 << 20)\nfor J := range n {\nA = A + 2*F(P&3) - S\nZ[J] = A + F(X[J]&7)\n}\nR = int(A)",
	"A := F(1 << 20)\nfor J := range n {\nA = F(Y[J]&3)*F(X[J]&7) + A - F(X[J]&M)\nZ[J] = A\n}\nR = int(A)",
	"A := F(1)\nfor J := range n {\nif X[J]&1 == 0 {\nA = A + F(Y[J]&7) + 2\n}\nZ[J] = A\n}",
}
