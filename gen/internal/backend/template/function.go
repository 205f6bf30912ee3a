package template

import (
	"fmt"
	"regexp"
	"strings"
)

// word matches what an argument of a macro can stand for. A minus belongs to it, except between two words as in $8-16.
var word = regexp.MustCompile(`(\B-)?[\pL\p{Nd}_.·]+`)

// symbolWord is the word that follows TEXT.
const symbolWord = 1

// function is gaps[0] words[0] gaps[1] ... once its comments are taken out.
type function struct {
	text        string
	gaps, words []string
	lines       int
	comments    map[int]string // by the line below
}

func parse(text string) *function {
	f := &function{text: text, comments: map[int]string{}}
	var code strings.Builder
	for line := range strings.Lines(text) {
		if isComment(line) {
			f.comments[f.lines] = strings.TrimSpace(line)
			continue
		}
		code.WriteString(line)
		f.lines++
	}
	rest, end := code.String(), 0
	for _, at := range word.FindAllStringIndex(rest, -1) {
		f.gaps, f.words, end = append(f.gaps, rest[end:at[0]]), append(f.words, rest[at[0]:at[1]]), at[1]
	}
	f.gaps = append(f.gaps, rest[end:])
	return f
}

func isComment(line string) bool {
	return strings.HasPrefix(line, "\t//") || strings.HasPrefix(line, "\t\\ //")
}

// spell returns the function's code with other words.
func (f *function) spell(words []string) string {
	var text strings.Builder
	for i, w := range words {
		text.WriteString(f.gaps[i] + w)
	}
	return text.String() + f.gaps[len(words)]
}

// paramName returns a name that says what word i is, and that no register, label or argument has. Counts numbers the names of each kind.
func (f *function) paramName(i int, counts map[string]int) string {
	kind := "ARG"
	switch first := f.words[i][0]; {
	case i == symbolWord:
		return "name"
	case strings.HasSuffix(f.gaps[i], "\n\t"):
		kind = "OP"
	case first == '-' || '0' <= first && first <= '9':
		kind = "N"
	}
	counts[kind]++
	return fmt.Sprint(kind, counts[kind])
}
