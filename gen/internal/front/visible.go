package front

import (
	"go/types"
	"strings"
)

// mention refuses a variable or a type that the twin would have to name, and cannot.
func (l *lowerer) mention(object types.Object) {
	if !CanName(l.pkg, object) {
		l.refuse("generated code in package %s cannot name %s.%s: export it, or pass it as an argument", l.pkg.Name(), object.Pkg().Name(), object.Name())
	}
}

// CanName reports whether an object is visible at the top level of a package, given an import.
func CanName(from *types.Package, object types.Object) bool {
	pkg := object.Pkg()
	switch {
	case pkg == nil:
		return from.Scope().Lookup(object.Name()) == nil
	case object.Parent() != pkg.Scope():
		return false
	}
	return pkg == from || object.Exported() && canImport(from, pkg)
}

func canImport(from, pkg *types.Package) bool {
	path := "/" + pkg.Path() + "/"
	if i := strings.LastIndex(path, "/internal/"); i >= 0 {
		return i > 0 && strings.HasPrefix("/"+from.Path()+"/", path[:i+1])
	}
	return !strings.HasPrefix(path, "/vendor/") // the standard library's own copies
}
