package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/analysis/recur"
	"github.com/lanes/lanes/gen/internal/ir"
)

// String gives the decisions of a plan that has vector loops, such as
//
//	lanes 32 8 2; from 4; load contiguous x2; store contiguous; 1 overlap test
func (p *Plan) String() string {
	parts := []string{"lanes " + strings.Trim(fmt.Sprint(p.Widths), "[]")}
	add := func(holds bool, format string, args ...any) {
		if holds {
			parts = append(parts, fmt.Sprintf(format, args...))
		}
	}
	add(p.MasksTail(), "masked tail")
	add(p.SingleIteration, "all at once")
	add(p.MinIterations() > 1 && !p.SingleIteration, "from %d", p.MinIterations())
	add(p.Prologue > 0, "scalar prologue %d", p.Prologue)
	add(p.Probe > 0, "probe %d", p.Probe)
	var items []string
	for _, a := range p.Accesses {
		if !p.Invariant[a.Value] {
			items = append(items, fmt.Sprint(a.Op, " ", p.FormOf(a, p.isMasked(a.Value))))
		}
	}
	for _, r := range p.Carried {
		items = append(items, "carry "+describe(r))
	}
	for range p.Forwardings {
		items = append(items, "forward")
	}
	for range len(p.Tests) + len(p.LateTests) {
		items = append(items, "test overlap")
	}
	parts = append(parts, tally(items)...)
	add(p.Checking != NoChecks, "checks %s", [...]string{ChecksInOrder: "in order", ChecksAhead: "ahead", ChecksPanic: "in place"}[p.Checking])
	add(p.mayExit(), "exits")
	return strings.Join(parts, "; ")
}

// tally returns each item once, with its count if it has more than one.
func tally(items []string) (counted []string) {
	for len(items) > 0 {
		item, before := items[0], len(items)
		items = slices.DeleteFunc(items, func(other string) bool { return other == item })
		if n := before - len(items); n > 1 {
			item = fmt.Sprintf("%s x%d", item, n)
		}
		counted = append(counted, item)
	}
	return counted
}

// describe names a recurrence by its type, and by its operation if it may have several.
func describe(r recur.Recurrence) string {
	_, name, _ := strings.Cut(fmt.Sprintf("%T", r), ".")
	op := ir.Invalid
	switch r := r.(type) {
	case *recur.Reduction:
		op = r.Op
	case *recur.Scan:
		op = r.Op
	}
	if op == ir.Invalid {
		return name
	}
	return fmt.Sprint(name, " ", op)
}
