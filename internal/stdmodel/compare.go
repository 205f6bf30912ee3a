package stdmodel

// Text is a sequence of bytes.
type Text interface{ ~string | ~[]byte }

// Equal is bytes.Equal. Where the length of b is a constant, one of its cases is left.
func Equal[A, B Text](a A, b B) bool {
	n := len(b)
	switch {
	case len(a) != n:
		return false
	case n > 16:
		return word64(a[n-8:]) == word64(b[n-8:]) && mismatch(a, b, wholeWords(n)) == wholeWords(n)
	case n >= 8: // two words that overlap
		return (word64(a)^word64(b))|(word64(a[n-8:])^word64(b[n-8:])) == 0
	case n >= 4:
		return (word32(a)^word32(b))|(word32(a[n-4:])^word32(b[n-4:])) == 0
	case n > 0:
		return (a[0]^b[0])|(a[n>>1]^b[n>>1])|(a[n-1]^b[n-1]) == 0
	}
	return true
}

// Compare is bytes.Compare.
func Compare[T Text](a, b T) int {
	n := min(len(a), len(b))
	// Words whose first byte is the highest are ordered as their bytes are.
	var x, y uint64
	switch {
	case n >= 8:
		x, y = word64(a), word64(b)
		if x == y {
			last := n - 8
			if n > 16 {
				last = min(last, mismatch(a, b, wholeWords(n)))
			}
			x, y = word64(a[last:]), word64(b[last:])
		}
	case n >= 4:
		x, y = uint64(word32(a))|uint64(word32(a[n-4:]))<<32, uint64(word32(b))|uint64(word32(b[n-4:]))<<32
	case n > 0:
		x, y = uint64(a[0])|uint64(a[n>>1])<<8|uint64(a[n-1])<<16, uint64(b[0])|uint64(b[n>>1])<<8|uint64(b[n-1])<<16
	}
	x, y = reverseBytes64(x), reverseBytes64(y)
	if x == y {
		x, y = uint64(len(a)), uint64(len(b))
	}
	return one(x > y) - one(x < y)
}

// mismatch returns the first index at which a and b differ, or n.
func mismatch[A, B Text](a A, b B, n int) int {
	for i := range n {
		if a[i] != b[i] {
			return i
		}
	}
	return n
}

// wholeWords returns how many of n > 0 bytes lie in front of the last word, or the last part of one. A vector loop over
// those leaves no iteration to scalar code, and one word, which may overlap them, takes the rest.
func wholeWords(n int) int { return (n - 1) &^ 7 }

func one(holds bool) int {
	if holds {
		return 1
	}
	return 0
}
