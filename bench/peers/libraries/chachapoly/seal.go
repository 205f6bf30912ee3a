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
	fastSeal(dst[:len(plaintext)], (*[Overhead]byte)(dst[len(plaintext):]), key, nonce, plaintext, additional)
}

// seal takes the authenticator's key from block 0 of the key stream, and XORs src with the blocks after it.
// The authenticator follows behind: its scalar multiplications fill the gaps that the cipher's vectors leave.
//
//lanes:compile fastSeal
func seal(dst []byte, tag *[Overhead]byte, key *[32]byte, nonce *[12]byte, src, additional []byte) {
	var (
		stream            keystream
		mac               authenticator
		written, absorbed int // bytes of dst
	)
	catchUp := func(pieces int) {
		if written-absorbed >= pieces*pieceSize {
			behind := dst[absorbed:][:pieces*pieceSize]
			for i := range pieces {
				mac.absorbPiece(behind[i*pieceSize:])
			}
			absorbed += pieces * pieceSize
		}
	}
	state := initialState(key, nonce)
	for counter, skip := uint32(0), blockSize; skip+len(dst) > written; skip = 0 {
		made := fill(&stream, state, counter, skip+len(dst)-written, catchUp)
		n := min(made-skip, len(dst)-written)
		xor(dst[written:][:n], src[written:][:n], stream[skip:][:n])
		if skip > 0 {
			mac = newAuthenticator(stream[:])
			mac.absorb(additional)
		}
		written, counter = written+n, counter+uint32(made/blockSize)
	}
	mac.absorb(mac.absorbInLanes(dst[absorbed:]))
	mac.finish(tag, len(additional), len(dst))
}

func xor(dst, x, y []byte) {
	for i := range dst {
		dst[i] = x[i] ^ y[i]
	}
}
