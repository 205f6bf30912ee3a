package gen

import (
	"cmp"
	"go/token"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"github.com/lanes/lanes/gen/internal/source/depend"
	"github.com/lanes/lanes/gen/internal/source/load"
	"github.com/lanes/lanes/gen/internal/source/platform"
)

// session is one run of the compiler over some packages.
type session struct {
	Options
	dir     string // absolute; messages give paths from here
	faults  faults
	workers sync.WaitGroup
	slots   chan struct{} // one for each worker that may run

	declarations  depend.Sources
	requiresLanes func() (bool, error)
}

// open loads the packages that patterns match.
func (o Options) open(dir string, patterns []string) (*session, *load.Program, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, nil, err
	}
	if patterns, err = packagePatterns(dir, patterns); err != nil {
		return nil, nil, err
	}
	program, err := load.Packages(load.Config{Dir: dir}, patterns...)
	return &session{Options: o, dir: dir, slots: make(chan struct{}, runtime.GOMAXPROCS(0)), declarations: depend.Sources{}}, program, err
}

// build compiles the packages that patterns match.
func (o Options) build(dir string, patterns []string) ([]*folder, error) {
	s, program, err := o.open(dir, patterns)
	if err != nil {
		return nil, err
	}
	s.requiresLanes = sync.OnceValues(func() (bool, error) { return isRequired(s.dir) })
	defer s.workers.Wait()
	var folders []*folder
	for _, pkg := range program.Roots {
		folder, err := s.scan(program, pkg)
		if err != nil {
			return nil, err
		}
		folders = append(folders, folder)
	}
	s.workers.Wait()
	if err := s.faults.err(); err != nil {
		return nil, err
	}
	return folders, nil
}

// packagePatterns lets a Go file stand for its package, and a folder's bare name for the folder.
func packagePatterns(dir string, args []string) ([]string, error) {
	if len(args) == 0 {
		return []string{"."}, nil
	}
	patterns := slices.Clone(args)
	for i, arg := range args {
		path := arg
		if !filepath.IsAbs(arg) {
			path, arg = filepath.Join(dir, arg), "./"+arg
		}
		switch info, err := os.Stat(path); {
		case err == nil && info.IsDir():
			patterns[i] = arg
		case filepath.Ext(arg) != ".go":
		case err != nil:
			return nil, err
		default:
			patterns[i], _ = filepath.Split(arg)
		}
	}
	return patterns, nil
}

// spawn runs work beside the caller.
func (s *session) spawn(work func()) {
	s.workers.Go(func() {
		s.slots <- struct{}{}
		defer func() { <-s.slots }()
		work()
	})
}

// view is a package as one platform sees it.
type view struct {
	*session
	program *load.Program
	pkg     *load.Package
	arch    string // unless it is the default
}

// on returns the same package as another platform sees it.
func (v view) on(p platform.Platform) (view, error) {
	if p == (platform.Platform{}) {
		return v, nil
	}
	program, err := load.Packages(load.Config{Dir: v.dir, Platform: p}, v.pkg.Dir)
	if err != nil {
		return view{}, err
	}
	other := view{session: v.session, program: program, pkg: program.Roots[0]}
	if p.GOARCH != "amd64" {
		other.arch = p.GOARCH
	}
	return other, nil
}

func (v view) position(pos token.Pos) token.Position {
	position := v.program.Fset().Position(pos)
	position.Filename = v.short(cmp.Or(position.Filename, v.pkg.Dir))
	return position
}

// short returns a path from the session's directory, if it lies there.
func (s *session) short(path string) string {
	if relative, err := filepath.Rel(s.dir, path); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return path
}
