package fuzz

import "fmt"

// viewKernel reads and writes memory that the differ lays under several arguments at once, also under two types.
func (g *generator) viewKernel() *node {
	g.features &^= pressure | gathers | calls
	g.declare("n", intType, false)
	if g.chance(4) {
		return pick(g, g.boundInMemory, g.boundInMemory, g.boundInMemory, g.wideBound, g.chosenStores, g.rangedArray)()
	}
	return g.rounds(g.smallLoop(g.anyHead(), func() *node {
		return g.some(pick(g, 1, 1, 3), g.twoArms, g.twoArms, g.throughView, g.throughView, g.storeBetweenLoads, g.shrinkRow)
	}))
}

// view returns an expression that reads a number of type t from a new argument, which may lie in any other.
func (g *generator) view(t typ) string {
	var name, index string
	switch choice := g.IntN(6); {
	case choice < 2:
		name = g.name("pair") + own
		g.kernel.decls = append(g.kernel.decls, &named{name: name, decl: text("type %s struct{ f0, f1 %s }", name, t)})
		name, index = pick(g, "*", "*", "[]")+name, pick(g, ".f0", ".f1")
		if name[0] == '[' {
			index = pick(g, "[i]", "[0]") + index
		}
	case choice == 2:
		return "(*" + g.param("p", "*"+t.elem, shape{traits: punned}).name + ")"
	case choice == 3:
		name, index = "*[4]"+t.elem, pick(g, "[1]", "[i&3]")
	default:
		name, index = "[]"+t.elem, pick(g, "[i]", "[0]", "[n-1]", "[i/2]")
	}
	return g.param("a", name, shape{traits: punned}).name + index
}

// throughView updates a slice by what a view of the same type or another holds.
func (g *generator) throughView() *node {
	t := g.numberType()
	if g.chance(2) {
		return g.store(t, compose(g.view(t)), "-=", "+=")
	}
	return compose(g.punnedStore(t, g.bitsOf(pick(g, g.numberType(), pick(g, integers...)))))
}

// bitsOf returns an integer that depends on what a view of type t holds.
func (g *generator) bitsOf(t typ) string {
	if t.class == float {
		return fmt.Sprintf("math.Float%dbits(%s)", t.bits, g.view(t))
	}
	return g.view(t)
}

// punnedStore stores an integer as a t, which is then no NaN.
func (g *generator) punnedStore(t typ, integer string) string {
	return fmt.Sprintf("%s[i] = %s(%s + 3)", g.param("a", "[]"+t.elem, shape{traits: punned}).name, t, integer)
}

func (g *generator) storeBetweenLoads() *node {
	read, before := g.bitsOf(g.numberType()), g.name("v")
	return text("%s := %s\n%s\n%s += int(%[1]s ^ %[2]s)", before, read, g.punnedStore(g.numberType(), before), g.result(intType))
}

// twoArms stores to a slice in one arm of a branch, and to a part of it in the other.
func (g *generator) twoArms() *node {
	t := g.numberType()
	names := map[string]string{
		"X": g.newSlice(t.elem, 1, 0), "Y": g.newSlice(t.elem, 1, 0), "M": g.param("p", "int", shape{per: 1, traits: atMost}).name,
		"A": g.name("v"), "K": g.name("k"), "V": g.name("v"), "I": pick(g, "i", g.indices()+"[i]", g.indices()+"[i]", "n-1-i"),
	}
	part := pick(g, "X[:M]", "X[:M]", "X[:M]", "X[:M:M]", "X[:n/2]", "X[M:]")
	g.first(declaring(names["A"], compose(substitute("A := "+part, names))))
	// The two stores meet in different iterations, unless the compiler makes them one.
	g.kernel.mayBeRefused = true
	arms := pick(g, "if K < len(A) {\nA[K] = V + $c\n} else {\nX[K] = V + $k\n}", "if K >= len(A) {\nX[K] = V - $c\n} else {\nA[K] = V\n}",
		"if K < len(A) && ($b) {\nA[K] = V\n} else {\nX[K] = V + $c\n}")
	return g.fill(t, 0, substitute("K, V := int(I), Y[i]\n"+arms, names))
}

// shrinkRow lowers the length of a row through a view of the rows' headers, and then uses a row.
func (g *generator) shrinkRow() *node {
	t := g.numberType()
	names := map[string]string{"X": g.rows(t, shape{per: 1}, shape{extra: 4}), "I": pick(g, "i", "i", "0", "n-1-i")}
	names["H"] = g.param("a", "[]int", shape{per: 3, traits: headers}).name
	names["R"], names["Y"] = g.result(intType), g.newSlice(t.elem, 1, 0)
	shrink := "H[3*i+1] = min(H[3*i+1], int($n&3))\n"
	use := pick(g, "R += len(X[I])\n", "if len(X[I]) > 1 {\nY[i] = X[I][1]\n}\n")
	return g.fill(t, 0, substitute(pick(g, shrink+use, use+shrink, "R -= len(X[I])\n"+shrink+use), names))
}

// boundInMemory is a loop whose stores, though of another type, may change its bound.
func (g *generator) boundInMemory() *node {
	t := pick(g, int32Type, byteType, floats[0], floats[1])
	out := g.param("a", "[]"+t.elem, shape{extra: 70, traits: punned}).name
	bound := pick(g, "*"+g.param("p", "*int", shape{traits: small}).name, g.param("a", "[]int", shape{extra: 2, traits: small}).name+"[1]")
	return text("%sfor i := 0; i < %s; i++ {\n%s[i] = %s(i & %d)\n%s++\n}", pick(g, mark, ""), bound, out, t, pick(g, 0, 1, 7), g.result(intType))
}
