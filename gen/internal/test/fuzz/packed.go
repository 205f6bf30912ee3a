package fuzz

import (
	"fmt"
	"strings"
)

// packedKernel has words that are put together from smaller elements, or pixels at a stride that is known only at run time.
func (g *generator) packedKernel() *node {
	if g.chance(3) {
		return g.pixelLoop()
	}
	if g.chance(3) {
		return g.windowLoop()
	}
	bits := pick(g, 8, 8, 8, 16, 32)
	count := min(pick(g, 2, 4, 4, 8, 3), 64/bits)
	stride := pick(g, count, count, count, 2*count, 1, count+1)
	from := g.newSlice(fmt.Sprint(pick(g, "uint", "uint", "uint", "int"), bits), stride, 2*count)
	wide := pick(g, "uint64", "int64", fmt.Sprint("uint", min(max(2*bits, 32), 64)))
	to, sum := g.newSlice(wide, 1, 0), g.resultFrom(wide, "0")
	join, bigEndian, base := pick(g, " | ", " | ", " + ", " ^ "), g.chance(3), pick(g, 0, 0, 0, 4)
	var lines, terms []string
	for _, k := range g.Perm(count * pick(g, 1, 1, 2)) {
		place := k % count
		if bigEndian {
			place = count - 1 - place
		}
		if g.chance(30) {
			place = g.IntN(count)
		}
		element := g.name("v")
		lines = append(lines, fmt.Sprintf("%s := %s[%d*i+%d]", element, from, stride, k))
		terms = append(terms, fmt.Sprintf("%s(%s)<<%d", wide, element, min(base+place*bits, 31+32*strings.Count(wide, "64"))))
		if g.chance(20) {
			lines = append(lines, pick(g, to+"[i]++", from+"[i]--", "if i == n/2+7 {\nbreak\n}", sum+" ^= "+wide+"("+element+")"))
		}
	}
	lines = append(lines, pick(g, to+"[i] = ", sum+" += ", sum+" = "+sum+">>3*7 ^ ")+"("+strings.Join(terms, join)+")")
	return text("%s {\n_ = i\n%s\n}", pick(g, append([]string{"for i := n / 2; i < n; i += 1 + i/8"}, markedHeads...)...), strings.Join(lines, "\n"))
}

func (g *generator) pixelLoop() *node {
	fields, elem := 2+g.IntN(3), pick(g, "uint8", "uint8", "uint16")
	from, to, step := g.newSlice(elem, fields+1, 8), g.newSlice(elem, fields+1, 8), g.name("j")
	setUp := fmt.Sprintf(pick(g, "%s := %d + n%%3%%2", "%s := %d\nif n%%3 == 0 {\n%[1]s = -%[2]d\n}", "%s := n %% (%d + 2)"), step, fields)
	var body []string
	for k := range fields {
		value := fmt.Sprintf("uint32(%s[at+%d])*uint32(%s[at+%d])/255 + uint32(%[1]s[at])*77", from, g.IntN(fields), to, k)
		body = append(body, fmt.Sprintf("%s[at+%d] = %s(%s)", to, k, elem, value))
	}
	return text("{\n%s\nat := max(-%s*n, 0)\nfor range n {\n%s\nat += %[2]s\n}\n}", setUp, step, strings.Join(body, "\n"))
}

// windowLoop compares a window that slides over bytes with constants.
func (g *generator) windowLoop() *node {
	size := pick(g, 4, 4, 5, 7, 8, 9, 13, 16)
	from, found := g.param("a", "[]byte", shape{per: 1, extra: size - g.IntN(2), traits: binary}).name, g.resultFrom("int", "0")
	matches := func() string {
		var literal string
		for range size {
			literal += pick(g, `\x00`, `\x01`)
		}
		return fmt.Sprintf(pick(g, `string(%s[i:i+%d]) == "%s"`, `string(%s[i:][:%d]) == "%s"`, `!(string(%s[n-1-i:][:%d]) != "%s")`), from, size, literal)
	}
	condition := pick(g, matches(), matches()+" || "+matches(), "i&3 != 0 && "+matches(),
		fmt.Sprintf("%s[i]^1|%[1]s[i+1]|%[1]s[i+%d]|%[1]s[i+3]^1 == 0", from, pick(g, 2, 2, 1)))
	action := pick(g, found+"++", found+" += i", found+" = i\nbreak", from+"[i] ^= 1")
	return text("%s {\nif %s {\n%s\n}\n}", pick(g, "for i := range n", "for i := n - 1; i >= 0; i--", "for i := 0; i < n; i += 2"), condition, action)
}
