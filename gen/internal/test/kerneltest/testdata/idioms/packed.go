package idioms

// Code: -zext -or -shuffle
//
//lanes:compile LittleWords
func littleWords(out []uint32, b []byte) {
	for i := range out {
		out[i] = uint32(b[4*i+2])<<16 | uint32(b[4*i]) | uint32(b[4*i+1])<<8 | uint32(b[4*i+3])<<24
	}
}

// Code: byteswap -gather
//
//lanes:compile BigWords
func bigWords(b []byte) (sum uint64) {
	for ; len(b) >= 16; b = b[16:] {
		sum += big(b) ^ big(b[8:])
	}
	return sum
}

func big(b []byte) uint64 {
	return uint64(b[0])<<56 ^ uint64(b[1])<<48 ^ uint64(b[2])<<40 ^ uint64(b[3])<<32 ^ uint64(b[4])<<24 ^ uint64(b[5])<<16 ^ uint64(b[6])<<8 ^ uint64(b[7])
}

// Code: -gather
//
//lanes:compile SlidingWords
func slidingWords(out []uint16, b []byte) {
	for i := range out {
		out[i] = uint16(b[i]) | uint16(b[i+1])<<8
	}
}

//lanes:compile TornWord
func tornWord(b, other []byte) uint16 {
	low := b[0]
	other[0] = 7
	return uint16(low) | uint16(b[1])<<8
}

// Code: -gather -scatter
//
//lanes:compile Premultiply
func premultiply(pix []uint8, pixels, size int) {
	for at := 0; pixels > 0; pixels, at = pixels-1, at+size {
		alpha := uint32(pix[at+3])
		for k := range 3 {
			pix[at+k] = uint8(uint32(pix[at+k]) * alpha / 255)
		}
		pix[at+3] = 255
	}
}

// Code: -gather
//
//lanes:compile Windows
func windows(b []byte) (n int) {
	for i := 0; i+5 <= len(b); i++ {
		switch string(b[i : i+5]) {
		case "abbab":
			n++
		case "aab\x00a":
			n += 100
		}
	}
	return n
}

// Code: -gather
//
//lanes:compile LastWindow
func lastWindow(s string) int {
	for i := len(s) - 9; i >= 0; i-- {
		if s[i:i+9] == "aaaabaaab" {
			return i
		}
	}
	return -1
}
