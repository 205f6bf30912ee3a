package fuzz

// Each of these is a whole kernel, since another statement would mostly panic first or keep the loop from its shortcut.

// unsignedTest calls panic on a comparison of uint64s that follow the counter, and that pass 2^63 or wrap.
func (g *generator) unsignedTest() *node {
	names := map[string]string{
		"X": g.newSlice("int32", 1, 0), "A": g.param("p", "uint64", shape{}).name, "K": g.param("p", "uint64", shape{traits: small}).name,
	}
	test := pick(g, "K > A+uint64(i)", "uint64(i)-K >= A", "uint64(i)-K >= A|^uint64(1)", "A-uint64(i) < K", "K+uint64(i) > A+uint64(i)")
	return compose(pick(g, mark, "") + substitute("for i := range X {\nif "+test+" {\npanic(\"stop\")\n}\nX[i]++\n}", names))
}

// twoPanics is one statement with several operands that are often out of range.
func (g *generator) twoPanics() *node {
	t, few := g.integerType(), shape{extra: 9, traits: atMost}
	names := map[string]string{
		"X": g.table(t.elem), "Y": g.table(t.elem), "M": g.rows(t, few, shape{extra: 4}), "R": g.result(t), "W": t.elem,
		"I": g.param("p", "int", few).name, "J": g.param("p", "int", few).name,
	}
	return compose(substitute(pick(g,
		"X[I], X[J] = X[J], X[I]", "X[0], Y[1] = Y[I], X[J]", "R, X[I] = Y[J], Y[I]", "X[I], R = Y[J], Y[I]", "M[I][0], M[J][0] = X[I], 2",
		"X[Y[I]&3] = Y[J]", "X[Y[I]] = Y[J]", "M[I][Y[J]&1] += X[J]", "*(*[4]W)(X) = [4]W(Y)", "R = W(len([2]W(X[I:]))) + W(len([2]W(M[len(Y)])))",
	), names))
}

// wideBound is a loop whose bound is read from several elements, any of which its stores may change.
func (g *generator) wideBound() *node {
	names := map[string]string{
		"B": g.param("a", "[]uint8", shape{extra: 8, traits: punned}).name, "R": g.result(intType),
		"X": g.param("a", "[]uint16", shape{extra: 8, traits: punned}).name,
	}
	bound := pick(g, "int(binary.BigEndian.Uint32(B)&7)", "int(binary.BigEndian.Uint64(B)&7)", "int(binary.LittleEndian.Uint64(B)>>61)")
	return compose(pick(g, mark, "") + substitute("for i := 0; i < "+bound+"; i++ {\nX[i] = uint16(i)\nR++\n}", names))
}

// chosenStores is a marked loop with its bound in memory, and stores to slices that it chooses itself.
func (g *generator) chosenStores() *node {
	names := map[string]string{
		"N": g.param("p", "*int", shape{traits: small}).name, "C": g.argument(boolType), "R": g.result(intType),
		"M": g.rows(byteType, shape{extra: 2}, shape{extra: maxSmall}),
	}
	store := pick(g, "for k := range 2 {\nM[k][i] = 1\n}", "for k := range 2 {\nM[1-k][i] = uint8(k)\n}", "row := M[0]\nif C {\nrow = M[1]\n}\nrow[i] = 0")
	head := pick(g, "for i := 0; i < *N; i++", "for i := 0; i != *N; i++", "for i := int32(0); i < int32(*N); i++", "for i := int32(0); i <= int32(*N); i++")
	leave := pick(g, "", "if M[0][i] == 3 {\nR = int(i)\nreturn\n}\n")
	return compose(mark + substitute(head+" {\n"+leave+store+"\n}", names))
}

// rangedArray ranges over an array, of numbers or of slices, that the loop may change through a view.
func (g *generator) rangedArray() *node {
	t := g.integerType()
	names := map[string]string{"R": g.result(intType), "W": t.elem}
	if g.chance(2) {
		names["P"] = g.param("p", "*[8]"+t.elem, shape{traits: punned}).name
		names["X"] = g.param("a", "[]"+pick(g, integers...).elem, shape{extra: 9, traits: punned}).name
		return compose(pick(g, mark, "") + substitute("for i, v := range *P {\nX[i+1]++\nR += int(v)\n}", names))
	}
	names["M"] = g.rows(t, shape{extra: 3}, shape{per: 1})
	names["H"] = g.param("a", "[]int", shape{extra: 9, traits: headers}).name
	inner := mark + "for i := range row {\nrow[i]++\n}"
	return compose(substitute("for _, row := range *(*[3][]W)(M) {\nH[7] = min(H[7], 1)\nR += len(row)\n"+inner+"\n}", names))
}
