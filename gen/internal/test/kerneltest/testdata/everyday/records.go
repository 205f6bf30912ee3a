package everyday

import "encoding/binary"

//lanes:compile CopyKeys
func copyKeys(dst, src []byte) {
	for i := 0; i+15 <= len(dst); i += 16 {
		*(*[15]byte)(dst[i:]) = [15]byte(src[i:])
	}
}

type quaternion struct{ w, x, y, z float32 }

//lanes:compile ReverseQuaternions
func reverseQuaternions(q []quaternion) {
	for i, j := 0, len(q)-1; i < j; i, j = i+1, j-1 {
		q[i], q[j] = q[j], q[i]
	}
}

// The loop's condition settles all its checks.
//
//lanes:compile HashRecords
func hashRecords(b []byte) (h uint32) {
	for ; len(b) >= 6; b = b[6:] {
		h = (h*31+binary.LittleEndian.Uint32(b))*17 + uint32(binary.LittleEndian.Uint16(b[4:]))
	}
	return h
}

// Here it settles all but the last, which fails for a record of 5 bytes.
//
//lanes:compile HashShortRecords
func hashShortRecords(b []byte) (h uint32) {
	for ; len(b) >= 5; b = b[5:] {
		h += binary.LittleEndian.Uint32(b) ^ uint32(binary.LittleEndian.Uint16(b[4:]))
	}
	return h
}
