package fuzz

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Templates of expressions of type $T. The placeholders are listed at fill.
// A float product is always converted, which keeps the Go compiler from fusing it.
var (
	integerForms = []string{
		"($x + $k)", "($x + $x)", "($x - $k)", "($c - $x)", "($x * $k)", "($x & $k)", "($x | $k)", "($x ^ $k)", "($x &^ $k)",
		"(-$x)", "(^$x)", "($x / $c)", "($x % $c)", "($x / ($x | 1))", "($x % ($x | 1))",
		"($x << $s)", "($x >> $s)", "($x >> $s)", "($x << (uint($n) % 70))", "($x >> ($n & 7))", "($x >> uint64($n))",
		"min($x, $k)", "max($x, $k)", "min(max($x, $c), $c)", "$T($n)", "$T($n)", "$T($w)", "$T($f)",
		"$T((int($n) + int($n) + 1) >> 1)", "$T(int($n) * int($n) >> $s)", "$T(min(max(int($n) - int($n), 0), 255))",
	}
	integerCalls = []string{
		"$T(bits.OnesCount$B(uint$B($x)))", "$T(bits.LeadingZeros$B(uint$B($x)))", "$T(bits.TrailingZeros$B(uint$B($x)))",
		// Go 1.26.8 miscompiles the narrower forms of bits.Reverse on arm64, so the source would be no oracle.
		"$T(bits.Len$B(uint$B($x)))", "$T(bits.Reverse64(uint64($x)) >> (64 - $B))", "$T(bits.RotateLeft$B(uint$B($x), int($n)))",
		"$T(bits.RotateLeft$B(uint$B($x), $s))", "$T(bits.ReverseBytes32(uint32($x)))", "$T(bits.ReverseBytes16(uint16($x)))",
	}
	integerRisks = []string{"($x / $x)", "($x % $x)", "($x << $n)"}
	floatForms   = []string{
		"($x + $k)", "($x - $k)", "($c - $x)", "$T($x * $k)", "$T($x * $x)", "$T($x / $k)", "(-$x)", "($x + 0)", "$T($x * 0)",
		"min($x, $k)", "max($x, $k)", "max($x, 0)", "$T($n)", "$T($a)", "$T($w)",
	}
	floatCalls = []string{
		"$T(math.Sqrt(float64($x)))", "$T(math.Abs(float64($x)))", "$T(math.Floor(float64($x)))", "$T(math.Ceil(float64($x)))",
		"$T(math.Trunc(float64($x)))", "$T(math.RoundToEven(float64($x)))", "$T(math.Round(float64($x)))",
		"$T(math.Max(float64($x), float64($x)))", "$T(math.Copysign(float64($x), float64($n)))", "math.Float$Bfrombits(uint$B($n))",
		"vmath.FMA($x, $x, $x)", "vmath.Exp($x)", "vmath.Acos($x)",
	}
	floatCallsAndLoops = append(slices.Clip(floatCalls), "$T(math.Mod(float64($x), float64($x)))")
	comparisons        = []string{"($x < $k)", "($x <= $k)", "($x > $k)", "($x >= $k)", "($x == $k)", "($x != $k)", "($x < $x)", "($x > 0)"}
	boolForms          = []string{"($b && $b)", "($b || $b)", "(!$b)", "($b != $b)", "($n&1 == 0)", "($n%3 == 1)"}
)

var placeholder = regexp.MustCompile(`\$\w`)

// fill expands a template for the type t, with subexpressions at most depth deep.
//
//	$T t            $E its element     $B its bits             $N its lanes
//	$x one of t     $k that, or $c     $c a constant, not 0    $e one of t's element
//	$b a bool       $m a mask          $s a constant count     $l a constant lane
//	$n an integer   $a a number        $w any integer type     $f a number to convert to an integer
//	$v a vector of t's lanes           $i one of integers
func (g *generator) fill(t typ, depth int, template string) *node {
	n := &node{}
	n.text = placeholder.ReplaceAllStringFunc(template, func(p string) string {
		if constant, ok := g.constant(t, p[1]); ok {
			return constant
		}
		n.kids = append(n.kids, g.operand(t, depth, p[1]))
		return hole
	})
	return n
}

func (g *generator) constant(t typ, letter byte) (string, bool) {
	switch letter {
	case 'T':
		return t.String(), true
	case 'E':
		return t.elem, true
	case 'B':
		return fmt.Sprint(t.bits), true
	case 'N':
		return fmt.Sprint(t.lanes), true
	case 'l':
		return fmt.Sprint(g.IntN(t.lanes)), true
	case 's':
		return fmt.Sprint(g.IntN(pick(g, 4, t.bits, t.bits+2))), true
	case 'c', 'k':
		return g.literal(t.scalar()), letter == 'c' || g.chance(2)
	}
	return "", false
}

