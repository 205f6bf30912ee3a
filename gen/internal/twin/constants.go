package twin

import (
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// lineWords is the most 8-byte words of a constant that is written on one line.
const lineWords = 8

var wordParams = strings.Split("abcdefgh", "")

// constants returns the assembly that defines data. Most are one register long, and a macro gives each of those a line.
func constants(data map[string][]byte) string {
	var lines strings.Builder
	macros := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(data)) {
		words := hexWords(data[name])
		if len(words) > lineWords {
			macros["ROW"] = rowMacro()
			lines.WriteString(table(name, words))
			continue
		}
		macro, params := fmt.Sprint("WORDS", len(words)), wordParams[:len(words)]
		body := params
		if !slices.ContainsFunc(words, func(word string) bool { return word != words[0] }) {
			macro, body = fmt.Sprint("REPEAT", len(words)), slices.Repeat(params[:1], len(words))
			params, words = params[:1], words[:1]
		}
		macros[macro] = fmt.Sprintf("\n#define %s(name, %s) \\\n\t%s\n", macro, strings.Join(params, ", "), strings.Join(directives("name", body), "; \\\n\t"))
		fmt.Fprintf(&lines, "%s(%s, %s)\n", macro, name, strings.Join(words, ", "))
	}
	if len(data) == 0 {
		return ""
	}
	return strings.Join(slices.Sorted(maps.Values(macros)), "") + "\n" + lines.String()
}

// rowMacro defines lineWords words of a table.
func rowMacro() string {
	var body []string
	for i, param := range wordParams {
		body = append(body, fmt.Sprintf("DATA name<>+at+%d(SB)/8, $%s", 8*i, param))
	}
	return fmt.Sprintf("\n#define ROW(name, at, %s) \\\n\t%s\n", strings.Join(wordParams, ", "), strings.Join(body, "; \\\n\t"))
}

// table defines a symbol row by row, and pads the last with zeros.
func table(name string, words []string) (text string) {
	words = append(words, slices.Repeat([]string{"0x0"}, -len(words)&(lineWords-1))...)
	for at := 0; at < len(words); at += lineWords {
		text += fmt.Sprintf("ROW(%s, %d, %s)\n", name, 8*at, strings.Join(words[at:at+lineWords], ", "))
	}
	return text + global(name, words) + "\n"
}

func hexWords(data []byte) (words []string) {
	padded := append(slices.Clone(data), make([]byte, -len(data)&7)...)
	for word := range slices.Chunk(padded, 8) {
		words = append(words, fmt.Sprintf("%#x", binary.LittleEndian.Uint64(word)))
	}
	return words
}

// directives defines a symbol.
func directives(name string, words []string) (lines []string) {
	for i, word := range words {
		lines = append(lines, fmt.Sprintf("DATA %s<>+%d(SB)/8, $%s", name, 8*i, word))
	}
	return append(lines, global(name, words))
}

// global declares a symbol, which the linker aligns by its size.
func global(name string, words []string) string {
	return fmt.Sprintf("GLOBL %s<>(SB), RODATA|NOPTR, $%d", name, 8*len(words))
}
