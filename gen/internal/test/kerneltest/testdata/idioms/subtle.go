package idioms

import "crypto/subtle"

// Code:
//
//lanes:compile Subtle
func subtleCount(x, y []byte) (n int) {
	for i, v := range x {
		n += subtle.ConstantTimeSelect(subtle.ConstantTimeByteEq(v&3, y[i]&3), 3, 1)
	}
	return n
}
