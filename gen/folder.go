package gen

import (
	"fmt"
	"go/ast"
	"go/token"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/digest"
	"github.com/lanes/lanes/gen/internal/directive"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/load"
	"github.com/lanes/lanes/gen/internal/pipeline"
	"github.com/lanes/lanes/gen/internal/platform"
	"github.com/lanes/lanes/gen/internal/twin"
)

// folder is a package's directory, with the files of all platforms.
type folder struct {
	view
	sources   []*source
	tokens    *digest.Source
	generated []string // the names of the files that an earlier run wrote
	units     []*unit
}

// source is a Go file that the user wrote.
type source struct {
	path       string
	syntax     *ast.File
	constraint platform.Constraint
	directives directive.Set
	declares   map[string]ast.Node
}

func (s *source) isTest() bool { return strings.HasSuffix(s.path, "_test.go") }

// scan reads a package's directory and sorts its marked functions into units.
func (s *session) scan(program *load.Program, pkg *load.Package) (*folder, error) {
	f := &folder{view: view{s, program, pkg}}
	if !pkg.Editable() {
		return nil, fmt.Errorf("%s is not a package of the current module or workspace", pkg.Types.Path())
	}
	entries, err := os.ReadDir(pkg.Dir)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		switch path := filepath.Join(pkg.Dir, entry.Name()); {
		case program.IsGenerated(path):
			f.generated = append(f.generated, entry.Name())
		case digest.IsGoFile(entry):
			f.read(path)
		}
	}
	if !f.checkDirectives() {
		return f, nil
	}
	if f.tokens, err = digest.Read(pkg.Dir); err != nil {
		return nil, err
	}
	return f, f.makeUnits()
}

func (f *folder) read(path string) {
	syntax, err := f.program.Parse(path)
	s := &source{path: path, syntax: syntax, constraint: platform.Of(path, syntax), declares: digest.Declarations(syntax)}
	if _, built := s.constraint.Satisfy(); !built {
		return // //go:build ignore
	}
	s.directives.Add(f.program.Fset(), syntax)
	// A broken file may hide directives, and their twins must not be removed for that.
	if err != nil && !s.isTest() && (s.directives.First().IsValid() || len(f.generated) > 0 || f.hasOutputs()) {
		f.refuse(err)
		s.directives = directive.Set{}
	}
	f.sources = append(f.sources, s)
}

func (f *folder) hasOutputs() bool {
	return f.program.IsGenerated(filepath.Join(f.pkg.Dir, twin.TestFile))
}

// checkDirectives refuses the directives that are malformed or misplaced, and reports whether there is anything to compile.
func (f *folder) checkDirectives() (marked bool) {
	cgo := token.NoPos
	for _, s := range f.sources {
		for _, spec := range s.syntax.Imports {
			if spec.Path.Value == `"C"` {
				cgo = spec.Pos()
			}
		}
	}
	reached := f.reachable()
	for _, s := range f.sources {
		switch first := s.directives.First(); {
		case !first.IsValid():
			continue
		case s.isTest():
			f.refuse(ir.Errorf(first, "a test file cannot hold directives, since assembly cannot be limited to tests: move the function to another file"))
			continue
		case cgo.IsValid():
			f.refuse(&ir.Error{Pos: first, Message: "a package that uses cgo cannot hold Go assembly: move the function to a package of its own",
				Other: cgo, OtherMessage: "cgo is imported here"})
			return false
		}
		for _, err := range s.directives.Errors {
			f.refuse(err)
		}
		for _, loop := range s.directives.Loops {
			if len(s.directives.Errors) == 0 && !reached[loop.Decl.Name.Name] {
				f.refuse(ir.Errorf(loop.Pos, "no compiled function reaches this loop: put //lanes:compile Name above %s, or above a function that calls it", loop.Decl.Name.Name))
			}
		}
		marked = marked || len(s.directives.Compiles) > 0
	}
	return marked
}

// reachable returns the names that marked functions may call, here or, through what is exported, in other packages.
func (f *folder) reachable() map[string]bool {
	bodies, reached := map[string][]ast.Node{}, map[string]bool{}
	var roots []string
	for _, s := range f.sources {
		for _, decl := range s.syntax.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Body != nil && !s.isTest() {
				bodies[fn.Name.Name] = append(bodies[fn.Name.Name], fn.Body)
				if fn.Name.IsExported() && s.syntax.Name.Name != "main" {
					roots = append(roots, fn.Name.Name)
				}
			}
		}
		for _, compile := range s.directives.Compiles {
			roots = append(roots, compile.Decl.Name.Name)
		}
	}
	var reach func(name string)
	reach = func(name string) {
		if reached[name] {
			return
		}
		reached[name] = true
		for _, body := range bodies[name] {
			for node := range ast.Preorder(body) {
				if used, ok := node.(*ast.Ident); ok {
					reach(used.Name)
				}
			}
		}
	}
	for _, root := range roots {
		reach(root)
	}
	return reached
}

func (f *folder) makeUnits() error {
	var declared []string
	marked := map[platform.Constraint][]string{}
	for _, s := range f.sources {
		declared = slices.AppendSeq(declared, maps.Keys(s.declares))
		for _, compile := range s.directives.Compiles {
			if !s.isTest() {
				declared, marked[s.constraint] = append(declared, compile.Names()...), append(marked[s.constraint], s.path)
			}
		}
	}
	for _, constraint := range slices.Sorted(maps.Keys(marked)) {
		where, _ := constraint.Satisfy()
		view, err := f.on(where)
		if err != nil {
			return err
		}
		u := &unit{view: view, folder: f, Unit: twin.NewUnit(view.pkg.Types, constraint, pipeline.Targets(), declared)}
		for _, mark := range view.pkg.Marks {
			if slices.Contains(marked[constraint], view.program.Fset().File(mark.Pos).Name()) {
				u.Add(mark)
			}
		}
		f.units = append(f.units, u)
	}
	return nil
}
