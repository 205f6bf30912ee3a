package hex

import (
	"bytes"
	std "encoding/hex"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/internal/isatest"
)

func random(n int) []byte {
	data := make([]byte, n)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data) // it never fails
	return data
}

func TestRoundTrip(t *testing.T) {
	isatest.Each(t, func(t *testing.T) {
		for n := range 130 {
			data, text, back := random(n), make([]byte, 2*n), make([]byte, n)
			require.Equal(t, 2*n, Encode(text, data))
			require.Equal(t, std.EncodeToString(data), string(text))
			require.Equal(t, n&^31, decodeBlocks(back, bytes.ToUpper(text)), "good blocks are not left to the tail")
			got, err := Decode(back, text)
			require.NoError(t, err)
			require.Equal(t, data, back[:got])
		}
	})
}

func TestDecodeJudgesEveryByte(t *testing.T) {
	isatest.Each(t, func(t *testing.T) {
		for c := range 256 {
			text := []byte(std.EncodeToString(random(100)))
			text[c%len(text)] = byte(c)
			got, want := make([]byte, 100), make([]byte, 100)
			gotN, gotErr := Decode(got, text)
			wantN, wantErr := std.Decode(want, text)
			require.Equal(t, wantErr, gotErr)
			require.Equal(t, want[:wantN], got[:gotN])
		}
	})
}

func BenchmarkEncode(b *testing.B) {
	data, text := random(4096), make([]byte, 8192)
	isatest.Beside(b, len(data), "encoding-hex", func() { std.Encode(text, data) }, func() { Encode(text, data) })
}

func BenchmarkDecode(b *testing.B) {
	data := random(4096)
	text := []byte(std.EncodeToString(data))
	isatest.Beside(b, len(data), "encoding-hex", func() { _, _ = std.Decode(data, text) }, func() { _, _ = Decode(data, text) })
}
