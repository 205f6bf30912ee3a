package fuzz

import (
	"fmt"
	"strings"
)

const maxDepth = 4

// statements returns up to most statements, whose declarations stay in scope.
func (g *generator) statements(most int) *node {
	var list []*node
	for n := 1 + g.IntN(max(most, 1)); n > 0 && (g.budget > 0 || len(list) == 0); n-- {
		g.budget--
		list = append(list, g.statement().mayGo())
	}
	return block(list...)
}

// observed returns what build makes, in a scope whose variables end up in memory.
func (g *generator) observed(build func() *node) *node {
	return g.within(func() *node {
		outer := len(g.scope)
		list := []*node{build()}
		for _, v := range g.scope[outer:] {
			if g.indexed && v.mutable {
				list = append(list, g.store(v.typ, g.use(v, 0), "+=").mayGo())
			}
		}
		return block(list...)
	})
}

func (g *generator) body(most int) *node {
	return g.observed(func() *node {
		g.depth++
		return g.statements(most)
	})
}

func (g *generator) value(t typ) *node { return g.expression(t, 1+g.IntN(3)) }

func (g *generator) statement() *node {
	choices := []func() *node{g.declaration, g.declaration, g.assignment, g.assignment}
	add := func(ok bool, more ...func() *node) {
		if ok {
			choices = append(choices, more...)
		}
	}
	mayNest := g.depth < maxDepth && g.budget > 0
	add(g.indexed, g.plainStore, g.plainStore)
	add(g.indexed && g.has(branches) && g.depth == 0, g.edgeStore, g.edgeStore)
	add(g.has(risks) && g.indexed && g.lanes == 0 && mayNest, g.guarded)
	add(g.has(aggregates), g.aggregate)
	add(g.has(branches) && mayNest, g.ifStatement, g.ifStatement, g.switchStatement)
	add(g.has(innerLoops) && mayNest && len(g.loops) < 2, g.innerLoop)
	add(len(g.loops) > 0 || g.has(branches) && g.marked != "", g.branch)
	add(g.mayReturn && (g.inHelper || g.has(earlyExits)), g.exit)
	add(g.has(carries) && g.marked != "", g.accumulation, g.accumulation)
	add(g.has(carries|gathers) && g.marked != "" && len(g.loops) == 0, g.orderedUpdate)
	return pick(g, choices...)()
}

func (g *generator) declaration() *node {
	t := g.valueType()
	if t.lanes == 0 && g.chance(6) {
		// Go takes this for a variable, and the compiler sees a constant.
		return g.declarationOf(t, text("%s(%s)", t, g.literal(t)))
	}
	return g.declarationOf(t, g.value(t))
}

func (g *generator) declarationOf(t typ, value *node) *node {
	name := g.name("v")
	g.declare(name, t, true)
	return declaring(name, compose(name+" := ¤", value))
}

func declaring(name string, statement *node) *node {
	statement.text += "\n_ = " + name
	statement.declares, statement.optional = name, true
	return statement
}

func (g *generator) assignment() *node {
	targets := g.visible(func(v variable) bool { return v.mutable })
	if len(targets) == 0 {
		return g.declaration()
	}
	v := pick(g, targets...)
	operator := "="
	if v.typ.lanes == 0 && v.typ.class != boolean {
		operator = pick(g, "=", "+=", "-=")
	}
	return compose("¤ "+operator+" ¤", g.use(v, 1), g.value(v.typ))
}

func (g *generator) plainStore() *node {
	t := g.valueType()
	return g.store(t, g.value(t), "=", "=", "+=")
}

// edgeStore stores on one side of a bound on the counter, which lets the compiler cut the loop there.
func (g *generator) edgeStore() *node {
	counters := []string{"i", "i", "i+3", "2*i", "3*i-4"}
	if g.kernel.tile != nil {
		counters = append(counters, "it.LocalID().X", "it.LocalID().X", "it.LocalLinearID()")
	}
	x, y := pick(g, counters...), pick(g, "0", "2", "17", "n/2", "n-2", "n%7")
	if g.chance(3) {
		x, y = y, x
	}
	t := g.valueType()
	test := fmt.Sprint(x, pick(g, " < ", " <= ", " > ", " >= ", " == ", " != "), y)
	return compose("if "+test+" {\n¤\n}", g.store(t, g.expression(t, 1), "=", "+="))
}

