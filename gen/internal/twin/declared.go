package twin

import (
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// declaredType writes the type of a parameter or result. A named length stays named, since it may differ on the
// platforms where the twin only calls its source.
func (f *file) declaredType(fn *Function, v *types.Var) string {
	fields := fn.Decl.Type.Params.List
	if results := fn.Decl.Type.Results; results != nil {
		fields = slices.Concat(fields, results.List)
	}
	i := slices.IndexFunc(fields, func(field *ast.Field) bool { return field.Pos() <= v.Pos() && v.Pos() < field.End() })
	if i < 0 || !hasNamedLength(fields[i].Type) {
		return f.typeName(v.Type())
	}
	if variadic, ok := fields[i].Type.(*ast.Ellipsis); ok {
		return "[]" + f.requalify(variadic.Elt, fn.Uses)
	}
	return f.requalify(fields[i].Type, fn.Uses)
}

func hasNamedLength(t ast.Expr) bool {
	for node := range ast.Preorder(t) {
		if array, ok := node.(*ast.ArrayType); ok && array.Len != nil && len(identifiers(array.Len)) > 0 {
			return true
		}
	}
	return false
}

// requalify writes e with this file's names for packages.
func (f *file) requalify(e ast.Expr, uses map[*ast.Ident]types.Object) string {
	duplicate, err := parser.ParseExpr(printed(e))
	if err != nil {
		panic(err) // it was parsed once already
	}
	names := identifiers(duplicate)
	for i, original := range identifiers(e) {
		switch object := uses[original].(type) {
		case nil:
		case *types.PkgName:
			names[i].Name = f.qualifier(object.Imported())
		default:
			if object.Pkg() != nil && object.Parent() == object.Pkg().Scope() { // perhaps from an import with a dot
				names[i].Name = f.global(object)
			}
		}
	}
	return printed(duplicate)
}

// identifiers returns those in e that do not follow a dot.
func identifiers(e ast.Expr) (names []*ast.Ident) {
	ast.PreorderStack(e, nil, func(node ast.Node, stack []ast.Node) bool {
		name, isName := node.(*ast.Ident)
		if isName && (len(stack) == 0 || !isSelected(stack[len(stack)-1], name)) {
			names = append(names, name)
		}
		return true
	})
	return names
}

func isSelected(parent ast.Node, name *ast.Ident) bool {
	selector, ok := parent.(*ast.SelectorExpr)
	return ok && selector.Sel == name
}

func printed(e ast.Expr) string {
	var text strings.Builder
	if err := format.Node(&text, token.NewFileSet(), e); err != nil {
		panic(err) // a Builder takes all, and e is an expression
	}
	return text.String()
}
