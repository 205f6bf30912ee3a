package fuzz

// spellingKernel has one loop, marked or not, that only the pass countloops can count.
func (g *generator) spellingKernel() *node {
	g.features &^= pressure | gathers | calls
	g.kernel.cpuOnly = true
	g.declare("n", intType, false)
	t := g.integerType()
	names := map[string]string{
		"X": g.newSlice(t.elem, 2, 9), "Y": g.newSlice(t.elem, 2, 9), "P": g.param("p", "int", shape{traits: small}).name,
		"R": g.resultFrom("int", "0"), "A": g.name("v"), "C": g.name("v"), "J": g.name("j"), "K": g.name("j"),
		"W": pick(g, "int8", "uint8", "int16", "uint16", "int32", "uint32", "int", "uint"),
		"S": pick(g, "1", "1", "2", "3", "4"), "O": pick(g, "<", "<", "<=", "!="), "L": pick(g, "for", mark+"for"),
	}
	names["D"] = pick(g, names["S"], substitute("(P&3 + 1)", names), substitute("(P%3*2 + 1)", names))
	names["E"] = substitute(pick(g, "", "", "if X[J]&31 == 0 {\nbreak\n}\n", "if X[J]&31 == 1 {\nR -= int(J)\nreturn\n}\n"), names)
	return g.fill(t, 0, substitute(pick(g, spellingForms...), names)+"\n")
}

// In these, L starts a loop, W is any integer type, S is a constant step and D any step but 0, O is a comparison, and E may leave
// the loop, by element J. X and Y have 2*n+9 elements, P is small, and R is the result. A loop that may go round counts to 300 in K.
var spellingForms = []string{
	"A, C := X[:n+P&7], Y\nL len(A) >= S {\nC[0] += A[S-1]\nA, C = A[S:], C[1+S&2:]\n}\nR = len(A) + 3*cap(C)",
	"const J = 0\nA, C := X[P&7:], Y[:n]\nL ; S O len(A) && 0 O len(C); A, C = A[S:], C[1:] {\nE R += int(A[0] ^ C[0])\n}\nR ^= len(A) - len(C)",
	"A := Y[:n]\nL len(A) > 0 {\nA[len(A)-1] += $c\nA = A[:len(A)-D]\n}\nR = len(A)",
	"A := X\nL len(A) > D {\nR += int(A[0])\nA = A[D:]\n}\nR ^= len(A)",
	"J := P & 7\nL ; J O 2*n; J += D {\nE Y[J] += $c\n}\nR += J",
	"J := 2 * n\nL ; P&3 O J; J -= D {\nE Y[J] += X[J]\n}\nR += J",
	"J, K := W(P&7), 0\nL ; J O W(2*n); J += W(D) {\nE if K++; K > 300 {\nbreak\n}\nR += int(X[J])\n}\nR ^= int(J)",
	"J, K := W(n), 0\nL ; W(P&3) O J; J -= W(D) {\nif K++; K > 300 {\nbreak\n}\nR += int(J)\n}\nR ^= int(J)",
	"J, K := W(P), 0\nL ; int(J) O 2*n && K < 300; J, K = J+S, K+1 {\nR += int(J) ^ K\n}\nR ^= int(J)",
	"J := W(P & 7)\nL ; J < W(n&63); J += S {\nE Y[J] += $c\n}\nR += int(J)",
	"J, K := P&3, 2*n\nL ; J O K; J, K = J+S, K-1 {\nE R += int(X[J] ^ Y[K])\n}\nR ^= J - 3*K",
	"J := 0\nL {\nY[J] += $c\nif J += D; !(J O n) {\nbreak\n}\nE }\nR += J",
	"J := 0\nL {\nE if J >= n {\nR = -1\nbreak\n}\nY[J] = X[J]\nif J == P {\nR = J\nbreak\n}\nJ += S\n}",
	"J := 0\nL ; J < n && J+P&7 < len(X)/2; J += S {\nE Y[J] = X[J+P&7]\n}\nR += J",
	"J, K := math.MaxInt-P&127, 0\nL ; J O math.MaxInt-n&3; J += D {\nif K++; K > 300 {\nbreak\n}\nR += J\n}\nR ^= J",
	// Parts of a slice that is chosen at run time, and so has no span.
	"A := X\nif P&1 == 0 {\nA = Y\n}\nC := A\nL J := range n {\nif X[J]&3 == 0 {\nC = A[J:]\n}\n}\nR = len(C) + int(C[0])",
	"A := X\nif P&1 == 0 {\nA = Y\n}\nL J := range n {\nC := A\nfor K := range int(X[J] & 3) {\nC = A[J+K:]\n}\nR += int(C[0])\n}",
	"A := X\nif P&1 == 0 {\nA = Y\n}\nfor J := range n {\nC := A[2*J:][:S]\nY[J] += C[0] ^ C[S-1]\n}",
	"const A = \"0123456789abcdefghijklmnopqrstuvwxyz0123456789\\u00e9 \\xc3\\u4e16\"\nL J, C := range (A + A + A + A)[P&63:64+n&127] {\nE R += int(C) ^ J\n}",
}
