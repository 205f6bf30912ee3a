//go:build !race && !purego && (amd64 || arm64)

package opcoverage_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

type class uint8

const (
	integer class = iota
	float
	smallFloat
)

type element struct {
	name  string
	size  int
	class class
}

// int and uint compile as int64 and uint64 do, and appear as indices.
var elements = []element{
	{"int8", 1, integer}, {"uint8", 1, integer}, {"int16", 2, integer}, {"uint16", 2, integer},
	{"int32", 4, integer}, {"uint32", 4, integer}, {"int64", 8, integer}, {"uint64", 8, integer},
	{"float32", 4, float}, {"float64", 8, float},
	{"simd.Float16", 2, smallFloat}, {"simd.BFloat16", 2, smallFloat}, {"simd.TFloat32", 4, smallFloat},
}

var indexElements = append(elements[:8:8], element{"int", 8, integer}, element{"uint", 8, integer})

func (e element) label() string { return strings.TrimPrefix(e.name, "simd.") }

// sumsOf reports whether e is worth trying as the accumulator of products of factor.
func (e element) sumsOf(factor element) bool {
	return e.class == integer && e.name[0] == 'i' && e.size >= factor.size && e.size <= 4*factor.size
}

var laneCounts = []int{
	1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32,
	48, 64, 96, 128, 144, 192, 256,
}

func exists(lanes int) bool { return slices.Contains(laneCounts, lanes) }

// cell is a vector type, and a second element type for the operations that take one.
type cell struct {
	element
	lanes   int
	second  element
	indices element // if set, the type of its indices
}

// index picks a type that can hold the byte offset of every lane.
func (c cell) index() element {
	if c.indices.name != "" {
		return c.indices
	}
	fitting := slices.DeleteFunc(slices.Clone(indexElements), func(e element) bool { return e.size == 1 && c.lanes*c.size > 120 })
	return fitting[(slices.Index(elements, c.element)+c.lanes)%len(fitting)]
}

// rowLanes returns the least divisor of the lane count that is not below its square root.
func (c cell) rowLanes() int {
	n := 1
	for n*n < c.lanes || c.lanes%n != 0 {
		n++
	}
	return n
}

// types maps the names of types in an operation's text to Go.
func (c cell) types() map[string]string {
	vec := func(e element, lanes int) string { return fmt.Sprintf("simd.Vec[%s, [%d]%[1]s]", e.name, lanes) }
	own := func(lanes int) string { return vec(c.element, lanes) }
	return map[string]string{
		"T": c.name, "V": own(c.lanes), "U": c.second.name, "W": vec(c.second, c.lanes), "I": c.index().name, "Index": vec(c.index(), c.lanes),
		"Half": own(c.halfLanes()), "Double": own(2 * c.lanes), "Triple": own(3 * c.lanes), "Quadruple": own(4 * c.lanes),
		"Row": own(c.rowLanes()), "Column": own(c.lanes / c.rowLanes()), "Bytes": vec(elements[1], c.lanes*c.size),
	}
}

func (c cell) halfLanes() int {
	n := (c.lanes + 1) / 2
	for !exists(n) {
		n--
	}
	return n
}

// parameter is a value that an operation's text may use.
type parameter struct {
	name, typ string
	arg       string // how package differ draws it
}

// derived lists the values that are made from parameters, each before those that it needs.
var derived = [][2]string{
	{"offsets", "at.Mul(simd.Splat[Index]($SIZE)).Add(simd.Splat[Index](I(j/$N)))"},
	{"at", "simd.Load[Index](indices)"},
	{"m", "simd.MaskOf($N, words[:]...)"},
}

