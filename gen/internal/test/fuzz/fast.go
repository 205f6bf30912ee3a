package fuzz

import (
	"fmt"
	"slices"
)

// A fast kernel still has one right answer, since each of its floats is one of these:
//
//   - A whole number from +0 to maxTerm, or a sum of at most 1,200 of those. That is below 2^24, so no order of
//     operations rounds, fused or not.
//   - The floor of a library's function, at points where that is far from any whole number.
//   - One quotient of any two floats, which fast must round as Go does.
const maxTerm = 1 << 13

// whole is an expression of a float type whose value is a whole number from +0 to most.
type whole struct {
	*node
	most int
}

func (g *generator) fastKernel() *node {
	g.kernel.fast, g.kernel.small = true, true
	g.features &^= pressure | wildFloats | aggregates
	g.types = slices.DeleteFunc(g.types, func(t typ) bool { return t.class == float })
	if g.chance(2) {
		g.types = []typ{pick(g, byteType, integers[0], integers[1], int32Type)}
	}
	g.declare("n", intType, false)
	t := pick(g, floats[0], floats[0], floats[1])
	sum, store, quotient := func() *node { return g.fastSum(t) }, func() *node { return g.fastStore(t) }, func() *node { return g.quotient(t) }
	return g.some(2, func() *node {
		return g.smallLoop(pick(g, "for i := range n", g.anyHead()), func() *node { return g.some(pick(g, 1, 3), sum, sum, sum, store, quotient, quotient) })
	})
}

func (g *generator) fastSum(t typ) *node {
	start, form := pick(g, "0", "3"), pick(g, "@ += ¤", "@ += ¤", "@ += ¤", "@ = ¤ + @", "@ = max(@, ¤)", "if x := ¤; x < @ {\n@ = x\n}", "for range 4 {\n@ += ¤\n}")
	term := g.whole(t, 1+g.IntN(4)).node
	if g.chance(8) {
		// At most 20 factors are not 1.
		start, form, term = "1", "@ *= ¤", g.fill(t, 1, "$T(1 + min(max(20-i, 0), int($n&1)))")
	}
	n := compose(replaceAt(form, g.resultFrom(t.elem, start)), term)
	if g.chance(4) {
		return compose("if ¤ {\n¤\n}", g.condition(), n)
	}
	return n
}

func (g *generator) fastStore(t typ) *node {
	return compose(g.newSlice(t.elem, 1, 0)+"[i] = ¤", g.whole(t, 1+g.IntN(3)).node)
}

func (g *generator) quotient(t typ) *node {
	x, out := g.newSlice(t.elem, 1, 0)+"[i]", g.newSlice(t.elem, 1, 0)+"[i]"
	divisor := pick(g, g.argument(t), g.argument(t), g.literal(t), g.newSlice(t.elem, 1, 0)+"[i]", t.elem+"(n)", g.newSlice(t.elem, 0, 1)+"[0]")
	return compose(pick(g, out+" = "+x+" / "+divisor, out+" /= "+divisor, out+" = 1 / "+x))
}

// These are at most 150, and not 0 where their integer is. X is 1, 2, 3 or 4.
var wholeCalls = []string{
	"$T(math.Floor(float64(vmath.Exp(X))))", "$T(math.Floor(math.Exp(float64(X))))", "$T(math.Floor(float64($T(math.Exp(float64(X))))))",
	"$T(math.Floor(9 + 8*math.Sin(float64(X))))", "$T(math.Floor(8 * math.Log(float64(X+1))))", "$T(math.Floor(math.Pow(1.7, float64(X))))",
	"$T(math.Floor(float64(X - $T(math.Log(1e-60)))))", "$T(math.Floor(float64(X + 8 + 7.5*$T(math.Sin(1e9+1)))))",
	"$T(math.Floor(float64(40 / $T(math.Sqrt(float64(4*X+2))))))",
}

func (g *generator) whole(t typ, depth int) whole {
	if depth == 0 {
		return g.wholeLeaf(t)
	}
	x, y := g.whole(t, depth-1), g.whole(t, g.IntN(depth))
	switch choice := g.IntN(8); {
	case choice < 4 && x.most*y.most <= maxTerm:
		return whole{compose("(¤ * ¤)", x.node, y.node), x.most * y.most}
	case choice == 4 && x.most < maxTerm:
		return whole{compose(fmt.Sprintf("(%d - ¤)", x.most+1), x.node), x.most + 1}
	case choice != 5 && x.most+y.most <= maxTerm:
		return whole{compose("(¤ + ¤)", x.node, y.node), x.most + y.most}
	}
	return whole{compose(pick(g, "min", "max")+"(¤, ¤)", x.node, y.node), max(x.most, y.most)}
}

func (g *generator) wholeLeaf(t typ) whole {
	switch g.IntN(6) {
	case 0:
		return whole{g.fill(t, 0, substitute(pick(g, wholeCalls...), map[string]string{"X": "$T($n&3 + 1)"})), 150}
	case 1:
		const floor = "[T float32 | float64](x T) T {\nif x >= 1 && x < 8 {\nreturn T(int32(x))\n}\nreturn 2\n}"
		return whole{text("floor%s(%s[i])", g.shared("floor", floor), g.newSlice(t.elem, 1, 0)), 7}
	case 2:
		return whole{g.fill(t, 0, "$T($n & 7)"), 7}
	}
	return whole{g.fill(t, 0, "($T($n&7) + "+pick(g, "1", "2")+")"), 9}
}
