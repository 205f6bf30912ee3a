package fuzz

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// In these forms X, Y and Z are slices of n elements, W one of 4n+8, and K one of 8. R and S are results, T is their type,
// and C and D are conditions on iteration i.
var (
	// # is the index of a copy.
	unrolledForms = []string{
		"X[#] += Y[#]", "X[#] = Y[#] - Z[#]\nZ[#] = X[#]", "X[#] = W[#+1] - W[#]", "W[#] = W[#+1] + X[#]", "W[#+1] = X[#] - W[#]",
		"if X[#] > Y[#] {\nX[#] = Z[#]\n}", "X[#] = K[int(Y[#]/3)&15]", "X[#] = T(#) + Y[#]", "X[#] = W[2*(#)] + W[2*(#)+1]",
		"R += X[#] - Y[#]", "R -= X[#]\nS = max(S, Y[#])", "R ^= X[#] & Y[#]", "R = R*3 + X[#]", "X[#] = Y[#] / (Z[#] | K[1])",
		"if X[#]%61 == 7 {\nR = T(#)\nreturn\n}",
	}
	// P is a periodic index, Q one that is less than 8, and U a sum of the counter.
	periodicForms = []string{
		"X[i] = W[P]", "X[i] += W[P] + K[Q]", "if C {\nX[i] = W[P]\n}", "R += W[P] * T(Q)", "W[P] = X[i]", "if C {\nW[P] = X[i]\n}",
		"W[P] += X[i]", "if C {\nW[P] = max(W[P], X[i])\n}", "X[i] = W[P] >> (Q) & 1", "if W[(U)/$B]&(1<<((U)%$B)) != 0 {\nR++\n}",
		"if C {\nW[(U)/$B] |= 1 << ((U) % $B)\n}", "W[(U)/$B] ^= X[i] & 1 << ($B - 1 - (U)%$B)", "if C {\nW[(U)/$B] &^= 1 << ((U) & ($B - 1))\n}",
		"X[i] ^= W[(U)%(n/3+1)]", "W[(U)%(n+1)] += X[i]", "X[i] = W[(U)/(n/40+1)] + W[(U)%(n/40+1)]", "X[i] -= K[(U)%3]",
		"X[i] += W[J]\nJ++\nif J >= n/2 {\nJ = 0\n}", "R += W[J]\nJ = (J + 1) % (n/9 + 1)",
	}
	periodicIndices = []string{"(U)/2", "(U)>>2", "(U)/8", "(U)/128", "(U)%4", "(U)&15", "(U)&255", "(U)^1", "(U)^5", "(U)&^3", "(U)|1", "i+(U)/2", "(U)/4*2+1"}
	counterSums     = []string{"i", "i", "i", "i", "i+1", "i+n/5", "n-i", "3*i", "i-1", "i+int(K[0]&3)"}

	carryingForms = []string{
		"R = R*31 + X[i]", "R = (R - X[i]) * K[0]", "R = R<<3 - R + 1\nX[i] = R", "if C {\nR = R*Y[i] + X[i]\n}", "R++\nif C {\nR = 0\n}\nS += R",
		"if C {\nR = X[i]\n} else if D {\nR -= Y[i]\n}\nZ[i] = R", "if C {\nR = Y[i]\n}\nX[i] = R", "X[i] += R\nR = -R", "X[i] ^= R\nR, S = S, R",
		"S += X[i] * R\nR = 1 - R", "R += S\nS += 3\nX[i] = R", "if J == 0 && C {\nJ = i\n}",
		"if X[i] > R || X[i] == R && Y[i] > S {\nR, S = X[i], Y[i]\n}", "if X[i] < R {\nR, S = X[i], R\n} else if X[i] < S {\nS, J = X[i], i\n}",
		"Y[i] = R\nif X[i]-R > 100 {\nR += X[i] >> 1\n}", "X[i] = W[J] - W[i]\nJ = i + 2",
		"X[i] = 0\nif C {\nif D {\nX[i] = W[J+1] - W[J]\nJ++\n}\n}", "if C {\nR += W[J] * X[i]\nJ++\n} else if D {\nY[i] = W[J]\n}",
		"if C {\nX[i] = W[J]\nJ++\n}", "if C {\nJ++\n}\nX[i] = Y[J]", "X[i] = W[J+1]\nJ += int(Y[i] & 3)",
		"W[J] = X[i]\nJ++\nif C {\nW[J] = Y[i]\nJ++\n}", "if C {\nW[J] = 1\nJ++\n} else if D {\nW[J], W[J+1] = X[i], 2\nJ += 2\n}",
		"if C {\nY[J] = 1\nJ++\n}\nif D {\nY[J] = X[i]\nJ++\n}", "W[2*i] = X[i]\nW[2*i+1] = Y[i]",
		"K[X[i]&7]++", "K[X[i]&7] += Y[i]\nK[Y[i]&7] -= 1", "if C {\nW[int(X[i]&63)] ^= Y[i]\n}", "Y[i] = K[X[i]&7]\nK[X[i]&7]++",
		"if Y[i] > K[X[i]&7] {\nK[X[i]&7] = Y[i]\n}", "if C {\nK[X[i]&7] += 2\n} else {\nK[X[i]&7] *= Y[i]\n}",
		"{\nc := T(0)\nfor v := X[i] & 63; v > 1; v >>= 1 {\nc += Y[i]\n}\nK[c&7]++\n}",
		"{\nc, d := X[i], Y[i]\nfor range n % 9 {\nc += d\nd ^= c\n}\nK[c&7] += d + W[P]\n}",
		"{\nc, d := X[i], Y[i]\nfor range n % 9 {\nc += d\nd ^= c\n}\nK[c&7] += d\n}",
		"if C {\nX[i] = Y[i]\n}\nZ[i] += 1\nY[i] = X[i] + 1", "if C {\nX[i]++\n} else {\nY[i]--\n}\nif D {\nR += X[i] - Y[i]\n}",
	}
)

