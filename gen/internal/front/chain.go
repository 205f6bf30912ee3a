package front

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// Each case of a switch nests in the one before, and so do an else-if and whatever follows an early exit.
// A long chain of those is cut into runs that follow one another, so that its depth does not grow with its length.
// What a run merges is less plain to later passes, so short chains stay whole.

// maxRun is the depth after which a chain is cut.
const maxRun = 32

// choice is a body that runs if its condition is the first to hold.
type choice struct {
	cond func() *ir.Value
	body []ast.Stmt
}

// firstOf lowers the body of the first choice that holds, or else otherwise.
func (l *lowerer) firstOf(pos token.Pos, choices []choice, otherwise func()) {
	if len(choices) <= 2*maxRun || l.facts.keepsNesting {
		l.nested(choices, func() {}, otherwise)
		return
	}
	l.cutChain = true
	l.pushTarget(token.ELSE, "", pos)
	chosen := func() { l.unlessLeft(func() { l.jump(token.ELSE, "") }) }
	for run := range slices.Chunk(choices, maxRun) {
		l.unlessLeft(func() { l.nested(run, chosen, func() {}) })
	}
	l.unlessLeft(otherwise)
	l.popTarget()
}

// nested lowers each choice inside the one before. Every body ends with after.
func (l *lowerer) nested(choices []choice, after, otherwise func()) {
	if len(choices) == 0 {
		otherwise()
		return
	}
	body := func() {
		l.block(choices[0].body)
		after()
	}
	cond := choices[0].cond()
	l.afterCalls(func() { l.branch(cond, ir.Branch, body, func() { l.nested(choices[1:], after, otherwise) }, func() {}) })
}

// longElseIf returns the links of a chain of else-ifs that is long enough to be cut, and the else that ends them.
// The variables of an init statement are in scope for all later links, so one ends the chain.
func (l *lowerer) longElseIf(s *ast.IfStmt) (choices []choice, last ast.Stmt) {
	for {
		link := s
		choices = append(choices, choice{func() *ir.Value { return l.condition(link.Cond) }, link.Body.List})
		s, _ = link.Else.(*ast.IfStmt)
		if s == nil || s.Init != nil {
			return choose(len(choices) > 2*maxRun, choices, nil), link.Else
		}
	}
}

// statements are those of one block.
type statements struct {
	list []ast.Stmt
	// reach gives, for each statement, the last one that uses a variable that it declares. It is nil if the block stays whole.
	reach []int
}

func (l *lowerer) block(list []ast.Stmt) {
	s := statements{list: list}
	if len(list) > 2*maxRun && !l.facts.keepsNesting {
		s.reach = l.reachOf(list)
	}
	l.statementsFrom(s, 0)
}

func (l *lowerer) reachOf(list []ast.Stmt) []int {
	reach, declaredIn := make([]int, len(list)), map[types.Object]int{}
	for i, s := range list {
		for node := range ast.Preorder(s) {
			name, _ := node.(*ast.Ident)
			if v, ok := l.frame.Info.Defs[name].(*types.Var); ok {
				declaredIn[v] = i
			} else if k, ok := declaredIn[l.frame.Info.Uses[name]]; ok {
				reach[k] = i
			}
		}
	}
	return reach
}

// statementsFrom lowers s from the i-th statement on, run by run.
func (l *lowerer) statementsFrom(s statements, i int) {
	for i < len(s.list) {
		r := run{statements: s, region: l.Current(), end: len(s.list)}
		l.statementOf(&r, i)
		i = r.end
	}
}

// run is consecutive statements, each of which nests in the early exits of those before it.
type run struct {
	statements
	region  *ir.Region // in which it starts
	horizon int        // the last statement that uses one of its variables, which end with it
	end     int        // the first statement that it leaves to the next run
}

// statementOf lowers the i-th statement and the rest of its run.
func (l *lowerer) statementOf(r *run, i int) {
	next := func() { l.after(r, i) }
	lower := func() {
		if s, ok := r.list[i].(*ast.IfStmt); ok && (l.inRegion == nil || !l.inRegion.LeavesToGo(s)) {
			l.ifStmt(s, next)
			return
		}
		l.stmt(r.list[i])
		next()
	}
	l.unlessLeft(func() { l.callsFirst(r.list[i], lower, next) })
}

// after lowers what follows the i-th statement in its run, or ends the run.
func (l *lowerer) after(r *run, i int) {
	if r.reach != nil {
		r.horizon = max(r.horizon, r.reach[i])
	}
	switch {
	case i+1 == len(r.list):
	case l.Current() == r.region:
		r.end = i + 1
	case r.horizon > i+maxRun: // That variable would prevent every cut, so the later runs nest in this one.
		l.statementsFrom(r.statements, i+1)
	case r.reach != nil && r.horizon <= i && l.Current().Depth > r.region.Depth+maxRun:
		r.end, l.cutChain = i+1, true
	default:
		l.statementOf(r, i+1)
	}
}
