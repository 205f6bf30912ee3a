// Package platform reasons about build constraints.
package platform

import (
	"go/ast"
	"go/build"
	"go/build/constraint"
	"io"
	"iter"
	"path/filepath"
	"slices"
	"strings"
)

// maxTags bounds the tags whose combinations are tried.
const maxTags = 10

// Platform selects files. The zero value is linux/amd64 with no tags.
type Platform struct {
	GOOS, GOARCH string
	Tags         string // separated by commas
}

// Constraint is the expression of a //go:build line. The empty one always holds.
type Constraint string

// Of returns what a file's name and its //go:build line ask for.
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
	if not, ok := c.expr().(*constraint.NotExpr); ok {
		return Constraint(not.X.String())
	}
	return Constraint((&constraint.NotExpr{X: c.expr()}).String())
}

// Implies reports whether d holds wherever c does.
func (c Constraint) Implies(d Constraint) bool {
	if d == "" || c == d {
		return true
	}
	_, ok := c.And(d.Not()).Satisfy()
	return !ok
}

// Satisfy returns a platform on which c holds: the zero Platform if it will do.
func (c Constraint) Satisfy() (Platform, bool) {
	if c == "" {
		return Platform{}, true
	}
	for p := range c.candidates() {
		if !matches(p, "x.go", "//go:build "+string(c)+"\n\npackage x") {
			continue
		}
		if p == (Platform{GOOS: "linux", GOARCH: "amd64"}) {
			p = Platform{}
		}
		return p, true
	}
	return Platform{}, false
}

// candidates yields platforms that differ in what c mentions, with fewer tags first.
func (c Constraint) candidates() iter.Seq[Platform] {
	systems, arches := []string{"linux", "windows", "darwin"}, []string{"amd64", "arm64", "riscv64"}
	var tags []string
	c.expr().Eval(func(tag string) bool { // Eval visits every tag
		switch {
		case isOS(tag):
			systems = append(systems, tag)
		case isArch(tag):
			arches = append(arches, tag)
		case tag != "unix" && tag != "ignore" && len(tags) < maxTags && !slices.Contains(tags, tag):
			tags = append(tags, tag)
		}
		return false
	})
	return func(yield func(Platform) bool) {
		for subset := range 1 << len(tags) {
			var chosen []string
			for i, tag := range tags {
				if subset>>i&1 == 1 {
					chosen = append(chosen, tag)
				}
			}
			for _, system := range systems {
				for _, arch := range arches {
					if !yield(Platform{system, arch, strings.Join(chosen, ",")}) {
						return
					}
				}
			}
		}
	}
}

func (c Constraint) expr() constraint.Expr {
	expr, err := constraint.Parse("//go:build " + string(c))
	if err != nil {
		panic(err) // constraints are only ever made from parsed ones
	}
	return expr
}

// go/build keeps its lists of systems and architectures to itself, but shows them in the file names that it rejects.
func isOS(word string) bool {
	return !matches(Platform{GOOS: "-", GOARCH: "amd64"}, "x_"+word+"_amd64.go", "package x")
}

func isArch(word string) bool {
	return !isOS(word) && !matches(Platform{GOOS: "-", GOARCH: "-"}, "x_"+word+".go", "package x")
}

func matches(p Platform, name, source string) bool {
	context := build.Context{
		GOOS: p.GOOS, GOARCH: p.GOARCH, Compiler: "gc", BuildTags: strings.Split(p.Tags, ","), ReleaseTags: build.Default.ReleaseTags,
		OpenFile: func(string) (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(source)), nil },
	}
	ok, err := context.MatchFile("", name)
	return ok && err == nil
}
