// Package template writes assembly functions that have the same shape as uses of one macro, as the instances of a generic function often do.
// They may differ in mnemonics, numbers, registers, symbols and whole operands, which become its parameters:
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
	byOutline := map[string][]*family{}
	for _, text := range functions {
		f := parse(text)
		outline := f.outline()
		if !slices.ContainsFunc(byOutline[outline], func(kin *family) bool { return kin.adopt(f) }) {
			families = append(families, &family{members: []*function{f}})
			byOutline[outline] = append(byOutline[outline], families[len(families)-1])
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

// adopt adds f, which has the members' outline, unless that takes too many parameters.
func (kin *family) adopt(f *function) bool {
	coarse := make([]bool, len(f.lines))
	for i, shape := range f.shapes {
		coarse[i] = slices.ContainsFunc(kin.members, func(member *function) bool { return member.shapes[i] != shape })
	}
	members := append(slices.Clone(kin.members), f)
	for i, member := range members {
		members[i] = member.split(coarse)
	}
	numbers, param := map[string]int{}, make([]int, len(members[0].words))
	for i, first := range members[0].words {
		column, differs := "", false
		for _, member := range members {
			column, differs = column+member.words[i]+"\n", differs || member.words[i] != first
		}
		if !differs {
			continue
		}
		if numbers[column] == 0 {
			numbers[column] = len(numbers) + 1
		}
		param[i] = numbers[column]
	}
	// A short function says more in full than as a list of arguments.
	if len(numbers) > min(maxParams, len(f.lines)/4) {
		return false
	}
	kin.members, kin.param, kin.params = members, param, len(numbers)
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
