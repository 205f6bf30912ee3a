package gen

import (
	"cmp"
	"go/ast"
	"go/token"
	"math"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/vectorize"
	"github.com/lanes/lanes/gen/internal/pass/vectorize/plan"
	"github.com/lanes/lanes/gen/internal/twin"
)

// The types of this file are the JSON of lanes explain, which docs/tool.md describes.

type explainedFunction struct {
	place
	Name    string            `json:"name"`
	Targets []explainedTarget `json:"targets"`
}

type explainedTarget struct {
	ISA   string          `json:"isa"`
	Needs []string        `json:"needs,omitempty"`
	Idle  bool            `json:"idle,omitempty"`
	Loops []explainedLoop `json:"loops"`
}

type explainedLoop struct {
	place
	Items         bool            `json:"items,omitempty"`
	Marked        bool            `json:"marked"`
	Parallel      bool            `json:"parallel,omitempty"`
	InGo          bool            `json:"inGo,omitempty"`
	Lanes         int             `json:"lanes"`
	Gain          float64         `json:"gain,omitempty"`
	MinIterations int             `json:"minIterations,omitempty"`
	Transforms    string          `json:"transforms,omitempty"`
	Plan          string          `json:"plan,omitempty"`
	Spills        int             `json:"spills"`
	Notes         []explainedNote `json:"notes"`
}

type explainedNote struct {
	place
	Kind   string `json:"kind"`
	Text   string `json:"text"`
	Advice string `json:"advice,omitempty"`

	isObstacle bool
}

type place struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
}

func (v view) placeOf(pos token.Pos) place {
	at := v.position(pos)
	return place{at.Filename, at.Line, at.Column}
}

// explain describes each instance of each function: on each target, what became of each loop.
func explain(folders []*folder) []explainedFunction {
	functions := []explainedFunction{}
	for _, folder := range folders {
		for _, u := range folder.units {
			for _, f := range u.inSourceOrder() {
				for _, args := range f.Mark.Instances {
					functions = append(functions, u.explainInstance(f, &twin.Instance{TypeArgs: args}))
				}
			}
		}
	}
	return functions
}

func (u *unit) inSourceOrder() []*twin.Function {
	return slices.SortedFunc(slices.Values(u.Functions), func(a, b *twin.Function) int {
		return slices.Index(u.pkg.Marks, a.Mark) - slices.Index(u.pkg.Marks, b.Mark)
	})
}

func (u *unit) explainInstance(f *twin.Function, instance *twin.Instance) explainedFunction {
	e := explainedFunction{place: u.placeOf(f.Decl.Name.Pos()), Name: f.Name() + instance.Label(), Targets: []explainedTarget{}}
	if f.Outline != nil {
		e.Targets = u.explainOutline(f, instance)
		return e
	}
	for _, base := range instancesLike(f, instance)[0].Variants {
		for _, v := range append([]*twin.Variant{base}, base.Richer...) {
			e.Targets = append(e.Targets, explainedTarget{v.Target.ISA, v.Code.Needs.Names(), v.Idle, u.explainLoops(f, v)})
		}
	}
	return e
}

// instancesLike returns those of f that have the type arguments of like.
func instancesLike(f *twin.Function, like *twin.Instance) []*twin.Instance {
	return slices.DeleteFunc(slices.Clone(f.Instances), func(i *twin.Instance) bool { return !slices.Equal(i.TypeArgs, like.TypeArgs) })
}

