package template

import (
	"slices"
	"strings"
)

// Expand returns assembly with each function written out, and without the comments inside functions.
func Expand(assembly string) string {
	var text, body strings.Builder
	var params []string
	defining := false
	for line := range strings.Lines(assembly) {
		switch {
		case isComment(line):
		case strings.HasPrefix(line, "#define "+prefix):
			params, defining = listIn(line), true
			body.Reset()
		case defining:
			line, defining = strings.CutSuffix(strings.TrimSuffix(line, "\n"), " \\")
			body.WriteString(line + "\n")
		case strings.HasPrefix(line, prefix):
			text.WriteString(substitute(body.String(), params, listIn(line)))
		default:
			text.WriteString(line)
		}
	}
	return text.String()
}

// listIn returns what a line has in parentheses.
func listIn(line string) []string {
	_, list, _ := strings.Cut(line, "(")
	return part.FindAllString(list[:max(strings.LastIndex(list, ")"), 0)], -1)
}

func substitute(body string, params, args []string) string {
	return word.ReplaceAllStringFunc(body, func(w string) string {
		if i := slices.Index(params, w); i >= 0 && i < len(args) { // a file may have been damaged
			return args[i]
		}
		return w
	})
}
