package fuzz

import (
	"fmt"
	"slices"
	"strings"
)

// extremeKernel has the ways to write an extreme that need a lead-in. Its loop stores nothing, since a store might change a key.
func (g *generator) extremeKernel() *node {
	g.declare("n", intType, false)
	g.declare("i", intType, false)
	g.indexed = true
	var body []*node
	for range 1 + g.IntN(3) {
		body = append(body, g.extreme().mayGo())
	}
	if g.chance(3) {
		exit := g.fill(g.numberType(), 1, fmt.Sprintf("if %s[i]%%61 == 7 && ($b) {\n%s\n}", g.newSlice(g.types[0].elem, 1, 0), pick(g, "break", "return")))
		body = slices.Insert(body, g.IntN(len(body)+1), exit.mayGo())
	}
	return compose("//lanes:simd\n"+pick(g, markedHeads...)+" {\n_ = i\n¤}", block(body...))
}

// In these, KEY(j) is an element's key, OP an ordering, and UP and DOWN are opposite ones.
// BEST and NEXT are indices from 0, AT one from -1, LO and HI keys, and FOUND a flag.
var extremeForms = []string{
	"if KEY(i) OP KEY(BEST) {\nBEST = i\n}",
	"if KEY(BEST) OP KEY(i) {\nBEST = i\n}",
	"if AT < 0 || KEY(i) OP KEY(AT) {\nAT = i\n}",
	"if AT == -1 || KEY(i) OP LO {\nAT, LO = i, KEY(i)\n}",
	"if !FOUND || KEY(i) OP LO {\nLO, FOUND = KEY(i), true\n}",
	"if FOUND {\nLO = min(LO, KEY(i))\n} else {\nLO = KEY(i)\n}\nFOUND = true",
	"if BEST == 0 || KEY(i) OP LO {\nLO = KEY(i)\n}\nBEST++",
	"if v := KEY(i); v DOWN LO {\nLO = v\n} else if v UP HI {\nHI = v\n}",
	"if v := KEY(i); v UP HI {\nHI, BEST = v, i\n} else if v DOWN LO {\nLO, NEXT = v, i\n}",
	"if KEY(i) DOWN KEY(BEST) {\nBEST = i\n} else if KEY(i) UP KEY(NEXT) {\nNEXT = i\n}",
}

func (g *generator) extreme() *node {
	t, form := g.numberType(), pick(g, extremeForms...)
	key := pick(g, "@[#]", "@[#]", "-@[#]", "max(@[#], "+g.argument(t)+")")
	key = strings.ReplaceAll(key, "@", g.newSlice(t.elem, 1, 0))
	for _, index := range []string{"i", "BEST", "NEXT", "AT"} {
		form = strings.ReplaceAll(form, "KEY("+index+")", strings.ReplaceAll(key, "#", index))
	}
	form = strings.NewReplacer("OP", pick(g, "<", ">", "<=", ">="), "UP", pick(g, ">", ">="), "DOWN", pick(g, "<", "<=")).Replace(form)
	for _, v := range [][3]string{{"BEST", "int", "0"}, {"NEXT", "int", "n / 2"}, {"AT", "int", "-1"}, {"FOUND", "bool", "false"}} {
		if strings.Contains(form, v[0]) {
			form = strings.ReplaceAll(form, v[0], g.resultFrom(v[1], v[2]))
		}
	}
	for _, word := range []string{"LO", "HI"} {
		if strings.Contains(form, word) {
			form = strings.ReplaceAll(form, word, g.result(t))
		}
	}
	if g.chance(3) {
		form = fmt.Sprintf("if (%s[i] > 99) != ($b) {\n%s\n}", g.newSlice("uint8", 1, 0), form)
	}
	return g.fill(t, 1, form)
}
