// Package depend finds what compiled code assumes about the program around it.
//
// Each assumption is held in one of two ways. If generated Go can state it, it is asserted, and the Go compiler checks it
// in every build. If not, it rests on declarations, which must be the same in every build that runs the code.
// Either way the declarations are listed, so that the generated test notices an edit.
package depend

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/source/digest"
	"github.com/lanes/lanes/gen/internal/source/load"
	"github.com/lanes/lanes/gen/internal/source/platform"
)

// Set is what the code of one marked function assumes. Its lists are in the order of the source.
type Set struct {
	Objects    []types.Object // the constants, variables and aliases to assert, and the builtins that are easily hidden
	Variables  []types.Object // those that generated code can name, though perhaps not their types
	Calls      []Call
	Layouts    []*Layout
	Selections []Selection

	// Declarations holds the keys of package digest, also those that must stay undeclared.
	// It leaves out the standard library and Lanes, which keep their meaning from release to release.
	Declarations map[*load.Package]map[string]bool
	// Conflict is the first declaration that differs between builds and cannot be asserted, or nil.
	Conflict *Conflict
	// These report whether some declaration differs between architectures, and under the race detector.
	ByArch, ByRace bool

	layouts typeutil.Map // of *Layout
}

// Call is a marked or inlined function, with its type arguments put in.
type Call struct {
	Func            *types.Func
	TypeArgs        []types.Type
	Params, Results []types.Type // a receiver is the first parameter
	// Standard says that it comes with Go. Its signature never changes, but an earlier release may lack it.
	Standard bool
}

// Conflict is a declaration that some build uses in place of the one that was compiled, or lacks.
type Conflict struct {
	Name       string
	Position   token.Position
	Constraint platform.Constraint
}

// Analyzer analyses the marked functions of one package.
type Analyzer struct {
	Names
	Oldest  platform.Release // that runs the code
	program *load.Program
	front   *front.Compiler
	sources Sources
	syntax  map[*ast.File]map[token.Pos]digest.Syntax
}

// Sources holds the folders that have been read.
type Sources map[string]*digest.Package

// Read returns the declarations of a folder, for all builds.
func (s Sources) Read(dir string) (*digest.Package, error) {
	if s[dir] != nil {
		return s[dir], nil
	}
	source, err := digest.ReadPackage(dir)
	s[dir] = source
	return source, err
}

// New returns an analyzer for what compiler lowers in pkg.
func New(program *load.Program, pkg *types.Package, compiler *front.Compiler, sources Sources) *Analyzer {
	return &Analyzer{Names{pkg}, platform.OldestLinked, program, compiler, sources, map[*ast.File]map[token.Pos]digest.Syntax{}}
}

// Analyze returns what the code of mark assumes, given its inlinings and the builds that run it.
// Like the front end, it refuses by a panic with an *ir.Error.
func (a *Analyzer) Analyze(mark *load.Mark, inlinings []front.Inlining, builds platform.Constraint) *Set {
	w := &walker{
		Analyzer: a, Set: &Set{Declarations: map[*load.Package]map[string]bool{}},
		builds: builds, pos: mark.Func.Pos(), visited: map[visit]bool{},
	}
	w.declaredOnce(mark.Func, keyOf(mark.Func), exposed)
	for _, object := range mark.Listed {
		w.use(a.Package, object, exposed)
	}
	for _, in := range inlinings {
		if !a.isLanes(in.Func.Pkg()) {
			w.function(in)
		}
	}
	return w.Set
}

// walker fills a Set.
type walker struct {
	*Analyzer
	*Set
	builds  platform.Constraint
	pos     token.Pos // for refusals
	visited map[visit]bool
}

// isLanes reports whether pkg is one of the libraries of Lanes. Generated files must build with every later release
// of those, so nothing is asserted of their insides.
func (n Names) isLanes(pkg *types.Package) bool {
	rest, ok := strings.CutPrefix(pkg.Path(), load.ModulePath+"/")
	top, _, _ := strings.Cut(rest, "/")
	return ok && pkg != n.Package && (top == "asm" || top == "simd" || top == "esimd" || top == "privmem" || top == "internal")
}

// isStandard reports whether pkg comes with Go, and is not the one that is being compiled.
func (a *Analyzer) isStandard(pkg *types.Package) bool {
	return pkg != a.Package && a.program.Package(pkg).Module() == ""
}
