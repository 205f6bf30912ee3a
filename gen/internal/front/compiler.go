package front

import (
	"errors"
	"go/ast"
	"go/token"
	"go/types"

	"github.com/lanes/lanes/gen/internal/ir"
)

// Source supplies syntax and types. It may load lazily, but each object has one identity.
type Source interface {
	Fset() *token.FileSet
	// Decl returns the declaration of fn, which is an origin; false if it has no Go body.
	Decl(fn *types.Func) (Decl, bool)
	// Lookup returns a package-level object; nil if that package is not among the dependencies.
	Lookup(pkgPath, name string) types.Object
}

// Decl is a function's syntax. Info needs Types, Defs, Uses, Selections and Instances, and File its comments.
type Decl struct {
	Syntax *ast.FuncDecl
	Info   *types.Info
	File   *ast.File
}

// Compiler lowers the marked functions of one package.
type Compiler struct {
	src       Source
	pkg       *types.Package
	sites     []Site
	layouts   map[types.Type]*layout
	marks     map[*ast.FuncDecl]map[ast.Stmt]int // the lanes that each //lanes:simd asks for, or 0
	parallel  map[ast.Stmt]bool                  // the loops of those functions that have //lanes:parallel
	instances *types.Context

	siteIndices map[siteKey][]int // some are left from passes that were thrown away
	offsets     map[*types.Struct][]int64
	changed     map[*ast.FuncDecl]map[types.Object]bool
	exposed     map[*ast.FuncDecl]map[types.Object]bool
}

// New returns a compiler for the functions of pkg.
func New(src Source, pkg *types.Package) *Compiler {
	return &Compiler{
		src: src, pkg: pkg, layouts: map[types.Type]*layout{},
		marks: map[*ast.FuncDecl]map[ast.Stmt]int{}, parallel: map[ast.Stmt]bool{}, instances: types.NewContext(),
		siteIndices: map[siteKey][]int{}, offsets: map[*types.Struct][]int64{}, changed: map[*ast.FuncDecl]map[types.Object]bool{},
		exposed: map[*ast.FuncDecl]map[types.Object]bool{},
	}
}

// Lower turns one instance of a function into IR. A refusal is an *ir.Error.
//
// It lowers optimistically: every variable lives in SSA values, and no loop changes anything.
// A pass that finds an assumption wrong records a fact and is thrown away. Facts only
// accumulate, so a pass that learns nothing comes soon, and that pass is right.
func (c *Compiler) Lower(r Request) (*Lowered, error) {
	known := &facts{root: newInstance(), reslicedPastLen: map[int]bool{}}
	for {
		known.passes++
		sites := len(c.sites)
		l := newLowerer(c, r, known)
		err := l.pass()
		if err == nil && !l.mustRetry {
			return l.out, nil
		}
		c.sites = c.sites[:sites]
		if refusal, ok := errors.AsType[*ir.Error](err); ok && !refusal.Final && !l.mustRetry {
			l.learnToGiveUp()
		}
		if !l.mustRetry {
			return nil, err
		}
	}
}

// Sites returns the ways in which the functions lowered so far can panic, indexed by the Aux of a Check.
func (c *Compiler) Sites() []Site { return c.sites }
