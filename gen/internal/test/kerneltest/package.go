package kerneltest

import (
	"bytes"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/tools/go/ast/astutil"
)

// Package is the source of some kernels, and a test named TestTwin for each twin.
// No other declaration mentions that twin, so that a kernel can be left out.
type Package struct {
	Name    string
	Kernels []Kernel
	// TimePerKernel, if set, is how long the tool may take. A kernel that makes it hang then counts as refused.
	TimePerKernel time.Duration

	files map[string]string
}

// Kernel is a marked function.
type Kernel struct {
	Twin string
	Doc  string

	file        string
	first, last int // lines, with the doc comment
}

var compileDirective = regexp.MustCompile(`^//lanes:compile (\w+)`)

// Read returns the package whose files are at the top of dir.
func Read(name string, dir fs.FS) (*Package, error) {
	names, err := fs.Glob(dir, "*.go")
	if err != nil {
		return nil, err
	}
	files := map[string]string{}
	for _, name := range names {
		text, err := fs.ReadFile(dir, name)
		if err != nil {
			return nil, err
		}
		files[name] = string(text)
	}
	return Parse(name, files)
}

// Parse returns the package of the given texts, by file name.
func Parse(name string, files map[string]string) (*Package, error) {
	p, fset := &Package{Name: name, files: files}, token.NewFileSet()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		file, err := parser.ParseFile(fset, name, files[name], parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		for _, decl := range file.Decls {
			fn, ok := decl.(*ast.FuncDecl)
			if !ok || fn.Doc == nil {
				continue
			}
			if match := compileDirective.FindStringSubmatch(fn.Doc.List[len(fn.Doc.List)-1].Text); match != nil {
				p.Kernels = append(p.Kernels, Kernel{match[1], fn.Doc.Text(), name, fset.Position(fn.Doc.Pos()).Line, fset.Position(fn.End()).Line})
			}
		}
	}
	return p, nil
}

// only returns the files with every other kernel's directives and test taken out. Kernels keep their lines.
func (p *Package) only(kept []Kernel) (map[string]string, error) {
	files, dropped := maps.Clone(p.files), map[string]bool{}
	for _, k := range p.Kernels {
		if slices.Contains(kept, k) {
			continue
		}
		dropped["Test"+k.Twin] = true
		lines := strings.Split(files[k.file], "\n")
		for i := k.first - 1; i < k.last; i++ {
			if strings.HasPrefix(strings.TrimSpace(lines[i]), "//lanes:") {
				lines[i] = "//"
			}
		}
		files[k.file] = strings.Join(lines, "\n")
	}
	for name, text := range files {
		if len(dropped) > 0 && strings.HasSuffix(name, "_test.go") {
			var err error
			if files[name], err = withoutFuncs(text, dropped); err != nil {
				return nil, err
			}
		}
	}
	return files, nil
}

func withoutFuncs(text string, dropped map[string]bool) (string, error) {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "", text, parser.ParseComments)
	if err != nil {
		return "", err
	}
	file.Decls = slices.DeleteFunc(file.Decls, func(decl ast.Decl) bool {
		fn, ok := decl.(*ast.FuncDecl)
		return ok && dropped[fn.Name.Name]
	})
	suffix := ""
	for _, spec := range slices.Clone(file.Imports) {
		if path := strings.Trim(spec.Path.Value, `"`); spec.Name != nil && spec.Name.Name == "." {
			suffix = "\nvar _ = Check\n" // only differ is imported so
		} else if !astutil.UsesImport(file, path) {
			astutil.DeleteImport(fset, file, path)
		}
	}
	var out bytes.Buffer
	err = format.Node(&out, fset, file)
	return out.String() + suffix, err
}
