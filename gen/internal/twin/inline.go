package twin

import (
	"fmt"

	"github.com/lanes/lanes/gen/internal/backend/target"
)

// Go inlines a function that costs at most 80, and a call costs 57. A twin has at least two, and if it is not
// inlined, a short call takes a fifth longer. But a closure costs 15 whatever it holds, and one that is
// called only once is inlined up to a cost of 800.

// casesPerSwitch keeps a switch whose cases are closures within that cost.
const casesPerSwitch = 8

// inlined wraps statements in a closure. Each depth of nesting has its own function to call it,
// since Go inlines no function into itself.
func (f *file) inlined(depth int, statements string) string {
	f.inlinersUsed = max(f.inlinersUsed, depth+1)
	return fmt.Sprintf("%s(func() {\n%s\n})", f.inliners[depth], statements)
}

func (f *file) declareInliners() {
	for _, name := range f.inliners[:f.inlinersUsed] {
		f.line("// %s hides the cost of body from Go's inliner.\nfunc %[1]s(body func()) { body() }\n", name)
	}
}

// exportQueries inlines what generic twins ask of the CPU. Their importers compile them, and can inline no more than this package does.
func (f *file) exportQueries() {
	generic, needs := false, target.Extras(0)
	for _, fn := range f.Functions {
		if fn.Kernel || len(fn.Mark.Instances[0]) == 0 {
			continue
		}
		generic = true
		for _, v := range fn.Variants() {
			needs |= v.Code.Needs
		}
	}
	if !generic {
		return
	}
	f.line("// These let importers inline the same calls in generic twins.")
	for _, query := range append([]string{"Active"}, needs.Names()...) {
		f.line("var _ = %s.%s()", f.asmABI(), query)
	}
	f.line("")
}
