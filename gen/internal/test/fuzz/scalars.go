package fuzz

import (
	"fmt"
	"strings"
)

// scalarKernel has one loop that stays scalar, made of random steps: choices that steer its loads, carries, and divisions.
func (g *generator) scalarKernel() *node {
	g.features &^= pressure | gathers | calls
	g.kernel.cpuOnly = true
	g.declare("n", intType, false)
	t := g.integerType()
	names := map[string]string{
		"X": g.newSlice(t.elem, 2, 9), "Y": g.newSlice(t.elem, 2, 9), "Z": g.newSlice(t.elem, 0, 256),
		"R": g.resultFrom("int", "0"), "A": g.name("v"), "B": g.name("v"), "C": g.name("v"), "J": g.name("j"),
	}
	var steps strings.Builder
	for range 2 + g.IntN(5) {
		names["U"], names["V"] = names[pick(g, "A", "B")], substitute(pick(g, "A", "B", "uint64(X[i])", "uint64(Z[J&255])", "0", "7", "1<<64 - 3"), names)
		names["K"] = substitute(pick(g, scalarConditions...), names)
		steps.WriteString(substitute(pick(g, scalarSteps...), names) + "\n")
	}
	if g.IntN(3) == 0 {
		steps.WriteString(substitute(g.longSwitch(), names))
	}
	if g.IntN(4) == 0 { // small enough to be unrolled
		steps.Reset()
		steps.WriteString(substitute(pick(g, smallSteps...), names) + "\n")
	}
	names["S"] = steps.String()
	const form = "var A, B, C uint64\nJ := 0\nA, B = uint64(X[0]), ^uint64(X[1])\n//lanes:simd 1\nfor i := range n {\n_ = i\nS }\nR += int(A^B<<1+C) + J\n"
	return g.fill(t, 0, substitute(form, names))
}

// longSwitch has enough cases for a binary search, in any order and on both sides of zero or of the sign bit.
func (g *generator) longSwitch() string {
	subjects := []struct {
		typ   string
		least int
	}{{"int", -9}, {"int8", -9}, {"int32", -9}, {"uint8", 110}, {"uint16", 0}}
	subject := subjects[g.IntN(len(subjects))]
	var text strings.Builder
	fmt.Fprintf(&text, "switch %s(X[i]&31) + %d {\n", subject.typ, subject.least)
	for values := g.Perm(32)[:13+g.IntN(18)]; len(values) > 0; values = values[1:] {
		fmt.Fprintf(&text, "case %d", subject.least+values[0])
		if len(values) > 1 && g.IntN(6) == 0 {
			values = values[1:]
			fmt.Fprintf(&text, ", %d", subject.least+values[0])
		}
		fmt.Fprintf(&text, ":\nZ[%d]++\n%s\n", values[0], pick(g, "A += B", "J++", "B ^= A >> 3", "continue"))
	}
	return text.String() + pick(g, "", "default:\nA++\n") + "}\n"
}

// In these, A and B are words, C is a carry, and J is a cursor. U is A or B, V is any word, and K is a condition.
var scalarConditions = []string{"A < B", "A >= B", "X[i]&1 == 0", "Z[J&255] < X[i]", "U&7 >= 2 && U&7 <= 5", "C == 0 || J%4 == 0", "J < n && Y[J] != 0"}

var smallSteps = []string{
	"A += uint64(X[i])",
	"A, B = B, A+uint64(i)",
	"A += uint64(X[i])\nif A&15 == 3 {\nJ = i\nbreak\n}",
	"if X[i]&15 == 0 {\nbreak\n}\nJ += i",
	"A ^= uint64(Y[i+3])",
	"A, C = bits.Add64(A, uint64(X[i]), C)",
	"B, C = bits.Sub64(uint64(X[i]), uint64(Y[i]), C)\nY[i] = $T(B)",
}

var scalarSteps = []string{
	"Z[4], Z[5], Z[6], Z[7], Z[8], Z[10] = 0, 0, 0, 0, 0, 0",
	"if K {\nY[2*i], Y[2*i+1], Y[2*i+2] = 0, 0, $T(U)\n}",
	"if K {\nJ++\n}",
	"if K {\nJ++\n} else {\nA += V\n}",
	"if K {\nA, B = B*B*3+1, A\n} else if X[i]&2 == 0 {\nJ += 2\n} else {\nB ^= V\n}",
	"if K {\nY[i] = $T(U)\nU = 0\nJ++\n} else {\nU = U*10 + uint64(V)\n}",
	"if K {\nR++\n}\nU += uint64(R)\nif !(K) {\nJ = 0\n}",
	"if K {\nif X[i]&31 == 0 {\nR = int(U*5^A) + J\nbreak\n}\n}",
	"if X[i]&63 == 1 {\nA, J = A*A+uint64(V), -J-1\nbreak\n}",
	"U, C = bits.Add64(U, V, C)",
	"U, C = bits.Sub64(U, V, C)",
	"A, C = bits.Add64(A, V, 0)\nB, C = bits.Add64(B, V, C)\nU += C",
	"A, C = bits.Sub64(A, V, 0)\nY[i] = $T(A)\nB, _ = bits.Sub64(B, V, C)",
	"A, C = bits.Sub64(V, A, C)\nB, C = bits.Sub64(B, 0, C)\nU, C = bits.Add64(0, U, C)",
	"A, C = bits.Add64(A, V, 0)\nB, C = bits.Add64(B&^3, uint64(V)>>3, C)\nU += C + 9",
	"A, C = bits.Sub64(A, V, 0)\nY[i] = $T(A)\nB, C = bits.Sub64(B, uint64(Y[i|1])*5, C)\nU = U - 3 - C",
	"A, C = bits.Add64(A, V, C)\nB, C = bits.Add64(B, max(uint64(V), 99), C)\nU = C + U*U",
	"A, B = bits.Mul64(A, B)\nU, _ = bits.Mul64(V, U)",
	"{\nw := [3]uint64{A, B, C}\nfor _, k := range [...]int{1, 0, 2, 1} {\nw[k] += w[(k+1)%3] >> 3\n}\nA, B = w[0], w[1]\n}",
	"A, B = bits.Div64(C, A, B|2)",
	"A, B = uint64(int64(A)/(int64(B)>>62|1)), uint64(int64(A)%(int64(B)>>62|1))+uint64(V)", // -1 takes a path apart from the loop
	"A, B = A/(B|1), A%(B|1)+uint64(V)",
}
