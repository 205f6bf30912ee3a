package directive

import (
	"go/ast"
	"go/token"
)

func documented(file *ast.File, doc *ast.CommentGroup) *ast.FuncDecl {
	for _, decl := range file.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && fn.Doc == doc {
			return fn
		}
	}
	return nil
}

// line is what starts on one line of a function.
type line struct {
	first token.Pos // of the first node
	fn    *ast.FuncDecl
	loop  ast.Stmt // the first loop that starts there, or whose label does
}

// lineIndex holds the lines of the functions in one file that have been asked for.
type lineIndex struct {
	fset    *token.FileSet
	file    *ast.File
	lines   map[int]line
	indexed map[*ast.FuncDecl]bool
}

func newLineIndex(fset *token.FileSet, file *ast.File) *lineIndex {
	return &lineIndex{fset, file, map[int]line{}, map[*ast.FuncDecl]bool{}}
}

func (x *lineIndex) number(pos token.Pos) int { return x.fset.PositionFor(pos, false).Line }

func (x *lineIndex) add(fn *ast.FuncDecl) {
	x.indexed[fn] = true
	for node := range ast.Preorder(fn) {
		if _, isComment := node.(*ast.CommentGroup); isComment {
			continue
		}
		n := x.number(node.Pos())
		l := x.lines[n]
		if !l.first.IsValid() || node.Pos() < l.first {
			l.first = node.Pos()
		}
		if l.loop == nil {
			l.fn, l.loop = fn, asLoop(node)
		}
		x.lines[n] = l
	}
}

// loopBelow returns the loop on the line below group, and its function. Nothing may stand before group on its line.
func (x *lineIndex) loopBelow(group *ast.CommentGroup) (*ast.FuncDecl, ast.Stmt) {
	for _, decl := range x.file.Decls {
		fn, ok := decl.(*ast.FuncDecl)
		if !ok || group.Pos() < fn.Pos() || fn.End() < group.Pos() {
			continue
		}
		if !x.indexed[fn] {
			x.add(fn)
		}
		own, below := x.lines[x.number(group.Pos())], x.lines[x.number(group.End())+1]
		if below.fn == fn && (!own.first.IsValid() || own.first >= group.Pos()) {
			return fn, below.loop
		}
	}
	return nil, nil
}

func asLoop(node ast.Node) ast.Stmt {
	switch node := node.(type) {
	case *ast.ForStmt:
		return node
	case *ast.RangeStmt:
		return node
	case *ast.LabeledStmt:
		return asLoop(node.Stmt)
	}
	return nil
}