func (g *generator) operand(t typ, depth int, letter byte) *node {
	switch letter {
	case 'e':
		t = t.scalar()
	case 'b':
		t = boolType
	case 'm':
		t = boolType.times(t.lanes)
	case 'n':
		t = g.integerType()
	case 'a':
		t = g.numberType()
	case 'w':
		t = pick(g, integers...)
	case 'v':
		t = g.numberType().times(t.lanes)
	case 'i':
		t = g.integerType().times(t.lanes)
	case 'f':
		t = g.numberType()
		if t.class == float && g.has(wildFloats) {
			g.kernel.cpuOnly = true
		} else if t.class == float {
			const fits = "[T float32 | float64](x T) T {\nif x > -1 && x < 127.5 {\nreturn x\n}\nreturn 3\n}"
			return compose("fits"+g.shared("fits", fits)+"("+hole+")", g.expression(t, depth))
		}
	}
	return g.expression(t, depth)
}

// expression never returns a constant, for which Go's rules on overflow and zero divisors differ.
func (g *generator) expression(t typ, depth int) *node {
	var n *node
	switch {
	case depth <= 0 || g.chance(5):
		n = g.leaf(t, depth)
	case t.lanes > 0:
		n = g.vectorExpression(t, depth-1)
	case g.lanes > 0 && !g.inHelper && g.chance(3):
		n = g.fromVector(t, depth-1)
	case g.has(calls) && g.chance(8):
		n = g.call(t, depth-1)
	case t.class == boolean && !g.chance(3):
		n = g.fill(g.numberType(), depth-1, pick(g, comparisons...))
	default:
		n = g.fill(t, depth-1, pick(g, g.forms(t)...))
	}
	n.typ, n.simplest = fmt.Sprint(t, t.lanes), g.simplest(t)
	return n
}

func (g *generator) forms(t typ) []string {
	useLibrary := g.has(libraries) && g.chance(4)
	switch {
	case t.class == boolean:
		return boolForms
	case t.class == float && useLibrary && g.has(innerLoops):
		return floatCallsAndLoops
	case t.class == float && useLibrary:
		return floatCalls
	case t.class == float:
		return floatForms
	case useLibrary:
		return integerCalls
	case g.has(mayPanic) && g.chance(20):
		return integerRisks
	}
	return integerForms
}

func (g *generator) simplest(t typ) *node {
	switch {
	case t.lanes == 0:
		return compose(g.argument(t))
	case t.class == boolean:
		return text("simd.FirstN(n, %d)", t.lanes)
	}
	return text("simd.Splat[%s](%s)", t, g.argument(t.scalar()))
}

func (g *generator) visible(match func(variable) bool) []variable {
	return slices.DeleteFunc(slices.Clone(g.scope), func(v variable) bool { return v.varies && g.uniform || !match(v) })
}

func (g *generator) leaf(t typ, depth int) *node {
	same := g.visible(func(v variable) bool { return v.typ == t })
	others := g.visible(func(v variable) bool { return v.typ.isInteger() && v.typ.lanes == 0 })
	switch {
	case len(same) > 0 && !g.chance(3):
		return g.use(pick(g, same...), depth)
	case g.indexed && !g.uniform && !g.chance(4):
		return g.load(t, depth)
	case len(others) > 0 && t.lanes == 0 && t.class != boolean && (g.inHelper || g.chance(2)):
		return compose(t.String()+"("+hole+")", g.use(pick(g, others...), depth))
	}
	return g.simplest(t)
}

func (g *generator) use(v variable, depth int) *node {
	if depth < -1 {
		return compose(strings.ReplaceAll(v.name, "$n", "1"))
	}
	return g.fill(v.typ, depth-1, v.name)
}

// helper is a function with random statements.
type helper struct {
	name   string
	params []typ
	result typ
}

func (g *generator) call(t typ, depth int) *node {
	i := slices.IndexFunc(g.helpers, func(h helper) bool { return h.result == t })
	// A helper may have an array, and the compiler cannot prove that an item's own array holds the same in all.
	if g.uniform || i < 0 && (g.inHelper || len(g.helpers) > 2) {
		const choose = "[T any](c bool, x, y T) T {\nif c {\nreturn x\n}\nreturn y\n}"
		return g.fill(t, depth, "choose"+g.shared("choose", choose)+"($b, $x, $x)")
	}
	if i < 0 {
		g.addHelper(t)
		i = len(g.helpers) - 1
	}
	h := g.helpers[i]
	n := compose(h.name + "(" + strings.Repeat(hole+", ", len(h.params)) + ")")
	for _, p := range h.params {
		n.kids = append(n.kids, g.expression(p, depth))
	}
	return n
}

func (g *generator) addHelper(result typ) {
	h := helper{g.name("helper") + own, []typ{result, g.integerType()}, result}
	decl := g.within(func() *node {
		g.setting = setting{inHelper: true, mayReturn: true, depth: 1}
		g.declare("out", result, true)
		g.declare("x", h.params[0], true)
		g.declare("y", h.params[1], true)
		g.budget += 3
		return compose(fmt.Sprintf("func %s(x %s, y %s) (out %[2]s) {\nout = x\n¤return ¤\n}", h.name, result, h.params[1]),
			g.statements(3), g.expression(result, 2))
	})
	g.kernel.decls = append(g.kernel.decls, &named{name: h.name, decl: decl})
	g.helpers = append(g.helpers, h)
}
