package stdmodel

// The compiler has an instruction for each of these.

// word32 returns the first four bytes of s, the first of them lowest.
func word32[T Text](s T) uint32 {
	return uint32(s[0]) | uint32(s[1])<<8 | uint32(s[2])<<16 | uint32(s[3])<<24
}

func word64[T Text](s T) uint64 { return uint64(word32(s)) | uint64(word32(s[4:]))<<32 }

func reverseBytes64(x uint64) (reversed uint64) {
	for range 8 {
		reversed, x = reversed<<8|x&0xff, x>>8
	}
	return reversed
}

func trailingZeros64(x uint64) (n int) {
	for n < 64 && x>>n&1 == 0 {
		n++
	}
	return n
}
