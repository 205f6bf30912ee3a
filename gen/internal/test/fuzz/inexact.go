package fuzz

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
)

// storesBeforeChecking reports whether a file has a marked loop whose inner loop stores before a check that depends on data.
// After a panic there, later iterations may have stored, and may have raised the panic. It reads the source, and not
// the generator's state, so that a kernel that has shrunk out of that shape is compared exactly again.
func storesBeforeChecking(source string) bool {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "", source, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return false
	}
	checks := checkFinder{helpers: map[string]bool{}, counters: countersOf(file)}
	// A helper is declared after those that call it.
	for i := len(file.Decls) - 1; i >= 0; i-- {
		if fn, ok := file.Decls[i].(*ast.FuncDecl); ok {
			checks.helpers[fn.Name.Name] = checks.last(fn.Body).IsValid()
		}
	}
	for _, group := range file.Comments {
		if !strings.HasPrefix(group.List[len(group.List)-1].Text, strings.TrimSpace(mark)) {
			continue
		}
		body := firstLoopAfter(file, group.End())
		for n := range ast.Preorder(body) {
			// Every check in the inner loop follows the stores of its previous iteration.
			if inner := bodyOf(n); inner != nil && storesToArgument(inner) && checks.last(body) > n.Pos() {
				return true
			}
		}
	}
	return false
}

// bodyOf returns nil unless n is a loop.
func bodyOf(n ast.Node) *ast.BlockStmt {
	switch n := n.(type) {
	case *ast.ForStmt:
		return n.Body
	case *ast.RangeStmt:
		return n.Body
	}
	return nil
}

func firstLoopAfter(file *ast.File, pos token.Pos) *ast.BlockStmt {
	for n := range ast.Preorder(file) {
		if body := bodyOf(n); body != nil && n.Pos() > pos {
			return body
		}
	}
	return &ast.BlockStmt{}
}

func storesToArgument(body *ast.BlockStmt) bool {
	for n := range ast.Preorder(body) {
		if assign, ok := n.(*ast.AssignStmt); ok && isArgument(assign.Lhs[0]) {
			return true
		}
	}
	return false
}

// isArgument reports whether e lies in a slice or array that is a parameter. Only their names start with a.
func isArgument(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.SelectorExpr:
		return isArgument(e.X)
	case *ast.IndexExpr:
		return isArgument(e.X)
	case *ast.Ident:
		return strings.HasPrefix(e.Name, "a")
	}
	return false
}

// checkFinder finds the checks that may fail, and may depend on data.
type checkFinder struct {
	helpers  map[string]bool // whether each has such a check
	counters map[string]bool
}

// last returns the position of the last one in root, or token.NoPos.
func (f checkFinder) last(root ast.Node) (pos token.Pos) {
	for n := range ast.Preorder(root) {
		if f.checks(n) {
			pos = max(pos, n.End())
		}
	}
	return pos
}

func (f checkFinder) checks(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.IndexExpr:
		_, isRow := ast.Unparen(n.X).(*ast.IndexExpr)
		return isRow || !f.isFreeOfData(n.Index) && !isTypeName(n.Index) && (isArgument(n.X) || !isMasked(n.Index, token.AND))
	case *ast.SliceExpr:
		return !f.isFreeOfData(n.Low) || !f.isFreeOfData(n.High) || !f.isFreeOfData(n.Max)
	case *ast.BinaryExpr:
		divides, shifts := n.Op == token.QUO || n.Op == token.REM, n.Op == token.SHL || n.Op == token.SHR
		return divides && !isConstant(n.Y) && !isMasked(n.Y, token.OR) || shifts && !isConstant(n.Y) && !isMasked(n.Y, token.AND)
	case *ast.CallExpr:
		switch callee := ast.Unparen(n.Fun).(type) {
		case *ast.Ident:
			return callee.Name == "panic" || f.helpers[callee.Name] && strings.HasPrefix(callee.Name, "helper")
		case *ast.ArrayType, *ast.StarExpr:
			return true
		}
	}
	return false
}

func isTypeName(e ast.Expr) bool {
	name, ok := e.(*ast.Ident)
	return ok && types.Universe.Lookup(name.Name) != nil
}

// isFreeOfData reports whether e is absent, or made only of constants, i, n and the counters of range loops.
func (f checkFinder) isFreeOfData(e ast.Expr) bool {
	switch e := ast.Unparen(e).(type) {
	case nil, *ast.BasicLit:
		return true
	case *ast.Ident:
		return e.Name == "i" || e.Name == "n" || f.counters[e.Name]
	case *ast.BinaryExpr:
		return f.isFreeOfData(e.X) && f.isFreeOfData(e.Y)
	}
	return false
}

// countersOf returns the keys of the range loops in file that nothing assigns to.
func countersOf(file *ast.File) map[string]bool {
	counters := map[string]bool{}
	for n := range ast.Preorder(file) {
		switch n := n.(type) {
		case *ast.RangeStmt:
			if key, ok := n.Key.(*ast.Ident); ok {
				counters[key.Name] = true
			}
		case *ast.AssignStmt:
			for _, target := range n.Lhs {
				delete(counters, types.ExprString(target))
			}
		}
	}
	return counters
}

func isConstant(e ast.Expr) bool {
	if negated, ok := ast.Unparen(e).(*ast.UnaryExpr); ok {
		e = negated.X
	}
	_, ok := ast.Unparen(e).(*ast.BasicLit)
	return ok
}

// isMasked reports whether e is some value op a constant, which is how the generator keeps an operand in range.
func isMasked(e ast.Expr, op token.Token) bool {
	binary, ok := ast.Unparen(e).(*ast.BinaryExpr)
	return ok && binary.Op == op && isConstant(binary.Y)
}
