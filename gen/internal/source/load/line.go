package load

import (
	"go/scanner"
	"go/token"
	"strings"
)

// Line returns the code on the line that holds pos: no comments, and single spaces.
func (p *Program) Line(pos token.Pos) string {
	p.mu.Lock()
	defer p.mu.Unlock()
	at := p.fset.PositionFor(pos, false)
	lines, ok := p.lines[at.Filename]
	if !ok {
		source, _ := p.read(at.Filename) // it was read once already; without it only a comment is lost
		lines = codeLines(source)
		p.lines[at.Filename] = lines
	}
	if at.Line < 1 || at.Line > len(lines) {
		return ""
	}
	return lines[at.Line-1]
}

func codeLines(source []byte) []string {
	source = []byte(strings.ReplaceAll(string(source), "\r", "")) // the scanner would drop them from comments
	file := token.NewFileSet().AddFile("", -1, len(source))
	var s scanner.Scanner
	s.Init(file, source, nil, scanner.ScanComments)
	var code strings.Builder
	copied := 0
	for pos, tok, text := s.Scan(); tok != token.EOF; pos, tok, text = s.Scan() {
		if tok == token.COMMENT {
			code.Write(source[copied:file.Offset(pos)])
			code.WriteString(strings.Repeat("\n", strings.Count(text, "\n")))
			copied = file.Offset(pos) + len(text)
		}
	}
	code.Write(source[copied:])
	lines := strings.Split(code.String(), "\n")
	for i, line := range lines {
		lines[i] = strings.Join(strings.Fields(line), " ")
	}
	return lines
}

// Text returns the source of the file that holds pos.
func (p *Program) Text(pos token.Pos) ([]byte, error) { return p.read(p.fset.File(pos).Name()) }
