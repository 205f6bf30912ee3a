package main

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/crypto/chacha20poly1305"

	"github.com/lanes/lanes/asm"
	"github.com/lanes/lanes/bench/peers/libraries/chachapoly"
	"github.com/lanes/lanes/internal/isatest"
)

// checkLengths runs a contest at every length up to a limit, and on both sides of some larger ones. Uncompiled, it takes a sample.
func checkLengths(t *testing.T, prepare func(int) contest, limit int, larger ...int) {
	r := row{name: t.Name(), unit: "bytes", prepare: prepare}
	isatest.Each(t, func(t *testing.T) {
		var lengths []int
		for n := range limit {
			lengths = append(lengths, n)
		}
		for _, n := range larger {
			lengths = append(lengths, n-1, n, n+1)
		}
		for i, n := range lengths {
			if asm.Active() != asm.PureGo || i%37 == 0 {
				_, err := r.checked(n)
				require.NoError(t, err)
			}
		}
	})
}

func TestSealAtManyLengths(t *testing.T) { checkLengths(t, seal, 2200, 4<<10, 64<<10) }

func TestXXH3AtManyLengths(t *testing.T) { checkLengths(t, sumXXH3, 2200, 3<<10, 64<<10) }

func TestBLAKE3AtManyLengths(t *testing.T) {
	larger := []int{127 << 10, 128 << 10, 129 << 10, 256 << 10, 385 << 10, 1 << 20}
	for chunks := 2; chunks < 70; chunks++ {
		larger = append(larger, chunks<<10)
	}
	checkLengths(t, sumBLAKE3, 1200, larger...)
}

// A ciphertext of all ones makes the authenticator's limbs and carries as large as they get.
func TestSealInPlaceWithAnyAdditionalData(t *testing.T) {
	isatest.Each(t, func(t *testing.T) {
		for n := range 70 {
			key, nonce, additional := randomBytes(byte(n), 32), randomBytes(1, 12), bytes.Repeat([]byte{0xff}, n)
			aead, err := chacha20poly1305.New(key)
			require.NoError(t, err)
			text := aead.Seal(nil, nonce, bytes.Repeat([]byte{0xff}, 20*n), nil)
			want := aead.Seal(nil, nonce, text[:20*n], additional)
			chachapoly.Seal(text, (*[32]byte)(key), (*[12]byte)(nonce), text[:20*n], additional)
			require.Equal(t, want, text)
		}
	})
}

func TestSealRefusesAShortDestination(t *testing.T) {
	assert.PanicsWithValue(t, "chachapoly: dst is shorter than the plaintext and its tag", func() {
		chachapoly.Seal(make([]byte, 20), new([32]byte), new([12]byte), make([]byte, 5), nil)
	})
}
