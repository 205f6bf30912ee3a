package twin

import (
	"fmt"
	"regexp"
)

// Go inlines a function that costs at most 80, and a call costs 57. A twin has at least two, and if it is not
// inlined, a short call takes a fifth longer. But a closure costs 15 whatever it holds, and one that is
// called only once is inlined up to a cost of 800.

const (
	callCost      = 57
	closureBudget = 800
)

// node matches the tokens that the inliner may charge for.
var node = regexp.MustCompile(`[\pL\p{Nd}_.]+|[=&|<>*]+`)

// costOf returns about what the inliner charges for statements that make one call, and no less.
func costOf(statements string) int {
	return callCost + len(node.FindAllString(marker.ReplaceAllString(statements, ""), -1))*3/2
}

// chunk is a switch that fits in one closure.
type chunk struct{ before, cases string }

// inlinableChunks divides the cases of a switch. Each chunk has room for a default that runs otherwise, or the next chunk.
func inlinableChunks(before string, cases []kindCase, otherwise string) []chunk {
	room := closureBudget - costOf(otherwise) - callCost
	chunks, left := []chunk{{before: before}}, room-costOf(before)
	for _, c := range cases {
		text := c.String()
		if costOf(text) > left && chunks[len(chunks)-1].cases != "" {
			chunks, left = append(chunks, chunk{}), room
		}
		chunks[len(chunks)-1].cases += text
		left -= costOf(text)
	}
	return chunks
}

// inlined wraps statements in a closure. Each depth of nesting has its own function to call it,
// since Go inlines no function into itself.
func (f *file) inlined(depth int, statements string) string {
	for len(f.inliners) <= depth {
		f.inliners = append(f.inliners, f.declare(fmt.Sprint("lanesInline", len(f.inliners), f.suffix)))
	}
	return fmt.Sprintf("%s(func() {\n%s\n})", f.inliners[depth], statements)
}

func (f *file) declareInliners() {
	for _, name := range f.inliners {
		f.line("// %s hides the cost of body from Go's inliner.\nfunc %[1]s(body func()) { body() }\n", name)
	}
}

// exportQueries inlines what generic twins ask of the CPU. Their importers compile them, and can inline no more than this package does.
func (f *file) exportQueries() {
	generic, asksFeatures := false, false
	for _, fn := range f.Functions {
		if fn.Kernel || len(fn.Mark.Instances[0]) == 0 {
			continue
		}
		generic = true
		for _, v := range fn.Variants() {
			asksFeatures = asksFeatures || v.Code.Needs != 0
		}
	}
	if !generic {
		return
	}
	f.line("// These let importers inline the same calls in generic twins.")
	f.line("var _ = %s.Active()", f.asmABI())
	if asksFeatures {
		f.line("var _ = %s.Has(0)", f.asmABI())
	}
	f.line("")
}
