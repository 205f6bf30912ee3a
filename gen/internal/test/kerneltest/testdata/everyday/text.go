package everyday

//lanes:compile ToUpper
func toUpper(b []byte) {
	//lanes:simd
	for i, c := range b {
		if 'a' <= c && c <= 'z' {
			b[i] = c - 'a' + 'A'
		}
	}
}

func lower(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		c += 'a' - 'A'
	}
	return c
}

//lanes:compile EqualFold
func equalFold(a, b string) bool {
	if len(a) != len(b) {
		return false
	}
	//lanes:simd
	for i := 0; i < len(a); i++ {
		if lower(a[i]) != lower(b[i]) {
			return false
		}
	}
	return true
}

//lanes:compile RuneCount
func runeCount(s string) int {
	n := 0
	//lanes:simd
	for i := range len(s) {
		if s[i]&0xc0 != 0x80 {
			n++
		}
	}
	return n
}

func isSpace(c byte) bool {
	switch c {
	case ' ', '\t', '\n', '\r':
		return true
	}
	return false
}

//lanes:compile WordCount
func wordCount(text []byte) (lines, words int) {
	//lanes:simd
	for i, c := range text {
		if c == '\n' {
			lines++
		}
		if !isSpace(c) && (i == 0 || isSpace(text[i-1])) {
			words++
		}
	}
	return lines, words
}

//lanes:compile NeedsEscape
func needsEscape(s string) int {
	//lanes:simd
	for i := 0; i < len(s); i++ {
		if c := s[i]; c < ' ' || c == '"' || c == '\\' {
			return i
		}
	}
	return -1
}

//lanes:compile StripSpaces
func stripSpaces(b []byte) int {
	n := 0
	//lanes:simd
	for _, c := range b {
		if !isSpace(c) {
			b[n] = c
			n++
		}
	}
	return n
}

var complement = [256]byte{'A': 'T', 'C': 'G', 'G': 'C', 'T': 'A', 'N': 'N'}

//lanes:compile ReverseComplement
func reverseComplement(dst, dna []byte) {
	//lanes:simd
	for i, base := range dna {
		dst[len(dna)-1-i] = complement[base]
	}
}

//lanes:compile Find
func find(text, word []byte) int {
	//lanes:simd
next:
	for i := 0; i <= len(text)-len(word); i++ {
		for j := range word {
			if text[i+j] != word[j] {
				continue next
			}
		}
		return i
	}
	return -1
}
