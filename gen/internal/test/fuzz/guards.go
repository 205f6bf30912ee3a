package fuzz

import (
	"fmt"
	"strings"
)

// smallLoop returns a loop over i whose body build makes. Most are marked. It has no statements but those of its
// kind, since the compiler's shortcuts for one shape of loop seldom apply in a crowd.
func (g *generator) smallLoop(head string, build func() *node) *node {
	return g.within(func() *node {
		g.marked, g.indexed, g.mayReturn = g.name("loop"), true, true
		g.declare("i", intType, false)
		return compose(pick(g, mark, mark, mark, "")+g.marked+":\n"+head+" {\n_ = i\n¤}", g.observed(build))
	})
}

// anyHead is like markedHeads, and may range over a slice.
func (g *generator) anyHead() string {
	if g.chance(4) {
		elem := g.numberType().elem
		ranged := &slice{g.newSlice(elem, 1, 0), elem, contiguous, true}
		g.slices = append(g.slices, ranged)
		return "for i := range " + ranged.name
	}
	return pick(g, markedHeads...)
}

// rounds may put a loop in another, which often makes no iterations.
func (g *generator) rounds(loop *node) *node {
	if !g.chance(5) {
		return loop
	}
	n := compose("for range ¤ {\n¤\n}", compose(g.param("p", "int", shape{extra: 3, traits: atMost}).name), loop)
	n.unwraps = true
	return n
}

// some returns from 1 to most statements, each made by one of the makers.
func (g *generator) some(most int, makers ...func() *node) *node {
	var list []*node
	for range 1 + g.IntN(most) {
		list = append(list, pick(g, makers...)().mayGo())
	}
	return block(list...)
}

// guardKernel has operations that are safe only because of a branch, an exit or a loop's condition.
func (g *generator) guardKernel() *node {
	g.features &^= pressure | gathers | calls
	g.declare("n", intType, false)
	if g.chance(16) {
		return pick(g, g.unsignedTest, g.twoPanics)()
	}
	if g.chance(2) {
		t := g.integerType()
		g.running = &variable{name: g.resultFrom(t.elem, "0"), typ: t}
	}
	return g.rounds(g.smallLoop(g.anyHead(), func() *node {
		if g.chance(2) {
			return block(g.guarded())
		}
		return g.some(3, g.guarded, g.guarded, g.guarded, g.plainStore, g.plainStore, g.explicitPanic, g.statement)
	}))
}

func (g *generator) explicitPanic() *node {
	return compose("if ¤ {\npanic("+pick(g, `"stop"`, `"other"`, "7")+")\n}", g.rarely())
}

// rarely returns a condition that holds in few iterations.
func (g *generator) rarely() *node {
	t := g.integerType()
	return g.fill(t, 1, pick(g, "("+g.newSlice(t.elem, 1, 0)+"[i]%32 == 3)", "(uint8($n)%16 == 1 && $b)", "(i == 21)", "(i > n-4 && $b)"))
}

// guarded returns a risk, in one of the ways to protect it or in none.
func (g *generator) guarded() *node {
	g.kernel.cpuOnly = true
	g.budget--
	t := g.numberType()
	if g.running != nil && !g.chance(4) {
		t = g.running.typ
	}
	r := g.risk(t)
	setup := g.fill(t, 1, r.setup)
	return compose("{\n¤\n¤\n}", setup, g.within(func() *node { return g.protect(t, r) }))
}

func (g *generator) protect(t typ, r risk) *node {
	jumps := g.jumps()
	switch choice := g.IntN(12); {
	case r.head != "" && len(g.loops) < 2:
		return g.repeated(t, r, r.head)
	case choice < 5 && len(jumps) > 0:
		return compose("if ¤ {\n"+pick(g, jumps...)+"\n}\n¤", g.joined(r.unsafe, "||", g.rarely), g.consume(t, r))
	case choice == 5:
		return compose("if ¤ {\n¤} else {\n¤\n}", g.joined(r.unsafe, "||", g.condition), g.body(1), g.consume(t, r))
	case choice == 6 && len(g.loops) < 2:
		return g.repeated(t, r, "for J := 0; J < 2 && "+r.safe+"; J++")
	case choice == 7 && r.work == "":
		test := g.fill(t, 1, fmt.Sprintf(pick(g, "(%[1]s && %[3]s > $k)", "(%[2]s || %[3]s > $k)"), r.safe, r.unsafe, r.value))
		return compose("if ¤ {\n¤}", test, g.body(1))
	case choice == 8 && !r.hangs:
		return g.consume(t, r)
	case choice == 9 && !r.hangs:
		// Neither implies the condition, but the source often skips the operation.
		if g.chance(2) && len(g.loops) < 2 {
			return g.repeated(t, r, "for J := range "+g.param("p", "int", shape{extra: 3, traits: atMost}).name)
		}
		return compose("if ¤ {\n¤\n}", g.rarely(), g.consume(t, r))
	}
	return compose("if ¤ {\n¤\n}", g.joined(r.safe, "&&", g.condition), g.consume(t, r))
}

