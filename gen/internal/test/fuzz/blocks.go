package fuzz

import "fmt"

// blockKernel sums the scaled sums of blocks of narrow products, as a product with quantised weights does.
// Its floats are whole numbers below 2^53, so no order rounds them.
func (g *generator) blockKernel() *node {
	g.kernel.fast, g.kernel.maxSize = !g.chance(4), 40
	g.features &^= pressure | gathers | calls | wildFloats | aggregates
	g.declare("n", intType, false)
	return g.some(pick(g, 1, 1, 2), func() *node { return pick(g, g.blockSum, g.blockSum, g.blockSum, g.matrixSteps)() })
}

// blockFactor returns a small number of type t from block i, of which each element has j below size.
// It may add to copies a statement that copies the block.
func (g *generator) blockFactor(t typ, size int, copies *string) string {
	step, gap := pick(g, 1, 1, 1, 2), pick(g, 0, 0, 0, 2, 4, 5)
	stride := step*size + gap
	element := func(elem string) string {
		if size < 32 && g.chance(3) { // on arm64, Go misreports a longer array in a panic
			copied := g.name("v")
			*copies += fmt.Sprintf("%s := [%d]%s(%s[%d*i:])\n_ = %[1]s\n", copied, size, elem, g.newSlice(elem, stride, 0), stride)
			return copied + "[j]"
		}
		return fmt.Sprintf("%s[%d*i+%d*j+%d]", g.newSlice(elem, stride, 0), stride, step, g.IntN(gap+step))
	}
	switch g.IntN(8) {
	case 0:
		return fmt.Sprintf("(%s(%s&%d) - %d)", t, element("uint8"), pick(g, 1, 3, 15, 63, 127), pick(g, 0, 1, 8, 32, 200))
	case 1:
		return fmt.Sprintf("(%s(%s>>%d) - %d)", t, element(pick(g, "uint8", "int8")), 1+g.IntN(6), pick(g, 0, 0, 8))
	}
	return fmt.Sprintf("%s(%s)", t, element(pick(g, "int8", "int8", "int8", "uint8", "uint8", "int16")))
}

func (g *generator) blockSum() *node {
	size, inner := pick(g, 8, 16, 16, 32, 32, 64, 24), pick(g, int32Type, int32Type, intType)
	outer, copies := pick(g, "float64", "float64", "int32", "int"), ""
	if !g.kernel.fast && !g.chance(4) { // only integers may then stay in lanes
		outer = inner.String()
	}
	terms := g.some(pick(g, 1, 1, 2, 3), func() *node {
		return text("%s %s %s * %s", pick(g, "d", "d", "d", "e"), pick(g, "+=", "+=", "+=", "-="), g.blockFactor(inner, size, &copies), g.blockFactor(inner, size, &copies))
	})
	scale := func() string {
		stride := pick(g, 1, 1, 3)
		return fmt.Sprintf("%s(%s[%d*i]&7 + 1)", outer, g.newSlice(pick(g, "uint8", "int16", "int32"), stride, 0), stride)
	}
	form := pick(g, "R += S * F(d)", "R += F(d) * S * Z", "R -= F(d+e) * S", "R = F(d)*S + R + Z", "R += S*F(d) - Z*F(e)", "R += S * (F(d-8*e) + Z)", "R += F(d) * F(e&7+1)")
	total, around := g.resultFrom(outer, "3"), "@"
	if g.chance(3) { // the rows of a matrix
		total, around = "s", "for r := range n % 11 {\ns := "+outer+"(r + 1)\n@\n"+g.newSlice(outer, 1, 0)+"[r] = s\n}"
	}
	sum := substitute(form, map[string]string{"R": total, "F": outer, "S": scale(), "Z": scale()})
	if !g.kernel.fast || g.chance(2) {
		sum += "\n" + g.sumBesideBlocks()
	}
	head := pick(g, "for i := range n", "for i := range n", "for i := 1; i < n; i += 2")
	block := fmt.Sprintf(pick(g, "for j := range %d {", "for j := range %d {", "for k := i * %d; k < (i+1)*%[1]d; k++ {\nj := k - i*%[1]d"), size)
	if g.chance(4) {
		block = fmt.Sprintf("for j := range min(%d, %d-n%%3) {", size, size+1)
	}
	blocks := fmt.Sprintf("%s {\n%svar d, e %s = %d, 0\n%s\n_ = j\n¤}\n_, _ = d, e\n%s\n}", head, copies, inner, pick(g, 0, 0, 5), block, sum)
	return compose(replaceAt(around, blocks), terms)
}

// sumBesideBlocks is another sum for the loop over the blocks: of vectors, or of floats that round unless the kernel is fast.
func (g *generator) sumBesideBlocks() string {
	if g.kernel.fast && !g.chance(4) {
		lanes := pick(g, 2, 5, 10, 10)
		vec := fmt.Sprintf("simd.Vec[int16, [%d]int16]", lanes)
		return fmt.Sprintf("%s = %[1]s.Add(simd.Load[%s](%s[i:]))", g.resultFrom(vec, vec+"{}"), vec, g.newSlice("int16", 1, lanes))
	}
	term := fmt.Sprintf("float64(%s[i])", g.newSlice("int16", 1, 0))
	if !g.kernel.fast {
		term += " / 3"
	}
	return g.resultFrom("float64", "3") + " += " + term
}

// matrixSteps multiplies small matrices of narrow integers.
func (g *generator) matrixSteps() *node {
	rows, depth, cols := pick(g, 1, 2, 4), pick(g, 2, 4, 8, 3), pick(g, 4, 8)
	matrix := func(elem string, lanes int) string {
		return fmt.Sprintf("simd.Convert[simd.Vec[int32, [%d]int32]](simd.Load[simd.Vec[%s, [%[1]d]%[2]s]](%s))", lanes, elem, g.newSlice(elem, 0, lanes))
	}
	narrow := func() string { return pick(g, "int8", "int8", "uint8", "uint8", "int16", "uint16") }
	return text("simd.MatMulAdd(%s, %s, %s, %d).CopyTo(%s)",
		matrix("int32", rows*cols), matrix(narrow(), rows*depth), matrix(narrow(), depth*cols), cols, g.newSlice("int32", 0, rows*cols))
}
