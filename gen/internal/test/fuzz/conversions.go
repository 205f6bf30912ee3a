package fuzz

// conversionKernel converts floats to integers that they need not fit.
func (g *generator) conversionKernel() *node {
	g.features = g.features&^pressure | wildFloats
	from := pick(g, floats...)
	g.types = append(g.types, from)
	g.declare("n", intType, false)
	convert := func() *node {
		to := pick(g, integers...)
		x := pick(g, g.newSlice(from.elem, 1, 0)+"[i]", g.argument(from), "$x")
		n := g.fill(from, 1, to.elem+"("+x+")")
		if g.chance(3) {
			// The compiler must assume nothing about the range of the result.
			wide := pick(g, integers...)
			return g.store(wide, compose(wide.elem+"(¤"+pick(g, "", " >> 3", " / 5")+")", n), "=")
		}
		return g.store(to, n, "=", "=", "+=")
	}
	g.kernel.cpuOnly = true
	return g.smallLoop(g.anyHead(), func() *node { return g.some(3, convert) })
}
