// Package template writes assembly functions that have the same shape as uses of one macro, as the instances of a generic function often do.
// They may differ in mnemonics, numbers, registers and symbols, which become its parameters:
//
//	#define LIKE_Add_int32(name, N1, OP1) \
//	TEXT name(SB), $0-16 \
//		OP1 (SI)(DI*N1), Y0, Y0 \
//		RET
//	LIKE_Add_int32(·lanes_Add_int32, 4, VPADDD)
//	LIKE_Add_int32(·lanes_Add_int64, 8, VPADDQ)
//
// The machine code is the same as without it.
package template

import (
	"fmt"
	"slices"
	"strings"
)

// maxParams bounds what a reader has to keep in mind.
const maxParams = 24

const prefix = "LIKE_"

// Join returns functions, each of which starts with its TEXT line, with an empty line in front of each function or macro.
func Join(functions []string) string {
	var families []*family
	byShape := map[string][]*family{}
	for _, text := range functions {
		f := parse(text)
		shape := strings.Join(f.gaps, "\x00")
		if !slices.ContainsFunc(byShape[shape], func(kin *family) bool { return kin.adopt(f) }) {
			families = append(families, newFamily(f))
			byShape[shape] = append(byShape[shape], families[len(families)-1])
		}
	}
	var text strings.Builder
	for _, kin := range families {
		text.WriteString("\n" + kin.text())
	}
	return text.String()
}

// family is functions with the same gaps.
type family struct {
	members []*function
	// param has, for each word, 0 if all members agree on it, and otherwise the number of its parameter, from 1.
	// Two words have the same parameter if they are equal in every member.
	param  []int
	params int
}

func newFamily(f *function) *family {
	return &family{members: []*function{f}, param: make([]int, len(f.words))}
}

// adopt adds f, unless that takes too many parameters.
func (kin *family) adopt(f *function) bool {
	type column struct {
		param      int
		first, own string
	}
	numbers, param := map[column]int{}, make([]int, len(f.words))
	for i, word := range f.words {
		c := column{kin.param[i], kin.members[0].words[i], word}
		if c.param == 0 && c.first == c.own {
			continue
		}
		if numbers[c] == 0 {
			numbers[c] = len(numbers) + 1
		}
		param[i] = numbers[c]
	}
	// A short function says more in full than as a list of arguments.
	if len(numbers) > min(maxParams, f.lines/4) {
		return false
	}
	kin.members, kin.param, kin.params = append(kin.members, f), param, len(numbers)
	return true
}

func (kin *family) text() string {
	first := kin.members[0]
	if len(kin.members) == 1 {
		return first.text
	}
	names, at, counts := make([]string, kin.params), make([]int, kin.params), map[string]int{}
	body := slices.Clone(first.words)
	for i, p := range kin.param {
		if p == 0 {
			continue
		}
		if names[p-1] == "" {
			names[p-1], at[p-1] = first.paramName(i, counts), i
		}
		body[i] = names[p-1]
	}
	macro := prefix + strings.TrimPrefix(first.words[symbolWord], "·lanes_")
	var text strings.Builder
	fmt.Fprintf(&text, "#define %s(%s)", macro, strings.Join(names, ", "))
	for i, line := range strings.Split(strings.TrimSuffix(first.spell(body), "\n"), "\n") {
		text.WriteString(" \\\n")
		if comment := kin.comment(i); comment != "" {
			text.WriteString("\t\\ " + comment + "\n")
		}
		text.WriteString(line)
	}
	text.WriteString("\n")
	for _, f := range kin.members {
		args := make([]string, len(at))
		for k, i := range at {
			args[k] = f.words[i]
		}
		fmt.Fprintf(&text, "%s(%s)\n", macro, strings.Join(args, ", "))
	}
	return text.String()
}

// comment returns the one above a line, if all members have it.
func (kin *family) comment(line int) string {
	comment := kin.members[0].comments[line]
	if slices.ContainsFunc(kin.members, func(f *function) bool { return f.comments[line] != comment }) {
		return ""
	}
	return comment
}
