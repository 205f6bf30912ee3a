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
	return s.loop(pick(g, 1, 2, 2, 3))
}

// In these E is an element, I and J are counters, H is a table and P holds indices into it. The rest are results.
var sharingForms = []string{
	"S += E", "S ^= E", "S = min(S, E)", "if E > 9 {\nS *= E | 1\n}", "if E&3 == 1 {\nL = I\n}",
	"if e := E; e > B {\nB, K = e, I\n}", "if e := E & 3; e <= B {\nB, K = e, J\n}",
	"H[E&3] += E", "H[I/2] -= E", "H[1] |= E", "H[P[I]] = max(H[P[I]], E)", "H[E&1], H[E&3] = H[0]+1, H[1]+1",
	"H[P[I]] = E", "H[P[I]]++\nS += H[2]", "for j := P[I]; j < P[I]+1; j++ {\nH[j] = E\n}", "H[I] = H[P[J]] + 1",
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
