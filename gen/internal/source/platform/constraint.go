// Package platform reasons about build constraints.
package platform

import (
	"go/ast"
	"go/build/constraint"
	"path/filepath"
	"slices"
	"strings"
)

// Constraint is the expression of a //go:build line. The empty one always holds.
type Constraint string

// Of returns what a file's name, its //go:build line and an import of "C" ask for.
// Its text goes into the sums of package digest, so it never changes for a given file.
func Of(path string, file *ast.File) Constraint {
	var c Constraint
	for _, group := range file.Comments {
		for _, comment := range group.List {
			if comment.Pos() > file.Package || !constraint.IsGoBuild(comment.Text) {
				continue
			}
			if expr, err := constraint.Parse(comment.Text); err == nil { // the go command reports a malformed line
				c = Constraint(expr.String())
			}
		}
	}
	if slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool { return spec.Path.Value == `"C"` }) {
		c = c.And("cgo")
	}
	name, _, _ := strings.Cut(filepath.Base(path), ".")
	parts := strings.Split(name, "_")[1:]
	switch n := len(parts); {
	case n >= 2 && isOS(parts[n-2]) && isArch(parts[n-1]):
		return c.And(Constraint(parts[n-2])).And(Constraint(parts[n-1]))
	case n >= 1 && (isOS(parts[n-1]) || isArch(parts[n-1])):
		return c.And(Constraint(parts[n-1]))
	}
	return c
}

// And returns the constraint that both hold.
func (c Constraint) And(d Constraint) Constraint {
	if c == "" || d == "" {
		return c + d
	}
	return Constraint(("(" + c + ") && (" + d + ")").expr().String())
}

// Or returns the constraint that either holds. Neither is empty.
func (c Constraint) Or(d Constraint) Constraint {
	return Constraint((c + " || " + d).expr().String())
}

// Not returns the opposite of a constraint that is not empty.
func (c Constraint) Not() Constraint {
	switch e := c.expr().(type) {
	case *constraint.NotExpr:
		return Constraint(e.X.String())
	case *constraint.OrExpr:
		return Constraint(e.X.String()).Not().And(Constraint(e.Y.String()).Not())
	}
	return Constraint((&constraint.NotExpr{X: c.expr()}).String())
}

// Reduced returns c without the parts that it repeats: a && a and (a || b) && a are a.
func (c Constraint) Reduced() (reduced Constraint) {
	parts := c.split("&&")
	for i, part := range parts {
		absorbed := slices.ContainsFunc(part.split("||"), func(choice Constraint) bool { return choice != part && slices.Contains(parts, choice) })
		if !absorbed && !slices.Contains(parts[:i], part) {
			reduced = reduced.And(part)
		}
	}
	return reduced
}

// split returns the operands of a chain of one operator, or else c. It is not empty.
func (c Constraint) split(operator string) []Constraint {
	var x, y constraint.Expr
	e := c.expr()
	if and, ok := e.(*constraint.AndExpr); ok && operator == "&&" {
		x, y = and.X, and.Y
	} else if or, ok := e.(*constraint.OrExpr); ok && operator == "||" {
		x, y = or.X, or.Y
	} else {
		return []Constraint{c}
	}
	return append(Constraint(x.String()).split(operator), Constraint(y.String()).split(operator)...)
}

// Tags returns the words that c tests.
func (c Constraint) Tags() []string {
	if c == "" {
		return nil
	}
	var tags []string
	c.expr().Eval(func(tag string) bool { // Eval visits every tag
		if !slices.Contains(tags, tag) {
			tags = append(tags, tag)
		}
		return false
	})
	return tags
}

// IsIgnored reports whether c cannot hold without the tag ignore.
func (c Constraint) IsIgnored() bool { return c != "" && !mayBe(c.expr(), true) }

// mayBe reports whether e can have a value while ignore is not set. It takes each mention of another tag to be free.
func mayBe(e constraint.Expr, value bool) bool {
	switch e := e.(type) {
	case *constraint.NotExpr:
		return mayBe(e.X, !value)
	case *constraint.AndExpr:
		x, y := mayBe(e.X, value), mayBe(e.Y, value)
		return x && y || !value && (x || y)
	case *constraint.OrExpr:
		x, y := mayBe(e.X, value), mayBe(e.Y, value)
		return x && y || value && (x || y)
	}
	return !value || e.String() != "ignore"
}

// TestsOS reports whether c names an operating system.
func (c Constraint) TestsOS() bool {
	return slices.ContainsFunc(c.Tags(), func(tag string) bool { return tag == "unix" || isOS(tag) })
}

// TestsArch reports whether c names an architecture.
func (c Constraint) TestsArch() bool { return slices.ContainsFunc(c.Tags(), isArch) }

func (c Constraint) expr() constraint.Expr {
	expr, err := constraint.Parse("//go:build " + string(c))
	if err != nil {
		panic(err) // constraints are only ever made from parsed ones
	}
	return expr
}
