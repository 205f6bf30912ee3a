package front

import (
	"go/ast"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/source/directive"
)

// askedLanes returns what the directive above a loop asks for, or that above the range which it iterates for.
func (l *lowerer) askedLanes(s ast.Stmt) (lanes int, found bool) {
	if lent := l.loopFacts(s).lentLanes; lent != nil {
		return *lent, true
	}
	lanes, found = l.marks[l.frame.Syntax][s]
	return lanes, found
}

// isMarked reports whether a loop must be vectorised.
func (l *lowerer) isMarked(s ast.Stmt) bool {
	lanes, found := l.askedLanes(s)
	return found && lanes != 1 && !l.cautious
}

// isParallel reports whether a loop is to be spread over the cores, or lies in one that is and has the mark too.
func (l *lowerer) isParallel(s ast.Stmt) bool {
	switch {
	case !l.parallel[s] && !l.loopFacts(s).lentCores:
		return false
	case l.Func.Kernel != nil && l.frame.caller == nil:
		l.reject("the items of a work-item kernel are on all cores already: remove //lanes:parallel")
	case !l.Func.HasFrame():
		l.refuse("a parallel loop is started by Go")
	}
	return l.Func.Spread != nil && !l.cautious
}

// mark gives op what the directive above its statement asks for, if there is one.
func (l *lowerer) mark(op *ir.Value, s ast.Stmt) *ir.Value {
	if l.isMarked(s) {
		op.Mode, l.out.UsesLanes = ir.Marked, true
	}
	op.AskedLanes, _ = l.askedLanes(s)
	op.OnCores = l.isParallel(s)
	return op
}

// findMarks finds the marked loops of the current function, which may be another package's, and refuses a mark that stands anywhere else.
func (l *lowerer) findMarks() {
	decl := l.frame.Syntax
	if l.marks[decl] != nil {
		return
	}
	var found directive.Set
	found.AddWithin(l.src.Fset(), l.frame.File, decl.Body.Pos(), decl.Body.End())
	if len(found.Errors) > 0 {
		l.at(found.Errors[0].Pos)
		l.reject("%s", found.Errors[0].Message)
	}
	l.marks[decl] = map[ast.Stmt]int{}
	for _, loop := range found.Parallel {
		l.parallel[loop.Stmt] = true
	}
	for _, loop := range found.Loops {
		l.marks[decl][loop.Stmt] = loop.Lanes
	}
}
