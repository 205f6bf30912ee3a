package load

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/ir"
)

// function is a declared function with a body.
type function struct {
	object *types.Func
	pkg    *Package
	file   *ast.File
	syntax *ast.FuncDecl

	info *types.Info // nil until the body is checked
	err  *ir.Error
}

// Decl returns the source of a function or method, generic or instantiated. For a twin it is the
// marked function's, whose object is Info.Defs[Syntax.Name]. A body that does not type-check
// is a refusal like any other in the front end: Decl panics with an *ir.Error.
func (p *Program) Decl(fn *types.Func) (front.Decl, bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	f := p.funcs[fn.Origin()]
	if f == nil {
		return front.Decl{}, false
	}
	if f.info == nil {
		p.declareMentioned(f.pkg, f.file, f.syntax.Body)
		f.err = p.checkBody(f)
	}
	if f.err != nil {
		panic(f.err)
	}
	return front.Decl{Syntax: f.syntax, Info: f.info, File: f.file}, true
}

// Syntax returns the declaration of a function that has a body, and does not check it.
func (p *Program) Syntax(fn *types.Func) *ast.FuncDecl {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.funcs[fn.Origin()].syntax
}

// checkBody checks a body after its package. go/types has no call for that, so the function is checked
// as a literal that stands where its type parameters are in scope and its parameters are not.
func (p *Program) checkBody(f *function) *ir.Error {
	f.info = &types.Info{
		Types:      map[ast.Expr]types.TypeAndValue{},
		Instances:  map[*ast.Ident]types.Instance{},
		Defs:       map[*ast.Ident]types.Object{},
		Uses:       map[*ast.Ident]types.Object{},
		Implicits:  map[ast.Node]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{},
		Scopes:     map[ast.Node]*types.Scope{},
	}
	header := f.syntax.Type
	params := *header.Params
	params.List = slices.DeleteFunc(slices.Concat(receiverField(f.syntax), params.List),
		func(field *ast.Field) bool { return len(field.Names) == 0 })
	literal := &ast.FuncLit{Type: &ast.FuncType{Func: header.Func, Params: &params, Results: header.Results}, Body: f.syntax.Body}
	if err := types.CheckExpr(p.fset, f.pkg.Types, header.Params.Opening, literal, f.info); err != nil {
		return typeError(err)
	}
	f.restoreObjects()
	return p.checkKnown(f)
}

// checkKnown refuses the uses of a broken or opaque declaration, about which the checker is silent.
func (p *Program) checkKnown(f *function) *ir.Error {
	for node := range ast.Preorder(f.syntax) {
		name, ok := node.(*ast.Ident)
		if !ok {
			continue
		}
		switch used := f.info.Uses[name].(type) {
		case *types.PkgName:
			if path := used.Imported().Path(); p.isOpaque(path) {
				return ir.Errorf(name.Pos(), "compiled code cannot use package %s: use it in the caller", path)
			}
			if _, err := (importer{p, f.pkg}).find(used.Imported().Path()); err != nil {
				return &ir.Error{Pos: name.Pos(), Message: "package " + name.Name + " could not be imported", Final: true}
			}
		case *types.Var, *types.Const, *types.TypeName:
			if used.Type().Underlying() != types.Typ[types.Invalid] {
				continue
			}
			if len(f.pkg.Errors) > 0 {
				return f.pkg.Errors[0]
			}
			return UnknownType(name.Pos(), name.Name)
		}
	}
	return nil
}

// UnknownType is the refusal of something whose declaration is broken or opaque.
func UnknownType(pos token.Pos, what string) *ir.Error {
	return ir.Errorf(pos, "the type of %s comes from cgo, from a package that the default settings leave out, "+
		"or from a broken declaration: give compiled code plain Go types", what)
}

// IsTwin reports whether a directive declares fn.
func (p *Program) IsTwin(fn *types.Func) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	f := p.funcs[fn.Origin()]
	return f != nil && f.object != fn.Origin()
}

// receiverField returns the receiver as a parameter, unless its type cannot be written there.
// The body then finds it in the enclosing scope.
func receiverField(decl *ast.FuncDecl) []*ast.Field {
	if decl.Recv == nil || len(decl.Recv.List) != 1 {
		return nil
	}
	for node := range ast.Preorder(decl.Recv.List[0].Type) {
		if name, ok := node.(*ast.Ident); ok && name.Name == "_" {
			return nil
		}
	}
	return decl.Recv.List
}

// restoreObjects replaces the literal's parameters and results by the function's own.
func (f *function) restoreObjects() {
	signature := f.object.Signature()
	own := map[types.Object]types.Object{}
	restore := func(fields *ast.FieldList, object func(int) types.Object) {
		if fields == nil {
			return
		}
		i := 0
		for _, field := range fields.List {
			for _, name := range field.Names {
				own[f.info.Defs[name]] = object(i)
				f.info.Defs[name] = object(i)
				i++
			}
		}
	}
	restore(f.syntax.Recv, func(int) types.Object { return signature.Recv() })
	restore(f.syntax.Type.TypeParams, func(i int) types.Object { return signature.TypeParams().At(i).Obj() })
	restore(f.syntax.Type.Params, func(i int) types.Object { return signature.Params().At(i) })
	restore(f.syntax.Type.Results, func(i int) types.Object { return signature.Results().At(i) })
	f.info.Defs[f.syntax.Name] = f.object
	for name, used := range f.info.Uses {
		if object, ok := own[used]; ok {
			f.info.Uses[name] = object
		}
	}
}
