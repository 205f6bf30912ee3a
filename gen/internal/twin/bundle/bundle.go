// Package bundle copies declarations of Lanes, with all that they reach, into a user's package.
//
// The code that is reached must keep to these rules:
//   - It builds with Go 1.21, and has no init function, dot import or embedded field.
//   - It imports only the standard library and folders of lanes.Sources. What twins reach imports no more than runtime,
//     sync/atomic, syscall and unsafe, and reflect for hidden fields, since the user's package may be one that os imports.
//   - It avoids the predeclared names that packages often hide, such as min and max.
//   - A function without a body is in the assembly file that is named as its Go file is, or has a go:linkname.
package bundle

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/source/platform"
)

// Name is a top-level name in a folder of lanes.Sources.
type Name struct{ Dir, Name string }

// In returns the name of the copy.
func (n Name) In(prefix string) string { return prefix + path.Base(n.Dir) + "_" + n.Name }

// Config says what to copy, and how.
type Config struct {
	Roots  []Name
	Prefix string
	Builds platform.Constraint // files for no such build are left out
	Values map[Name]string     // other values for some constants, as Go source
}

// File is the copied part of a source file.
type File struct {
	Name       string // without a folder and an extension
	Constraint platform.Constraint
	Decls      []*Decl
	Assembly   string // without its build constraint
}

// Copy returns the declarations that the roots reach, in the order of their source.
func Copy(config Config) ([]File, error) {
	r := reach{Config: config, folders: map[string][]*sourceFile{}, names: map[Name]bool{}, selected: maps.Clone(calledByGo)}
	for _, root := range config.Roots {
		r.names[root] = true
	}
	if err := r.close(); err != nil {
		return nil, err
	}
	var files []File
	for _, dir := range slices.Sorted(maps.Keys(r.folders)) {
		for _, source := range r.folders[dir] {
			file := File{Name: source.name, Constraint: source.constraint}
			for _, d := range source.decls {
				if r.keeps(d) {
					file.Decls = append(file.Decls, d)
				}
			}
			if slices.ContainsFunc(file.Decls, func(d *Decl) bool { return d.bodiless }) {
				file.Assembly = source.assembly
			}
			if len(file.Decls) > 0 {
				files = append(files, file)
			}
		}
	}
	return files, nil
}

// calledByGo holds the methods that the runtime reaches through an interface.
var calledByGo = map[string]bool{"Error": true, "RuntimeError": true}

// reach is the search for what the roots need. A method is needed if its type is, and if its name is selected anywhere.
type reach struct {
	Config
	folders  map[string][]*sourceFile
	names    map[Name]bool
	selected map[string]bool
}

func (r *reach) keeps(d *Decl) bool {
	return slices.ContainsFunc(d.declares, func(n Name) bool { return r.names[n] }) && (d.method == "" || r.selected[d.method])
}

// close adds what the kept declarations mention, until nothing is new.
func (r *reach) close() error {
	for known := 0; known < len(r.names)+len(r.selected); {
		known = len(r.names) + len(r.selected)
		for _, name := range slices.Collect(maps.Keys(r.names)) {
			if err := r.load(name.Dir); err != nil {
				return err
			}
		}
		for _, files := range r.folders {
			for _, file := range files {
				for _, d := range file.decls {
					r.follow(d)
				}
			}
		}
	}
	return nil
}

func (r *reach) load(dir string) (err error) {
	if _, loaded := r.folders[dir]; !loaded {
		r.folders[dir], err = r.readFolder(dir)
	}
	return err
}

func (r *reach) follow(d *Decl) {
	if !r.keeps(d) {
		return
	}
	for _, name := range d.mentions {
		r.names[name] = true
	}
	for _, name := range d.selects {
		r.selected[name] = true
	}
}

// Decl is a top-level declaration. A group is one.
type Decl struct {
	Predeclared []string // the names of Go's own that it uses
	Linkname    bool     // its file must import unsafe

	declares []Name // for a method, its type
	method   string
	bodiless bool
	mentions []Name
	selects  []string

	text  string
	edits map[int]edit // by where they start
}

// edit replaces a part of the text by a fixed one, or by the name of an import.
type edit struct {
	end        int
	text       string
	importPath string
}

// Text returns the declaration under its new names. use imports a package, and returns its name.
func (d *Decl) Text(use func(path, name string) string) string {
	var text strings.Builder
	copied := 0
	for _, start := range slices.Sorted(maps.Keys(d.edits)) {
		e := d.edits[start]
		if e.importPath != "" {
			e.text = use(e.importPath, e.text)
		}
		text.WriteString(d.text[copied:start] + e.text)
		copied = e.end
	}
	return text.String() + d.text[copied:]
}
