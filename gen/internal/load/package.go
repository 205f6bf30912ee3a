package load

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/lanes/lanes/gen/internal/directive"
	"github.com/lanes/lanes/gen/internal/ir"
)

// GeneratedPrefix starts the name of every generated file.
const GeneratedPrefix = "zlanes"

// Package is one package, without its tests and generated files.
type Package struct {
	Types *types.Package
	Dir   string
	Files []*ast.File
	Marks []*Mark
	Loops []directive.Loop
	// Errors holds the faults in syntax, directives and declarations. Those in bodies come from Program.Decl.
	Errors []*ir.Error

	listing  *packages.Package
	declared bool
}

func newPackage(listing *packages.Package) *Package {
	pkg := &Package{Types: types.NewPackage(listing.PkgPath, listing.Name), Dir: listing.Dir, listing: listing}
	if listing.PkgPath == "unsafe" {
		pkg.Types, pkg.declared = types.Unsafe, true
	} else {
		pkg.Types.MarkComplete() // importers may hold it while it is still empty
	}
	return pkg
}

// Editable reports whether the package is the user's own, not a downloaded or vendored one.
func (pkg *Package) Editable() bool {
	module := pkg.listing.Module
	return module != nil && (module.Main || module.Replace != nil && module.Replace.Version == "" && module.Dir != "")
}

// GoVersion returns the language version of the package's module, such as "go1.26", or "".
func (pkg *Package) GoVersion() string {
	if module := pkg.listing.Module; module != nil && module.GoVersion != "" {
		return "go" + module.GoVersion
	}
	return ""
}

// declare fills pkg.Types, once.
func (p *Program) declare(pkg *Package) *Package {
	if pkg.declared {
		return pkg
	}
	pkg.declared = true
	var found directive.Set
	for _, path := range pkg.listing.GoFiles {
		if strings.HasPrefix(filepath.Base(path), GeneratedPrefix) {
			continue
		}
		file, err := p.Parse(path)
		if err != nil {
			pkg.Errors = append(pkg.Errors, err)
			continue
		}
		pkg.Files = append(pkg.Files, file)
		pkg.Types.SetName(file.Name.Name) // go list may have taken it from a stale generated file
		found.Add(p.fset, file)
		p.declareMentioned(pkg, file, file)
	}
	broken := len(pkg.Errors) > 0
	pkg.Errors = append(pkg.Errors, found.Errors...)
	pkg.Loops = found.Loops

	files := pkg.Files
	if len(found.Compiles) > 0 {
		files = p.withTwins(pkg, found.Compiles)
	}
	defs, errs := p.check(pkg, pkg.Types, files)
	if !broken { // otherwise they only follow from the missing file
		pkg.Errors = append(pkg.Errors, errs...)
	}
	for _, file := range pkg.Files {
		for _, decl := range file.Decls {
			if decl, ok := decl.(*ast.FuncDecl); ok && decl.Body != nil {
				if fn, ok := defs[decl.Name].(*types.Func); ok {
					p.funcs[fn] = &function{object: fn, pkg: pkg, file: file, syntax: decl}
				}
			}
		}
	}
	p.resolveMarks(pkg, defs)
	return pkg
}

// Parse parses one file, with its comments. After an error the file holds what could be read.
func (p *Program) Parse(path string) (*ast.File, *ir.Error) {
	source, err := p.read(path)
	if err != nil {
		return &ast.File{}, ir.Errorf(token.NoPos, "%v", err)
	}
	file, err := parser.ParseFile(p.fset, path, source, parser.ParseComments|parser.SkipObjectResolution)
	if list, ok := errors.AsType[scanner.ErrorList](err); ok {
		return file, ir.Errorf(file.FileStart+token.Pos(list[0].Pos.Offset), "%s", list[0].Msg)
	}
	return file, nil
}

// check checks the declarations of files into a package, and no function's body.
func (p *Program) check(pkg *Package, into *types.Package, files []*ast.File) (map[*ast.Ident]types.Object, []*ir.Error) {
	var errs []*ir.Error
	config := &types.Config{
		IgnoreFuncBodies: true,
		Sizes:            Sizes,
		Importer:         importer{p, pkg},
		Error: func(err error) {
			if fault := typeError(err); !strings.HasPrefix(fault.Message, "\t") { // a tab continues the error before
				errs = append(errs, fault)
			}
		},
	}
	info := &types.Info{Defs: map[*ast.Ident]types.Object{}}
	_ = types.NewChecker(config, p.fset, into, info).Files(files) // config.Error has seen it
	return info.Defs, errs
}

func typeError(err error) *ir.Error {
	if fault, ok := errors.AsType[types.Error](err); ok {
		return ir.Errorf(fault.Pos, "%s", fault.Msg)
	}
	return ir.Errorf(token.NoPos, "%v", err)
}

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
		}
	}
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

// FileOf returns the file that holds pos, or nil.
func (pkg *Package) FileOf(pos token.Pos) *ast.File {
	i := slices.IndexFunc(pkg.Files, func(file *ast.File) bool { return file.FileStart <= pos && pos <= file.FileEnd })
	if i < 0 {
		return nil
	}
	return pkg.Files[i]
}
