package fuzz

import (
	"regexp"
	"strings"
)

// parallelKind is that of the kernels with a parallel loop. Many have dependences, which the compiler or the test at run time must find.
const parallelKind Kind = "parallel"

const parallelMark = "//lanes:parallel\n"

// parallelRefusal matches the reasons for which such a loop may be refused.
var parallelRefusal = regexp.MustCompile(`parallel loop|loop is parallel`)

func (g *generator) parallelKernel() *node {
	g.features &^= earlyExits
	g.kernel.mayBeRefused, g.kernel.options = true, append(g.kernel.options, "OnCores()")
	others := []func(*generator) *node{(*generator).loopKernel, (*generator).extremeKernel, (*generator).idiomKernel, (*generator).viewKernel}
	if g.chance(3) {
		g.kernel.marksCores = true
		return pick(g, others...)(g)
	}
	g.features &^= reslices
	g.kernel.maxSize = maxSide
	s := &nester{generator: g, t: g.integerType(), parallel: true}
	s.sharing = map[string]string{
		"B": g.resultFrom(s.t.elem, "5"), "K": g.resultFrom("int", "3"), "S": g.resultFrom(s.t.elem, "1"), "L": g.resultFrom("int", "-1"),
		"H": g.newSlice(s.t.elem, 1, margin), "P": g.param("a", "[]int", shape{per: 1, extra: margin, traits: below}).name,
	}
	if g.chance(6) {
		return s.tiles()
	}
	return s.loop(pick(g, 1, 2, 2, 3))
}

// In these E is an element, I and J are counters, H is a table and P holds indices into it. The rest are results.
var sharingForms = []string{
	"S += E", "S ^= E", "S = min(S, E)", "if E > 9 {\nS *= E | 1\n}", "if E&3 == 1 {\nL = I\n}",
	"if e := E; e > B {\nB, K = e, I\n}", "if e := E & 3; e <= B {\nB, K = e, J\n}",
	"H[E&3] += E", "H[I/2] -= E", "H[1] |= E", "H[P[I]] = max(H[P[I]], E)", "H[E&1], H[E&3] = H[0]+1, H[1]+1",
	"H[P[I]] = E", "H[P[I]]++\nS += H[2]", "for j := P[I]; j < P[I]+1; j++ {\nH[j] = E\n}", "H[I] = H[P[J]] + 1",
	"if e := E; e > H[P[I]] {\nH[P[I]] = e\n}", "if e := E; H[2] >= e {\nH[2] = e\n}", "H[(I+J)/2] += E\nH[I] -= E",
	"for j := range 4 - n%3 {\nH[I+j] += E\n}", "H[int32(I)*int32(n%2)+int32(J)*int32(1-n%2)] = E", "H[I] = E + H[n+K&3]\nK += n % 2",
	"if n%3 == 0 {\nH[n-I] = E\n} else {\nH[I] = H[I]*3 + E\n}",
	"if P[I+1]&1 == 0 {\nH[P[I]] = E\n}", "H[(2*I+2)/2] = E", "H[(I<<2|J&3)>>2] = E", "for j := I - 1; j >= 0; j-- {\nH[I] += H[j] & E\n}",
	"for j := P[I]; j < P[I+1]; j++ {\nH[j] += E\n}", "for r := P[I : I+2]; len(r) > 0; r = r[1:] {\nH[r[0]] = E\n}",
}

// In these E is an element, and H is a table that tiles of the size Z cover with the pitch W. The loop over I is parallel.
var tileForms = []string{
	"for i := I; i < min(I+Z, n/3); i++ {\nfor j := J; j < min(J+Z, W+n%2); j++ {\nH[i*W+j] = H[i*W+j]*3 + E\n}\n}",
	"for i := I; i < I+Z && i < W+n%2; i++ {\nfor j := J; j < J+Z && j < n/3; j++ {\nH[j*W+i] = H[j*W+i]*3 + E\n}\n}",
}

// tiles writes a nest over tiles, whose rows now and then overlap by an element.
func (s *nester) tiles() *node {
	names := map[string]string{
		"I": s.name("i"), "J": s.name("i"), "W": "(n/2+1)", "Z": pick(s.generator, "3", "8", "(n%5+1)"),
		"H": s.newSlice(s.t.elem, 0, maxSide*maxSide),
	}
	s.counters = []string{names["I"], names["J"]}
	names["E"] = s.element()
	heads := parallelMark + "for I := 0; I < n; I += Z {\n" + pick(s.generator, "", parallelMark) + "for J := 0; J < n; J += Z {\n"
	return compose(substitute(heads+pick(s.generator, tileForms...)+"\n}\n}", names))
}

func (s *nester) sharingStatement() *node {
	parts := strings.Split(pick(s.generator, sharingForms...), "E")
	s.sharing["I"], s.sharing["J"] = s.counters[0], pick(s.generator, s.counters...)
	text := substitute(parts[0], s.sharing)
	for _, part := range parts[1:] {
		text += s.element() + substitute(part, s.sharing)
	}
	return compose(text).mayGo()
}
