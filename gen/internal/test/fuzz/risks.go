package fuzz

import (
	"fmt"
	"regexp"
	"strings"
)

// risk is an operation that panics or hangs unless a condition holds. All its text is templates for its type.
type risk struct {
	setup        string // statements that are always safe
	safe, unsafe string // the condition, and its negation
	work         string // statements that need the condition
	value        string // an expression that needs it, or that follows work
	head         string // if set, a loop that iterates only if the condition holds
	assignable   bool   // value may be stored to, once in an iteration
	hangs        bool   // so it must never run unguarded
}

func (g *generator) risk(t typ) risk {
	return pick(g, g.indexRisk, g.indexRisk, g.indexRisk, g.localRisk, g.localRisk, g.counterRisk, g.emptyRisk, g.emptyRisk, g.pointerRisk,
		g.rowRisk, g.rowRisk, g.arrayRisk, g.resliceRisk, g.arithmeticRisk, g.endlessRisk)(t)
}

// rename puts names in place of the capitals in r.
func (r risk) rename(pairs ...string) risk {
	names := map[string]string{}
	for i := 0; i < len(pairs); i += 2 {
		names[pairs[i]] = pairs[i+1]
	}
	for _, text := range []*string{&r.setup, &r.safe, &r.unsafe, &r.work, &r.value, &r.head} {
		*text = substitute(*text, names)
	}
	return r
}

var capitalOrPlaceholder = regexp.MustCompile(`\$\w|\b[A-Z]\b`)

// substitute replaces the capitals that stand alone in text, and that names has.
func substitute(text string, names map[string]string) string {
	return capitalOrPlaceholder.ReplaceAllStringFunc(text, func(letter string) string {
		if name, ok := names[letter]; ok {
			return name
		}
		return letter
	})
}

// when returns a risk with one of several conditions, each followed by its negation.
func (g *generator) when(conditions ...string) risk {
	i := 2 * g.IntN(len(conditions)/2)
	return risk{safe: conditions[i], unsafe: conditions[i+1]}
}

// table returns a slice whose length nothing else tells. It is often empty.
func (g *generator) table(elem string) string {
	return g.param("a", "[]"+elem, pick(g, shape{per: 1, traits: atMost}, shape{extra: 9, traits: atMost})).name
}

// key returns an index for iteration i that is mostly below the bound, and now and then far from it.
func (g *generator) key(bound shape) string {
	bound.traits = below | strays
	keys := g.param("a", "[]"+pick(g, "uint32", "uint32", "int32", "int", "uint8", "int16", "uint64"), bound).name
	return pick(g, keys+"[i]", keys+"[i]", keys+"[i]", keys+"[i]", keys+"[0]", keys+"[i] + 1")
}

func (g *generator) inRange() risk {
	return g.when("uint(K) < uint(L)", "uint(K) >= uint(L)", "uint(K) < uint(L)", "uint(K) >= uint(L)",
		"(int(K) >= 0 && int(K) < L)", "(int(K) < 0 || int(K) >= L)", "uint64(L) > uint64(K)", "!(uint64(K) < uint64(L))")
}

func (g *generator) indexRisk(t typ) risk {
	r, size := g.inRange(), pick(g, shape{per: 1}, shape{extra: 16}, shape{extra: 5})
	table := g.param("a", "[]"+t.elem, size).name
	if size.per == 0 && g.chance(2) {
		table = g.param("a", fmt.Sprintf("*[%d]%s", size.extra, t), shape{}).name
	}
	r.setup, r.value, r.assignable = "K := "+g.key(size)+"\n_ = K", "X[K]", true
	return r.rename("K", g.name("k"), "L", "len("+table+")", "X", table)
}

// localRisk indexes an array in the frame.
func (g *generator) localRisk(typ) risk {
	r, size := g.inRange(), pick(g, 4, 8, 8, 32)
	r.setup = "K := " + g.key(shape{extra: size}) + "\n_ = K\n" + pick(g, "var X [L]$T", "X := [L]$T{1: $x, 3: $c}") + "\n_ = X"
	r.work = pick(g, "X[K] = $k", "X[K] = $c", "X[K] += $k", "X[i&3] = $x")
	r.value = pick(g, "X[i&(L-1)]", "X[i&(L-1)]", "X[K]", "X[1]")
	return r.rename("K", g.name("k"), "L", fmt.Sprint(size), "X", g.name("v"))
}

func (g *generator) counterRisk(t typ) risk {
	r := g.when("K < len(X)", "K >= len(X)", "len(X) > K", "len(X)-(K) <= 0", "uint(K) < uint(len(X))", "uint(K) >= uint(len(X))")
	r.value, r.assignable = "X[K]", true
	return r.rename("K", pick(g, "i", "i", "i+3", "2*i", "n-1-i"), "X", g.table(t.elem))
}

// emptyRisk needs a slice to have some element: one slice for all iterations, or a row for each.
func (g *generator) emptyRisk(t typ) risk {
	r := g.when("len(X) > 0", "len(X) == 0", "len(X) != 0", "len(X) < 1")
	r.value = pick(g, "X[0]", "X[0]", "X[len(X)-1]", "X[i%len(X)]", "$T(n/len(X))")
	if g.chance(2) {
		r.head = pick(g, "for J := range X", "for J := range X", "for J := 1; J < len(X); J++", "for J := len(X) - 1; J >= 0; J--")
	}
	table := g.param("a", "[]"+t.elem, shape{extra: 5, traits: atMost}).name
	if g.chance(4) {
		table = g.rows(t, shape{per: 1}, shape{extra: 4}) + "[i]"
	}
	return r.rename("X", table, "J", g.name("j"))
}

