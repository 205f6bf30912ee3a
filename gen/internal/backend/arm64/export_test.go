package arm64

import "strings"

// Mnemonics lists the encoded instructions.
func Mnemonics() (names []string) {
	for key := range encodings {
		name, _, _ := strings.Cut(key, "/")
		names = append(names, name)
	}
	return names
}
