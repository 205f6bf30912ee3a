package twin

import (
	"fmt"
	"go/types"
	"maps"
	"slices"
	"strings"

	_ "github.com/lanes/lanes/esimd/abi" // so that go mod vendor copies what generated files import
	"github.com/lanes/lanes/gen/internal/source/load"
	"github.com/lanes/lanes/gen/internal/source/platform"
	_ "github.com/lanes/lanes/gen/stale" // likewise
)

// The format is that of abi.Version1.
const header = load.GeneratedHeader + " (format 1). DO NOT EDIT.\n\n"

// Files is generated text by file name.
type Files map[string][]byte

// Write adds the files of a unit whose variants are all compiled.
func (u *Unit) Write(files Files) error {
	for _, f := range u.Functions {
		f.share()
		f.hidden = u.hiddenRoots(f)
	}
	var elsewhere platform.Constraint
	for _, arch := range Arches(u.Targets) {
		constraint := u.Constraint.And(platform.Constraint(arch)).And(u.sourceOnly().Not())
		files[u.fileName(arch, "")+".s"] = u.assembly(arch, constraint)
		if err := u.goFile(arch).save(files, u.fileName(arch, "")+".go", constraint); err != nil {
			return err
		}
		elsewhere = elsewhere.And(platform.Constraint(arch).Not())
	}
	if elsewhere != "" {
		elsewhere = elsewhere.Or(u.sourceOnly())
	}
	if u.usesGPU() {
		if err := u.writeForGPU(files); err != nil {
			return err
		}
	}
	return u.goFile("").save(files, u.fileName("other", u.Only)+".go", u.served().And(elsewhere))
}

// sourceOnly returns the builds that leave out the assembly on every architecture.
// Twins run their source under the race detector, so no assertion may stop such a build.
func (u *Unit) sourceOnly() platform.Constraint {
	if u.Standalone != nil {
		return u.Standalone.sourceOnly()
	}
	if slices.ContainsFunc(u.Functions, func(f *Function) bool { return f.Assumes.ByRace }) {
		return "purego || race"
	}
	return "purego"
}

func (u *Unit) fileName(role, arch string) string {
	return strings.TrimSuffix(load.GeneratedPrefix+u.suffix+"_"+role+"_"+arch, "_")
}

// served returns the builds that take their twins from u.
func (u *Unit) served() platform.Constraint {
	c := u.Constraint.And(platform.Constraint(u.Only))
	for _, arch := range u.Except {
		c = c.And(platform.Constraint(arch).Not())
	}
	return c
}

// goFile returns the twins for an architecture, or for "" those that only run the source.
func (u *Unit) goFile(arch string) *file {
	f := u.newFile(u.Package.Name(), arch)
	if u.Standalone == nil {
		f.line("const _ = %s.Version1\n", f.asmABI())
	}
	for _, fn := range u.Functions {
		if fn.Kernel {
			f.body.WriteString(itself)
			f.launcher(fn)
		} else {
			f.twin(fn)
			f.onBuffers(fn)
		}
		f.stubs(fn)
		if arch != "" || fn.GPU && fn.Kernel {
			f.declareFits(fn)
		}
	}
	if arch != "" {
		f.body.WriteString(itself)
		f.declareInliners()
		f.declareHeader()
		f.exportQueries()
		f.callbacks()
		f.assertions(u.Functions)
	} else if u.usesGPU() {
		f.panicFunction()
	}
	return f
}

// file is a Go file being written.
type file struct {
	*Unit
	name, arch string
	onDevice   string // names the *abi.Device while a copy for a GPU is written
	body       strings.Builder
	scope      names             // Unit.names, and the imports
	imports    map[string]string // name by path
	ownNames   map[string]string // the name in each import's package clause

	inliners   []string // by how many closures are around their calls
	usesHeader bool
	renamed    map[string]string // the locals of the function that is being copied which would hide a name from generated code
}

func (u *Unit) newFile(name, arch string) *file {
	return &file{Unit: u, name: name, arch: arch, scope: maps.Clone(u.names), imports: map[string]string{}, ownNames: map[string]string{}}
}

func (f *file) line(format string, args ...any) {
	fmt.Fprintf(&f.body, format+"\n", args...)
}

// declare adds name to the file's scope, or a numbered one if some declaration or variable would hide it.
func (f *file) declare(name string) string {
	chosen := name
	for n := 2; f.scope[chosen] || f.isLocal(chosen) || types.Universe.Lookup(chosen) != nil; n++ {
		chosen = fmt.Sprint(name, n)
	}
	f.scope[chosen] = true
	return chosen
}

// use imports a package.
func (f *file) use(path, name string) string {
	if _, ok := f.imports[path]; !ok {
		f.imports[path], f.ownNames[path] = f.declare(name), path[strings.LastIndex(path, "/")+1:]
	}
	return f.imports[path]
}

func (f *file) unsafe() string   { return f.use("unsafe", "unsafe") }
func (f *file) esimd() string    { return f.use(load.ESIMDPath, "esimd") }
func (f *file) esimdABI() string { return f.use(load.ESIMDPath+"/abi", "launch") }

func (f *file) asmABI() string {
	if f.Standalone != nil {
		return f.Standalone.abi()
	}
	return f.use(load.ModulePath+"/"+abiDir, "abi")
}

func (f *file) qualifier(pkg *types.Package) string {
	if pkg == f.Package {
		return ""
	}
	return f.use(pkg.Path(), pkg.Name())
}

func (f *file) typeName(t types.Type) string { return types.TypeString(t, f.qualifier) }

func (f *file) save(files Files, name string, constraint platform.Constraint) error {
	var std, others string
	for _, path := range slices.Sorted(maps.Keys(f.imports)) {
		if f.Standalone != nil && strings.HasPrefix(path, load.ModulePath+"/") {
			return fmt.Errorf("%s: a marked function uses %s through another package, which a standalone one cannot: "+
				"run lanes gen -standalone=false", f.Package.Path(), path)
		}
		spec := fmt.Sprintf("%q\n", path)
		if f.imports[path] != f.ownNames[path] {
			spec = f.imports[path] + " " + spec
		}
		if strings.Contains(path, ".") {
			others += spec
		} else {
			std += spec
		}
	}
	imports := ""
	if len(f.imports) > 0 {
		imports = fmt.Sprintf("import (\n%s\n%s)\n\n", std, others)
	}
	text := fmt.Sprintf("%spackage %s\n\n%s%s", f.preamble(constraint), f.name, imports, &f.body)
	if f.Standalone != nil {
		text = f.Standalone.link(text)
	}
	formatted, err := formatWithLines(name, text)
	if err != nil {
		return fmt.Errorf("internal compiler error: %s does not parse: %w\n%s", name, err, text)
	}
	files[name] = formatted
	return nil
}

func (u *Unit) preamble(constraint platform.Constraint) string {
	text := header
	if u.Standalone != nil {
		text = standaloneHeader
	}
	if constraint == "" {
		return text
	}
	return text + "//go:build " + string(constraint) + "\n\n"
}
