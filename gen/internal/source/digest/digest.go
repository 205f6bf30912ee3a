// Package digest hashes the declarations of a package, blind to comments and layout.
// Generated tests hold its sums, so the sum of a given source never changes.
// Standalone tests hold a copy of Package.Sum and what it reaches, so that keeps to the rules of package bundle.
package digest

import (
	"crypto/sha256"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Source is what a record without a package is checked against; Package sees more.
// It holds the tokens of each top-level declaration by its name, which for a method is Type.name.
// A name has several declarations if they are for different platforms.
type Source struct{ decls map[string][][]string }

// Read reads the Go files in dir, for all platforms, without tests and generated twins.
func Read(dir string) (*Source, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	s := &Source{map[string][][]string{}}
	for _, entry := range entries {
		name := entry.Name()
		if !IsGoFile(entry) || strings.HasSuffix(name, "_test.go") || strings.HasPrefix(name, "zlanes") {
			continue
		}
		text, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			return nil, err
		}
		// A file for another platform may be broken, and that is not for this package to report.
		file, _ := parser.ParseFile(token.NewFileSet(), name, text, parser.ParseComments|parser.SkipObjectResolution)
		for name, node := range Declarations(file) {
			s.decls[name] = append(s.decls[name], tokensOf(node, file, text))
		}
	}
	return s, nil
}

// IsGoFile reports whether the go command would look at entry.
func IsGoFile(entry os.DirEntry) bool {
	name := entry.Name()
	return !entry.IsDir() && strings.HasSuffix(name, ".go") && name[0] != '_' && name[0] != '.'
}

// Declarations returns what file declares. A constant comes with its group, which gives it its iota.
func Declarations(file *ast.File) map[string]ast.Node {
	nodes := map[string]ast.Node{}
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			nodes[FuncName(decl)] = decl
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					nodes[spec.Name.Name] = spec
				case *ast.ValueSpec:
					for _, name := range spec.Names {
						nodes[name.Name] = spec
						if decl.Tok == token.CONST {
							nodes[name.Name] = decl
						}
					}
				}
			}
		}
	}
	return nodes
}

// FuncName returns the name under which a function or method is known here.
func FuncName(decl *ast.FuncDecl) string {
	receiver := ""
	if decl.Recv != nil && len(decl.Recv.List) > 0 {
		ast.Inspect(decl.Recv.List[0].Type, func(node ast.Node) bool {
			if name, ok := node.(*ast.Ident); ok && receiver == "" {
				receiver = name.Name + "."
			}
			return true
		})
	}
	return receiver + decl.Name.Name
}

// tokensOf returns the Tokens of a node in the text of a file, which may be broken. A function starts with its directives.
func tokensOf(node ast.Node, file *ast.File, text []byte) []string {
	start, end := node.Pos(), node.End()
	if fn, ok := node.(*ast.FuncDecl); ok && fn.Doc != nil {
		start = fn.Doc.Pos()
	}
	if end < start {
		end = start
	}
	if end > file.FileEnd {
		end = file.FileEnd
	}
	return Tokens(text[start-file.FileStart : end-file.FileStart])
}

// Tokens returns the tokens of text and the words of its directives, without the separators that a line break brings.
func Tokens(text []byte) []string {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(text)), text, nil, scanner.ScanComments)
	var words []string
	for {
		_, tok, literal := s.Scan()
		switch tok {
		case token.EOF:
			return words
		case token.COMMENT:
			if directive, _, _ := strings.Cut(literal, " //"); strings.HasPrefix(directive, "//lanes:") {
				words = append(words, strings.Join(strings.Fields(directive), " "))
			}
		case token.IDENT, token.STRING, token.CHAR:
			words = append(words, literal)
		case token.INT, token.FLOAT, token.IMAG:
			words = append(words, strings.ToLower(literal)) // gofmt changes the case of prefixes and exponents
		case token.RPAREN, token.RBRACK, token.RBRACE:
			if n := len(words) - 1; n >= 0 && (words[n] == "," || words[n] == ";") {
				words = words[:n]
			}
			fallthrough
		default:
			words = append(words, tok.String())
		}
	}
}

// Sum hashes the named declarations.
func (s *Source) Sum(names []string) string {
	var text []byte
	for _, name := range names {
		text = fmt.Appendf(text, "%s %q\n", name, slices.SortedFunc(slices.Values(s.decls[name]), slices.Compare))
	}
	sum := sha256.Sum256(text)
	return fmt.Sprintf("%x", sum[:8])
}
