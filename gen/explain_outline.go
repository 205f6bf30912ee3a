package gen

import (
	"cmp"
	"fmt"
	"go/token"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/outline"
	"github.com/lanes/lanes/gen/internal/twin"
)

// explainOutline describes a function that Go runs: its regions in their plainest form for each target, and the loops that are left.
func (u *unit) explainOutline(f *twin.Function, like *twin.Instance) []explainedTarget {
	targets := []explainedTarget{}
	for i, t := range u.Targets {
		e := explainedTarget{ISA: t.ISA, Idle: true, Loops: []explainedLoop{}}
		for _, instance := range instancesLike(f, like) {
			v := instance.Variants[i]
			e.Idle, e.Loops = e.Idle && v.Idle, append(e.Loops, u.withExits(u.explainLoops(f, v), instance.Region)...)
		}
		for _, left := range f.Outline.Left {
			e.Loops = append(e.Loops, u.explainLeft(f, left)...)
		}
		slices.SortStableFunc(e.Loops, func(a, b explainedLoop) int {
			return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line, a.Column-b.Column)
		})
		targets = append(targets, e)
	}
	return targets
}

// withExits notes, on a region's own loop, the statements that it leaves to Go.
func (u *unit) withExits(loops []explainedLoop, r *outline.Region) []explainedLoop {
	i := slices.IndexFunc(loops, func(l explainedLoop) bool { return l.place == u.placeOf(r.Node.Pos()) })
	for k, exit := range r.Exits {
		if reason := r.Reasons[exit.Stmt]; i >= 0 && reason != nil && r.Continuations[k].Resumes {
			note := u.goNote(reason, "Go runs the rest of an iteration that gets here, which should be rare")
			note.place, note.isObstacle = u.placeOf(exit.Stmt.Pos()), false
			loops[i].Notes = append(loops[i].Notes, note)
		}
	}
	return loops
}

func (u *unit) explainLeft(f *twin.Function, left outline.Left) []explainedLoop {
	if left.Refusal != nil {
		note := u.goNote(left.Refusal, "left to Go")
		return []explainedLoop{{place: u.placeOf(left.Loop.Pos()), InGo: true, Lanes: 1, Notes: []explainedNote{note}}}
	}
	loops := map[token.Pos]bool{left.Loop.Pos(): false}
	return u.explainLoops(f, &twin.Variant{Idle: true, Reports: left.Reports, SourceLoops: loops, Code: &target.Code{}})
}

// goNote gives a refusal as the reason for an outcome. Of its advice it keeps only that on fast, since the rest is how to do without Go.
func (u *unit) goNote(refusal *ir.Error, outcome string) explainedNote {
	reason, advice, _ := strings.Cut(u.withSubject(refusal.Message, refusal.Pos), ": ")
	note := explainedNote{place: u.placeOf(refusal.Pos), Kind: "go", Text: fmt.Sprintf("%s, since %s", outcome, reason), isObstacle: true}
	if strings.Contains(advice, "fast") {
		note.Kind, note.Advice = "needs-fast", advice
	} else if strings.HasPrefix(reason, "cannot inline") {
		note.Text = fmt.Sprintf("%s, since it %s", outcome, reason)
	}
	return note
}
