package load

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/source/directive"
)

// Mark is a function with a //lanes:compile directive.
type Mark struct {
	*directive.Compile
	Func   *types.Func
	Kernel bool // its first parameter is an esimd.Item
	// Instances holds the type arguments to compile for. A function that is not generic has one empty entry.
	Instances [][]types.Type
	// Listed holds what the names in its type lists refer to.
	Listed []types.Object
	// Uses resolves the names in its signature.
	Uses map[*ast.Ident]types.Object

	twinName *ast.Ident
}

// Names that no Go program can use.
const (
	contextImport = "lanes·context"
	esimdImport   = "lanes·esimd"
)

// withTwins sets pkg.Marks and returns copies of pkg's files in which the twins are declared.
// What a twin looks like depends on types, so the package is first checked without them.
func (p *Program) withTwins(pkg *Package, compiles []*directive.Compile) []*ast.File {
	draft := types.NewPackage(pkg.Types.Path(), pkg.Types.Name())
	info, _ := p.check(pkg, draft, pkg.Files)
	taken := map[string]bool{}
	for _, compile := range compiles {
		fn, ok := info.Defs[compile.Decl.Name].(*types.Func)
		if !ok {
			continue // redeclared, which the second check reports
		}
		var err *ir.Error
		for _, name := range compile.Names() {
			err = cmp.Or(err, checkMark(pkg, compile, name, fn, taken))
		}
		if err != nil {
			pkg.Errors = append(pkg.Errors, err)
			continue
		}
		params := fn.Signature().Params()
		pkg.Marks = append(pkg.Marks, &Mark{
			Compile:  compile,
			Func:     fn,
			Kernel:   params.Len() > 0 && isItem(params.At(0).Type()),
			twinName: &ast.Ident{NamePos: compile.Pos, Name: compile.Twin},
		})
	}
	var files []*ast.File
	for _, file := range pkg.Files {
		extended := *file
		extended.Decls = slices.Clone(file.Decls)
		launches := false
		for _, mark := range pkg.Marks {
			if pkg.FileOf(mark.Pos) == file {
				extended.Decls = append(extended.Decls, mark.twinDecl())
				if mark.GPU && mark.Kernel {
					extended.Decls = append(extended.Decls, mark.onBuffersDecl())
				}
				launches = launches || mark.Kernel
			}
		}
		if launches {
			extended.Decls = append(extended.Decls, p.hiddenImport(contextImport, "context"), p.hiddenImport(esimdImport, ESIMDPath))
		}
		files = append(files, &extended)
	}
	return files
}

func isItem(t types.Type) bool {
	named, ok := types.Unalias(t).(*types.Named)
	return ok && named.Obj().Name() == "Item" && named.Obj().Pkg().Path() == ESIMDPath
}

// checkMark refuses a function that cannot have the twin that its directive names.
func checkMark(pkg *Package, compile *directive.Compile, name string, fn *types.Func, taken map[string]bool) *ir.Error {
	receiver := fn.Signature().Recv()
	key, clash := name, fn.Pkg().Scope().Lookup(name)
	if receiver != nil {
		var path []int
		clash, path, _ = types.LookupFieldOrMethod(receiver.Type(), true, fn.Pkg(), name)
		if len(path) > 1 {
			clash = nil // a promoted name may be hidden
		}
		if named := ReceiverType(fn); named != nil {
			key = named.Obj().Name() + "." + key
		}
	} else {
		for file := range fn.Pkg().Scope().Children() {
			if imported := file.Lookup(name); imported != nil {
				clash = imported
			}
		}
	}
	switch {
	case compile.Decl.Body == nil:
		return ir.Errorf(compile.Pos, "%s has no body to compile", fn.Name())
	case fn.Name() == "_" || receiver == nil && fn.Name() == "init":
		return ir.Errorf(compile.Pos, "%s cannot be called, so it cannot have a twin: give it another name", fn.Name())
	case clash == fn:
		return ir.Errorf(compile.Pos, "the twin is a second function, so it cannot be called %s too: rename the source, as in \"//lanes:compile Saxpy\" above \"func saxpy\"", name)
	case clash != nil:
		err := ir.Errorf(compile.Pos, "the twin's name %s is taken: choose another", name)
		err.Other, err.OtherMessage = clash.Pos(), name+" is declared here"
		return err
	case taken[key]:
		return ir.Errorf(compile.Pos, "another directive already names a twin %s: choose another name", name)
	case receiver == nil && (name == "init" || types.Universe.Lookup(name) != nil ||
		name == "main" && pkg.Types.Name() == "main"):
		return ir.Errorf(compile.Pos, "the twin's name %s has a meaning in Go: choose another", name)
	}
	taken[key] = true
	return nil
}

