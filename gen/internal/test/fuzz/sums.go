package fuzz

import "fmt"

// sumKernel has the sums that instruction sets have special operations for, and the folds that no sum resembles.
func (g *generator) sumKernel() *node {
	if g.chance(3) {
		return g.blockKernel()
	}
	g.features &^= pressure | gathers | calls
	g.declare("n", intType, false)
	return g.rounds(g.smallLoop(g.anyHead(), func() *node {
		return g.some(pick(g, 1, 1, 3), g.narrowSum, g.narrowSum, g.narrowSum, g.bitCount, g.weightedBytes, g.oddFold, g.longChain)
	}))
}

// narrowSum adds up what X and Y, two narrow elements, give in a wide type.
func (g *generator) narrowSum() *node {
	narrow := func() string {
		return "$T(" + g.newSlice(pick(g, "uint8", "uint8", "int8", "int8", "int16", "uint16"), 1, 0) + "[i])"
	}
	t := pick(g, int32Type, int32Type, intType, pick(g, integers...))
	form := pick(g, "R += X * Y", "R += X * Y", "R -= X * $c", "R += X", "D := X - Y\nR += D * D", "D := X - Y\nR += max(D, -D)",
		"D := X - Y\nif D < 0 {\nD = -D\n}\nR += D", "R += $T(bits.OnesCount64(uint64(X ^ Y)))", "if X < Y {\nR++\n}", "R += (X + 1) * (Y + 1)")
	sum := g.fill(t, 0, substitute(form, map[string]string{"R": g.result(t), "X": narrow(), "Y": narrow(), "D": g.name("v")}))
	if g.chance(4) {
		return compose("if ¤ {\n¤\n}", g.condition(), sum)
	}
	return sum
}

// weightedBytes is a sum of an element's bytes, each times a constant, as in a conversion of colours.
func (g *generator) weightedBytes() *node {
	word, sum := g.newSlice("uint32", 1, 0)+"[i]", g.literal(byteType)
	least, span := pick(g, 0, 0, -128, -40000), pick(g, 64, 128, 256, 80000)
	for _, field := range g.Perm(4)[:3+g.IntN(2)] {
		sum += fmt.Sprintf(" + int32(%s>>%d&255)*(%d)", word, 8*field, least+g.IntN(span))
	}
	t := pick(g, int32Type, byteType)
	return g.store(t, text("%s((%s) >> %d)", t, sum, g.IntN(9)), "=")
}

func (g *generator) oddFold() *node {
	t, forms := boolType, []string{"@ = @ || $b", "@ = @ && $b", "@ = @ != $b", "if ($b) {\n@ = !@\n}", "if ($b) {\n@ = true\n}"}
	if g.chance(2) {
		t, forms = g.integerType(), []string{"@ &^= $x", "if ($b) {\n@ = -@\n}", "if ($b) {\n@ = ^@\n}"}
	}
	// Whether the compiler sees a fold in these depends on what the operand simplifies to.
	g.kernel.mayBeRefused = true
	return g.fill(t, 1, replaceAt(pick(g, forms...), g.result(t)))
}

// longChain is a polynomial, or a function that is one.
func (g *generator) longChain() *node {
	t := pick(g, floats...)
	x := g.newSlice(t.elem, 1, 0) + "[i]"
	chain := pick(g, "vmath.Exp("+x+")", "vmath.Tanh("+x+")", x)
	for range g.IntN(14) {
		chain = "($T(" + chain + " * " + x + ") + $c)"
	}
	return g.fill(t, 0, g.newSlice(t.elem, 1, 0)+"[i] = "+chain)
}
