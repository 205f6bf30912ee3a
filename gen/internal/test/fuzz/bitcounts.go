package fuzz

// bitCount adds up the set bits of elements of any width, in a total of any width.
func (g *generator) bitCount() *node {
	width, t := pick(g, "8", "16", "32", "64", "64"), pick(g, intType, intType, pick(g, integers...))
	element := func() string { return g.newSlice(pick(g, "uint", "uint", "int")+width, 1, 0) + "[i]" }
	counted := "uint" + pick(g, width, width, "64", "8")
	x := counted + "(" + element() + ")"
	if g.chance(2) {
		x += pick(g, " & ", " ^ ", " &^ ", " + ") + counted + "(" + element() + ")"
	}
	return g.fill(t, 0, g.result(t)+pick(g, " += ", " += ", " += ", " -= ")+"$T(bits.OnesCount"+counted[len("uint"):]+"("+x+"))")
}
