package depend

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/lanes/lanes/gen/internal/source/digest"
)

// cover says whether an assertion would fail if a declaration came to mean something else.
type cover bool

const (
	exposed  cover = false
	asserted cover = true
)

type visit struct {
	object types.Object
	from   *types.Package // of a predeclared name, which each package may hide
	cover  cover
}

// first reports whether v is new.
func (w *walker) first(v visit) bool {
	seen := w.visited[v]
	w.visited[v] = true
	return !seen
}

// use notes that source in package from mentions a constant, variable or type.
func (w *walker) use(from *types.Package, object types.Object, c cover) {
	switch {
	case object.Parent() == types.Universe:
		w.predeclared(from, object, c)
	case !isTopLevel(object) || w.isLanes(object.Pkg()):
	case c == asserted || isDefinedType(object): // what matters of such a type is noted where it is used
		w.declaration(object, asserted)
	case w.canAssert(from, object):
		w.assert(object)
		w.declaration(object, asserted)
	default:
		w.declaration(object, exposed)
	}
}

func (w *walker) canAssert(from *types.Package, object types.Object) bool {
	_, isVar := object.(*types.Var)
	if w.isStandard(from) && !isVar { // a later Go may rewrite its own functions
		return false
	}
	return w.CanName(object) && w.CanSpell(types.Default(object.Type())) && !isGeneric(object.Type())
}

func (w *walker) assert(object types.Object) {
	if !slices.Contains(w.Objects, object) {
		w.Objects = append(w.Objects, object)
	}
}

// predeclared notes that a package must not declare a name of Go's own.
func (w *walker) predeclared(from *types.Package, object types.Object, c cover) {
	if w.isStandard(from) || !w.first(visit{object, from, c}) {
		return
	}
	if from == w.Package && (object.Name() == "min" || object.Name() == "max") { // many packages declare their own
		w.assert(object)
	}
	w.undeclared(from, object.Name(), c)
}

// declaration notes that of a top-level object, and what it mentions in turn.
func (w *walker) declaration(object types.Object, c cover) {
	if !isTopLevel(object) || w.isLanes(object.Pkg()) || !w.first(visit{object: object, cover: c}) {
		return
	}
	_, isVar := object.(*types.Var)
	if isVar && w.CanName(object) {
		w.Variables = append(w.Variables, object)
	}
	w.declaredOnce(object, object.Name(), c)
	for i, node := range w.syntaxOf(object).Nodes {
		spec, isValue := node.(*ast.ValueSpec)
		if isValue && i == 0 {
			w.recordNames(object.Pkg(), spec)
		}
		if isVar && spec.Type != nil {
			node = spec.Type // its value is read at run time
		}
		w.mentions(object.Pkg(), node, w.program.Package(object.Pkg()).Uses, c)
	}
}

// recordNames lists all that spec declares, since they share one text, and an edit of any is reported.
func (w *walker) recordNames(pkg *types.Package, spec *ast.ValueSpec) {
	for _, name := range spec.Names {
		if name.Name != "_" {
			w.record(pkg, name.Name)
		}
	}
}

// mentions follows the names in a part of a declaration.
func (w *walker) mentions(from *types.Package, root ast.Node, uses map[*ast.Ident]types.Object, c cover) {
	ast.PreorderStack(root, nil, func(node ast.Node, stack []ast.Node) bool {
		name, _ := node.(*ast.Ident)
		// The layout of a type behind a pointer matters only if the code goes there, and is noted then.
		if object := uses[name]; object != nil && (!isDefinedType(object) || !isBehindPointer(stack)) {
			w.mention(from, object, c)
		}
		_, isBody := node.(*ast.BlockStmt)
		return !isBody
	})
}

func (w *walker) mention(from *types.Package, object types.Object, c cover) {
	fn, isFunc := object.(*types.Func)
	switch {
	case isFunc:
		w.signature(fn.Origin(), c)
	case isDefinedType(object) && c == exposed:
		w.declaration(object, exposed)
	default:
		w.use(from, object, c)
		if c == exposed && isTopLevel(object) && !isGeneric(object.Type()) { // it may be the operand of unsafe.Sizeof
			w.whole(indirect(object.Type()))
		}
	}
}

// signature notes a function whose result gives a declaration its type.
func (w *walker) signature(fn *types.Func, c cover) {
	if fn.Pkg() == nil || w.isLanes(fn.Pkg()) || !w.first(visit{object: fn, cover: c}) {
		return
	}
	if c == exposed {
		w.record(fn.Pkg(), keyOf(fn))
	}
	w.compare(fn, keyOf(fn), c)
	for _, node := range w.syntaxOf(fn).Nodes {
		w.mentions(fn.Pkg(), node, w.program.Package(fn.Pkg()).Uses, c)
	}
}

// syntaxOf returns no nodes for what has no declaration of its own, as a twin or the method of an interface.
func (a *Analyzer) syntaxOf(object types.Object) digest.Syntax {
	file := a.program.Package(object.Pkg()).FileOf(object.Pos())
	if a.syntax[file] == nil && file != nil {
		a.syntax[file] = map[token.Pos]digest.Syntax{}
		for _, syntax := range digest.Split(file) {
			a.syntax[file][syntax.Name.Pos()] = syntax
		}
	}
	return a.syntax[file][object.Pos()]
}

// isBehindPointer reports whether the nodes around a name include a type whose size does not depend on it.
func isBehindPointer(stack []ast.Node) bool {
	for _, node := range slices.Backward(stack) {
		switch node := node.(type) {
		case *ast.CallExpr: // as in unsafe.Sizeof(*new(T))
			return false
		case *ast.StarExpr, *ast.MapType, *ast.ChanType, *ast.InterfaceType:
			return true
		case *ast.ArrayType:
			if node.Len == nil {
				return true
			}
		}
	}
	return false
}

func isTopLevel(object types.Object) bool {
	return object.Pkg() != nil && object.Pkg() != types.Unsafe && object.Parent() == object.Pkg().Scope()
}

func isDefinedType(object types.Object) bool {
	name, ok := object.(*types.TypeName)
	return ok && !name.IsAlias() && isTopLevel(name)
}

func isGeneric(t types.Type) bool {
	generic, ok := t.(interface {
		TypeParams() *types.TypeParamList
		TypeArgs() *types.TypeList
	})
	return ok && generic.TypeParams().Len() > generic.TypeArgs().Len()
}
