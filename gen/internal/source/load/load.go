// Package load reads and type-checks the packages that the compiler works on.
//
// It is lazy: a package's declarations are checked when something mentions them, and a function's
// body when the front end asks for it. It never reads generated files. It declares the twins from
// their directives instead, so it works while they are missing, stale or broken.
package load

import (
	"cmp"
	"errors"
	"fmt"
	"go/token"
	"go/types"
	"os"
	"strings"
	"sync"

	"golang.org/x/tools/go/packages"

	"github.com/lanes/lanes"
	"github.com/lanes/lanes/gen/internal/source/platform"
)

// The import paths of Lanes.
const (
	ModulePath = "github.com/lanes/lanes"
	ESIMDPath  = ModulePath + "/esimd"
)

// Sizes is the layout of types on every target.
var Sizes = types.SizesFor("gc", "amd64")

// Config says where and how to load. The host's platform and build tags play no part.
type Config struct {
	Dir      string            // where patterns are resolved; "" is the current directory
	Platform platform.Platform // which files take part
	Overlay  map[string][]byte // contents by absolute path, in place of or besides the files on disk
}

// Program is some packages and all that they import. Its methods may be called concurrently.
type Program struct {
	// Roots holds the packages that the patterns matched, with their declarations checked.
	Roots []*Package

	fset    *token.FileSet
	overlay map[string][]byte

	mu       sync.Mutex
	packages map[string]*Package
	funcs    map[*types.Func]*function
	lines    map[string][]string
}

// Packages loads the packages that patterns match. Faults in their source are left in Package.Errors.
func Packages(config Config, patterns ...string) (*Program, error) {
	cgo := "CGO_ENABLED=1" // listing files needs no C compiler
	if config.Platform.NoCgo {
		cgo = "CGO_ENABLED=0"
	}
	listed, err := packages.Load(&packages.Config{
		Mode:       packages.NeedName | packages.NeedFiles | packages.NeedImports | packages.NeedDeps | packages.NeedModule,
		Dir:        config.Dir,
		Overlay:    config.Overlay,
		BuildFlags: []string{"-tags=" + config.Platform.Tags},
		Env: append(os.Environ(), "GOOS="+cmp.Or(config.Platform.GOOS, "linux"), "GOARCH="+cmp.Or(config.Platform.GOARCH, "amd64"),
			"GOAMD64=v1", "GOARM64=v8.0", "GOEXPERIMENT=", cgo, "GOPACKAGESDRIVER=off"),
	}, patterns...)
	if err != nil {
		return nil, err
	}
	p := &Program{
		fset:     token.NewFileSet(),
		overlay:  config.Overlay,
		packages: map[string]*Package{},
		funcs:    map[*types.Func]*function{},
		lines:    map[string][]string{},
	}
	for listing := range packages.Postorder(listed) {
		p.packages[listing.PkgPath] = newPackage(listing)
	}
	p.addCarried()
	for _, listing := range listed {
		if len(listing.GoFiles)+len(listing.IgnoredFiles) == 0 && len(listing.Errors) > 0 {
			return nil, errors.New(listing.Errors[0].Msg)
		}
		p.Roots = append(p.Roots, p.declare(p.packages[listing.PkgPath]))
	}
	if len(p.Roots) == 0 {
		return nil, fmt.Errorf("no packages match %s", strings.Join(patterns, " "))
	}
	return p, nil
}

// Fset returns the positions of everything loaded.
func (p *Program) Fset() *token.FileSet { return p.fset }

// Lookup returns a package-level object of any package in the program, or nil.
func (p *Program) Lookup(pkgPath, name string) types.Object {
	p.mu.Lock()
	defer p.mu.Unlock()
	pkg := p.packages[pkgPath]
	if pkg == nil {
		return nil
	}
	return p.declare(pkg).Types.Scope().Lookup(name)
}

// Package returns the package that holds the objects of pkg.
func (p *Program) Package(pkg *types.Package) *Package { return p.packages[pkg.Path()] }

func (p *Program) read(path string) ([]byte, error) {
	if source, ok := p.overlay[path]; ok {
		return source, nil
	}
	if name, ok := strings.CutPrefix(path, ModulePath+"/"); ok {
		return lanes.Sources.ReadFile(name)
	}
	return os.ReadFile(path)
}