// parameters are mostly in range, and at times just outside.
var parameters = []parameter{
	{"a", "V", "Any"}, {"b", "V", "Any"}, {"c", "V", "Any"}, {"x", "T", "Any"}, {"y", "T", "Any"},
	{"half", "Half", "Any"}, {"double", "Double", "Any"}, {"quadruple", "Quadruple", "Any"}, {"sums", "W", "Any"},
	{"junk", "Index", "Any"}, {"words", "[4]uint64", "Any"},
	{"i", "int", "In(-min(1, $N/4), $N)"}, {"j", "int", "In(0, $N)"}, {"step", "int", "In(-1, 2)"}, {"count", "int", "In(-1, 70)"},
	{"indices", "[]I", "Len(0, $N).Below(0, $N)"},
	{"mem", "[]T", "Len(1, $N-2)"}, {"raw", "[]byte", "Len(1, $N*$SIZE-2)"}, {"text", "string", "Len(1, $N*$SIZE-2)"},
}

// A name after a dot is a selector, and one after a dollar sign a number.
var word = regexp.MustCompile(`[.$]?[A-Za-z]\w*`)

// expand replaces the names of types, and the numbers that start with a dollar sign.
func (c cell) expand(text string) string {
	random := rand.New(rand.NewPCG(uint64(c.lanes), uint64(c.size)))
	var picks, scalars []string
	for i := range c.lanes {
		picks = append(picks, strconv.Itoa(random.IntN(c.lanes)))
		scalars = append(scalars, []string{"x", "y", "x"}[i%3])
	}
	other, unsigned := strings.CutPrefix(c.name, "u")
	if !unsigned {
		other = "u" + other
	}
	names := c.types()
	names["$N"], names["$SIZE"], names["$ROW"] = strconv.Itoa(c.lanes), strconv.Itoa(c.size), strconv.Itoa(c.rowLanes())
	names["$PICKS"], names["$SCALARS"], names["$OTHER"] = strings.Join(picks, ", "), strings.Join(scalars, ", "), other
	return word.ReplaceAllStringFunc(text, func(name string) string {
		if value, ok := names[name]; ok {
			return value
		}
		return name
	})
}

// kernel is an operation on one cell.
type kernel struct {
	operation
	cell cell
}

func (k kernel) twin() string {
	return strings.TrimSuffix(fmt.Sprintf("%s_%sx%d_%s", k.name, k.cell.label(), k.cell.lanes, k.cell.second.label()), "_")
}

// text returns the kernel's function and its test. It has the parameters that its body names.
func (k kernel) text() (function, test string) {
	body := k.body
	uses := func(name string) bool { return slices.Contains(word.FindAllString(body, -1), name) }
	for _, d := range derived {
		if uses(d[0]) {
			body = d[0] + " := " + d[1] + "\n" + body
		}
	}
	var params, args []string
	for _, p := range parameters {
		if uses(p.name) {
			params, args = append(params, p.name+" "+p.typ), append(args, p.arg)
		}
	}
	function = fmt.Sprintf("\n//lanes:compile %s\nfunc source%[1]s(%s) %s {\n%s\n}\n", k.twin(), strings.Join(params, ", "), k.result, body)
	test = fmt.Sprintf("\nfunc Test%s(t *testing.T) { check(t, %[1]s, source%[1]s, %s) }\n", k.twin(), strings.Join(args, ", "))
	return k.cell.expand(function), k.cell.expand(test)
}

const (
	kernelHeader = "package kernels\n\nimport \"github.com/lanes/lanes/simd\"\n\nvar _ simd.Mask\n"
	testHeader   = `package kernels

import (
	"testing"

	. "github.com/lanes/lanes/gen/internal/test/difftest"
)

func check(t *testing.T, twin, source any, args ...Option) {
	Check(t, twin, source, append(args, UpTo(15), SameText())...)
}
`
)

// filesOf returns a package of kernels and their tests.
func filesOf(kernels []kernel) map[string]string {
	functions, tests := []string{kernelHeader}, []string{testHeader}
	for _, k := range kernels {
		function, test := k.text()
		functions, tests = append(functions, function), append(tests, test)
	}
	return map[string]string{"kernels.go": strings.Join(functions, ""), "kernels_test.go": strings.Join(tests, "")}
}
