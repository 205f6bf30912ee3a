package gen

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/source/load"
	"github.com/lanes/lanes/gen/internal/twin"
)

// chooseLinkage sets f.standalone if the options or else the generated files ask for it, and reports whether the source allows that.
func (f *folder) chooseLinkage() (ok bool, _ error) {
	wanted := false
	for _, name := range f.generated {
		text, err := os.ReadFile(filepath.Join(f.pkg.Dir, name))
		if err != nil {
			return false, err
		}
		wanted = wanted || twin.IsStandalone(text)
	}
	if f.Standalone != nil {
		wanted = *f.Standalone
	}
	if !wanted {
		return true, nil
	}
	texts := make([][]byte, len(f.sources))
	for i, s := range f.sources {
		text, err := os.ReadFile(s.path)
		if err != nil {
			return false, err
		}
		texts[i] = text
	}
	f.standalone = twin.NewStandalone(texts, f.pkg.GoVersion(), f.refuseHidden)
	return f.checkImports(), nil
}

// checkImports refuses what needs Lanes outside tests, and reports whether there is none.
func (f *folder) checkImports() (ok bool) {
	ok = true
	for _, s := range f.sources {
		for _, loop := range s.directives.Parallel {
			f.refuse(ir.Errorf(loop.Pos, "a standalone package cannot have a parallel loop, which needs the workers of Lanes: "+
				"remove the mark, or require Lanes and run lanes gen -standalone=false"))
			ok = false
		}
		for _, spec := range s.syntax.Imports {
			path, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
			dir, isLanes := strings.CutPrefix(path, load.ModulePath+"/")
			if !isLanes || s.isTest() {
				continue
			}
			instead := "write plain loops"
			if dir == "simd/vmath" {
				instead = "call package math and add fast to the directive"
			}
			f.refuse(ir.Errorf(spec.Path.Pos(), "a standalone package cannot import %s, which is part of Lanes: "+
				"%s, or require Lanes and run lanes gen -standalone=false", dir, instead))
			ok = false
		}
	}
	return ok
}

// refuseHidden returns an error if the package, or its external test package, declares a name of Go's own.
func (f *folder) refuseHidden(name string, externalTest bool) error {
	for _, s := range f.sources {
		node := s.declares[name]
		if node != nil && externalTest == (s.syntax.Name.Name != f.pkg.Types.Name()) {
			return fmt.Errorf("%s: %s", f.position(node.Pos()), twin.Hides(name))
		}
	}
	return nil
}

// checkRequirement returns an error if the folder's files would import Lanes, and the go command could not find it.
func (f *folder) checkRequirement() error {
	if f.standalone != nil || len(f.units) == 0 {
		return nil
	}
	required, err := f.requiresLanes()
	if err != nil || required {
		return err
	}
	return fmt.Errorf("%s: the generated files would import %s, which go.mod does not require: "+
		"run lanes gen -standalone, or go get -tool %[2]s/cmd/lanes", f.pkg.Types.Path(), load.ModulePath)
}

// isRequired reports whether Lanes is among the modules of a build in dir. Unlike listing a package, this never changes go.mod.
func isRequired(dir string) (bool, error) {
	var stderr strings.Builder
	list := exec.Command("go", "list", "-m", "-e", "-f={{or .Main .Version}}", load.ModulePath)
	list.Dir, list.Env, list.Stderr = dir, append(os.Environ(), "GOPROXY=off"), &stderr
	out, err := list.Output()
	if err != nil {
		return false, fmt.Errorf("go list -m: %w\n%s", err, &stderr)
	}
	return strings.TrimSpace(string(out)) != "", nil
}
