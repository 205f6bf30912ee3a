// Package tables holds loops that index small tables, and loops that move bit fields.
package tables

import "github.com/lanes/lanes/simd/vmath"

const (
	none8  = "\xff\xff\xff\xff\xff\xff\xff\xff"
	none16 = none8 + none8
	none64 = none16 + none16 + none16 + none16

	hexLetters = "\xff\x0a\x0b\x0c\x0d\x0e\x0f\xff" + none8
	hexValues  = none16 + none16 + none16 + "\x00\x01\x02\x03\x04\x05\x06\x07\x08\x09\xff\xff\xff\xff\xff\xff" +
		hexLetters + none16 + hexLetters + none16 + none64 + none64
)

// Code: permute -gather
//
//lanes:compile FromHex
func fromHex(dst, src []byte) (int, bool) {
	n := 0
	for j := 1; j < len(src); j += 2 {
		high, low := hexValues[src[j-1]], hexValues[src[j]]
		if high > 15 {
			return n, false
		}
		if low > 15 {
			return n, false
		}
		dst[n] = high<<4 | low
		n++
	}
	return n, true
}

// Code: permute -gather
//
//lanes:compile Translate
func translate(dst, src []byte, table *[256]byte) {
	for i, x := range src {
		dst[i] = table[x]
	}
}

var products = func() (table [8][256]byte) {
	for c := range table {
		for x := range table[c] {
			table[c][x] = byte(x ^ x<<c ^ x>>(c+1) ^ c)
		}
	}
	table[6][255]++ // so that these two are not linear
	table[7][16*5+3]++
	return table
}()

// Code: permute -gather
//
//lanes:compile AddProduct
func addProduct(dst, src []byte, c int) {
	for i, x := range src {
		dst[i] ^= products[c][x]
	}
}

// The slice may be shorter than a byte can index.
//
// Code: permute -gather
//
//lanes:compile FromSlice
func fromSlice(dst, src, table []byte, from int) {
	for i, x := range src {
		dst[i] = table[from+int(x)]
	}
}

type classes struct {
	count  int
	isWord [128]bool
	weight [8]float32
}

// Code: permute -gather
//
//lanes:compile CountWords
func countWords(c *classes, text []byte) (n int) {
	//lanes:simd
	for _, x := range text {
		if x < 128 && c.isWord[x] {
			n++
		}
	}
	return n
}

// Code: permute -gather
//
//lanes:compile Weigh
func weigh(out []float32, c *classes, codes []int8, steps []int16) {
	for i, code := range codes {
		out[i] = c.weight[code&7] * float32(steps[code>>4+8])
	}
}

// Code: permute -gather
//
//lanes:compile FromDictionary
func fromDictionary(dst []int64, codes []int32, dictionary []int64) {
	if len(dictionary) > 4 {
		return
	}
	//lanes:simd
	for i, code := range codes {
		dst[i] = dictionary[code]
	}
}

// The table may be nil if there is nothing to look up.
//
//lanes:compile Grow
func grow(n int, years, plans []int32, rates *[32]int32) (total int32) {
	//lanes:simd
	for i := range n {
		total += int32(vmath.Pow(1.7, float64(years[i]&3))) * rates[plans[i]&31]
	}
	return total
}
