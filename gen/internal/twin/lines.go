package twin

import (
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Stack traces and profiles are to show the source's lines, but formatting moves lines. So the text is written with markers,
// which say where what follows them belongs. It is formatted without them, and then gets a line directive wherever it needs one.

const (
	marked   = "lanes·"
	anywhere = "/*line " + marked + "-:1*/" // no line matters
	itself   = "/*line " + marked + ":1*/"  // the generated file's own lines
)

var marker = regexp.MustCompile(`/\*line ` + marked + `[^*]*\*/`)

// at returns the marker of a place in the source.
func (f *file) at(pos token.Pos) string {
	at := f.Fset.PositionFor(pos, false)
	return fmt.Sprintf("/*line %s%s:%d*/", marked, filepath.Base(at.Filename), at.Line)
}

// start is where a line may start that has code of its own.
type start struct{ own, adjusted token.Position }

func startsIn(text string) (starts []start, err error) {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "", text, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	ast.PreorderStack(file, nil, func(n ast.Node, stack []ast.Node) bool {
		add := func(pos token.Pos) { starts = append(starts, start{fset.PositionFor(pos, false), fset.Position(pos)}) }
		if startsLine(n, stack) {
			add(n.Pos())
		}
		if block, ok := n.(*ast.BlockStmt); ok && endsBeforeCode(block, stack[len(stack)-1]) {
			add(block.Rbrace)
		}
		return true
	})
	slices.SortFunc(starts, func(a, b start) int { return a.own.Offset - b.own.Offset })
	return starts, nil
}

func startsLine(n ast.Node, stack []ast.Node) bool {
	switch n := n.(type) {
	case *ast.FuncDecl:
		return n.Body != nil
	case *ast.EmptyStmt: // formatting drops it
	case ast.Stmt:
		switch stack[len(stack)-1].(type) {
		case *ast.BlockStmt, *ast.CaseClause, *ast.CommClause, *ast.LabeledStmt:
			return true
		}
	}
	return false
}

// endsBeforeCode reports whether the line of a block's last brace may run anything: deferred calls, the rest of an expression, or a condition.
func endsBeforeCode(block *ast.BlockStmt, parent ast.Node) bool {
	switch parent := parent.(type) {
	case *ast.FuncDecl, *ast.FuncLit:
		return true
	case *ast.IfStmt:
		_, chains := parent.Else.(*ast.IfStmt)
		return chains && block == parent.Body
	}
	return false
}

// formatWithLines formats the text of a file, and turns its markers into line directives.
func formatWithLines(name, text string) ([]byte, error) {
	wanted, err := startsIn(text)
	if err != nil {
		return nil, err
	}
	formatted, err := format.Source([]byte(marker.ReplaceAllString(text, "")))
	if err != nil {
		return nil, err
	}
	found, err := startsIn(string(formatted))
	if err != nil {
		return nil, err
	}
	lines := strings.SplitAfter(string(formatted), "\n")
	var out []string
	copied, file, shift := 0, "", 0 // line n of lines counts as line n+shift of file
	for i, s := range found {
		want, isMarked := strings.CutPrefix(wanted[i].adjusted.Filename, marked)
		line, wantLine := s.own.Line, wanted[i].adjusted.Line
		isFirst := strings.TrimSpace(lines[line-1][:s.own.Column-1]) == ""
		if !isMarked || want == "-" || !isFirst || want == file && (want == "" || line+shift == wantLine) {
			continue
		}
		out, copied = append(out, lines[copied:line-1]...), line-1
		if strings.HasPrefix(lines[line-2], "//") && !strings.HasPrefix(lines[line-2], "//go:") { // gofmt sets a directive off from a doc comment
			out = append(out, "//\n")
		}
		file, shift = want, wantLine-line
		if want == "" {
			want, wantLine = name, len(out)+2
		}
		out = append(out, fmt.Sprintf("//line %s:%d\n", want, wantLine))
	}
	return []byte(strings.Join(slices.Concat(out, lines[copied:]), "")), nil
}
