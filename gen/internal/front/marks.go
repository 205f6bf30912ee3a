package front

import (
	"go/ast"
	"strings"
)

const simdMark = "//lanes:simd"

func (l *lowerer) isMarked(s ast.Stmt) bool { return l.marks[l.frame.Syntax][s] }

// findMarks finds the marked loops of the current function, and refuses a mark that stands anywhere else.
func (l *lowerer) findMarks() {
	decl := l.frame.Syntax
	if l.marks[decl] != nil {
		return
	}
	marked := map[ast.Stmt]bool{}
	for _, group := range l.frame.File.Comments {
		for _, comment := range group.List {
			if comment.Pos() < decl.Body.Pos() || comment.End() > decl.Body.End() || !strings.HasPrefix(comment.Text, simdMark) {
				continue
			}
			l.at(comment.Pos())
			if words := strings.Fields(comment.Text); words[0] != simdMark || len(words) > 1 && !strings.HasPrefix(words[1], "//") {
				l.refuse("%s takes no options", simdMark)
			}
			loop := l.loopBelow(comment)
			if loop == nil {
				l.refuse("%s must stand on a line of its own, above a for statement", simdMark)
			}
			marked[loop] = true
		}
	}
	l.marks[decl] = marked
}

// loopBelow returns the loop that is the next thing after the comment, or nil.
func (l *lowerer) loopBelow(comment *ast.Comment) ast.Stmt {
	line := l.src.Fset().File(comment.Pos()).Line
	var next ast.Node
	misplaced := false
	ast.Inspect(l.frame.Syntax.Body, func(n ast.Node) bool {
		switch n.(type) {
		case nil, *ast.CommentGroup:
			return false
		}
		switch {
		case next != nil:
		case n.Pos() > comment.Pos():
			next = n
		case line(n.Pos()) == line(comment.Pos()):
			misplaced = true
		}
		return next == nil
	})
	switch next = unlabeled(next); next.(type) {
	case *ast.ForStmt, *ast.RangeStmt:
		if !misplaced {
			return next.(ast.Stmt)
		}
	}
	return nil
}
