// Package outline divides a function between Go and assembly. Go runs the function, and assembly runs its regions:
// the loops, and the calls with loops in them, that gain.
//
// A region is found by trial. The front end lowers it, and each statement that it refuses becomes an exit: the assembly
// returns there, with the variables that are live, and Go goes on from that statement. If Go then comes back to the loop,
// the region is resumed between two iterations.
package outline

import (
	"errors"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pipeline"
)

// Planner plans the functions of one package.
type Planner struct {
	Source  front.Source
	Package *types.Package
	Targets []*target.Target // a region is kept if it gains on any
	// Vet, if set, may refuse code for what the front end does not know.
	Vet func(*front.Lowered) error
	// HasTwin, if set, reports whether the calls of a function go to a twin of its own.
	HasTwin func(*types.Func) bool
	// MaxValues is that of each front.Request.
	MaxValues int
	// HasMarks says that some loop of the package is marked.
	HasMarks bool
	// KeepsAll keeps the regions that gain nothing too.
	KeepsAll bool
}

// Function is what is to be planned.
type Function struct {
	Func      *types.Func
	Instances [][]types.Type // one empty entry if it is not generic
	Fast      bool
}

// Plan is the regions of a function.
type Plan struct {
	front.Decl
	Regions []*Region // in the order of the source
	Left    []Left

	planning *planning
}

// Region is a part of a function that assembly runs.
type Region struct {
	front.Region
	pipeline.Prediction // on the first target on which it gains
	// Statement is a loop with its label.
	Statement ast.Stmt
	Jumps     []*ast.BranchStmt // the breaks and continues of the loop
	// Continuations has what Go runs after each of Exits.
	Continuations []*Continuation
	// Reasons has why each of Exits is one, or nil for a jump out of the loop.
	Reasons map[ast.Stmt]*ir.Error
	// Endless says that control never reaches what follows the loop.
	Endless bool
	// Count, if set, says when the loop is too short to gain.
	Count *Count
	// Ranged is what a range that is resumed goes through.
	Ranged ast.Expr

	leavesEarly bool // it leaves a whole statement to Go where it can, and not just the rare paths of its calls
}

// Left is a loop that Go runs, because of a refusal or else because it would gain nothing.
type Left struct {
	Loop    ast.Stmt
	Refusal *ir.Error
	pipeline.Prediction
}

// planning is the state for one function.
type planning struct {
	*Planner
	Function
	*Plan
	*flow
	compiler  *front.Compiler
	variables map[*types.Var]*usage
	concrete  []func(types.Type) types.Type // for each instance
	parallel  []ast.Stmt                    // the loops that must be spread over the cores
	marks     []ast.Stmt                    // the loops that must have lanes
}

// Plan returns the regions of f. It fails for code that is at fault, and for a mark that it cannot honour.
func (p *Planner) Plan(f Function) (plan *Plan, err error) {
	defer ir.Catch(&err)
	decl, _ := p.Source.Decl(f.Func)
	s := &planning{Planner: p, Function: f, Plan: &Plan{Decl: decl}, flow: newFlow(decl), compiler: front.New(p.Source, p.Package)}
	for _, args := range f.Instances {
		s.concrete = append(s.concrete, s.compiler.Substitution(front.Inlining{Decl: decl, Func: f.Func, TypeArgs: args}))
	}
	s.planning, s.variables = s, s.findUsage()
	s.marks, s.parallel = marksOf(p.Source.Fset(), decl)
	s.search(decl.Syntax.Body)
	s.checkMarks()
	slices.SortFunc(s.Regions, func(a, b *Region) int { return int(a.Node.Pos() - b.Node.Pos()) })
	return s.Plan, nil
}

// search finds the outermost regions in root.
func (s *planning) search(root ast.Node) {
	ast.Inspect(root, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.ForStmt, *ast.RangeStmt:
			s.searchLoop(n.(ast.Stmt))
			return false
		case *ast.CallExpr:
			return !s.searchCall(n)
		}
		return true
	})
}

// searchLoop prefers a loop that Go never comes back to, and then the regions inside it. Only then does it resume the loop,
// since Go would run those inner loops too whenever exits are frequent.
func (s *planning) searchLoop(loop ast.Stmt) {
	if s.searchParallel(loop) {
		return
	}
	r, err := s.attempt(s.newLoop(loop))
	if err == nil {
		s.keep(r)
		return
	}
	found, left := len(s.Regions), len(s.Left)
	for _, part := range partsOf(loop) {
		s.search(part)
	}
	if r = s.resumed(loop); r != nil && len(s.Regions) == found {
		if r, err = s.attemptResumed(r); err == nil {
			s.Left = s.Left[:left]
			s.keep(r)
			return
		}
	}
	s.Left = append(s.Left, Left{Loop: loop, Refusal: err})
}

