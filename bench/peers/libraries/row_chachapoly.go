package main

import (
	"golang.org/x/crypto/chacha20poly1305"

	"github.com/lanes/lanes/bench/peers/libraries/chachapoly"
)

func init() {
	register(row{name: "ChaCha20-Poly1305", unit: "bytes", sizes: [2]int{256, 64 << 10}, prepare: seal})
}

func seal(n int) contest {
	const recordHeader = 13 // what TLS 1.2 authenticates beside a record
	key, nonce, additional, text := randomBytes(1, 32), randomBytes(2, 12), randomBytes(3, recordHeader), randomBytes(4, n)
	ours, theirs := make([]byte, n+chachapoly.Overhead), make([]byte, n+chachapoly.Overhead)
	aead, _ := chacha20poly1305.New(key) // fails only for a key of another length
	return contest{
		ours:  func() { chachapoly.Seal(ours, (*[32]byte)(key), (*[12]byte)(nonce), text, additional) },
		peers: map[string]func(){"x/crypto": func() { aead.Seal(theirs[:0], nonce, text, additional) }},
		check: func() error { return same(ours, theirs) },
	}
}
