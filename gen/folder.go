package gen

import (
	"fmt"
	"go/ast"
	"os"
	"path/filepath"
	"strings"

	"github.com/lanes/lanes/gen/internal/source/digest"
	"github.com/lanes/lanes/gen/internal/source/directive"
	"github.com/lanes/lanes/gen/internal/source/load"
	"github.com/lanes/lanes/gen/internal/source/platform"
	"github.com/lanes/lanes/gen/internal/twin"
)

// folder is a package's directory, with the files of all platforms.
type folder struct {
	view
	sources   []*source
	generated []string // the names of the files that an earlier run wrote
	units     []*unit

	standalone *twin.Standalone // nil if the generated files import Lanes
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

// scan reads a package's directory and starts the compiling of its marked functions.
func (s *session) scan(program *load.Program, pkg *load.Package) (*folder, error) {
	f := &folder{view: view{session: s, program: program, pkg: pkg}}
	if !pkg.Editable(s.dir) {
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
	if ok, err := f.chooseLinkage(); !ok {
		return f, err
	}
	return f, f.compile()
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
