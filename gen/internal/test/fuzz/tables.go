package fuzz

import (
	"fmt"
	"math/bits"
	"strings"
)

// tableKernel looks up in small tables, or moves bit fields as a codec does.
func (g *generator) tableKernel() *node {
	return pick(g, g.lookUpLoop, g.lookUpLoop, g.unpackLoop, g.askewLoop, g.decodeLoop, g.encodeLoop)()
}

func (g *generator) tableHead() string {
	return pick(g, append([]string{"for i := range n", "for i := 3; i < n; i++"}, markedHeads...)...)
}

// constantTable returns a literal whose entries mostly follow a rule that the compiler can find.
func (g *generator) constantTable(size int) string {
	low, run, factor := g.IntN(128), 1+g.IntN(40), byte(g.IntN(256))
	entry := pick(g,
		func(int) byte { return byte(g.IntN(256)) },
		func(i int) byte { return byte(bits.OnesCount(uint(i))) + factor },
		func(i int) byte { return bits.Reverse8(byte(i)) ^ factor },
		func(i int) byte { return byte(i + min(max(i-low, 0)/run, 3)*7) },
		func(i int) byte { return byte(min(i%(run+20), 1)) * factor },
		g.digitValues(1+g.IntN(6)),
	)
	table := make([]byte, size)
	for i := range table {
		table[i] = entry(i)
	}
	if g.chance(5) {
		table[g.IntN(size)]++
	}
	return fmt.Sprintf("%+q", table)
}

// digitValues returns a table in which few bytes are no digit of so many bits, so that vector loops get somewhere.
func (g *generator) digitValues(width int) func(int) byte {
	hole, none, first := 2+g.IntN(250), pick[byte](g, 0xff, 0xff, 0x80, 1<<width), g.IntN(4)
	return func(i int) byte {
		if i == hole {
			return none
		}
		return byte(i+first) & (1<<width - 1)
	}
}

func (g *generator) lookUpLoop() *node {
	size, elem := pick(g, 256, 256, 256, 128, 100, 64, 32, 17, 16, 8), pick(g, "uint8", "uint8", "uint8", "int16", "uint32", "int64")
	from, setUp, table := g.newSlice("uint8", 1, 0), "", g.name("v")
	switch g.IntN(4) {
	case 0:
		elem, setUp = "uint8", fmt.Sprintf("const %s = %s", table, g.constantTable(size))
	case 1:
		table = g.newSlice(elem, 0, size+g.IntN(3))
	case 2:
		setUp = fmt.Sprintf("%s := (*[%d]%s)(%s[n%%3:])", table, size, elem, g.newSlice(elem, 0, size+2))
	default: // it is linear over GF(2), but for one entry or none
		setUp = fmt.Sprintf("var %s [%d]%s\nfor k := range %[1]s {\n%[1]s[k] = %[3]s(k<<(n%%5) ^ k>>2 ^ n)\n}\n%[1]s[n*37%%%[2]d] += %[3]s(n %% 3 / 2)", table, size, elem)
	}
	to := g.newSlice(elem, 1, 0)
	index := pick(g, "X", "X", fmt.Sprintf("int(X) %% %d", size), fmt.Sprintf("X >> %d", 8-bits.Len(uint(size-1))), "int(X&7) + n%9", "int(int8(X))>>5 + 4")
	body := pick(g, "D = T[K]", "D = T[K]", "D ^= T[K]", "D += T[K] - T[X&7]", "if int(K) < len(T) {\nD = T[K]\n}",
		"if T[K] == 77 {\nbreak\n}\nD = T[K]", "if X > 200 {\ncontinue\n}\nD = T[K]")
	body = strings.NewReplacer("D", to+"[i]", "T", table, "X", from+"[i]").Replace(strings.ReplaceAll(body, "K", index))
	return text("{\n%s\n%s {\n%s\n}\n}", setUp, g.tableHead(), body)
}

// unpackLoop reads values of a constant width from words that it puts together, in either order.
func (g *generator) unpackLoop() *node {
	unit := pick(g, 8, 8, 8, 16, 32)
	count := min(2+g.IntN(4), 64/unit)
	width := 1 + g.IntN((count-1)*unit+1)
	from := g.newSlice(fmt.Sprint("uint", unit), 1+width/unit, pick(g, count, count, 0))
	wide := fmt.Sprint("uint", max(32, 1<<bits.Len(uint(count*unit-1))))
	elem := fmt.Sprint("uint", pick(g, max(8, 1<<bits.Len(uint(width-1))), 32, 64))
	bigEndian, bit, word := g.chance(3), g.name("j"), g.name("v")
	var terms []string
	for k := range count {
		place, element := k, pick(g, "%s[%s/%d+%d]", "%s[%s/%d+%d]", "%s[%s/%d:][%d]")
		if bigEndian {
			place = count - 1 - k
		}
		terms = append(terms, fmt.Sprintf("%s("+element+")<<%d", wide, from, bit, unit, k, place*unit))
	}
	shift := fmt.Sprintf("%s%%%d", bit, unit)
	if bigEndian {
		shift = fmt.Sprintf("%d - %s", count*unit-width, shift)
	}
	return text("%s {\n%s := i*%d + %d\n%s := %s\n%s[i] = %s(%[5]s >> (%[9]s) & %[10]d)\n}",
		g.tableHead(), bit, width, pick(g, 0, 0, 0, 3), word, strings.Join(terms, " | "), g.newSlice(elem, 1, 0), elem, shift, uint64(1)<<width-1)
}