// explainLoops lists, in the order of the source, the loops that were reported, those that spill, and those that are gone.
func (u *unit) explainLoops(f *twin.Function, v *twin.Variant) []explainedLoop {
	reports := slices.Clone(v.Reports)
	addUnlessReported := func(pos token.Pos, notes ...plan.Note) {
		if !slices.ContainsFunc(reports, func(r vectorize.Report) bool { return r.Pos == pos }) {
			reports = append(reports, vectorize.Report{Pos: pos, Marked: v.SourceLoops[pos], Lanes: 1, Notes: notes})
		}
	}
	for pos, spills := range v.Code.Spills {
		if _, inSource := v.SourceLoops[pos]; inSource || spills > 0 {
			addUnlessReported(pos)
		}
	}
	for pos := range v.SourceLoops {
		addUnlessReported(pos, plan.Note{Pos: pos, Kind: plan.Gone})
	}
	slices.SortStableFunc(reports, func(a, b vectorize.Report) int { return cmp.Compare(a.Pos, b.Pos) })
	loops := []explainedLoop{}
	for _, r := range reports {
		at := cmp.Or(r.Pos, f.Decl.Name.Pos())
		loops = append(loops, explainedLoop{
			place: u.placeOf(at), Items: r.Items, Marked: r.Marked, InGo: v.Idle, Lanes: r.Lanes, Gain: math.Round(10*r.Gain) / 10,
			MinIterations: r.MinIterations, Transforms: r.Transforms.String(), Plan: r.Plan,
			Spills: v.Code.Spills[r.Pos], Notes: u.explainNotes(r, at),
		})
		if v.Func != nil && v.Func.Spread != nil {
			u.explainCores(&loops[len(loops)-1], r.Pos, v.Func.Spread)
		}
	}
	return loops
}

func (u *unit) explainNotes(r vectorize.Report, loop token.Pos) []explainedNote {
	notes := []explainedNote{}
	// Several copies of a loop may have fared differently.
	hasLanes := r.Lanes > 1 || slices.ContainsFunc(r.Notes, func(n plan.Note) bool { return n.Kind == plan.WithinLanes || n.Kind == plan.LanesInside })
	for _, n := range r.Notes {
		// These speak of a piece of it, or of a loop that the compiler has put around it.
		ofPiece := slices.Contains([]plan.NoteKind{plan.FirstIterations, plan.OuterLoop, plan.OuterShape, plan.TestedInside}, n.Kind) ||
			n.Kind == plan.AskedScalar && r.Lanes > 1 // a loop of a library's, at the same call
		if hasLanes && ofPiece || r.Lanes > 1 && n.Kind == plan.LanesInside {
			continue
		}
		text := u.withSubject(n.Kind.String(), n.Pos, loop)
		if hasLanes && n.Kind.IsObstacle() {
			text = "a part or a copy of it is " + text
		}
		note := explainedNote{u.placeOf(cmp.Or(n.Pos, loop)), n.Kind.Name(), text, n.Kind.Advice(), n.Kind.IsObstacle() && !hasLanes}
		note.isObstacle = note.isObstacle || n.Kind == plan.TiesWithLibrary
		if !slices.Contains(notes, note) {
			notes = append(notes, note)
		}
	}
	return notes
}

// sourceLoops returns the for statements of f and of what it inlines, and whether each is marked.
func (u *unit) sourceLoops(f *twin.Function, instance *twin.Instance, lowered *ir.Func) map[token.Pos]bool {
	loops, root := map[token.Pos]bool{}, ast.Node(f.Decl)
	if instance.Region != nil {
		root = instance.Region.Node
	}
	ast.Inspect(root, func(n ast.Node) bool {
		if instance.Region != nil && instance.Region.LeavesToGo(n) {
			return false
		}
		switch n.(type) {
		case *ast.ForStmt, *ast.RangeStmt:
			loops[n.Pos()] = false
		}
		return true
	})
	lowered.Body.Walk(func(v *ir.Value) {
		// A loop in a library has the position of its call.
		if v.IsLoop() && v.Pos.IsValid() && strings.HasPrefix(u.program.Line(v.Pos), "for ") {
			loops[v.Pos] = loops[v.Pos] || v.Mode == ir.Marked || v.AskedLanes > 0 && !lowered.LibraryLoops[v.Pos]
		}
	})
	return loops
}
