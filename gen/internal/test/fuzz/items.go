package fuzz

import (
	"fmt"
	"strings"
)

var tiles = [][]int{{1}, {5}, {8}, {16}, {32}, {33}, {64}, {100}, {256}, {4, 4}, {7, 3}, {16, 5}, {1, 9}, {2, 3, 2}, {8, 2, 3}}

// itemKernel has no race: an item writes its own elements, and shares local memory only between barriers.
func (g *generator) itemKernel() *node {
	g.kernel.isItem, g.indexed = true, true
	g.first(declaring("i", text("i := it.GlobalLinearID()")))
	g.declareInts(true, "i", "it.GlobalID().X", "it.GlobalID().Y")
	g.declareInts(false, "n", "it.GlobalRange().X")
	if g.chance(5) {
		g.kernel.options = append(g.kernel.options, fmt.Sprintf("Untiled(%d)", 1+g.IntN(3)))
		g.mayReturn = true
		return g.observed(func() *node { return block(g.crowd(), g.statements(g.budget+1)) })
	}
	tile, items := pick(g, tiles...), 1
	if g.habits && g.chance(5) {
		tile = squareTile
	}
	for _, size := range tile {
		items *= size
	}
	g.kernel.tile = tile
	g.kernel.options = append(g.kernel.options, "Tile("+strings.ReplaceAll(strings.Trim(fmt.Sprint(tile), "[]"), " ", ", ")+")")
	g.declareInts(true, "it.LocalID().X", "it.LocalID().Y", "it.LocalLinearID()", "it.SubGroup().ID()", "it.SubGroup().Size()")
	g.declareInts(false, "it.GroupID().X", "it.GroupLinearID()", "it.TileDim().X", "it.Group().Size()")
	return g.observed(func() *node {
		phases := block(g.crowd(), g.phases(items))
		g.mayReturn = true
		return block(phases, g.statements(2))
	})
}

func (g *generator) declareInts(varies bool, names ...string) {
	for _, name := range names {
		g.scope = append(g.scope, variable{name: name, typ: intType, varies: varies})
	}
}

// phases alternates the items' own work with places where all of them meet.
func (g *generator) phases(items int) *node {
	var list []*node
	for range 1 + g.IntN(3-g.depth) {
		list = append(list, g.statements(3), g.meeting(items).mayGo())
	}
	return block(list...)
}

func (g *generator) meeting(items int) *node {
	if g.habits && g.chance(2) {
		return g.habit(items)
	}
	switch choice := g.IntN(8); {
	case choice < 2 && g.depth < 2:
		return g.uniformBlock(items)
	case choice < 4:
		return g.exchange(items)
	case choice == 4 && g.depth == 0 && g.chance(2):
		return g.private()
	case choice == 4:
		return g.atomic()
	}
	return g.collectiveOf(g.numberType(), pick(g, "it.Group()", "it.SubGroup()"))
}

func (g *generator) uniformBlock(items int) *node {
	head := g.within(func() *node {
		g.uniform = true
		return g.fill(intType, 2, pick(g, "if ($b)", "for range uint8($n) % 4", "for range 2"))
	})
	n := compose("¤ {\n¤}", head, g.observed(func() *node {
		g.depth++
		return g.phases(items)
	}))
	n.unwraps = true
	return n
}

func (g *generator) local(typ string) string {
	name := g.name("local")
	statement := declaring(name, text("%s := esimd.Local[%s](it)", name, typ))
	*g.start = *block(append([]*node{statement}, g.start.kids...)...)
	return name
}

// receive fills a template that assigns @, a variable that stays in scope.
func (g *generator) receive(t typ, template string) *node {
	name := g.name("v")
	n := g.fill(t, 2, strings.ReplaceAll(template, "@", name))
	g.declare(name, t, true)
	return declaring(name, n)
}

func (g *generator) exchange(items int) *node {
	return g.exchangeFrom(items, g.numberType(), pick(g, "(it.LocalLinearID()+1)%it.Group().Size()", "it.Group().Size()-1-it.LocalLinearID()", "0",
		"it.LocalLinearID()/2", fmt.Sprintf("uint($n)%%%d", items)))
}

// exchangeFrom has each item write its element of a local array, and then read the one at index from.
func (g *generator) exchangeFrom(items int, t typ, from string) *node {
	tile := g.local(fmt.Sprintf("[%d]%s", items, t))
	write := fmt.Sprintf(pick(g, "%s", "if ($b) {\n%s\n}"), tile+"[it.LocalLinearID()] += $x")
	return g.receive(t, write+"\nit.Barrier()\n@ := "+tile+"["+from+"]\nit.Barrier()")
}

// private keeps values in memory of the item's own.
func (g *generator) private() *node {
	// On a GPU the launch would have to size the arena.
	g.kernel.cpuOnly = true
	names := map[string]string{"X": g.name("v"), "L": pick(g, "4", "4 + n%3", "4 + it.LocalID().X%2")}
	return g.receive(g.numberType(), substitute("X := privmem.Alloc[$T](it.Private(), L, 0)\nX[$n&3] = $x\nX[$n&3] += $x\n@ := X[$n&3]", names))
}

// atomic leaves the same value in whatever order the items come.
func (g *generator) atomic() *node {
	t := pick(g, int32Type, uint32Type, intType)
	update := "if ($b) {\nesimd.Atomic" + pick(g, "Add", "Min", "Max", "And", "Or") + "(&%s[$n&3], $x)\n}"
	if g.chance(2) {
		return g.fill(t, 2, fmt.Sprintf(update, g.newSlice(t.elem, 0, 4)))
	}
	return g.receive(t, fmt.Sprintf(update+"\nit.Barrier()\n@ := %[1]s[$n&3]\nit.Barrier()", g.local("[4]"+t.elem)))
}

func (g *generator) collectiveOf(t typ, group string) *node {
	op := pick(g, "Sum", "Sum", "Product", "Min", "Max")
	if t.isInteger() {
		op = pick(g, op, op, pick(g, "And", "Or", "Xor"))
	}
	call := pick(g, "Reduce(#, $x, esimd."+op+")", "InclusiveScan(#, $x, esimd."+op+")", "ExclusiveScan(#, $x, esimd."+op+")",
		pick(g, "Broadcast(#, $x, 0)", "Broadcast(#, $x, #.Size()-1)", "Shuffle(#, $x, int($n)%40)"),
		pick(g, "ShuffleUp", "ShuffleDown", "ShuffleXor")+"(#, $x, $s)")
	if g.chance(6) {
		t, call = boolType, pick(g, "Any", "All")+"(#, $b)"
	}
	// What is computed from the result alone differs between the items just as the result does.
	switch {
	case g.names%2 == 0:
	case t == boolType:
		call += "\n@ = !@"
	default:
		call += "\n@ = -@"
	}
	return g.receive(t, "@ := esimd."+strings.ReplaceAll(call, "#", group))
}
