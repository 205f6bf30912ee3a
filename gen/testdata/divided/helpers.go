package divided

import (
	"fmt"
	"unicode/utf8"
)

func digit(c byte) (uint32, error) {
	if c == 0xff {
		return 0, fmt.Errorf("%#x is no digit", c)
	}
	return uint32(c & 15), nil
}

func doubled(c byte) (v uint32, err error) {
	if v, err = digit(c); err != nil {
		return 0, fmt.Errorf("doubled: %w", err)
	}
	return 2 * v, nil
}

//lanes:compile HelperFails
func helperFails(x []byte, _ *world) (uint32, error) {
	var sum uint32
	for i, c := range x {
		x[i]++
		v, err := doubled(c)
		if err != nil {
			return sum, fmt.Errorf("at %d: %w", i, err)
		}
		sum += v
	}
	return sum, nil
}

type grid struct {
	cells []byte
	limit byte
}

func (g *grid) at(i int) byte {
	if g.cells[i] > g.limit {
		panic(errRare)
	}
	return g.cells[i]
}

//lanes:compile HelperPanics
func helperPanics(x []byte, _ *world) {
	g := &grid{x, 0xfe}
	for i := 0; i < len(x); i++ {
		x[i] = g.at(i) >> 1
	}
}

func (w *world) put(x []byte, i int, c byte) {
	if c == 0xff {
		w.note("before", i)
	}
	x[i] = c + 3
}

//lanes:compile HelperCallsOut
func helperCallsOut(x []byte, w *world) {
	for i, c := range x {
		w.put(x, i, c)
	}
}

//lanes:compile Decode
func decode(x []byte, _ *world) (sum rune) {
	for i := range x {
		r, _ := utf8.DecodeRune(x[i:])
		sum += r
	}
	return sum
}
