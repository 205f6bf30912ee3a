package load

import (
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"strconv"
)

// declareMentioned declares the imports of file that node may refer to, outside the bodies of its function declarations.
func (p *Program) declareMentioned(pkg *Package, file *ast.File, node ast.Node) {
	mentioned := map[string]bool{".": true}
	var visit func(ast.Node) bool
	visit = func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			ast.Inspect(node.Type, visit)
			return false
		case *ast.SelectorExpr:
			if name, ok := node.X.(*ast.Ident); ok {
				mentioned[name.Name] = true
			}
		}
		return true
	}
	ast.Inspect(node, visit)
	for _, spec := range file.Imports {
		path, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
		pkg.partial = pkg.partial || p.isOpaque(path)
		imported, err := importer{p, pkg}.find(path)
		if err != nil {
			continue // the type checker reports it
		}
		name := imported.Types.Name()
		if spec.Name != nil {
			name = spec.Name.Name
		}
		if mentioned[name] {
			p.declare(imported)
			pkg.partial = pkg.partial || imported.partial && imported.Module() != ""
		}
	}
}

// isOpaque reports whether an import is sound though its declarations cannot be read: it is cgo's "C", or all its files
// are for other settings, as those of simd/archsimd are. What comes from it has an invalid type, and only compiled
// code that needs such a type is refused.
func (p *Program) isOpaque(path string) bool {
	pkg := p.packages[path]
	return path == "C" || pkg != nil && len(pkg.listing.GoFiles) == 0 && len(pkg.listing.IgnoredFiles) > 0
}

// importer hands out packages whether or not they are declared yet.
type importer struct {
	program *Program
	from    *Package
}

func (i importer) Import(path string) (*types.Package, error) {
	pkg, err := i.find(path)
	if err != nil {
		return nil, err
	}
	return pkg.Types, nil
}

func (i importer) find(path string) (*Package, error) {
	if listing := i.from.listing.Imports[path]; listing != nil {
		path = listing.PkgPath // the standard library vendors some
	}
	pkg := i.program.packages[path]
	switch {
	case pkg == nil:
		return nil, errors.New("go list does not find it")
	case pkg.listing.Name == "" && len(pkg.listing.Errors) > 0:
		return nil, fmt.Errorf("%s", pkg.listing.Errors[0].Msg)
	}
	return pkg, nil
}
