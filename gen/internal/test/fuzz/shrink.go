package fuzz

import (
	"cmp"
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/test/kerneltest"
)

// edit is one step toward a smaller kernel.
type edit struct{ old, replacement *node }

// roundSize is how many edits are tried in one program.
const roundSize = 40

// Shrink returns a smaller kernel that fails as k does, and its result. When ctx ends it returns the best so far.
func Shrink(ctx context.Context, test Tester, k *Kernel, failure kerneltest.Result) (*Kernel, kerneltest.Result) {
	tried := map[edit]bool{}
	// failing moves to the smallest variant that fails, and returns the indices of all that do.
	failing := func(variants []*Kernel) (indices []int) {
		results, err := test(ctx, variants)
		for i, result := range results {
			if err != nil || Symptom(result) != Symptom(failure) {
				continue
			}
			indices = append(indices, i)
			if variants[i].size() < k.size() {
				k, failure = variants[i], result
			}
		}
		return indices
	}
	for ctx.Err() == nil {
		base := k
		round := base.bestEdits(tried)
		if len(round) == 0 {
			break
		}
		var singles, combined []*Kernel
		for _, e := range round {
			singles, tried[e] = append(singles, base.with(e)), true
		}
		// Edits that keep the failure one by one mostly keep it together.
		together := base
		for _, i := range failing(singles) {
			delete(tried, round[i])
			if next := together.with(round[i]); next.isValid() && next.size() < together.size() {
				together, combined = next, append(combined, next)
			}
		}
		if len(combined) > 1 {
			failing(combined[1:])
		}
	}
	return k, failure
}

var particulars = regexp.MustCompile(`^\S+\.go:[\d:]+ |\w*\d\w*`)

var testPosition = regexp.MustCompile(`^\w+_test\.go:\d+: `)

// Headline returns the first line of a failure that says what happened.
func Headline(r kerneltest.Result) string {
	for line := range strings.Lines(r.Output) {
		line = testPosition.ReplaceAllString(strings.TrimSpace(line), "")
		if line != "" && !strings.HasPrefix(line, "exit status ") {
			return line
		}
	}
	return ""
}

// Symptom is what the failures of one fault tend to share.
func Symptom(r kerneltest.Result) string {
	line, _, _ := strings.Cut(r.Output, "\n")
	if r.Status != kerneltest.Refused && !strings.HasPrefix(line, blamePrefix) {
		return r.Status.String()
	}
	return r.Status.String() + " " + particulars.ReplaceAllString(line, "")
}

func (k *Kernel) size() int {
	source, _ := k.render()
	return len(source)
}

func (k *Kernel) with(e edit) *Kernel {
	smaller := *k
	smaller.edits = edits{e.old: e.replacement}
	maps.Copy(smaller.edits, k.edits)
	return &smaller
}

// isValid reports whether no variable is used whose declaration has gone.
func (k *Kernel) isValid() bool {
	source, _ := k.render()
	used := wordsOf(source)
	for old := range k.edits {
		if old.declares != "" && used[old.declares] > 0 {
			return false
		}
	}
	return true
}

// bestEdits returns the untried edits that take away the most.
func (k *Kernel) bestEdits(tried map[edit]bool) []edit {
	var all []edit
	k.walk(k.body, func(n *node) { all = append(all, k.editsOf(n)...) })
	for _, d := range k.decls {
		k.walk(d.decl, func(n *node) { all = append(all, k.editsOf(n)...) })
	}
	saved := map[edit]int{}
	for _, e := range all {
		saved[e] = len(k.edits.render(e.old)) - len(k.edits.render(e.replacement))
	}
	slices.SortStableFunc(all, func(a, b edit) int { return cmp.Compare(saved[b], saved[a]) })
	var best []edit
	for size, i := k.size(), 0; i < len(all) && len(best) < roundSize; i++ {
		if e := all[i]; !tried[e] && saved[e] > 0 && k.with(e).size() < size && k.with(e).isValid() {
			best = append(best, e)
		}
	}
	return best
}

func (k *Kernel) walk(n *node, visit func(*node)) {
	n = k.edits.resolve(n)
	if n != nil {
		visit(n)
		for _, kid := range n.kids {
			k.walk(kid, visit)
		}
	}
}

func (k *Kernel) editsOf(n *node) []edit {
	var found []edit
	if n.optional {
		found = append(found, edit{n, nil})
	}
	if n.unwraps {
		for _, body := range n.kids[1:] {
			found = append(found, edit{n, body})
		}
	}
	if n.typ != "" {
		found = append(found, edit{n, n.simplest})
		k.walk(n, func(inner *node) {
			if inner != n && inner.typ == n.typ {
				found = append(found, edit{n, inner})
			}
		})
	}
	return found
}
