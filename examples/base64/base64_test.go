package base64_test

import (
	"bytes"
	std "encoding/base64"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/examples/base64"
	"github.com/lanes/lanes/internal/isatest"
)

func Example() {
	text := make([]byte, base64.EncodedLen(5))
	base64.Encode(text, []byte("lanes"))
	data := make([]byte, base64.DecodedLen(len(text)))
	n, err := base64.Decode(data, text)
	fmt.Printf("%s %s %v\n", text, data[:n], err)
	// Output: bGFuZXM= lanes <nil>
}

func random(n int) []byte {
	data := make([]byte, n)
	_, _ = rand.NewChaCha8([32]byte{byte(n)}).Read(data) // never fails
	return data
}

func TestAgreesWithTheStandardLibrary(t *testing.T) {
	isatest.Each(t, func(t *testing.T) {
		for n := range 900 {
			data := random(n)
			text := bytes.Repeat([]byte{'!'}, base64.EncodedLen(n)+1)
			require.Equal(t, len(text)-1, base64.Encode(text, data))
			require.Equal(t, std.StdEncoding.EncodeToString(data)+"!", string(text))

			decoded := bytes.Repeat([]byte{'!'}, n+1)
			length, err := base64.Decode(decoded, text[:len(text)-1])
			require.NoError(t, err)
			require.Equal(t, n, length)
			require.Equal(t, string(data)+"!", string(decoded))
		}
	})
}

func TestDecodeStopsAtEachBadByte(t *testing.T) {
	data := random(450)
	good := std.StdEncoding.AppendEncode(nil, data)
	isatest.Each(t, func(t *testing.T) {
		for at := range len(good) - 2 {
			text, decoded := slices.Clone(good), make([]byte, len(data))
			text[at] = byte(at)
			n, err := base64.Decode(decoded, text)
			if strings.ContainsRune("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/", rune(text[at])) {
				require.NoError(t, err)
				require.Equal(t, string(text), std.StdEncoding.EncodeToString(decoded))
				continue
			}
			require.EqualError(t, err, fmt.Sprintf("base64: byte %d of the text is %#02x, which is no digit", at, text[at]))
			require.Equal(t, at/4*3, n)
			require.Equal(t, slices.Concat(data[:n], make([]byte, len(data)-n)), decoded)
		}
	})
}

func TestDecodeRefusesBadEndings(t *testing.T) {
	for text, want := range map[string]string{
		"QUJDR":    "base64: the text has 5 bytes, which is no multiple of 4",
		"QQ":       "base64: the text has 2 bytes, which is no multiple of 4",
		"QQ=":      "base64: byte 2 of the text is 0x3d, which is no digit",
		"Q===":     "base64: byte 1 of the text is 0x3d, which is no digit",
		"====":     "base64: byte 0 of the text is 0x3d, which is no digit",
		"QQ=Q":     "base64: byte 2 of the text is 0x3d, which is no digit",
		"QQ==QUJD": "base64: byte 2 of the text is 0x3d, which is no digit",
	} {
		_, err := base64.Decode(make([]byte, 6), []byte(text))
		assert.EqualError(t, err, want, text)
		_, err = std.StdEncoding.DecodeString(text)
		assert.Error(t, err, text)
	}
}

func TestShortDestinationsPanic(t *testing.T) {
	for _, n := range []int{299, 300} {
		text := std.StdEncoding.AppendEncode(nil, random(n))
		assert.Panics(t, func() { base64.Encode(make([]byte, len(text)-1, len(text)), random(n)) })
		assert.Panics(t, func() { _, _ = base64.Decode(make([]byte, n-1, n), text) })
	}
}
