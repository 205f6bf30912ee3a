package front

import (
	"go/ast"
	"go/constant"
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
	src   Source
	pkg   *types.Package
	sites []Site
}

// New returns a compiler for the functions of pkg.
func New(src Source, pkg *types.Package) *Compiler {
	return &Compiler{src: src, pkg: pkg}
}

// Lower turns one instance of a function into IR. A refusal is an *ir.Error.
func (c *Compiler) Lower(r Request) (*Lowered, error) {
	return nil, &ir.Error{Pos: r.Func.Pos()}
}

// Sites returns the ways in which the functions lowered so far can panic, indexed by the Aux of a Check.
func (c *Compiler) Sites() []Site { return c.sites }

// Site is one way to panic. A failed Check supplies two integers, a and b.
type Site struct {
	Kind  SiteKind
	Text  string         // of a Fault
	Value constant.Value // of a Constant
	Type  types.Type     // of a Constant: a basic type, or a named one
}

// SiteKind says what a Site raises.
type SiteKind uint8

// The kinds of site.
const (
	Index      SiteKind = iota // x[a] where len(x) is b
	SliceCap                   // x[:a] where cap(x) is b
	SliceLen                   // x[:a] where x is a string or an array of length b
	SliceOrder                 // x[a:b] where a is negative or above b
	SliceArray                 // a slice of length a converted to an array of length b
	Divide                     // an integer division by zero
	Shift                      // a negative shift count
	Nil                        // a nil pointer dereference
	Constant                   // panic(Type(Value))
	Fault                      // a runtime.Error whose message is Text, with its first %d (if any) replaced by a and its second by b
)
