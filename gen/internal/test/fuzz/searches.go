package fuzz

import "fmt"

// searchKernel looks for elements, and does nothing else. Such a loop has a masked tail, whose inactive lanes hold
// zeros that may well match.
func (g *generator) searchKernel() *node {
	g.features &^= gathers | calls | aggregates
	g.declare("n", intType, false)
	var loops []*node
	for range 1 + g.IntN(3) {
		loops = append(loops, g.search().mayGo())
	}
	return block(loops...)
}

func (g *generator) search() *node {
	return g.smallLoop(pick(g, "for i := range n", g.anyHead()), func() *node {
		test := g.match()
		if g.chance(5) {
			test = compose("(¤"+pick(g, " && ", " || ")+"¤)", test, pick(g, g.match, g.condition)())
		}
		at := g.resultFrom("int", "-1")
		action := pick(g, "@ = i\nbreak", "@ = i\nbreak", "@ = i\nbreak", "@ = i\nreturn", "@ = i\nreturn", "@ = 1\nbreak", "@++", "@ = i", "@ &= 0x1ff")
		return compose("if ¤ {\n"+replaceAt(action, at)+"\n}", test)
	})
}

// match compares an element, often in a wider type than it is loaded in.
func (g *generator) match() *node {
	narrow := pick(g, byteType, byteType, pick(g, integers...), g.numberType())
	wide := pick(g, narrow, int32Type, pick(g, integers...), pick(g, floats...))
	if wide.bits < narrow.bits || narrow.class == float && wide.class != float {
		wide = narrow
	}
	elements := g.newSlice(narrow.elem, 1, 0)
	if narrow == byteType && g.chance(4) {
		elements = g.param("s", "string", shape{}).name
	}
	other := pick(g, g.argument(wide), g.argument(wide), g.argument(wide), "0", "$c", "$T("+g.newSlice(narrow.elem, 1, 0)+"[i])")
	return g.fill(wide, 0, fmt.Sprintf("($T(%s[i]) %s %s)", elements, pick(g, "==", "==", "==", "==", "!=", "<", ">="), other))
}
