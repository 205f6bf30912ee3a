package fuzz

import (
	"fmt"
	"slices"
	"strings"
)

// maxSide bounds n in a nest. Every subscript is below n + margin.
const (
	maxSide = 40
	margin  = 4
)

// matrix is an argument with one or two subscripts, and those that a nest mostly gives it.
type matrix struct {
	format   string
	counters []string
}

// nester writes unmarked nests of loops over matrices, with dependences of every direction.
type nester struct {
	*generator
	t        typ
	counters []string // of the loops around
	matrices []*matrix
	sums     []string // scalars in scope

	parallel bool
	sharing  map[string]string // the names in sharingForms
}

// nestKernel is for interchange, tiling, unroll-and-jam and promotion.
func (g *generator) nestKernel() *node {
	g.features &^= reslices
	g.kernel.maxSize = maxSide
	s := &nester{generator: g, t: g.numberType()}
	if g.chance(3) {
		return s.product()
	}
	return s.loop(pick(g, 2, 2, 3))
}

func (s *nester) newMatrix(counters ...string) *matrix {
	const side = maxSide + margin
	m := &matrix{counters: counters}
	switch layout := s.IntN(5); {
	case len(counters) == 1:
		m.format = s.newSlice(s.t.elem, 1, margin) + "[%s]"
	case layout < 2:
		row := shape{per: 1, extra: margin, traits: even}
		m.format = s.param("a", "[][]"+s.t.elem, shape{per: 1, extra: margin, row: &row}).name + "[%s][%s]"
	case layout < 4:
		// A pitch that is too small makes the rows overlap.
		pitch := s.param("p", "int", shape{per: 1, extra: margin, traits: pick(s.generator, 0, atMost)}).name
		m.format = s.newSlice(s.t.elem, 0, side*side) + "[(%s)*" + pitch + "+%s]"
	default:
		m.format = s.param("a", fmt.Sprintf("*[%d][%[1]d]%s", side, s.t.elem), shape{}).name + "[%s][%s]"
	}
	s.matrices = append(s.matrices, m)
	return m
}

func (s *nester) at(m *matrix) string {
	var subscripts []any
	for _, counter := range m.counters {
		switch {
		case !slices.Contains(s.counters, counter) || s.chance(16):
			counter = pick(s.generator, append([]string{"0", "n/2", "n-" + s.counters[0]}, s.counters...)...)
		case s.chance(5):
			counter += pick(s.generator, "+1", "+1", "+2", "+3")
		}
		subscripts = append(subscripts, counter)
	}
	return fmt.Sprintf(m.format, subscripts...)
}

func (s *nester) element() string {
	if len(s.matrices) > 0 && !s.chance(1+len(s.matrices)) {
		return s.at(pick(s.generator, s.matrices...))
	}
	counters := slices.Clone(s.counters)
	s.Shuffle(len(counters), func(i, j int) { counters[i], counters[j] = counters[j], counters[i] })
	return s.at(s.newMatrix(counters[:min(len(counters), pick(s.generator, 1, 2, 2))]...))
}

// term converts a product, so that Go does not fuse it.
func (s *nester) term() string {
	if len(s.sums) > 0 && s.chance(3) {
		return pick(s.generator, s.sums...)
	}
	if s.chance(2) {
		return fmt.Sprintf("%s(%s * %s)", s.t, s.element(), s.element())
	}
	return s.element()
}

func (s *nester) statement() *node {
	if s.parallel && s.chance(3) {
		return s.sharingStatement()
	}
	target := s.element()
	if len(s.sums) > 0 && s.chance(2) {
		target = pick(s.generator, s.sums...)
	}
	statement := target + pick(s.generator, " += ", " += ", " -= ", " = ", " = "+s.term()+" + ") + s.term()
	if s.chance(8) {
		statement = fmt.Sprintf("if %s > %s {\n%s\n}", s.element(), s.element(), statement)
	}
	return compose(statement).mayGo()
}

// head returns a loop's first line, and brings its counter into scope.
func (s *nester) head(counter string) string {
	heads := []string{"I := range n", "I := range n", "I := range n", "I := 1; I < n; I++", "I := n - 1; I >= 0; I--", "I := range n / 2"}
	if len(s.counters) > 0 && s.chance(3) {
		heads = []string{"I := range O", "I := O; I < n; I++", "I := O + 1; I < n; I++", "I := 0; I <= O; I++", "I := O; I < min(O+9, n); I++"}
	}
	names := map[string]string{"I": counter}
	if len(s.counters) > 0 {
		names["O"] = pick(s.generator, s.counters...)
	}
	s.counters = append(slices.Clip(s.counters), counter)
	return "for " + substitute(pick(s.generator, heads...), names) + " {\n_ = " + counter + "\n"
}

func (s *nester) loop(depth int) *node {
	counters, sums := s.counters, s.sums
	defer func() { s.counters, s.sums = counters, sums }()
	head := s.head(s.name("i"))
	if s.parallel && (len(counters) == 0 || s.chance(3)) {
		head = parallelMark + head
	}
	var body []*node
	maybe := func(n int, part func() *node) {
		if s.chance(n) {
			body = append(body, part())
		}
	}
	if depth > 1 && s.chance(4) {
		sum := s.name("v")
		body = append(body, text("%s := %s\n_ = %[1]s", sum, s.element()))
		s.sums = append(slices.Clip(s.sums), sum)
	}
	inner := s.statement
	if depth > 1 {
		inner = func() *node { return s.loop(depth - 1).mayGo() }
		maybe(4, s.statement)
	}
	maybe(1, inner)
	maybe(4, inner)
	maybe(4, s.statement)
	return compose(head+"¤}", block(body...))
}

// product is a product of matrices, or of a matrix and a vector, with its loops in any order and now and then another statement.
func (s *nester) product() *node {
	subscripts := pick(s.generator, "ij ik kj", "ij ik kj", "ij ik jk", "ij ki kj", "i ik k", "j k kj")
	counters := slices.Compact(slices.Sorted(slices.Values(strings.Split(strings.ReplaceAll(subscripts, " ", ""), ""))))
	s.Shuffle(len(counters), func(i, j int) { counters[i], counters[j] = counters[j], counters[i] })
	var operands []*matrix
	for word := range strings.FieldsSeq(subscripts) {
		operands = append(operands, s.newMatrix(strings.Split(word, "")...))
	}
	if i := 1 + s.IntN(2); len(operands[i].counters) == len(operands[0].counters) && s.chance(4) {
		operands[i].format = operands[0].format
	}
	var nest func(counters []string) *node
	nest = func(counters []string) *node {
		if len(counters) == 0 {
			return text("%s += %s(%s * %s)", s.at(operands[0]), s.t, s.at(operands[1]), s.at(operands[2]))
		}
		outer := s.counters
		head := s.head(counters[0])
		body := []*node{nest(counters[1:])}
		if s.chance(4) {
			body = slices.Insert(body, s.IntN(2), s.statement())
		}
		s.counters = outer
		return compose(head+"¤}", block(body...))
	}
	return nest(counters)
}
