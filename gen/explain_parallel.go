package gen

import (
	"go/token"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// explainCores says what has become of a loop's //lanes:parallel.
func (u *unit) explainCores(loop *explainedLoop, pos token.Pos, spread *ir.Spread) {
	level := slices.Index(spread.Loops, pos)
	loop.Parallel = level >= 0
	if slices.Contains(spread.Inside, pos) {
		loop.Notes = append(loop.Notes, explainedNote{place: loop.place, Kind: "one-core",
			Text:   "it stays on the core of the parallel iteration around it",
			Advice: "make it all that the marked loop around it does, with bounds that do not change"})
	}
	if level != 0 {
		return
	}
	for _, access := range spread.Listed {
		loop.Notes = append(loop.Notes, explainedNote{place: u.placeOf(access), Kind: "inspected",
			Text: "tested for independence row by row or index by index, so the loop stays on one core unless its iterations are long"})
	}
}
