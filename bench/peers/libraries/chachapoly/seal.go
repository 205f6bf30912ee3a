// Package chachapoly seals messages with ChaCha20-Poly1305, as RFC 8439 defines it.
//
// It is a benchmark: do not guard secrets with it. Lanes does not promise that compiled code is constant-time,
// and may turn a choice that depends on data into a branch.
package chachapoly

//go:generate go tool lanes gen

// Overhead is the length of the tag that follows a ciphertext.
const Overhead = 16

// maxLength is what the counter of blocks can reach. The first block is the authenticator's key.
const maxLength = (1<<32 - 1) * blockSize

// Seal writes the ciphertext of plaintext to the start of dst, and then a tag that also covers additional.
// Dst may start where plaintext does, and must not overlap it otherwise.
func Seal(dst []byte, key *[32]byte, nonce *[12]byte, plaintext, additional []byte) {
	if len(dst)-Overhead < len(plaintext) {
		panic("chachapoly: dst is shorter than the plaintext and its tag")
	}
	if uint64(len(plaintext)) > maxLength {
		panic("chachapoly: the plaintext is too long for one nonce")
	}
	ciphertext, tag := dst[:len(plaintext)], (*[Overhead]byte)(dst[len(plaintext):])
	var oneTimeKey [32]byte
	fastEncrypt(ciphertext, &oneTimeKey, key, nonce, plaintext)
	fastAuthenticate(tag, &oneTimeKey, additional, ciphertext)
}
