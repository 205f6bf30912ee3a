package utf8

import (
	"bytes"
	"math/rand/v2"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/internal/isatest"
)

// edges has the bytes on either side of each limit of the encoding.
var edges = []byte{0, 0x7f, 0x80, 0x8f, 0x90, 0x9f, 0xa0, 0xbf, 0xc0, 0xc1, 0xc2, 0xdf, 0xe0, 0xe1, 0xec, 0xed, 0xee, 0xef, 0xf0, 0xf1, 0xf3, 0xf4, 0xf5, 0xff}

func TestValidAgreesWithTheStandardLibrary(t *testing.T) {
	isatest.Each(t, func(t *testing.T) {
		r := rand.New(rand.NewPCG(1, 2))
		require.True(t, Valid(nil))
		for _, lead := range edges {
			for _, second := range edges {
				for _, rest := range []string{"", "\x80", "\xbf\x80", "\x80\x80\x80", "\xc2\x80"} {
					// The sequence starts a text, ends it, or crosses into a block.
					before, after := []int{0, 59, 123, 187}[r.IntN(4)]+r.IntN(7), []int{0, 0, 1, 70}[r.IntN(4)]
					text := append(bytes.Repeat([]byte{'a'}, before), lead, second)
					text = append(append(text, rest...), bytes.Repeat([]byte{'z'}, after)...)
					require.Equal(t, utf8.Valid(text), Valid(text), "%q", text)
				}
			}
		}
	})
}

func TestValidSeesACharacterThatIsCutAnywhere(t *testing.T) {
	isatest.Each(t, func(t *testing.T) {
		text := bytes.Repeat([]byte("aé€😀ab"), 20)
		for skipped := range 12 {
			for n := skipped; n <= len(text); n++ {
				require.Equal(t, utf8.Valid(text[skipped:n]), Valid(text[skipped:n]), "%d to %d", skipped, n)
			}
		}
	})
}
