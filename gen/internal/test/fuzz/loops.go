package fuzz

import (
	"fmt"
	"strings"
)

// Each counts i through values from 0 to n-1.
var markedHeads = []string{
	"for i := range n", "for i := range n", "for i := range n", "for i := 0; i < n; i++", "for i := 1; i <= n-2; i++",
	"for i := n / 3; i < n; i++", "for i := 0; i < n; i += 2", "for i := 1; i < n; i += 3", "for i := n - 1; i >= 0; i--",
}

// loopKernel has scalar code and marked loops whose iterations depend on each other only in the ways that may be carried.
func (g *generator) loopKernel() *node {
	g.declare("n", intType, false)
	list := []*node{g.statements(2), g.markedLoop().mayGo()}
	if g.chance(6) {
		list = append(list, g.markedLoop().mayGo())
	}
	for _, v := range g.visible(func(v variable) bool { return v.mutable }) {
		list = append(list, compose(g.result(v.typ)+" = ¤", g.use(v, 0)).mayGo())
	}
	return block(list...)
}

// edgeKernel has marked loops that are small enough to be cut at their tests of the counter.
func (g *generator) edgeKernel() *node {
	g.declare("n", intType, false)
	g.declare("i", intType, false)
	g.indexed = true
	// A test is cut only if the counter is known not to wrap in it.
	list := []*node{text("n = min(max(n, 0), 1<<20)").mayGo()}
	for range 5 {
		body := block(g.edgeStore().mayGo(), g.edgeStore().mayGo())
		list = append(list, compose("//lanes:simd\n"+pick(g, markedHeads...)+" {\n_ = i\n¤}", body).mayGo())
	}
	return block(list...)
}

func (g *generator) markedLoop() *node {
	return g.within(func() *node {
		g.scope = append([]variable(nil), g.scope...)
		for i := range g.scope {
			g.scope[i].mutable = false
		}
		wrapper := "¤"
		if g.chance(5) {
			round := g.name("j")
			wrapper = fmt.Sprintf("for %s := range n%%3 + 1 {\n_ = %[1]s\n¤\n}", round)
			g.declare(round, intType, false)
		}
		// Without its mark the loop tests the scalar code.
		directive := mark
		if g.chance(6) {
			directive = ""
		}
		g.marked, g.indexed, g.mayReturn = g.name("loop"), true, true
		g.declare("i", intType, false)
		g.budget += 2
		head := directive + g.marked + ":\n" + pick(g, g.heads...) + " {\n_ = i\n¤}"
		return compose(wrapper, compose(head, g.observed(func() *node { return block(g.counter(), g.crowd(), g.statements(g.budget+1)) })))
	})
}

// counter steps a result on every iteration, and puts it in scope.
func (g *generator) counter() *node {
	if !g.has(carries) || !g.chance(3) {
		return block()
	}
	t := g.integerType()
	name := g.result(t)
	g.declare(name, t, false)
	return text("%s += %s", name, pick(g, g.literal(t), g.argument(t))).mayGo()
}

var (
	integerFolds = []string{"@ += $x", "@ += $x", "@ -= $x", "@++", "@ *= $x | 1", "@ &= $x", "@ |= $x", "@ ^= $x", "@ += $T($w)"}
	extremes     = []string{"@ = min(@, $x)", "@ = max($x, @)"}
)

// accumulation folds into a result that nothing reads.
func (g *generator) accumulation() *node {
	t, forms := g.numberType(), extremes
	if t.isInteger() && !g.chance(4) {
		t, forms = pick(g, t, intType), integerFolds
	}
	return g.fill(t, 2, strings.ReplaceAll(pick(g, forms...), "@", g.result(t)))
}

// orderedUpdate is a statement whose effect depends on the order of the iterations. It runs at most once in each.
func (g *generator) orderedUpdate() *node {
	t := g.numberType()
	if !g.has(carries) || g.has(gathers) && g.chance(4) {
		return g.fill(t, 2, fmt.Sprintf("%s[%s] = $x", g.newSlice(t.elem, 1, 0), pick(g, g.indices()+"[i]", "uint($n)%uint(n)", "i/2")))
	}
	switch g.IntN(3) {
	case 0:
		best, found := g.result(t), g.name("v")
		winner := pick(g, "", "\n"+g.result(intType)+" = i")
		return g.fill(t, 2, fmt.Sprintf("if %s := ($x); %[1]s %s %s {\n%[3]s = %[1]s%[4]s\n}", found, pick(g, "<", ">", "<=", ">="), best, winner))
	case 1:
		t = g.integerType()
		sum := g.result(t)
		add, store := sum+" += $x", g.newSlice(t.elem, 1, 0)+"[i] = "+sum
		return g.fill(t, 2, pick(g, add+"\n"+store, store+"\n"+add))
	}
	cursor := &named{name: g.name("r"), typ: "int"}
	g.kernel.results = append(g.kernel.results, cursor)
	return g.fill(t, 2, fmt.Sprintf("if ($b) {\n%s[%s] = $x\n%[2]s++\n}", g.newSlice(t.elem, pick(g, 1, 3), 0), cursor.name))
}
