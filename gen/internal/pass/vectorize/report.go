package vectorize

import (
	"go/token"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/vectorize/plan"
)

// Report says what became of one marked loop, or of one stretch of a kernel between barriers.
type Report struct {
	Pos   token.Pos
	Items bool // the loop is over work-items
	Lanes int  // iterations in each trip of the main loop; 1 if it was left scalar, and then a Note says why
	Notes []plan.Note
}

func reportOf(p *plan.Plan) Report {
	lanes := 1
	if len(p.Widths) > 0 {
		lanes = p.Widths[0]
	}
	return Report{Pos: p.Loop.Pos, Items: p.Loop.Mode == ir.Items, Lanes: lanes, Notes: p.Notes}
}

// report adds r, or merges it into the report of another piece or copy of the same loop.
func (v *vectorizer) report(r Report) {
	i := slices.IndexFunc(*v.reports, func(old Report) bool { return old.Pos == r.Pos })
	if i < 0 {
		*v.reports = append(*v.reports, r)
		return
	}
	old := &(*v.reports)[i]
	old.Lanes = max(old.Lanes, r.Lanes)
	for _, n := range r.Notes {
		if !slices.Contains(old.Notes, n) {
			old.Notes = append(old.Notes, n)
		}
	}
}
