package load

import (
	"cmp"
	"errors"
	"go/ast"
	"go/build"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/source/digest"
	"github.com/lanes/lanes/gen/internal/source/directive"
)

// What every generated file has in its name and in its text.
const (
	GeneratedPrefix = digest.GeneratedPrefix
	GeneratedHeader = digest.GeneratedHeader
)

// IsGenerated reports whether lanes gen wrote a file.
func (p *Program) IsGenerated(path string) bool {
	if !strings.HasPrefix(filepath.Base(path), GeneratedPrefix) {
		return false
	}
	text, err := p.read(path)
	return err == nil && digest.IsGenerated(path, text)
}

// Package is one package, without its tests and generated files.
type Package struct {
	Types *types.Package
	Dir   string
	Files []*ast.File
	Funcs []*types.Func // the functions and methods that have a body, in the order of the source
	Marks []*Mark
	Loops []directive.Loop
	// Errors holds the faults in syntax, directives and declarations. Those in bodies come from Program.Decl.
	Errors []*ir.Error
	// Uses and Instances resolve the names outside the bodies of functions.
	Uses      map[*ast.Ident]types.Object
	Instances map[*ast.Ident]types.Instance

	listing  *packages.Package
	declared bool
	partial  bool // it or an import has declarations of unknown type; see isOpaque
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
// The standard library is that of a user who works in dir, if dir lies in it.
func (pkg *Package) Editable(dir string) bool {
	module := pkg.listing.Module
	if module == nil {
		root, isStandard := strings.CutSuffix(filepath.ToSlash(pkg.Dir), "/"+pkg.listing.PkgPath)
		return isStandard && strings.HasPrefix(filepath.ToSlash(dir)+"/", root+"/")
	}
	return module.Main || module.Replace != nil && module.Replace.Version == "" && module.Dir != ""
}

// GoVersion returns the version of Go that the package's module asks for, such as "1.18".
func (pkg *Package) GoVersion() string {
	if pkg.listing.Module == nil {
		tags := build.Default.ReleaseTags
		return strings.TrimPrefix(tags[len(tags)-1], "go")
	}
	return cmp.Or(pkg.listing.Module.GoVersion, "1.16") // as the go command assumes
}

// Module returns the path of the package's module, or "" for the standard library.
func (pkg *Package) Module() string {
	if pkg.listing.Module == nil {
		return ""
	}
	return pkg.listing.Module.Path
}

// UsesCgo reports whether a file of the package imports "C".
func (pkg *Package) UsesCgo() bool {
	return slices.ContainsFunc(pkg.Files, func(file *ast.File) bool {
		return slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool { return spec.Path.Value == `"C"` })
	})
}

// declare fills pkg.Types, once.
func (p *Program) declare(pkg *Package) *Package {
	if pkg.declared {
		return pkg
	}
	pkg.declared = true
	var found directive.Set
	for _, path := range pkg.listing.GoFiles {
		if p.IsGenerated(path) {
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
	info, errs := p.check(pkg, pkg.Types, files)
	defs := info.Defs
	pkg.Uses, pkg.Instances = info.Uses, info.Instances
	if !broken && !pkg.partial { // otherwise they may only follow from what is missing
		pkg.Errors = append(pkg.Errors, errs...)
	}
	for _, file := range pkg.Files {
		for _, decl := range file.Decls {
			if decl, ok := decl.(*ast.FuncDecl); ok && decl.Body != nil {
				if fn, ok := defs[decl.Name].(*types.Func); ok {
					p.funcs[fn] = &function{object: fn, pkg: pkg, file: file, syntax: decl}
					pkg.Funcs = append(pkg.Funcs, fn)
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
func (p *Program) check(pkg *Package, into *types.Package, files []*ast.File) (*types.Info, []*ir.Error) {
	var errs []*ir.Error
	config := &types.Config{
		IgnoreFuncBodies: true,
		FakeImportC:      true,
		Sizes:            Sizes,
		Importer:         importer{p, pkg},
		Error: func(err error) {
			if fault := typeError(err); !strings.HasPrefix(fault.Message, "\t") { // a tab continues the error before
				errs = append(errs, fault)
			}
		},
	}
	info := &types.Info{Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}, Instances: map[*ast.Ident]types.Instance{}}
	_ = types.NewChecker(config, p.fset, into, info).Files(files) // config.Error has seen it
	return info, errs
}

func typeError(err error) *ir.Error {
	if fault, ok := errors.AsType[types.Error](err); ok {
		return &ir.Error{Pos: fault.Pos, Message: fault.Msg, Final: true}
	}
	return ir.Errorf(token.NoPos, "%v", err)
}

// FileOf returns the file that holds pos, or nil.
func (pkg *Package) FileOf(pos token.Pos) *ast.File {
	i := slices.IndexFunc(pkg.Files, func(file *ast.File) bool { return file.FileStart <= pos && pos <= file.FileEnd })
	if i < 0 {
		return nil
	}
	return pkg.Files[i]
}
