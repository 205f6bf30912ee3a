// Package counted holds loops that are counted in all but their spelling. A mark that is accepted shows that they vectorise.
package counted

import "encoding/binary"

//lanes:compile Checksum
func checksum(b []byte) (s uint64, rest int) {
	//lanes:simd
	for len(b) >= 4 {
		s += uint64(binary.BigEndian.Uint32(b))
		b = b[4:]
	}
	return s, len(b)
}

//lanes:compile AddShorter
func addShorter(a, b []int32) int {
	//lanes:simd
	for len(a) > 0 && len(b) > 0 {
		a[0] += b[0]
		a, b = a[1:], b[1:]
	}
	return len(a) - cap(b)
}

//lanes:compile SwapPairs
func swapPairs(dst, src []uint16) {
	//lanes:simd
	for ; len(src) > 1; dst, src = dst[2:], src[2:] {
		dst[0], dst[1] = src[1], src[0]
	}
}

//lanes:compile UntilEmpty
func untilEmpty(b []byte) (n int) {
	//lanes:simd
	for len(b) != 0 {
		n += int(b[0])
		b = b[2:]
	}
	return n
}

//lanes:compile TrimSpaces
func trimSpaces(s string) int {
	//lanes:simd
	for s != "" && s[0] == ' ' {
		s = s[1:]
	}
	return len(s)
}

//lanes:compile TrimZeros
func trimZeros(b []byte) int {
	//lanes:simd
	for len(b) > 0 && b[len(b)-1] == '0' {
		b = b[:len(b)-1]
	}
	return len(b)
}

//lanes:compile Opaque
func opaque(pix []byte, x, end int) {
	//lanes:simd
	for ; x != end; x += 4 {
		pix[x+3] = 255
	}
}

//lanes:compile DownTo
func downTo(x []int32, from, end int32) {
	//lanes:simd
	for i := from; i != end; i -= 3 {
		x[i]++
	}
}

//lanes:compile EveryNth
func everyNth(x []float32, step int) int {
	if step == 0 {
		return 0
	}
	i := 0
	//lanes:simd
	for ; i < len(x); i += step {
		x[i]++
	}
	return i
}

//lanes:compile EveryNthBack
func everyNthBack(x []int64, step int) {
	//lanes:simd
	for i := len(x) - 1; i >= 0; i -= step | 1 {
		x[i]++
	}
}

//lanes:compile EitherWay
func eitherWay(x []int32, from, to int) (s int32) {
	step := 1
	if from > to {
		step = -1
	}
	//lanes:simd
	for i := from; i != to; i += step {
		s += x[i]
	}
	return s
}

//lanes:compile HugeSteps
func hugeSteps(x []int32, step int) {
	if step != 0 {
		//lanes:simd
		for i := 1; i < len(x); i += step {
			x[i]++
		}
	}
}

//lanes:compile Blocks
func blocks(x []int32, size int) (s int32) {
	//lanes:simd
	for len(x) > size {
		s += x[0]
		x = x[size:]
	}
	return s
}

//lanes:compile BreakFirst
func breakFirst(x []int32) {
	i := 0
	//lanes:simd
	for {
		if i >= len(x) {
			break
		}
		x[i] *= 3
		i++
	}
}

//lanes:compile BreakLast
func breakLast(x []int32, n int) int {
	i := 0
	//lanes:simd
	for {
		x[i] *= 3
		if i++; i >= n {
			return i
		}
	}
}

//lanes:compile Reverse
func reverse(x []int32) int {
	i, j := 0, len(x)-1
	for ; i < j; i, j = i+1, j-1 {
		x[i], x[j] = x[j], x[i]
	}
	return i - j
}

//lanes:compile Palindrome
func palindrome(b []byte) bool {
	//lanes:simd
	for i, j := 0, len(b)-1; i < j; i, j = i+1, j-1 {
		if b[i] != b[j] {
			return false
		}
	}
	return true
}

//lanes:compile WidenedCounter
func widenedCounter(x []int16, from uint8) (s int) {
	//lanes:simd
	for i := from; int(i) < len(x); i++ {
		if x[i] == 0 || i == from-1 {
			break
		}
		s += int(x[i])
	}
	return s
}

//lanes:compile Inclusive
func inclusive(x []int32, lo, hi int8) {
	for i := lo; i <= hi; i++ {
		x[i]++
	}
}

//lanes:compile UnsignedSteps
func unsignedSteps(x []int32, lo, hi uint) {
	for i := lo; i < hi; i += 2 {
		x[i]++
	}
}

//lanes:compile BothBounds
func bothBounds(a, b []int32) int {
	i := 0
	for ; i < len(a) && i < len(b); i++ {
		a[i] -= b[i]
	}
	return i
}

//lanes:compile FlagFirst
func flagFirst(x []int32, key int32) (i int) {
	found := false
	for ; !found && i < len(x); i++ {
		found = x[i] == key
	}
	return i
}

//lanes:compile MovingBound
func movingBound(x []int64, start []int64) {
	for i := start[0]; i < start[1]; i++ {
		x[i]--
	}
}

//lanes:compile Letters
func letters(s string) bool {
	//lanes:simd
	for _, r := range s {
		if (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && r < 0x80 {
			return false
		}
	}
	return true
}

//lanes:compile RuneSums
func runeSums(s string) (n, sum int) {
	//lanes:simd
	for i, r := range s {
		n++
		sum += int(r) ^ i
	}
	return n, sum
}

//lanes:compile ToRunes
func toRunes(out []rune, s string) (n int) {
	for _, r := range s {
		out[n] = r
		n++
	}
	return n
}

//lanes:compile CountLabels
func countLabels(rows []string) (n int) {
rows:
	for _, s := range rows {
		for _, r := range s {
			if r == '#' {
				continue rows
			}
			if r != ' ' {
				n++
			}
		}
	}
	return n
}

type (
	span   struct{ from, to int32 }
	filter struct{ weights []float64 }
)

//lanes:compile Weigh
func weigh(out []float64, f *filter, spans []span) {
	//lanes:simd
	for t, s := range spans {
		sum := 0.0
		for _, w := range f.weights[s.from:s.to] {
			sum += w
		}
		out[t] = sum
	}
}