// jumps returns the statements that skip the rest of this block.
func (g *generator) jumps() (jumps []string) {
	for _, label := range g.loops {
		jumps = append(jumps, "break "+label, "continue "+label)
	}
	if g.marked != "" {
		jumps = append(jumps, "break "+g.marked, "break "+g.marked, "continue "+g.marked)
	}
	if g.mayReturn {
		jumps = append(jumps, "return", "return", `panic("unsafe")`)
	}
	return jumps
}

// joined returns a condition, alone or joined to another, which may test the running sum.
func (g *generator) joined(condition, operator string, other func() *node) *node {
	var second *node
	switch {
	case g.running != nil && !g.chance(4):
		g.kernel.mayBeRefused = true
		order := pick(g, ">", ">", "==")
		if operator == "&&" {
			order = pick(g, "<=", "<=", "!=")
		}
		second = text("%s %s %s", g.running.name, order, pick(g, g.argument(g.running.typ), "100"))
	case g.chance(2):
		second = other()
	default:
		return compose("(" + condition + ")")
	}
	return compose(pick(g, "("+condition+" "+operator+" ¤)", "("+condition+" "+operator+" ¤)", "(¤ "+operator+" "+condition+")"), second)
}

// repeated puts a risk in an inner loop, whose counter is the name before := in head.
func (g *generator) repeated(t typ, r risk, head string) *node {
	label, total := g.name("loop"), g.name("v")
	head = substitute(head, map[string]string{"J": g.name("j")})
	counter := strings.Fields(head)[1]
	loop := g.within(func() *node {
		g.loops = append(g.loops, label)
		if g.chance(3) {
			return g.consume(t, r)
		}
		return g.fill(t, 1, r.work+"\n"+total+pick(g, " += ", " = $T("+total+"*$k) + ", " = $T("+counter+") - ")+r.value)
	})
	return compose(fmt.Sprintf("var %s %s\n%s:\n%s {\n_ = %s\n¤\n}\n¤", total, t, label, head, counter), loop, g.store(t, compose(total), "=", "+="))
}

// consume runs a risk, and makes its value count.
func (g *generator) consume(t typ, r risk) *node {
	var use *node
	switch once := g.marked != "" && len(g.loops) == 0; {
	case r.assignable && once && g.chance(3):
		use = g.fill(t, 1, r.value+" = $x")
	case g.running != nil && g.running.typ == t && once && !g.chance(4):
		use = g.fill(t, 1, g.running.name+" += "+r.value+pick(g, "", " & 1"))
	case t.isInteger() && g.marked != "" && g.chance(3):
		use = g.fill(t, 1, g.result(t)+pick(g, " += ", " ^= ")+r.value)
	default:
		use = g.store(t, g.fill(t, 1, r.value), "=", "=", "+=")
	}
	return compose("¤\n¤", g.fill(t, 1, r.work), use)
}

// sentinelKernel has an inner loop that would never end in the iterations after the one that exits.
// Each iteration looks at the next one's element last of all, so the source always returns.
func (g *generator) sentinelKernel() *node {
	g.features &^= pressure | branches | innerLoops
	g.declare("n", intType, false)
	names := map[string]string{"K": g.name("k"), "C": g.name("v"), "X": g.newSlice(pick(g, integers[5:]...).elem, 1, 1), "R": g.resultFrom("int", "-1")}
	loop := g.smallLoop("for i := range n", func() *node {
		g.declare(names["C"], intType, false)
		count := compose(substitute("K, C := X[i], 0\n"+pick(g, endlessLoops...), names))
		rest := pick(g, func() *node { return block() }, g.plainStore, g.accumulation)().mayGo()
		exit := pick(g, "X[i+1] == 0", "C > 3 || X[i+1] == 0", "X[i+1] == 0 || C == 2")
		return block(count, rest, compose(substitute("if "+exit+" {\nR = i + C\n"+pick(g, "return", "break")+"\n}", names)))
	})
	return block(compose(substitute("if X[0] == 0 {\nreturn\n}", names)), loop)
}
