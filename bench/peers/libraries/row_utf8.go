package main

import (
	"math/rand/v2"
	"slices"
	stdutf8 "unicode/utf8"

	segmentio "github.com/segmentio/asm/utf8"

	"github.com/lanes/lanes/bench/peers/libraries/utf8"
)

func init() {
	register(row{name: "UTF-8 validation", unit: "B", sizes: [2]int{250, 64 << 10}, prepare: validateUTF8})
}

// validateUTF8 has characters of every length, of which half are ASCII.
func validateUTF8(n int) contest {
	r, text := rand.New(rand.NewPCG(1, 2)), []byte(nil)
	for len(text) <= n-stdutf8.UTFMax {
		text = stdutf8.AppendRune(text, []rune("aaaaαα一😀")[r.IntN(8)]+r.Int32N(26))
	}
	for len(text) < n {
		text = append(text, ' ')
	}
	var ours, theirs bool
	return contest{
		ours:  func() { ours = utf8.Valid(text) },
		peers: map[string]func(){"segmentio/asm": func() { theirs = segmentio.Valid(text) }},
		check: func() error {
			// Without its first byte that is not ASCII, the text is not valid.
			i := slices.IndexFunc(text, func(b byte) bool { return b >= stdutf8.RuneSelf })
			return same([]bool{ours, ours, utf8.Valid(text[i+1:])}, []bool{theirs, stdutf8.Valid(text), segmentio.Valid(text[i+1:])})
		},
	}
}