var idiomWord = regexp.MustCompile(`\b[A-Z]\b`)

// idiom returns a function that fills forms in, all with the same names.
func (g *generator) idiom(t typ) func(form string) *node {
	words, sum := map[string]string{"T": t.String()}, pick(g, counterSums...)
	var spell func(word string) string
	spell = func(word string) string {
		switch word {
		case "C", "D":
			return idiomWord.ReplaceAllStringFunc(pick(g, "X[i]&1 == 0", "Y[i] > X[i]", "Z[i]%16 == 3", "Y[i]%16 != 3", "X[i]&2 == 0 && i%2 == 0"), spell)
		case "U":
			return idiomWord.ReplaceAllStringFunc(sum, spell)
		case "P":
			return idiomWord.ReplaceAllStringFunc(pick(g, periodicIndices...), spell)
		case "Q":
			return idiomWord.ReplaceAllStringFunc(pick(g, "(U)&7", "(U)%4", "7-(U)%8", "i%2*4"), spell)
		}
		if words[word] == "" {
			words[word] = g.idiomName(word, t)
		}
		return words[word]
	}
	return func(form string) *node {
		return text("%s", idiomWord.ReplaceAllStringFunc(strings.ReplaceAll(form, "$B", fmt.Sprint(t.bits)), spell))
	}
}

func (g *generator) idiomName(word string, t typ) string {
	switch word {
	case "R", "S":
		return g.result(t)
	case "J":
		return g.resultFrom("int", "0")
	case "W":
		return g.newSlice(t.elem, 4, 8)
	case "K":
		return g.newSlice(t.elem, 0, 8)
	}
	return g.newSlice(t.elem, 1, 0)
}

// markHalf marks a loop or leaves it to the compiler.
func (g *generator) markHalf() string {
	g.kernel.mayBeRefused = true
	return pick(g, "//lanes:simd\n", "//lanes:simd\n", "")
}

// unrolledKernel is a loop that has been unrolled by hand, not always faithfully.
func (g *generator) unrolledKernel() *node {
	g.kernel.lanes = 0 // a loop that asks for lanes is left as it is
	fill, form, copies := g.idiom(g.integerType()), pick(g, unrolledForms...), 2+g.IntN(pick(g, 3, 9))
	head, sign := fmt.Sprintf(pick(g, "for i := 0; i+%d <= n; i += %[1]d", "for i := 0; i < n; i += %d", "for i := n / 3; i < n-%d; i += %[1]d"), copies), "+"
	if g.chance(5) {
		head, sign = fmt.Sprintf("for i := n - 1; i >= %d; i -= %[1]d", copies), "-"
	}
	var body []*node
	var loaded, stored []string
	for c := range copies {
		if g.chance(8 * copies) {
			c = g.IntN(copies)
		}
		index := fmt.Sprint("i", sign, c)
		body = append(body, fill(strings.ReplaceAll(form, "#", index)).mayGo())
		loaded, stored = append(loaded, "Y["+index+"] + 1"), append(stored, "X["+index+"]")
	}
	if g.chance(6) {
		body = []*node{fill(strings.Join(stored, ", ") + " = " + strings.Join(loaded, ", "))}
	}
	if g.chance(12) { // the last copy's load comes first
		for c := range body {
			loaded := fmt.Sprint("W[i", sign, c, "+1]")
			if c == len(body)-1 {
				loaded = "ahead"
			}
			body[c] = fill(fmt.Sprintf("W[i%s%d] = K[X[i%[1]s%[2]d]&15]\nY[i%[1]s%[2]d] = K[%s&15]", sign, c, loaded))
		}
		body = slices.Insert(body, 0, fill(fmt.Sprint("ahead := W[i", sign, len(body)-1, "+1]")))
	}
	if g.chance(6) { // no loop is left of this one
		return compose(fmt.Sprintf("for i := range %d {\n¤\n}", 8+g.IntN(9)), fill(pick(g, "R += X[i] * Y[16-i]", "R ^= W[i+n/2] + T(i)", "R += X[i]\nK[0] = 1")))
	}
	return compose(g.markHalf()+head+" {\n_ = i\n¤}", block(body...))
}

// idiomKernel has periodic indices, linear recurrences, values that seldom change, cursors, updates by key and stores that are read back.
func (g *generator) idiomKernel() *node {
	t := g.integerType()
	fill := g.idiom(t)
	var body []*node
	for range pick(g, 1, 1, 2, 2, 3) {
		if g.chance(2) {
			fill = g.idiom(pick(g, t, g.integerType()))
		}
		body = append(body, fill(pick(g, pick(g, periodicForms, carryingForms, carryingForms)...)).mayGo())
	}
	if g.chance(5) {
		at := g.IntN(len(body) + 1)
		body = slices.Insert(body, at, fill("if Z[i]%61 == 7 {\n"+pick(g, "break", "return", "continue")+"\n}").mayGo())
	}
	return compose(g.markHalf()+pick(g, markedHeads...)+" {\n_ = i\n¤}", block(body...))
}
