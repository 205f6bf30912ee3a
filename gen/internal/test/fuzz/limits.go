package fuzz

import "fmt"

// limitKernel has one marked loop at the edge of what the vectoriser assumes: bounds and products that wrap,
// inner loops that are long only where the source does not run them, and memory that is reached in two ways.
func (g *generator) limitKernel() *node {
	g.features &^= pressure | gathers | calls
	g.kernel.cpuOnly = true
	g.declare("n", intType, false)
	t := g.integerType()
	form := pick(g, limitForms...)
	names := map[string]string{
		"X": g.newSlice(t.elem, 2, 9), "Y": g.newSlice(t.elem, 2, 9), "Z": g.newSlice(t.elem, 0, 256), "B": g.newSlice("uint8", 1, 9),
		"I": g.param("a", "[]int32", shape{extra: 256, traits: below | strays}).name, "P": g.param("p", "int", shape{traits: small}).name,
		"R": g.resultFrom("int", "0"), "A": g.name("v"), "C": g.name("v"), "V": g.name("v"), "J": g.name("j"), "K": g.name("j"),
		"W": pick(g, "int8", "int16"),
	}
	names["H"] = fmt.Sprintf("(math.MaxInt - %s)", names["P"])
	names["N"], names["L"] = mark+"for i := range n", mark+"for"
	return g.fill(t, 0, substitute(form, names)+"\n")
}

