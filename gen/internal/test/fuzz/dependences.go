package fuzz

import "fmt"

// weaver writes one unmarked loop whose statements read and write a few slices at nearby places.
type weaver struct {
	*generator
	t       typ
	slices  []string
	stride  string
	carried string
}

// dependenceKernel is for promotion, commoning, reordering, distribution, run-time strides and range splitting.
func (g *generator) dependenceKernel() *node {
	g.features &^= reslices
	s := &weaver{generator: g, t: g.numberType(), stride: pick(g, "i", "i", "i", "i", "(n-1-i)", "2*i")}
	strided := g.chance(6)
	if strided {
		step := g.param("p", "int", shape{traits: small}).name
		g.first(text("%s = %[1]s%%4 - 1", step))
		s.stride = fmt.Sprintf("max(-%s, 0)*n+i*%[1]s", step)
	}
	for range 1 + g.IntN(3) {
		s.slices = append(s.slices, g.newSlice(s.t.elem, 2, 8))
	}
	if strided && g.chance(2) {
		return s.markedNeighbours()
	}
	s.carried = g.resultFrom(s.t.elem, "1")
	makers := []func() *node{s.update, s.update, s.update, s.update, s.accumulate, s.recurrence, s.branch}
	if g.chance(6) {
		makers = append(makers, s.leave)
	}
	return compose("for i := range n {\n_ = i\n¤}", g.some(pick(g, 2, 4), makers...))
}

// markedNeighbours must compile, since only some strides make one iteration depend on another.
func (s *weaver) markedNeighbours() *node {
	at := func() string { return fmt.Sprintf("%s[%s+%d]", s.slices[0], s.stride, s.IntN(3)) }
	return text(mark+"for i := range n {\n%s %s %s\n}", at(), pick(s.generator, "=", "+=", "*="), at())
}

func (s *weaver) element() string {
	index := fmt.Sprintf("%s+%d", s.stride, s.IntN(pick(s.generator, 2, 3, 6)))
	if s.chance(14) {
		index = pick(s.generator, "n/2", "0", "n-i", "i+n")
	}
	return pick(s.generator, s.slices...) + "[" + index + "]"
}

func (s *weaver) input() string {
	switch s.IntN(16) {
	case 0:
		return s.carried
	case 1:
		return s.newSlice(s.t.elem, 1, 0) + "[" + s.indices() + "[i]]"
	case 2, 3, 4, 5, 6:
		return s.newSlice(s.t.elem, 1, 0) + "[i]"
	}
	return s.element()
}

// value converts each product, so that Go does not fuse it.
func (s *weaver) value() string {
	switch s.IntN(5) {
	case 0:
		return s.input()
	case 1: // enough work to be worth a loop of its own
		x := s.input()
		v := x
		for k := range 8 {
			v = fmt.Sprintf("%s((%s + %d) * %s)", s.t, v, k+1, x)
		}
		return v
	}
	return fmt.Sprintf("%s(%s %s %s)", s.t, s.input(), pick(s.generator, "+", "-", "*"), s.input())
}

func (s *weaver) update() *node {
	return compose(s.element() + pick(s.generator, " = ", " = ", " += ") + s.value())
}

func (s *weaver) accumulate() *node {
	place := pick(s.generator, s.newSlice(s.t.elem, 0, 3)+"[2]", "*"+s.param("p", "*"+s.t.elem, shape{traits: orNil}).name, s.slices[0]+"[2*n+7]")
	return compose(pick(s.generator, place+" += "+s.value(), place+" = "+s.value(), fmt.Sprintf("if v := %s; v > %s {\n%[2]s = v\n}", s.value(), place)))
}

func (s *weaver) recurrence() *node {
	return text("%s = %s(%[1]s * %[3]s) + %s", s.carried, s.t, s.input(), s.value())
}

func (s *weaver) branch() *node {
	cond := pick(s.generator, s.input()+" > "+s.input(), s.input()+" > 3", "i > 2", "i+1 < n")
	return compose("if "+cond+" {\n¤\n} else {\n¤\n}", pick(s.generator, s.update, s.accumulate)(), s.update().mayGo())
}

func (s *weaver) leave() *node {
	return text("if %s == 7 {\n%s\n}", s.input(), pick(s.generator, "break", "continue", "return", `panic("stop")`))
}
