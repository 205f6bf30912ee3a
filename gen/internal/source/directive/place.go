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

// loopBelow returns the loop that starts, or whose label does, on the line below group, and its function.
func loopBelow(fset *token.FileSet, file *ast.File, group *ast.CommentGroup) (*ast.FuncDecl, ast.Stmt) {
	line := func(pos token.Pos) int { return fset.PositionFor(pos, false).Line }
	for _, decl := range file.Decls {
		fn, ok := decl.(*ast.FuncDecl)
		if !ok || group.Pos() < fn.Pos() || fn.End() < group.Pos() {
			continue
		}
		for node := range ast.Preorder(fn) {
			if _, isComment := node.(*ast.CommentGroup); !isComment && node.Pos() < group.Pos() && line(node.Pos()) == line(group.Pos()) {
				break
			}
			if loop := asLoop(node); loop != nil && line(node.Pos()) == line(group.End())+1 {
				return fn, loop
			}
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
