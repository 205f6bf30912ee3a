package digest

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"
)

// Syntax is what gives a top-level name its meaning.
type Syntax struct {
	Name  *ast.Ident
	Key   string     // the name, which for a method is Type.name
	Nodes []ast.Node // for a constant without a value, also the specification that it repeats
	Iota  int
}

// Split returns the syntax of each name that file declares.
func Split(file *ast.File) []Syntax {
	var all []Syntax
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			all = append(all, Syntax{Name: decl.Name, Key: FuncName(decl), Nodes: []ast.Node{decl}})
		case *ast.GenDecl:
			all = append(all, splitGroup(decl)...)
		}
	}
	return all
}

func splitGroup(decl *ast.GenDecl) []Syntax {
	var all []Syntax
	var repeated ast.Node
	for i, spec := range decl.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			all = append(all, Syntax{Name: spec.Name, Key: spec.Name.Name, Nodes: []ast.Node{spec}})
		case *ast.ValueSpec:
			nodes := []ast.Node{spec}
			if len(spec.Values) > 0 {
				repeated = spec
			} else if decl.Tok == token.CONST && repeated != nil {
				nodes = append(nodes, repeated)
			}
			for _, name := range spec.Names {
				all = append(all, Syntax{Name: name, Key: name.Name, Nodes: nodes, Iota: i})
			}
		}
	}
	return all
}

// twins returns the keys that the directives of a function declare.
func (s Syntax) twins() []string {
	fn, ok := s.Nodes[0].(*ast.FuncDecl)
	if !ok || fn.Doc == nil {
		return nil
	}
	var keys []string
	for _, comment := range fn.Doc.List {
		if words := strings.Fields(comment.Text); len(words) > 1 && words[0] == "//lanes:compile" {
			keys = append(keys, strings.TrimSuffix(s.Key, s.Name.Name)+words[1])
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// aliased returns the name that an alias stands for, or a pointer to it; "" for anything else.
func (s Syntax) aliased() string {
	spec, ok := s.Nodes[0].(*ast.TypeSpec)
	if !ok || !spec.Assign.IsValid() {
		return ""
	}
	target := unparen(spec.Type)
	if pointer, ok := target.(*ast.StarExpr); ok {
		target = unparen(pointer.X)
	}
	if name, ok := target.(*ast.Ident); ok {
		return name.Name
	}
	return ""
}

// unparen is ast.Unparen, which Go 1.21 lacks.
func unparen(e ast.Expr) ast.Expr {
	if paren, ok := e.(*ast.ParenExpr); ok {
		return unparen(paren.X)
	}
	return e
}
