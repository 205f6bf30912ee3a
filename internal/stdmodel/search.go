package stdmodel

const eachByte = 0x0101010101010101

// firstZero returns the least i below n for which isZero(i), or -1. Byte k of eight(i) is 0 just if isZero(i+k).
func firstZero(n int, isZero func(int) bool, eight func(int) uint64) int {
	// A borrow may set the top bit of a byte that is not 0, but only above one that is.
	lowest := func(w uint64) int { return trailingZeros64((w-eachByte)&^w&(eachByte<<7)) >> 3 }
	switch {
	case n < 8:
		//lanes:simd 1
		for i := range n {
			if isZero(i) {
				return i
			}
		}
		return -1
	case n <= 16:
		if i := lowest(eight(0)); i < 8 {
			return i
		}
	default:
		for i := range wholeWords(n) {
			if isZero(i) {
				return i
			}
		}
	}
	if i := lowest(eight(n - 8)); i < 8 {
		return n - 8 + i
	}
	return -1
}

// IndexByte is bytes.IndexByte.
func IndexByte[T Text](s T, c byte) int {
	return firstZero(len(s), func(i int) bool { return s[i] == c }, func(i int) uint64 { return word64(s[i:]) ^ eachByte*uint64(c) })
}

// LastIndexByte is bytes.LastIndexByte.
func LastIndexByte[T Text](s T, c byte) int {
	for i := len(s) - 1; i >= 0; i-- {
		if s[i] == c {
			return i
		}
	}
	return -1
}

// CountByte returns how many bytes of s are c.
func CountByte[T Text](s T, c byte) int {
	n := 0
	for i := range len(s) {
		if s[i] == c {
			n++
		}
	}
	return n
}

// Index is bytes.Index. It compares sep only where three of its bytes match.
func Index[S, P Text](s S, sep P) int {
	n := len(sep)
	switch n {
	case 0:
		return 0
	case 1:
		return IndexByte(s, sep[0])
	}
	wasted := 0
	for from := 0; from <= len(s)-n; from++ {
		at := candidate(s[from:], sep)
		if at < 0 {
			break
		}
		from += at
		if n <= 3 || Equal(s[from:from+n], sep) {
			return from
		}
		// A comparison may take n steps. Once they may have taken far more than the scan, keep the time linear.
		wasted += n
		if n > shortSeparator && wasted > shortSeparator*(from+n) {
			return indexByHash(s, sep, from)
		}
	}
	return -1
}

// shortSeparator is a length that takes about as long to compare as one byte takes to hash.
const shortSeparator = 64

// candidate returns the first place for sep in s at which its first, middle and last bytes match, or -1.
func candidate[S, P Text](s S, sep P) int {
	middle, last := len(sep)>>1, len(sep)-1
	x, y, z := sep[0], sep[middle], sep[last]
	differences := func(i int, c byte) uint64 { return word64(s[i:]) ^ eachByte*uint64(c) }
	return firstZero(len(s)-last,
		func(i int) bool { return (s[i]^x)|(s[i+middle]^y)|(s[i+last]^z) == 0 },
		func(i int) uint64 { return differences(i, x) | differences(i+middle, y) | differences(i+last, z) })
}

// indexByHash is the search of Rabin and Karp, from a place at which sep fits.
func indexByHash[S, P Text](s S, sep P, from int) int {
	const base = 0x9e3779b97f4a7c15
	n := len(sep)
	// The hash of t is the sum of t[i] * base^(n-1-i), and power is base^n.
	want, have, power := uint64(0), uint64(0), uint64(1)
	//lanes:simd 1
	for i := range n {
		want, have, power = want*base+uint64(sep[i]), have*base+uint64(s[from+i]), power*base
	}
	//lanes:simd 1
	for ; have != want || !Equal(s[from:from+n], sep); from++ {
		if from+n == len(s) {
			return -1
		}
		have = have*base + uint64(s[from+n]) - power*uint64(s[from])
	}
	return from
}

// Count is bytes.Count.
func Count[S, P Text](s S, sep P) int {
	n := 0
	switch len(sep) {
	case 0:
		//lanes:simd 1
		for range string(s) {
			n++
		}
		return n + 1
	case 1:
		return CountByte(s, sep[0])
	}
	for {
		at := Index(s, sep)
		if at < 0 {
			return n
		}
		s, n = s[at+len(sep):], n+1
	}
}
