// Package everyday holds loops from many fields, written without regard to what the compiler finds easy.
package everyday

import (
	"encoding/binary"
	"math/bits"
)

const hexDigits = "0123456789abcdef"

//lanes:compile HexEncode
func hexEncode(dst, src []byte) {
	//lanes:simd
	for i, b := range src {
		dst[2*i] = hexDigits[b>>4]
		dst[2*i+1] = hexDigits[b&15]
	}
}

func fromHex(c byte) (byte, bool) {
	switch {
	case '0' <= c && c <= '9':
		return c - '0', true
	case 'a' <= c && c <= 'f':
		return c - 'a' + 10, true
	case 'A' <= c && c <= 'F':
		return c - 'A' + 10, true
	}
	return 0, false
}

//lanes:compile HexDecode
func hexDecode(dst []byte, src string) (n int, ok bool) {
	//lanes:simd
	for i := 0; i < len(src)/2; i++ {
		hi, ok1 := fromHex(src[2*i])
		lo, ok2 := fromHex(src[2*i+1])
		if !ok1 || !ok2 {
			return i, false
		}
		dst[i] = hi<<4 | lo
	}
	return len(src) / 2, true
}

const base64Digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

//lanes:compile Base64Encode
func base64Encode(dst, src []byte) {
	//lanes:simd
	for i := range len(src) / 3 {
		v := uint(src[3*i])<<16 | uint(src[3*i+1])<<8 | uint(src[3*i+2])
		out := dst[4*i : 4*i+4]
		out[0] = base64Digits[v>>18&63]
		out[1] = base64Digits[v>>12&63]
		out[2] = base64Digits[v>>6&63]
		out[3] = base64Digits[v&63]
	}
}

//lanes:compile ZigZag
func zigZag(dst []uint64, src []int64) {
	//lanes:simd
	for i, v := range src {
		dst[i] = uint64(v<<1) ^ uint64(v>>63)
	}
}

//lanes:compile VarintSize
func varintSize(values []uint64) int {
	size := 0
	//lanes:simd
	for _, v := range values {
		size += (bits.Len64(v|1) + 6) / 7
	}
	return size
}

//lanes:compile ReadBigEndian
func readBigEndian(dst []uint32, src []byte) {
	//lanes:simd
	for i := range dst {
		dst[i] = binary.BigEndian.Uint32(src[4*i:])
	}
}

//lanes:compile MaskFrame
func maskFrame(payload []byte, key [4]byte) {
	//lanes:simd
	for i := range payload {
		payload[i] ^= key[i%4]
	}
}

//lanes:compile InternetChecksum
func internetChecksum(b []byte) uint16 {
	var sum uint32
	//lanes:simd
	for i := 0; i+1 < len(b); i += 2 {
		sum += uint32(b[i])<<8 | uint32(b[i+1])
	}
	if len(b)%2 == 1 {
		sum += uint32(b[len(b)-1]) << 8
	}
	for sum > 0xffff {
		sum = sum&0xffff + sum>>16
	}
	return ^uint16(sum)
}

//lanes:compile Adler32
func adler32(block []byte) uint32 {
	a, b := uint64(1), uint64(len(block))
	//lanes:simd
	for i, c := range block {
		a += uint64(c)
		b += uint64(len(block)-i) * uint64(c)
	}
	return uint32(b%65521)<<16 | uint32(a%65521)
}

func abs(x int) int {
	if x < 0 {
		return -x
	}
	return x
}

//lanes:compile PaethFilter
func paethFilter(dst, row, above []byte, bytesPerPixel int) {
	//lanes:simd
	for i := bytesPerPixel; i < len(row); i++ {
		a, b, c := int(row[i-bytesPerPixel]), int(above[i]), int(above[i-bytesPerPixel])
		p := a + b - c
		pa, pb, pc := abs(p-a), abs(p-b), abs(p-c)
		guess := c
		if pa <= pb && pa <= pc {
			guess = a
		} else if pb <= pc {
			guess = b
		}
		dst[i] = row[i] - byte(guess)
	}
}

type galoisTable struct{ low, high [16]byte }

//lanes:compile GaloisMulAdd
func galoisMulAdd(t *galoisTable, out, in []byte) {
	//lanes:simd
	for i, b := range in {
		out[i] ^= t.low[b&15] ^ t.high[b>>4]
	}
}