func (g *generator) pointerRisk(t typ) risk {
	r, target := g.when("P != nil", "P == nil"), t.elem
	r.value = "(*P)"
	switch g.IntN(4) {
	case 0:
		target, r.value = "[4]"+t.elem, pick(g, "P[2]", "P[i&3]", "P[$n&3]")
	case 1:
		target, r.value = fmt.Sprintf("struct{ pad [%d]int64; f0 %s }", pick(g, 1, 600), t), "P.f0"
	case 2:
		target, r.value = "[]"+t.elem, "(*P)[i]"
	}
	return r.rename("P", g.param("p", "*"+target, shape{traits: orNil}).name)
}

// rows returns a [][]T of the given length, whose rows have at most the length of row.
func (g *generator) rows(t typ, length, row shape) string {
	length.row, g.kernel.small = &row, true
	return g.param("a", "[][]"+t.elem, length).name
}

func (g *generator) rowRisk(t typ) risk {
	var r risk
	rows, other := g.rows(t, shape{per: 1}, shape{extra: 4}), ""
	switch g.IntN(3) {
	case 0:
		r = g.when("len(X[i]) > 2", "len(X[i]) <= 2", "2 < len(X[i])", "3 > len(X[i])")
		r.value = pick(g, "X[i][2]", "X[i][i%3]")
	case 1:
		rows = g.rows(t, shape{extra: 3, traits: atMost}, shape{per: 1})
		r = g.when("(i&3 < len(X) && i < len(X[i&3]))", "(i&3 >= len(X) || i >= len(X[i&3]))")
		r.value = "X[i&3][i]"
	default:
		// The condition ties a length that all lanes share to one that they do not.
		other = g.table(t.elem)
		r = g.when("len(X[i]) == len(Y)", "len(X[i]) != len(Y)", "len(X[i]) == len(Y)", "len(Y) != len(X[i])", "len(X[i]) < len(Y)", "len(X[i]) >= len(Y)")
		r.value = pick(g, "Y[i]", "Y[i]", "Y[0]", "Y[len(X[i])/2]")
	}
	return r.rename("X", rows, "Y", other)
}

// arrayRisk converts a slice to an array, or to a pointer to one.
func (g *generator) arrayRisk(t typ) risk {
	r, from := g.when("len(X) >= L", "len(X) < L"), g.table(t.elem)
	array, size := pick(g, "[L]$T(X)", "(*[L]$T)(X)"), pick(g, 1, 2, 3, 4, 8)
	r.value = pick(g, "Y[0]", "Y[L-1]", "Y[i%L]")
	switch g.IntN(3) {
	case 0:
		r = risk{safe: "i+L <= len(X)", unsafe: "len(X)-i < L", value: r.value}
		array = strings.Replace(array, "(X)", "(X[i:])", 1)
	case 1:
		size = 1 + g.IntN(3)
		from = g.param("a", "[][]"+t.elem, shape{extra: size, traits: atMost}).name
		array, r.value = strings.Replace(array, "$T", "[]$T", 1), pick(g, "Y[0][i]", "(Y[0][i] + Y[L-1][i])", "$T(len(Y[L-1]))")
	}
	r.work = "Y := " + array + "\n_ = Y"
	return r.rename("X", from, "Y", g.name("v"), "L", fmt.Sprint(size))
}

func (g *generator) resliceRisk(t typ) risk {
	r := g.inRange()
	r.setup = "K := " + g.key(shape{extra: 16}) + "\n_ = K"
	r.value = pick(g, "X[K:][0]", "$T(len(X[K:]))", "$T(len(X[:K]))", "X[:int(K)+1][K]", "$T(cap(X[1:2:max(int(K), 2)]))", "$T(len(X[K/2:K]))")
	table := g.newSlice(t.elem, 0, 16)
	return r.rename("K", g.name("k"), "L", "len("+table+")", "X", table)
}

// arithmeticRisk divides or shifts.
func (g *generator) arithmeticRisk(typ) risk {
	r := g.when("K != 0", "K == 0", "K > 0", "K <= 0")
	r.value = pick(g, "$T(W($n) / K)", "$T(W($n) % K)", "$T(100 / K)")
	w := g.integerType()
	if g.chance(3) {
		r, w = g.when("K >= 0", "K < 0", "uint(K) < 32", "uint(K) > 31"), pick(g, integers[:5]...)
		r.value = pick(g, "$T($n << K)", "$T($n >> K)")
	}
	r.setup = "K := " + pick(g, "W($n)", g.newSlice(w.elem, 1, 0)+"[i]", g.argument(w)) + "\n_ = K"
	if g.chance(3) {
		r.head = "for J := W(0); J < min(K, 5); J++"
	}
	return r.rename("K", g.name("k"), "W", w.elem, "J", g.name("j"))
}

// Each of these counts in C, and ends unless K, an unsigned integer, is 0.
var endlessLoops = []string{
	"for ; K&1 == 0; K >>= 1 {\nC++\n}", "for K%3 == 0 {\nK /= 3\nC++\n}", "for C < 9 {\nC += int(min(K, 4))\n}",
	"for {\nif K&3 != 0 {\nbreak\n}\nK >>= 2\nC += 2\n}", "for K != 1 {\nK >>= 1\nC++\n}",
}

func (g *generator) endlessRisk(typ) risk {
	r, w := g.when("K != 0", "K == 0", "K > 0", "K < 1"), pick(g, integers[5:]...)
	r.setup = "K := " + pick(g, g.newSlice(w.elem, 1, 0)+"[i]", w.elem+"($n)", g.argument(w)) + "\n_ = K"
	r.work, r.value, r.hangs = "C := 0\n"+pick(g, endlessLoops...), "$T(C)", true
	return r.rename("K", g.name("k"), "C", g.name("v"))
}
