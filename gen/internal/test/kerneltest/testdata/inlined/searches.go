package inlined

import (
	"bytes"
	"slices"
	"strings"
)

//lanes:compile Lines
func lines(text []byte) (count, longest int) {
	for {
		end := bytes.IndexByte(text, '\n')
		if end < 0 {
			return count, longest
		}
		count, longest, text = count+1, max(longest, end-bytes.LastIndexByte(text[:end], ' ')), text[end+1:]
	}
}

//lanes:compile Orders
func orders(out []int, a, b []byte) {
	for i := range out {
		out[i] = 2 * bytes.Compare(a[min(i, len(a)):], b[min(i, len(b)):])
		if bytes.Equal(a[:min(i, len(a))], b[:min(i, len(b))]) {
			out[i]++
		}
	}
}

//lanes:compile Occurrences
func occurrences(text, sep string) (places, count int) {
	for i := range len(sep) {
		places = 31*places + strings.Index(text, sep[i:])
		count += strings.Count(text, sep[:i])
	}
	return places, count
}

//lanes:compile Headers
func headers(text []byte) (kinds int) {
	for len(text) > 0 {
		var line []byte
		line, text, _ = bytes.Cut(text, newline)
		switch {
		case bytes.HasPrefix(line, []byte("ab")):
			kinds++
		case strings.HasSuffix(string(line), "abba"):
			kinds += 1 << 8
		case bytes.Contains(line, []byte("bbb")):
			kinds += 1 << 16
		case string(line) < "ba":
			kinds += bytes.Count(line, []byte{'a'}) << 24
		}
	}
	return kinds
}

var newline = []byte("\n")

//lanes:compile Keywords
func keywords(kinds []uint8, text []byte) {
	//lanes:simd
	for i := range kinds {
		switch string(text[i:min(i+5, len(text))]) {
		case "abbab", "aaaaa":
			kinds[i] = 1
		case "ab":
			kinds[i] = 2
		}
	}
}

//lanes:compile Records
func records(out []int, text []byte, key string) {
	//lanes:simd
	for i := range out {
		record := text[20*i:][:20]
		out[i] = bytes.IndexByte(record, 'c') + 32*strings.Compare(string(record), key)
	}
}

//lanes:compile Runes
func runes(text string, from rune) (places int) {
	for _, r := range [...]rune{from, 'a', 'é', '€', 0xfffd} {
		places = 131*places + strings.IndexRune(text, r)
	}
	for i := range 7 {
		places = 131*places + strings.IndexAny(text, "€xyzuvw\n"[i:])
	}
	return places
}

//lanes:compile Generic
func generic(rows [][]int16, like []int16) (n int) {
	for _, row := range rows {
		if slices.Equal(row, like) || slices.Contains(row, 3) {
			n += slices.Index(row, slices.Max(row)) + int(slices.Min(row)) + slices.Compare(row, like)
		}
	}
	return n
}
