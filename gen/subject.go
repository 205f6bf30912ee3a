package gen

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/ir"
)

// withSubject puts in place of ir.Subject the variable that the source assigns at the first of places that has one.
func (v view) withSubject(text string, places ...token.Pos) string {
	if !strings.Contains(text, ir.Subject) {
		return text
	}
	for _, pos := range places {
		if names := v.assignedAt(pos); len(names) > 0 {
			return strings.ReplaceAll(text, ir.Subject, strings.Join(names, " or "))
		}
	}
	return strings.ReplaceAll(text, ir.Subject, "a variable")
}

// assignedAt returns what the smallest statement around pos that assigns anything assigns.
func (v view) assignedAt(pos token.Pos) (names []string) {
	if !pos.IsValid() {
		return nil
	}
	at := v.program.Fset().PositionFor(pos, false)
	file, err := v.program.Parse(at.Filename)
	if err != nil {
		return nil
	}
	pos = file.FileStart + token.Pos(at.Offset)
	ast.Inspect(file, func(n ast.Node) bool {
		if n == nil || !holds(n, pos) {
			return false
		}
		if s, ok := n.(ast.Stmt); ok {
			if own := assignedIn(s, pos); len(own) > 0 {
				names = own
			}
		}
		return true
	})
	return names
}

func holds(n ast.Node, pos token.Pos) bool { return n.Pos() <= pos && pos < n.End() }

// assignedIn returns the variables that s assigns and does not declare. Of a parallel assignment it takes the part at pos.
func assignedIn(s ast.Stmt, pos token.Pos) (names []string) {
	var declared []string
	add := func(list *[]string, targets ...ast.Expr) {
		for _, target := range targets {
			if name := variableOf(target); name != "_" && !slices.Contains(*list, name) {
				*list = append(*list, name)
			}
		}
	}
	ast.Inspect(s, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.ValueSpec:
			for _, name := range n.Names {
				add(&declared, name)
			}
		case *ast.IncDecStmt:
			add(&names, n.X)
		case *ast.AssignStmt:
			if n.Tok == token.DEFINE {
				add(&declared, n.Lhs...)
			} else {
				add(&names, targetsAt(n, pos)...)
			}
		}
		return true
	})
	return slices.DeleteFunc(names, func(name string) bool { return slices.Contains(declared, name) })
}

func targetsAt(s *ast.AssignStmt, pos token.Pos) []ast.Expr {
	for k, target := range s.Lhs {
		if holds(target, pos) || len(s.Rhs) == len(s.Lhs) && holds(s.Rhs[k], pos) {
			return s.Lhs[k : k+1]
		}
	}
	return s.Lhs
}

// variableOf returns an assignment's target without its first index and all that follows: p.rows for p.rows[i].x.
func variableOf(target ast.Expr) string {
	name, _, _ := strings.Cut(types.ExprString(target), "[")
	return name
}
