package fuzz

import (
	"fmt"
	"slices"
	"strings"
)

// pattern is a way to index a slice of per*n + extra elements. $ stands for a constant below span.
type pattern struct {
	index            string
	per, extra, span int
}

// No two iterations meet at an element that one of ownPatterns picks.
var (
	contiguous  = pattern{"i", 1, 0, 1}
	ownPatterns = []pattern{{"n-1-i", 1, 0, 1}, {"i+3", 1, 3, 1}, {"2*i+$", 2, 0, 2}, {"3*i+$", 3, 0, 3}, {"4*i+$", 4, 0, 4}, {"7*i+$", 7, 0, 7}}
	// readPatterns are for slices that the kernel does not write.
	readPatterns = []pattern{
		{"i+$", 1, 4, 5}, {"i/2", 1, 0, 1}, {"i>>3", 1, 0, 1}, {"$", 0, 3, 3}, {"max(i-$, 0)", 1, 0, 4},
		{"min(i+$, n-1)", 1, 0, 4}, {"(i+$)%n", 1, 0, 3}, {"2*(n-1-i)+$", 2, 0, 2}, {"i^1", 1, 1, 1}, {"i%5", 0, 5, 1},
	}
)

// slice is a parameter that is always indexed by one pattern.
type slice struct {
	name    string
	elem    string
	pattern pattern
	written bool
}

func (g *generator) newSlice(elem string, per, extra int) string {
	return g.param("a", "[]"+elem, shape{per: per, extra: extra}).name
}

// element returns an element for iteration i, of a slice that is mostly one in use already.
func (g *generator) element(elem string, toWrite bool) string {
	usable := slices.DeleteFunc(slices.Clone(g.slices), func(s *slice) bool { return s.elem != elem || toWrite && !s.written })
	if len(usable) == 0 || g.chance(1+2*len(usable)) {
		p := contiguous
		if g.has(oddAccess) && g.chance(2) {
			p = pick(g, ownPatterns...)
			if !toWrite && g.chance(2) {
				p = pick(g, readPatterns...)
			}
		}
		usable = []*slice{{g.newSlice(elem, p.per, p.extra), elem, p, toWrite}}
		g.slices = append(g.slices, usable[0])
	}
	s := pick(g, usable...)
	return s.name + "[" + strings.Replace(s.pattern.index, "$", fmt.Sprint(g.IntN(s.pattern.span)), 1) + "]"
}

// place returns memory of the scalar type t that belongs to iteration i.
func (g *generator) place(t typ, toWrite bool) string {
	if g.has(aggregates) && g.chance(2) {
		record := g.recordType()
		if field := slices.Index(g.record, t); field >= 0 {
			return fmt.Sprintf("%s.f%d", g.element(record, toWrite), field)
		}
	}
	return g.element(t.String(), toWrite)
}

func (g *generator) load(t typ, depth int) *node {
	switch {
	case t.lanes > 0:
		return g.vectorLoad(t, depth)
	case g.has(gathers) && depth >= 0 && len(g.kernel.params) < 20 && g.chance(4):
		return g.fill(t, depth-1, g.gather(t))
	}
	return compose(g.place(t, false))
}

// gather returns a template that reads a slice of its own, at a computed index.
func (g *generator) gather(t typ) string {
	if g.has(mayPanic) && g.chance(4) {
		return g.newSlice(t.elem, 0, 255) + "[uint8($n)]"
	}
	switch size := pick(g, 4, 16, 32, 256); g.IntN(6) {
	case 0:
		return g.newSlice(t.elem, 1, 0) + "[" + g.indices() + "[i]]"
	case 1:
		return g.newSlice(t.elem, 1, 0) + "[uint($n)%uint(n)]"
	case 2:
		const at = "[T any](s []T, i int) (x T) {\nif i >= 0 && i < len(s) {\nx = s[i]\n}\nreturn x\n}"
		return fmt.Sprintf("at%s(%s, %s)", g.shared("at", at), g.newSlice(t.elem, 1, 0), pick(g, "i-2", "i+5", "2*i", "int($n)"))
	case 3:
		return fmt.Sprintf("%s[int($n)&%d]", g.param("a", fmt.Sprintf("*[%d]%s", size, t), shape{}).name, size-1)
	case 4:
		if t.class != boolean {
			return "$T(" + pick(g, `"fedcba98\x00\x80\xff\x7f3210"[$n&15]`, g.param("s", "string", shape{}).name+"[i]",
				"binary.LittleEndian.Uint32("+g.newSlice("byte", 1, 3)+"[i:])", "binary.BigEndian.Uint16("+g.newSlice("byte", 2, 0)+"[2*i:])") + ")"
		}
	}
	return g.param("a", "[][]"+t.elem, shape{extra: 2}).name + "[$n&1][i]"
}

// indices returns a slice of n indices below n.
func (g *generator) indices() string {
	return g.param("a", pick(g, "[]int32", "[]int", "[]uint32"), shape{per: 1, traits: below}).name
}

// store writes x to memory, or combines it with what is there.
func (g *generator) store(t typ, x *node, operators ...string) *node {
	if t.lanes > 0 {
		return g.vectorStore(t, x)
	}
	place := g.place(t, true)
	if t.class == boolean {
		return compose(fmt.Sprintf("%s = %[1]s != ¤", place), x)
	}
	return compose(fmt.Sprintf("%s %s ¤", place, pick(g, operators...)), x)
}