// ReceiverType returns the named type that a method belongs to, or nil.
func ReceiverType(fn *types.Func) *types.Named {
	receiver := fn.Signature().Recv()
	if receiver == nil {
		return nil
	}
	t := types.Unalias(receiver.Type())
	if pointer, ok := t.(*types.Pointer); ok {
		t = types.Unalias(pointer.Elem())
	}
	named, _ := t.(*types.Named)
	return named
}

// twinDecl returns the twin's declaration. It lies at the directive, so that its scope hides no real one.
func (m *Mark) twinDecl() *ast.FuncDecl {
	header := *m.Decl.Type
	header.Func = m.Pos
	if m.Kernel {
		params := []*ast.Field{
			{Type: qualified(contextImport, "Context")},
			{Type: &ast.StarExpr{X: qualified(esimdImport, "Queue")}},
			{Type: qualified(esimdImport, "Range")},
		}
		var own []*ast.Field
		for _, field := range header.Params.List {
			own = append(own, slices.Repeat([]*ast.Field{{Type: field.Type}}, max(len(field.Names), 1))...)
		}
		header.Params = &ast.FieldList{List: append(params, own[1:]...)}
		header.Results = &ast.FieldList{List: []*ast.Field{{Type: ast.NewIdent("error")}}}
	}
	return &ast.FuncDecl{Recv: m.Decl.Recv, Name: m.twinName, Type: &header, Body: &ast.BlockStmt{Lbrace: m.Pos, Rbrace: m.Pos}}
}

func qualified(pkg, name string) ast.Expr {
	return &ast.SelectorExpr{X: ast.NewIdent(pkg), Sel: ast.NewIdent(name)}
}

// onBuffersDecl returns the declaration of the launcher that takes buffers.
func (m *Mark) onBuffersDecl() *ast.FuncDecl {
	decl := m.twinDecl()
	decl.Name = &ast.Ident{NamePos: m.Pos, Name: m.OnBuffers()}
	params, own := decl.Type.Params.List, m.Func.Signature().Params()
	for i := 1; i < own.Len(); i++ {
		if _, isSlice := own.At(i).Type().Underlying().(*types.Slice); !isSlice {
			continue
		}
		field := params[len(params)-own.Len()+i]
		switch t := field.Type.(type) {
		case *ast.ArrayType:
			field.Type = &ast.StarExpr{X: &ast.IndexExpr{X: qualified(esimdImport, "Buffer"), Index: t.Elt}}
		default: // This file may have no name for the element, so any argument passes.
			field.Type = &ast.InterfaceType{Methods: &ast.FieldList{}}
		}
	}
	return decl
}

func (p *Program) hiddenImport(name, path string) ast.Decl {
	if pkg := p.packages[path]; pkg != nil {
		p.declare(pkg)
	}
	spec := &ast.ImportSpec{Name: ast.NewIdent(name), Path: &ast.BasicLit{Kind: token.STRING, Value: strconv.Quote(path)}}
	return &ast.GenDecl{Tok: token.IMPORT, Specs: []ast.Spec{spec}}
}

// resolveMarks completes pkg.Marks once the package is checked, and drops those in error.
func (p *Program) resolveMarks(pkg *Package, defs map[*ast.Ident]types.Object) {
	pkg.Marks = slices.DeleteFunc(pkg.Marks, func(mark *Mark) bool {
		mark.Func, mark.Uses = defs[mark.Decl.Name].(*types.Func), pkg.Uses
		if twin, ok := defs[mark.twinName].(*types.Func); ok && !mark.Kernel {
			p.funcs[twin] = p.funcs[mark.Func]
		}
		var err *ir.Error
		if mark.Instances, err = p.instances(pkg, mark); err != nil {
			pkg.Errors = append(pkg.Errors, err)
		}
		return err != nil
	})
}
