package fuzz

import "strings"

// sharedWork mixes the meetings of a group or a sub-group with work on arrays and slices that its items mostly have in common.
// S and R are private arrays, P and Q the slices A and B in either order, and U a number that is read after a store that may reach it.
func (g *generator) sharedWork() *node {
	t := g.numberType()
	names := map[string]string{
		"G": pick(g, "it.Group()", "it.SubGroup()", "it.SubGroup()"), "O": g.newSlice("int32", 1, 0),
		"A": g.newSlice("int32", 0, 17), "B": g.newSlice("int32", 0, 17),
		"S": g.name("v"), "R": g.name("v"), "P": g.name("v"), "Q": g.name("v"), "U": g.name("v"), "C": g.name("v"), "K": g.name("j"), "W": g.name("v"),
	}
	lines := []string{"var S, R [16]int32", "@, C := $T($x), int32(i)", "P, Q, U := A, B, n"}
	if names["G"] == "it.SubGroup()" && g.chance(3) {
		lines = append(lines, "if it.LocalLinearID() < 32 {\nP, Q = Q, P\n}")
	}
	var steps func(depth int) string
	steps = func(depth int) string {
		var list []string
		for range 1 + g.IntN(6>>depth) {
			if depth < 2 && g.chance(4) {
				list = append(list, pick(g, "for range U & 3", "if U&1 == 0", "if esimd.Any(G, C&7 == 0)")+" {\n"+steps(depth+1)+"\n}")
			} else {
				list = append(list, pick(g, sharedSteps...))
			}
		}
		return strings.Join(list, "\n")
	}
	lines = append(lines, steps(0), steps(0), "@ += $T(C + S[i&15] + R[U&15] + P[i&7] + Q[0])")
	return g.receive(t, substitute(strings.Join(lines, "\n"), names))
}

var sharedSteps = []string{
	"G.Barrier()",
	"C += esimd.Reduce(G, C, esimd.Xor)",
	"C += esimd.ShuffleXor(G, C, 1)",
	"O[i] += C\nU += int(P[1])",
	"O[i]++\nif Q[2]&1 == 0 {\nP, Q = Q, P\n}",
	"U += int(esimd.Reduce(G, C, esimd.Max))",
	"P, Q = Q, P",
	"S[U&15] += P[U&7]",
	"R[n&15]++",
	"R = S",
	"C += S[C&15] + P[C&7]",
	"for K := range U & 7 {\nS[K] += R[K*3&15] + Q[K]\n}",
	"for K := range U & 7 {\nS[K]++\nif i&1 == 1 {\nC = P[K]\n}\n}",
	"{\nW := S[U&7:]\nW[1] = P[3]\ncopy(W, Q[U&3:][:4])\n}",
	"{\nvar W [16]int32\nW[U&15] = 7\nfor K := range U & 7 {\nS[K] ^= W[K*5&15]\n}\n}",
	"{\nW := P[C&7:]\nC += esimd.InclusiveScan(G, C, esimd.Sum)\nC ^= W[C&3]\n}",
	"{\nW := A\nif it.LocalID().X < 3 {\nW = B\n}\nW = W[C&3 : 7+C&1]\nC += W[uint32(C)%uint32(len(W))]\n" +
		"C += esimd.Reduce(G, C, esimd.Sum)\nC += W[uint32(C)%uint32(len(W))]\nG.Barrier()\n}",
}
