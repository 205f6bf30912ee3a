package bundle

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path"
	"regexp"
	"strings"

	"github.com/lanes/lanes"
	"github.com/lanes/lanes/gen/internal/source/digest"
	"github.com/lanes/lanes/gen/internal/source/load"
	"github.com/lanes/lanes/gen/internal/source/platform"
)

// sourceFile is a Go file of lanes.Sources, with its assembly.
type sourceFile struct {
	name       string
	constraint platform.Constraint
	decls      []*Decl
	assembly   string
}

// readFolder reads the files of dir that some of c.Builds use.
func (c Config) readFolder(dir string) ([]*sourceFile, error) {
	paths, err := fs.Glob(lanes.Sources, dir+"/*.go")
	if err != nil {
		return nil, err
	}
	r := renamer{Config: c, dir: dir, info: &types.Info{Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}}}
	fset := token.NewFileSet()
	var files []*sourceFile
	var syntax []*ast.File
	var texts []string
	for _, name := range paths {
		if strings.HasSuffix(name, "_test.go") {
			continue
		}
		text := read(name)
		file, err := parser.ParseFile(fset, name, text, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		stem, constraint := strings.TrimSuffix(name, ".go"), platform.Of(name, file)
		if c.Builds.Overlaps(constraint, platform.OldestStandalone) {
			files = append(files, &sourceFile{name: path.Base(stem), constraint: constraint, assembly: r.assembly(read(stem + ".s"))})
			syntax, texts = append(syntax, file), append(texts, text)
		}
	}
	// Only the scope of each name matters. So imports stay unread, and the files of all platforms are checked as one.
	checker := types.Config{Error: func(error) {}}
	r.pkg, _ = checker.Check(dir, fset, syntax, r.info)
	for i, file := range syntax {
		for _, decl := range file.Decls {
			files[i].decls = append(files[i].decls, r.decl(decl, file, texts[i]))
		}
	}
	return files, nil
}

// read returns a file of lanes.Sources, or "" if there is none. Git may have changed its line ends.
func read(name string) string {
	text, _ := lanes.Sources.ReadFile(name)
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

// renamer gives the top-level names of one folder their prefix.
type renamer struct {
	Config
	dir  string
	pkg  *types.Package
	info *types.Info
}

// resolve returns what a name refers to, or nil if it declares. The checker skips some operands of what an import declares.
func (r renamer) resolve(name *ast.Ident) types.Object {
	if _, declares := r.info.Defs[name]; declares {
		return nil
	}
	if object := r.info.Uses[name]; object != nil {
		return object
	}
	_, object := r.pkg.Scope().Innermost(name.Pos()).LookupParent(name.Name, name.Pos())
	return object
}

var buildLine = regexp.MustCompile(`^//go:build .*\n+`)

func (r renamer) assembly(text string) string {
	return strings.ReplaceAll(buildLine.ReplaceAllString(text, ""), "·", "·"+Name{Dir: r.dir}.In(r.Prefix))
}

// declaration fills a Decl whose text starts at a position.
type declaration struct {
	renamer
	*Decl
	start token.Pos
}

func (r renamer) decl(node ast.Decl, file *ast.File, text string) *Decl {
	d := declaration{r, &Decl{edits: map[int]edit{}}, node.Pos()}
	var doc *ast.CommentGroup
	switch node := node.(type) {
	case *ast.FuncDecl:
		doc, d.bodiless = node.Doc, node.Body == nil
	case *ast.GenDecl:
		doc = node.Doc
	}
	if doc != nil {
		d.start = doc.Pos()
	}
	d.text = text[d.start-file.FileStart : node.End()-file.FileStart]
	for _, syntax := range digest.Split(&ast.File{Decls: []ast.Decl{node}}) {
		name, method, isMethod := strings.Cut(syntax.Key, ".")
		d.declares, d.method = append(d.declares, Name{r.dir, name}), method
		if !isMethod {
			d.declare(syntax, doc)
		}
	}
	ast.Inspect(node, d.visit)
	return d.Decl
}

// declare renames what syntax declares, also where it starts a line of the doc comment or follows a go:linkname.
func (d declaration) declare(syntax digest.Syntax, doc *ast.CommentGroup) {
	name := Name{d.dir, syntax.Key}
	d.replace(syntax.Name.Pos(), syntax.Name.End(), name.In(d.Prefix))
	if value, ok := d.Values[name]; ok {
		old := syntax.Nodes[0].(*ast.ValueSpec).Values[0]
		d.replace(old.Pos(), old.End(), value)
	}
	if doc == nil {
		return
	}
	for _, comment := range doc.List {
		if words := strings.Fields(comment.Text); len(words) > 1 && words[1] == name.Name {
			at := comment.Pos() + token.Pos(len(words[0])+1)
			d.replace(at, at+token.Pos(len(name.Name)), name.In(d.Prefix))
			d.Linkname = d.Linkname || words[0] == "//go:linkname"
		}
	}
}

func (d declaration) visit(node ast.Node) bool {
	switch node := node.(type) {
	case *ast.SelectorExpr:
		if qualifier, ok := node.X.(*ast.Ident); ok {
			if imported, ok := d.resolve(qualifier).(*types.PkgName); ok {
				d.qualified(node, imported.Imported())
				return false
			}
		}
		d.selects = append(d.selects, node.Sel.Name)
		ast.Inspect(node.X, d.visit)
		return false
	case *ast.KeyValueExpr:
		if key, ok := node.Key.(*ast.Ident); ok && d.info.Uses[key] == nil { // a field of an imported type
			ast.Inspect(node.Value, d.visit)
			return false
		}
	case *ast.Ident:
		switch object := d.resolve(node); {
		case object == nil:
		case object.Parent() == types.Universe:
			d.Predeclared = append(d.Predeclared, node.Name)
		case object.Parent() == d.pkg.Scope():
			d.mention(node, Name{d.dir, node.Name})
		}
	}
	return true
}

func (d declaration) qualified(e *ast.SelectorExpr, pkg *types.Package) {
	if dir, ours := strings.CutPrefix(pkg.Path(), load.ModulePath+"/"); ours {
		d.mention(e, Name{dir, e.Sel.Name})
		return
	}
	d.edits[int(e.Pos()-d.start)] = edit{int(e.X.End() - d.start), pkg.Name(), pkg.Path()}
}

func (d declaration) mention(node ast.Node, name Name) {
	d.mentions = append(d.mentions, name)
	d.replace(node.Pos(), node.End(), name.In(d.Prefix))
}

func (d declaration) replace(start, end token.Pos, text string) {
	d.edits[int(start-d.start)] = edit{end: int(end - d.start), text: text}
}
