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

// constants returns the assembly that defines data. Most are one register long, and a macro gives each of those a line.
func constants(data map[string][]byte) string {
	var lines strings.Builder
	macros := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(data)) {
		words := hexWords(data[name])
		if len(words) > lineWords {
			lines.WriteString(strings.Join(directives(name, words), "\n") + "\n")
			continue
		}
		macro, params := fmt.Sprint("WORDS", len(words)), strings.Split("abcdefgh"[:len(words)], "")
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

func hexWords(data []byte) (words []string) {
	padded := append(slices.Clone(data), make([]byte, -len(data)&7)...)
	for word := range slices.Chunk(padded, 8) {
		words = append(words, fmt.Sprintf("%#x", binary.LittleEndian.Uint64(word)))
	}
	return words
}

// directives defines a symbol. The linker aligns it by its size, and leaves zeros where there is no DATA.
func directives(name string, words []string) (lines []string) {
	for i, word := range words {
		if word != "0x0" || i == 0 {
			lines = append(lines, fmt.Sprintf("DATA %s<>+%d(SB)/8, $%s", name, 8*i, word))
		}
	}
	return append(lines, fmt.Sprintf("GLOBL %s<>(SB), RODATA|NOPTR, $%d", name, 8*len(words)))
}
