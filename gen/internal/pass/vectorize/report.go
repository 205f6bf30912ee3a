package vectorize

import (
	"go/token"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/vectorize/plan"
)

// Report says what became of one loop of the source, or of one stretch of a kernel between barriers.
type Report struct {
	Pos    token.Pos
	Items  bool // the loop is over work-items
	Marked bool // by the user
	Lanes  int  // of the widest vector loop; 1 if there is none, and then a Note says why
	// Gain is the predicted speed over scalar code: of the vector loops, or of a plan that was turned down. It is 0 if there is none.
	Gain float64
	// MinIterations is the length below which the loop runs as scalar code.
	MinIterations int
	Transforms    ir.Transforms
	Notes         []plan.Note
	Plan          string // as text, if Lanes is not 1
}

// BeatsGo reports whether the loop has lanes, and would have none if the Go compiler built its source.
func (r Report) BeatsGo() bool {
	return r.Lanes > 1 && !slices.Contains(r.Notes, plan.Note{Pos: r.Pos, Kind: plan.TiesWithLibrary})
}

// noteTies tells which vector loops of f stand in for the standard library's.
func noteTies(reports []Report, f *ir.Func) {
	for i, r := range reports {
		if r.BeatsGo() && f.LibraryLoops[r.Pos] {
			reports[i].Notes = append(slices.Clip(r.Notes), plan.Note{Pos: r.Pos, Kind: plan.TiesWithLibrary})
		}
	}
}

// addReport adds r, or merges it into the report of another piece or copy of the same loop. The widest piece gives the figures.
func addReport(reports *[]Report, r Report) {
	if !r.Pos.IsValid() && !r.Items { // it is the compiler's own loop
		return
	}
	i := slices.IndexFunc(*reports, func(old Report) bool { return old.Pos == r.Pos && old.Items == r.Items })
	if i < 0 {
		*reports = append(*reports, r)
		return
	}
	other := (*reports)[i]
	if other.Lanes >= r.Lanes {
		r, other = other, r
	}
	r.Notes, r.Marked, r.Transforms = slices.Clone(r.Notes), r.Marked || other.Marked, r.Transforms|other.Transforms
	for _, n := range other.Notes {
		if !slices.Contains(r.Notes, n) {
			r.Notes = append(r.Notes, n)
		}
	}
	(*reports)[i] = r
}
