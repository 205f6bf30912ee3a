package front

import (
	"go/ast"

	"github.com/lanes/lanes/gen/internal/source/directive"
)

func (l *lowerer) isMarked(s ast.Stmt) bool { return !l.cautious && l.marks[l.frame.Syntax][s] }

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
		l.refuse("%s", found.Errors[0].Message)
	}
	l.marks[decl] = map[ast.Stmt]bool{}
	for _, loop := range found.Loops {
		l.marks[decl][loop.Stmt] = true
	}
}
