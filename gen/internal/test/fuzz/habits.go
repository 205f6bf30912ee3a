package fuzz

import (
	"fmt"
	"slices"
	"strings"
)

// habitKernel is an itemKernel with the habits of code for GPUs, each of which the compiler rewrites.
func (g *generator) habitKernel() *node {
	g.habits = true
	return g.itemKernel()
}

func (g *generator) habit(items int) *node {
	switch choice := g.IntN(5); {
	case choice == 4:
		return g.sharedWork()
	case choice == 3:
		return g.packetWalk()
	case slices.Equal(g.kernel.tile, squareTile) && !g.chance(3):
		return g.tileProduct()
	case choice == 0 && g.depth < 2:
		return g.subGroupBlock()
	case choice == 1:
		return g.stridedLoop()
	}
	return g.exchangeFrom(items, g.numberType(),
		pick(g, "it.LocalLinearID()&-16", "it.LocalID().X%16", fmt.Sprintf("it.LocalID().X^n&%d", items&-items-1)))
}

// subGroupBlock is a branch or a loop that each sub-group takes in its own way, with a collective in it.
func (g *generator) subGroupBlock() *node {
	head := pick(g, "if id < 32", "if id >= 64", "if id/32%2 == 1", "for range id / 32 % 3", "if esimd.All(it.SubGroup(), id%37 != 3)")
	return compose(strings.ReplaceAll(head, "id", "it.LocalLinearID()")+" {\n¤}", g.observed(func() *node {
		g.depth++
		before := g.statements(2)
		if g.depth < 2 && g.chance(3) {
			return block(before, g.subGroupBlock().mayGo())
		}
		if g.depth < 2 && g.chance(3) {
			head := pick(g, "if n%3 == 1", "for range n % 3", "for j := n; j%4 != 0; j++")
			return block(before, compose(head+" {\n¤}", g.observed(func() *node { return g.collectiveOf(g.numberType(), "it.SubGroup()") })))
		}
		return block(before, g.collectiveOf(g.numberType(), "it.SubGroup()"), g.statements(2))
	}))
}

// stridedLoop shares a count among the items.
func (g *generator) stridedLoop() *node {
	counter := g.name("j")
	head := fmt.Sprintf("for %s := %s; %[1]s < %[3]s; %[1]s += %[4]s", counter, pick(g, "it.LocalID().X", "it.LocalID().X-n%5", "it.SubGroup().ID()"),
		pick(g, "40", "n%90"), pick(g, "16", "32", "it.TileDim().X+3"))
	return compose(head+" {\n¤}", g.within(func() *node {
		g.declareInts(true, counter)
		return g.body(3)
	}))
}

var squareTile = []int{16, 16}

// tileProduct multiplies two tiles of local memory, so that each item makes a long sum.
func (g *generator) tileProduct() *node {
	t := pick(g, floats...)
	tile := fmt.Sprintf("[%d][%d]%s", squareTile[1], squareTile[0], t)
	names := map[string]string{"A": g.local(tile), "B": g.local(tile), "X": "it.LocalID().X", "Y": "it.LocalID().Y", "L": pick(g, "16", "16", "13")}
	const product = "A[Y][X], B[Y][X] = $x, $x\nit.Barrier()\nvar @ $T\nfor j := range L {\n@ += $T(A[Y][j] * B[j][X])\n}\nit.Barrier()"
	return g.receive(t, substitute(product, names))
}