// askewLoop loads words at a stride that is no multiple of their size.
func (g *generator) askewLoop() *node {
	size := pick(g, 2, 4, 4, 8)
	stride, elem := 1+g.IntN(2*size), fmt.Sprint("uint", 8*size)
	from, to := g.newSlice("uint8", stride, size+pick(g, 0, 2)), g.newSlice(elem, 1, 0)
	word := func(at int) string {
		return fmt.Sprintf("binary.%sEndian.Uint%d(%s[%d*%s+%d:])", pick(g, "Little", "Little", "Big"), 8*size, from, stride, pick(g, "i", "i", "i", "(n-1-i)"), at)
	}
	body := pick(g, "D = X", "D = X >> 3 ^ Y", "if D > 9 {\nD = X\n}", "if X == 7 {\nbreak\n}\nD += Y", "D = X\n"+from+"[i]++")
	return text("%s {\n%s\n}", g.tableHead(), strings.NewReplacer("D", to+"[i]", "X", word(0), "Y", word(1)).Replace(body))
}

// group returns the bits of a digit, and how many digits make how many bytes.
func (g *generator) group() (width, digits, bytes int) {
	width = pick(g, 6, 6, 5, 4, 4, 3, 2, 7)
	digits = 8 >> bits.TrailingZeros(uint(width))
	return width, digits, digits * width / 8
}

// shiftOf returns the shift of part k of n, which is now and then not the right one.
func (g *generator) shiftOf(k, n, width int, bigEndian bool) int {
	if bigEndian {
		k = n - 1 - k
	}
	if g.chance(30) {
		return g.IntN(n * width)
	}
	return k * width
}

func (g *generator) decodeLoop() *node {
	width, digits, bytes := g.group()
	from, to, bigEndian := g.newSlice("uint8", digits, 0), g.newSlice("uint8", bytes, 0), !g.chance(3)
	table, word, entry := g.name("v"), g.name("v"), g.digitValues(pick(g, width, width, width, width+1))
	entries := make([]byte, 256)
	for i := range entries {
		entries[i] = entry(i)
	}
	var lines, names, terms []string
	for k := range digits {
		names = append(names, g.name("v"))
		lines = append(lines, fmt.Sprintf("%s := %s[%s[%d*i+%d]]", names[k], table, from, digits, k))
		terms = append(terms, fmt.Sprintf("uint64(%s)<<%d", names[k], g.shiftOf(k, digits, width, bigEndian)))
	}
	test := pick(g, fmt.Sprint(" > ", 1<<width-1), fmt.Sprint(" >= ", 1<<width), " == 0xff", "&0x80 != 0", " > 100")
	tested := names[pick(g, 0, 0, 0, 1):]
	stop := g.resultFrom("int", "-1") + " = i\nbreak"
	lines = append(lines, pick(g,
		fmt.Sprintf("if (%s)%s {\n%s\n}", strings.Join(tested, "|"), test, stop),
		fmt.Sprintf("if %s%s {\n%s\n}", strings.Join(tested, test+" || "), test, stop),
		fmt.Sprintf("if %s%s {\nbreak\n}\nif %s%[2]s {\n%[4]s\n}", names[0], test, names[1], stop),
	), word+" := "+strings.Join(terms, " | "))
	for k := range bytes {
		lines = append(lines, fmt.Sprintf("%s[%d*i+%d] = byte(%s >> %d)", to, bytes, k, word, g.shiftOf(k, bytes, 8, bigEndian)))
	}
	return text("{\nconst %s = %+q\n%s {\n%s\n}\n}", table, entries, g.tableHead(), strings.Join(lines, "\n"))
}

func (g *generator) encodeLoop() *node {
	width, digits, bytes := g.group()
	from, to, bigEndian := g.newSlice("uint8", bytes, 0), g.newSlice("uint8", digits, 0), !g.chance(3)
	table, word, digit := g.name("v"), g.name("v"), pick(g, "%s[%s]", "%s[%s]", "byte(%[2]s) + %[1]s[0]", "byte(%[2]s)")
	var terms []string
	for k := range bytes {
		terms = append(terms, fmt.Sprintf("uint64(%s[%d*i+%d])<<%d", from, bytes, k, g.shiftOf(k, bytes, 8, bigEndian)))
	}
	lines := []string{word + " := " + strings.Join(terms, " | ")}
	for k := range digits {
		field := fmt.Sprintf("%s >> %d & %d", word, g.shiftOf(k, digits, width, bigEndian), 1<<width-1)
		lines = append(lines, fmt.Sprintf("%s[%d*i+%d] = ", to, digits, k)+fmt.Sprintf(digit, table, field))
	}
	return text("{\nconst %s = %s\n%s {\n%s\n}\n}", table, g.constantTable(1<<width), g.tableHead(), strings.Join(lines, "\n"))
}