// In these, N is the head of a marked loop over i, and L starts another. X and Y have 2*n+9 elements, Z has 256, B has
// n+9 bytes, and I has n indices that may stray from Z. P is small, H is nearly MaxInt, and R is the result.
var limitForms = []string{
	// The bytes that a loop could travel wrap.
	"L i := range H {\nif i*(P&1+1) >= 2*n {\nbreak\n}\nY[i*(P&1+1)] = X[i*(P&1+1)] + $c\n}",
	"N {\nvar V $T\nfor J := range H {\nif J > int(B[i]&7) {\nbreak\n}\nV += X[i+J]\n}\nY[i+P&7] = V\n}",
	// An index goes down a column, by a step that may be negative or may wrap between two ends that are in range.
	"N {\nfor J := range P & 7 {\nY[J*(n/8)+i] += X[(7-J)*(P&3)+i]\n}\n}",
	"A := P << (62 + n&1)\nN {\nfor J := range 5 + P&8 {\nY[i] += X[J*A+i]\n}\n}",
	"for J := P & 3; J < n; J += 3 {\nY[(n-J)*(P&3)] += $c\n}\nN {\nR += int(X[i*(P&3)+P&15])\n}",
	// Data gives an inner loop its trips, and nothing to its index.
	"N {\nfor range P & 1 {\nfor J := range int(B[i] & 7) {\nY[i] += X[J*(n>>1)]\n}\n}\n}",
	"N {\nfor range P & 1 {\nY[i] += $c\n}\nfor J := range int(B[i]) {\nR += int(X[J+i])\n}\n}",
	"N {\nfor J := range 4*int(B[i]&1) + 1 {\nY[i] += X[J*(n<<62)]\n}\nR += int(Z[I[i]])\n}",
	// A bound, a test or the counter wraps between two lanes.
	"N {\nC := 0\nfor J := i; J < i+H; J++ {\nif C++; C > int(B[i]&3) {\nbreak\n}\n}\nY[i] = $T(C)\n}",
	"N {\nC := 0\nfor K := range P & 3 {\nfor J := i + K; J < i+K+H; J++ {\nif C++; C%4 == 0 {\nbreak\n}\n}\n}\nY[i] = $T(C)\n}",
	"N {\nif i != 1000 {\nif i+H > math.MaxInt-2 {\npanic(\"far\")\n}\n}\nif B[i] == 77 {\nbreak\n}\nY[i] += $c\n}",
	"A := H - n\nL i := A; i < H; i++ {\nR += i ^ int(X[i-A])\n}",
	"A := H - n\nL i := A; i < H; i++ {\nif B[i-A]&31 == 0 {\nR = i\nbreak\n}\n}",
	"L i := range 100 {\nfor J := 120 - i; J < 127; J++ {\nR += int(Z[int(W(J)+1)+100])\n}\n}",
	"N {\nJ := int(B[i]&7) * (P&128 - 0x5555555555555555)\nY[3*J+1] = Y[3*J] + $c\n}",
	// Sums and products of two words, in lanes and along a chain of carries.
	"N {\nA, C := bits.Add64(uint64(X[i]), uint64(Y[i]), uint64(B[i]&1))\nV, J := bits.Sub32(uint32(A), uint32(X[i+1]), uint32(C))\nY[i] = $T(V + J)\nR += int(C)\n}",
	"var C uint64\nfor i := range n {\nA, V := bits.Mul64(uint64(X[i]), -uint64(P))\nV, C = bits.Add64(V, uint64(Y[i]), C)\nA, J := bits.Sub64(A, V, 0)\nY[i] = $T(A - J)\n}\nR = int(C)",
	// Neighbours are copied at once, from a slice that may overlap, or with a store between the loads.
	"for i := range n {\n*(*[7]$T)(Y[2*i:]) = [7]$T(X[i+P&3:])\n}",
	"for i := range n {\nA, C := (*[4]$T)(Y[i:]), (*[4]$T)(X[2*i:])\nA[0], A[1] = C[0], C[1]\nA[2], A[3] = C[2], C[3]\n}",
	"N {\n*(*[2]$T)(Y[2*i:]) = [2]$T(X[2*i+P&1:])\n}",
	// A test has settled some checks, but not those of a number that is negative, or that wraps.
	"for A := B[:n]; len(A) >= 3; A = A[2+P&2:] {\nR += int(A[0]) + int(A[2:][0]) + int(A[P&3])\n}",
	"for i := range n {\nA := int(X[i]) << (P & 64 / 64 * 63 - i&1*(P&64/64))\nif uint(A) >= 8 && A-4 > 2 {\nR++\n}\nif A >= 8 && A+math.MaxInt32 > 2 && A-9 >= 0 {\nR += 2\n}\n}",
	"N {\nif A := int(I[i]); A >= 4 {\nR += int(Z[:A][3]) + int(Z[:A-2][1+P&1])\n}\n}",
	// A filter keeps nearly all, so one vector iteration may store more than a buffer's block.
	"N {\nif B[i] != 77 {\nY[R] = X[i]\nR++\n}\n}",
	// An inner loop is endless after the exit, which does not need it, or after a check that fails.
	"if B[0]&7 == 0 {\nreturn\n}\nN {\nfor J := range (int(B[i]&7) - 1) & math.MaxInt {\nR += J ^ i\n}\nif B[i+1]&7 == 0 {\nbreak\n}\n}",
	"if B[0]&7 == 0 {\nreturn\n}\nN {\nvar A [8]int\nif B[i]&7 == 0 {\nfor J := range H {\nA[J&7] += i\n}\n}\nR += A[B[i]&7] + 1\nif B[i+1]&7 == 0 {\nbreak\n}\n}",
	"if B[0]&7 == 0 {\nreturn\n}\nN {\nif B[i]&7 == 0 {\nV := int(X[B[i]])\nfor J := range H {\nR += J ^ V\n}\n}\nif B[i+1]&7 == 0 {\nbreak\n}\n}",
	"N {\nA, V := &Z[I[i]], uint32(1)\nif uint32(I[i]) >= uint32(len(Z)) {\nV = 0\n}\nfor V&1 == 0 {\nV >>= 1\n}\nR += int(*A) + int(V)\n}",
	// The fields of an element lie in two slices.
	"A, C := X[:2*n], X[1:]\nN {\nY[i] = A[2*i] - C[2*i]\n}",
	"A, C := Y[:2*n], Y[1:]\nN {\nA[2*i], C[2*i] = X[i], $c\n}",
	// A distance leaves few lanes; a mark lies in the piece that is cut out of another.
	"N {\nY[i] = $T(B[i])\nY[i+2] = $c\n}",
	"N {\nif i == P {\nY[i] = X[0]\n}\nvar V $T\nL J := range P & 7 {\nV = V*3 + X[J]\n}\nY[i] += V\n}",
}
