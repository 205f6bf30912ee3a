package template

import (
	"fmt"
	"regexp"
	"strings"
)

// word matches what an argument of a macro can stand for. A minus belongs to it, except between two words as in $8-16.
var word = regexp.MustCompile(`(\B-)?[\pL\p{Nd}_.·]+`)

// instruction matches the start of a line that is no label and no macro. Part matches its mnemonic and each of its operands.
var (
	instruction = regexp.MustCompile(`^\t[\w.]+ `)
	part        = regexp.MustCompile(`(\([^()]*\)|\[[^\[\]]*\]|[^\s,])+`)
)

// symbolWord is the word that follows TEXT.
const symbolWord = 1

// function is gaps[0] words[0] gaps[1] ... once its comments are taken out.
type function struct {
	text        string
	gaps, words []string
	lines       []string
	shapes      []string       // of each line: what is around its words
	comments    map[int]string // by the line below
}

func parse(text string) *function {
	f := &function{text: text, comments: map[int]string{}}
	for line := range strings.Lines(text) {
		if isComment(line) {
			f.comments[len(f.lines)] = strings.TrimSpace(line)
		} else {
			f.lines, f.shapes = append(f.lines, line), append(f.shapes, word.ReplaceAllString(line, "w"))
		}
	}
	return f
}

// partsOf returns where the mnemonic and the whole operands of an instruction are, and the words of any other line.
func partsOf(line string) [][]int {
	if !instruction.MatchString(line) {
		return word.FindAllStringIndex(line, -1)
	}
	return part.FindAllStringIndex(line, -1)
}

// outline returns a text that is the same for functions that differ only in the parts of their lines.
func (f *function) outline() string {
	var text strings.Builder
	for _, line := range f.lines {
		end := 0
		for _, at := range partsOf(line) {
			text.WriteString(line[end:at[0]] + "w")
			end = at[1]
		}
		text.WriteString(line[end:])
	}
	return text.String()
}

// split returns f with its gaps and words. In the coarse lines each part is one word.
func (f function) split(coarse []bool) *function {
	f.gaps, f.words = []string{""}, nil
	for i, line := range f.lines {
		places, end := word.FindAllStringIndex(line, -1), 0
		if coarse[i] {
			places = partsOf(line)
		}
		for _, at := range places {
			f.gaps[len(f.words)] += line[end:at[0]]
			f.gaps, f.words, end = append(f.gaps, ""), append(f.words, line[at[0]:at[1]]), at[1]
		}
		f.gaps[len(f.words)] += line[end:]
	}
	return &f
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
