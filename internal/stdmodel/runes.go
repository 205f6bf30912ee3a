package stdmodel

const (
	firstNonASCII = 0x80
	replacement   = '\uFFFD' // what an invalid byte decodes to
)

// IndexRune is bytes.IndexRune.
func IndexRune[T Text](s T, r rune) int {
	switch {
	case uint32(r) < firstNonASCII:
		return IndexByte(s, byte(r))
	case uint32(r) > 0x10ffff || r&^0x7ff == 0xd800: // nothing decodes to these
		return -1
	case r == replacement:
		//lanes:simd 1
		for i, found := range string(s) {
			if found == r {
				return i
			}
		}
		return -1
	}
	// The first of n bytes has n ones on top, and each of the others has 10 and six bits of r.
	n := 2 + one(r > 0x7ff) + one(r > 0xffff)
	encoded := [4]byte{0x80 | byte(r>>18&0x3f), 0x80 | byte(r>>12&0x3f), 0x80 | byte(r>>6&0x3f), 0x80 | byte(r&0x3f)}
	encoded[4-n] |= ^(byte(0xff) >> n)
	return Index(s, encoded[4-n:])
}

// IndexAny is bytes.IndexAny.
func IndexAny[T Text](s T, chars string) int {
	// The bytes of chars, as a set of 128 bits if all are ASCII.
	var low, high uint64
	var all byte
	//lanes:simd 1
	for i := range len(chars) {
		low, high, all = low|1<<chars[i], high|1<<(chars[i]-64), all|chars[i]
	}
	switch {
	case len(chars) == 0:
	case all >= firstNonASCII:
		//lanes:simd 1
		for i, r := range string(s) {
			//lanes:simd 1
			for _, c := range chars {
				if c == r {
					return i
				}
			}
		}
	case len(chars) <= 4:
		last := len(chars) - 1
		w, x, y, z := chars[0], chars[min(1, last)], chars[min(2, last)], chars[last]
		for i := range len(s) {
			if c := s[i]; c == w || c == x || c == y || c == z {
				return i
			}
		}
	default:
		for i := range len(s) {
			if (low>>s[i]|high>>(s[i]-64))&1 != 0 {
				return i
			}
		}
	}
	return -1
}