// attemptResumed tries a second time if the calls that it has kept are what costs the loop its lanes.
func (s *planning) attemptResumed(r *Region) (*Region, *ir.Error) {
	r, err := s.attempt(r)
	if err != nil || r.Gains || !slices.ContainsFunc(r.Exits, func(e front.Exit) bool { return e.Retries }) {
		return r, err
	}
	other := s.resumed(r.Node.(ast.Stmt))
	other.leavesEarly = true
	if _, err := s.attempt(other); err == nil && other.Gains {
		return other, nil
	}
	return r, nil
}

func partsOf(loop ast.Stmt) []ast.Node {
	if r, ok := loop.(*ast.RangeStmt); ok {
		return []ast.Node{r.X, r.Body}
	}
	f := loop.(*ast.ForStmt)
	return slices.DeleteFunc([]ast.Node{f.Init, f.Cond, f.Post, f.Body}, func(n ast.Node) bool { return n == nil })
}

// keep adds a loop that compiles, and looks for more regions in what it leaves to Go.
func (s *planning) keep(r *Region) {
	if r.Gains {
		r.Count = s.countOf(r)
		s.Regions = append(s.Regions, r)
	} else {
		s.Left = append(s.Left, Left{Loop: r.Node.(ast.Stmt), Prediction: r.Prediction})
	}
	if r.Resume != nil {
		s.searchHead(r)
	}
	for _, e := range r.Exits {
		block := s.statementsOf(s.parents[e.Stmt])
		for _, stmt := range append([]ast.Stmt{e.Stmt}, block[slices.Index(block, e.Stmt)+1:]...) {
			if e.Covers(stmt.Pos()) {
				s.search(stmt)
			}
		}
	}
}

func (s *planning) searchHead(r *Region) {
	if f, ok := r.Node.(*ast.ForStmt); !ok {
		s.search(r.Ranged)
	} else if f.Init != nil {
		s.search(f.Init)
	}
}

// maxExits bounds the work for one region, and the Go that is repeated after its exits.
const maxExits = 32

// attempt adds exits to r until it lowers, and predicts what it gains.
func (s *planning) attempt(r *Region) (*Region, *ir.Error) {
	if err := s.addJumps(r); err != nil {
		return nil, err
	}
	for {
		if err := s.continueExits(r); err != nil {
			return nil, err
		}
		doubtful := s.bind(r)
		all, err := s.lower(r)
		if err == nil && doubtful != nil { // only now, since what else assigns the slice may have become an exit
			err = ir.Errorf(doubtful[0].Pos(), "append compiles only if nothing else in the loop assigns the slice")
		}
		if err == nil {
			return r, s.predict(r, all)
		}
		if err.Final {
			panic(err)
		}
		if len(r.Exits) > maxExits || !s.addExit(r, err) {
			return nil, err
		}
	}
}

// lower lowers each instance.
func (s *planning) lower(r *Region) ([]*front.Lowered, *ir.Error) {
	var all []*front.Lowered
	for _, args := range s.Instances {
		lowered, err := s.compiler.Lower(front.Request{Func: s.Func, TypeArgs: args, Fast: s.Fast, ISA: s.Targets[0].ISA, Region: &r.Region, MaxValues: s.MaxValues})
		if err == nil {
			err = pipeline.CheckStorable(lowered.Func)
		}
		if err != nil {
			return nil, refusalOf(err, r.Node.Pos())
		}
		if err := s.checkNames(r, lowered); err != nil {
			return nil, err
		}
		all = append(all, lowered)
	}
	return all, nil
}

func (s *planning) predict(r *Region, all []*front.Lowered) *ir.Error {
	for _, lowered := range all {
		if !r.Gains && lowered.Func.Body.Has((*ir.Value).IsLoop) {
			r.Prediction = s.predictOne(lowered)
		}
	}
	for _, lowered := range all {
		if !r.Gains || s.Vet == nil {
			break
		}
		if err := s.Vet(lowered); err != nil {
			return refusalOf(err, r.Node.Pos())
		}
	}
	return nil
}

// predictOne fails only for a mark or a limit, which Go cannot make good.
func (s *planning) predictOne(lowered *front.Lowered) (first pipeline.Prediction) {
	prepared, err := pipeline.Prepare(lowered.Func)
	for i := 0; err == nil && i < len(s.Targets); i++ {
		var p pipeline.Prediction
		p, err = pipeline.Predict(prepared, s.Targets[i])
		p.Gains = p.Gains || lowered.UsesLanes || pipeline.ChainsCarries(lowered.Func) || s.KeepsAll || prepared.Spread != nil
		if err == nil && p.Gains {
			return p
		}
		if i == 0 {
			first = p
		}
	}
	if err != nil {
		panic(refusalOf(err, s.Func.Pos()))
	}
	return first
}

func refusalOf(err error, pos token.Pos) *ir.Error {
	if refusal, ok := errors.AsType[*ir.Error](err); ok {
		return refusal
	}
	return ir.Errorf(pos, "%v", err)
}
