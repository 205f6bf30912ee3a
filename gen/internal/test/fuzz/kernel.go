package fuzz

import (
	"fmt"
	"go/format"
	"regexp"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/test/scratch"
)

// node is a piece of source. The fields other than text and kids say how it may shrink.
type node struct {
	text string // with a hole for each kid
	kids []*node

	typ      string // of an expression that is not constant, which any other of its type may replace
	simplest *node  // of such an expression
	optional bool   // a statement that may go
	declares string // what must then be unused
	unwraps  bool   // a statement that one of its blocks may replace
}

const (
	hole = "¤"
	mark = "//lanes:simd\n"
	// own ends the names of a kernel's declarations. It becomes a suffix that no other in the package has.
	own = "_own"
)

func text(format string, args ...any) *node { return &node{text: fmt.Sprintf(format, args...)} }

func compose(text string, kids ...*node) *node { return &node{text: text, kids: kids} }

// replaceAt puts name in place of each @ in a template.
func replaceAt(template, name string) string { return strings.ReplaceAll(template, "@", name) }

func block(statements ...*node) *node {
	return compose(strings.Repeat(hole+"\n", len(statements)), statements...)
}

func (n *node) mayGo() *node {
	n.optional = true
	return n
}

// edits maps nodes to what stands in their place; nil for nothing.
type edits map[*node]*node

func (e edits) resolve(n *node) *node {
	for {
		replacement, edited := e[n]
		if !edited {
			return n
		}
		n = replacement
	}
}

func (e edits) render(n *node) string {
	n = e.resolve(n)
	if n == nil {
		return ""
	}
	var s strings.Builder
	for i, part := range strings.Split(n.text, hole) {
		s.WriteString(part)
		if i < len(n.kids) {
			s.WriteString(e.render(n.kids[i]))
		}
	}
	return s.String()
}

// named is a parameter, a result or a declaration. It is left out unless its name is used.
type named struct {
	name  string
	typ   string
	shape shape // of a parameter
	decl  *node
}

// Kernel is a random marked function.
type Kernel struct {
	Seed uint64
	Kind Kind
	// AnyPanic has machine code pass if it panics where the source does, whatever the value and the memory.
	AnyPanic    bool
	unmarked    bool // its marks are left out
	marksCores  bool // its first mark asks for cores instead
	withBuffers bool // its test calls the twin that takes buffers
	lanes       int  // that its marks ask for, or 0

	isItem          bool
	mayBeRefused    bool // for a dependence between iterations
	cpuOnly         bool // it may have nil arguments, or convert floats that do not fit
	resliced        bool // it starts by cutting its slices to their lengths, so that its loops need no checks
	fast            bool
	small           bool  // n must stay at 300 or less
	maxSize         int   // of n, if that is less still
	tile            []int // nil without groups
	params, results []*named
	decls           []*named // each uses only earlier ones
	body            *node
	options         []string // for difftest.Check
	edits           edits
}

var (
	word      = regexp.MustCompile(`\w+`)
	label     = regexp.MustCompile(`(?m)^(loop\d+):\n`)
	emptyLine = regexp.MustCompile(`\n\n+`)
)

func wordsOf(source string) map[string]int {
	counts := map[string]int{}
	for _, w := range word.FindAllString(source, -1) {
		counts[w]++
	}
	return counts
}

// render returns the declarations, and the arguments of difftest.Check that follow the two functions.
func (k *Kernel) render() (source string, options []string) {
	body := emptyLine.ReplaceAllString(k.edits.render(k.body), "\n")
	body = k.reslices(body) + body
	if k.marksCores {
		body = strings.Replace(body, mark, parallelMark, 1)
	}
	used := wordsOf(body)
	isUnused := func(n *named) bool { return used[n.name] == 0 }
	var params, results []string
	if k.isItem {
		params = append(params, "it esimd.Item")
	}
	for _, p := range slices.DeleteFunc(slices.Clone(k.params), isUnused) {
		params, options = append(params, p.name+" "+p.typ), append(options, p.shape.String())
	}
	for _, r := range slices.DeleteFunc(slices.Clone(k.results), isUnused) {
		results = append(results, r.name+" "+r.typ)
	}
	twin := "Kernel" + own
	if k.fast {
		twin += " fast"
	}
	source = fmt.Sprintf("//lanes:compile %s\nfunc kernel%s(%s) (%s) {\n%s\nreturn\n}\n",
		twin, own, strings.Join(params, ", "), strings.Join(results, ", "), strings.TrimSpace(body))
	used = wordsOf(source)
	for _, d := range slices.Backward(k.decls) {
		if !isUnused(d) {
			source += "\n" + emptyLine.ReplaceAllString(k.edits.render(d.decl), "\n") + "\n"
			used = wordsOf(source)
		}
	}
	source = label.ReplaceAllStringFunc(source, func(line string) string {
		if used[strings.TrimSuffix(line, ":\n")] == 1 {
			return ""
		}
		return line
	})
	return source, append(options, k.options...)
}

func (k *Kernel) reslices(body string) (statements string) {
	if !k.resliced {
		return ""
	}
	used := wordsOf(body)
	for _, p := range k.params {
		if used[p.name] == 0 || !strings.HasPrefix(p.typ, "[]") || p.shape.is(atMost) {
			continue
		}
		length := "n"
		if p.shape.hasLength() {
			length = fmt.Sprintf("%d*n+%d", p.shape.per, p.shape.extra)
		}
		statements += fmt.Sprintf("%s = %[1]s[:%s]\n", p.name, length)
	}
	return statements
}

var importPaths = [][2]string{
	{"binary", "encoding/binary"}, {"bytes", "bytes"}, {"fmt", "fmt"}, {"slices", "slices"}, {"math", "math"}, {"bits", "math/bits"},
	{"privmem", scratch.Lanes + "/privmem"},
	{"esimd", scratch.Lanes + "/esimd"}, {"simd", scratch.Lanes + "/simd"}, {"vmath", scratch.Lanes + "/simd/vmath"},
}

// source returns the kernel's file, and its test. Its twin is named Kernel and suffix.
func (k *Kernel) source(suffix string) (file, test string) {
	decls, options := k.render()
	file = fmt.Sprintf("package %s\n\n", packageName)
	used := wordsOf(strings.ReplaceAll(decls, "//lanes:simd", ""))
	for _, imported := range importPaths {
		if used[imported[0]] > 0 {
			file += fmt.Sprintf("import %q\n", imported[1])
		}
	}
	file += "\n" + strings.ReplaceAll(decls, own, suffix)
	if k.unmarked {
		file = strings.ReplaceAll(file, mark, "")
	}
	if k.lanes > 0 {
		file = strings.ReplaceAll(file, mark, fmt.Sprintln(strings.TrimSpace(mark), k.lanes))
	}
	// If it does not parse, the tool says why.
	if formatted, err := format.Source([]byte(file)); err == nil {
		file = string(formatted)
	}
	if k.AnyPanic || storesBeforeChecking(file) {
		options = append(options, "AnyPanic()")
	}
	check := "Check(t, Kernel" + suffix
	if k.withBuffers {
		check = "CheckOn(t, Device(t), Kernel" + suffix + "On"
	}
	return file, fmt.Sprintf("func TestKernel%s(t *testing.T) { %s, kernel%[1]s, %[3]s) }\n", suffix, check, strings.Join(options, ", "))
}

// String returns the kernel's file, and its test in a comment.
func (k *Kernel) String() string {
	file, test := k.source(fmt.Sprint(k.Seed))
	return file + "\n// " + test
}