func (g *generator) aggregate() *node {
	name := g.name("v")
	if g.chance(2) {
		t := g.numberType()
		n := g.fill(t, 1, name+" := [4]$T{$x, $k, 3: $x}")
		g.declare(name+pick(g, "[$n&3]", "[$n&3]", "[2]"), t, true)
		g.declare(name+"[1]", t, true)
		return declaring(name, n)
	}
	record := g.recordType()
	if whole := g.visible(func(v variable) bool { return strings.HasSuffix(v.name, ".f0") }); len(whole) > 0 && g.indexed {
		return text("%s = %s", g.element(record, true), strings.TrimSuffix(pick(g, whole...).name, ".f0"))
	}
	n := g.fill(g.record[0], 1, name+" := "+record+"{f0: $x}")
	if g.indexed && g.chance(2) {
		n = text("%s := %s", name, g.element(record, false))
	}
	for i, t := range g.record {
		g.declare(fmt.Sprintf("%s.f%d", name, i), t, true)
	}
	return declaring(name, n)
}

func (g *generator) ifStatement() *node {
	n := compose("if ¤ {\n¤}", g.condition(), g.body(3))
	if g.chance(2) {
		n.text, n.kids = n.text+" else {\n¤}", append(n.kids, g.body(3))
	}
	n.unwraps = true
	return n
}

// condition is in parentheses, because a composite literal cannot stand bare after if.
func (g *generator) condition() *node { return compose("(¤)", g.value(boolType)) }

func (g *generator) switchStatement() *node {
	n := compose("switch (¤) & 7 {\n", g.value(g.integerType()))
	heads := []string{"case 0:", "case 1, 5, 7:", "default:", "case 2:"}[:2+g.IntN(3)]
	for i, head := range heads {
		ending := ""
		if i < len(heads)-1 && g.chance(5) {
			ending = "fallthrough\n"
		}
		n.text, n.kids = n.text+head+"\n¤"+ending, append(n.kids, g.body(2))
	}
	n.text += "}"
	n.unwraps = true
	return n
}

// Each loop makes a few trips at most.
var loopHeads = []string{
	"for @ := range 3", "for @ := 0; @ < 9; @ += 2", "for @ := range int(uint8($n) % 6)", "for @ := int($n & 7); @ > 0; @--",
	"for @ := 0; @ < 5 && ($b); @++", "for @ := int($n & 15); @ != 0; @ >>= 1", "for @ := int($n & 3); @ <= int($n & 7); @++",
}

func (g *generator) innerLoop() *node {
	return g.within(func() *node {
		label, counter := g.name("loop"), g.name("j")
		head := g.fill(intType, 1, strings.ReplaceAll(pick(g, loopHeads...), "@", counter))
		g.loops = append(g.loops, label)
		g.declare(counter, intType, false)
		return compose(label+":\n¤ {\n_ = "+counter+"\n¤}", head, g.body(4))
	})
}

func (g *generator) branch() *node {
	var jumps []string
	for _, label := range g.loops {
		jumps = append(jumps, "break "+label, "continue "+label)
	}
	if g.marked != "" {
		jumps = append(jumps, "continue "+g.marked)
	}
	return compose("if ¤ {\n"+pick(g, jumps...)+"\n}", g.condition())
}

// exit is seldom taken, or little would run.
func (g *generator) exit() *node {
	rarely := g.fill(intType, 2, "(uint8($n)%16 == 1 && $b)")
	switch {
	case g.inHelper:
		return compose("if ¤ {\nreturn\n}", g.condition())
	case g.has(mayPanic) && g.chance(3):
		return compose("if ¤ {\n¤\n}", rarely, g.sureFailure())
	case g.marked == "":
		return compose("if ¤ {\nreturn\n}", rarely)
	}
	t := g.numberType()
	return compose(fmt.Sprintf("if ¤ {\n%s = ¤\n%s\n}", g.result(t), pick(g, "return", "break "+g.marked)), rarely, g.value(t))
}

// sureFailure is a statement that the compiler knows to panic, and that would fault if it went on.
func (g *generator) sureFailure() *node {
	if g.chance(2) {
		return text("panic(\"stop\")")
	}
	zero := g.zero(intType)
	value := pick(g, "n/"+zero, g.newSlice("int", 1, 0)+"["+zero+"-1]", g.param("a", "*[4]int", shape{}).name+"["+zero+"+4]")
	return text("if %s == n {\npanic(\"stop\")\n}", value)
}

// crowd declares more values than there are registers.
func (g *generator) crowd() *node {
	var list []*node
	if g.has(pressure) {
		for range 10 + g.IntN(30) {
			t := g.valueType()
			list = append(list, g.declarationOf(t, g.expression(t, 1)))
		}
	}
	return block(list...)
}
