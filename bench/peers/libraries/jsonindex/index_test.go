package jsonindex

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/internal/isatest"
)

// byteByByte is Index as a state machine.
func byteByByte(text []byte) (tokens []uint32, ok bool) {
	tokens, ok = []uint32{}, true
	var escaped, inString, inScalar bool
	for i, b := range text {
		isQuote, isMark := b == '"' && !escaped, strings.IndexByte("[]{},:", b) >= 0
		isScalar := !isQuote && !isMark && strings.IndexByte(" \t\r\n", b) < 0
		if !inString && (isQuote || isMark || isScalar && !inScalar) {
			tokens = append(tokens, uint32(i))
		}
		ok = ok && (!inString || b >= ' ')
		escaped, inString, inScalar = b == '\\' && !escaped, inString != isQuote, isScalar
	}
	return tokens, ok && !inString
}

func TestIndexAgreesWithAStateMachine(t *testing.T) {
	alphabets := []string{`\\\\\\"a`, `[]{},: 1"\`, `,,,,,,,,,1`, "\x00\t\n\r\f\x1a\x1b\xa0\xfb|;\" a,"}
	isatest.Each(t, func(t *testing.T) {
		r := rand.New(rand.NewPCG(1, 2))
		for n := range 600 {
			text, alphabet := make([]byte, n/2), alphabets[r.IntN(len(alphabets))]
			for i := range text {
				text[i] = alphabet[r.IntN(len(alphabet))]
			}
			want, wantOK := byteByByte(text)
			got := make([]uint32, len(want)+Slack)
			count, ok := Index(got, text)
			require.Equal(t, want, got[:count], "%q", text)
			require.Equal(t, wantOK, ok, "%q", text)
		}
	})
}
