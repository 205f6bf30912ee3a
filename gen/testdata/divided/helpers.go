package divided

import (
	"fmt"
	"strings"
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

func validByte(c byte) error {
	if c == 0xff {
		return errRare
	}
	return nil
}

//lanes:compile AssignError
func assignError(x []byte, w *world) (err error) {
	if len(x)%2 == 1 {
		err = fmt.Errorf("replaced by the first iteration")
	}
	for i := range x {
		if err = validByte(x[i]); err != nil {
			return err
		}
		x[i]++
	}
	return err
}

func neverFails(byte) error { return nil }

// The variable is known to be nil only in the assignment that may give up, and not in those that are lowered after it.
//
//lanes:compile ClearError
func clearError(x []byte, w *world) (err error) {
	err = errRare
	for i := 0; i < len(x); i, err = i+1, nil {
		if x[i] > 200 {
			err = validByte(x[i])
		}
	}
	w.note(err)
	err = errRare
	for _, c := range x {
		if c > 200 {
			err = validByte(c)
		} else if err = neverFails(c); c > 3 {
			w.total++
		}
	}
	for i := range x {
		x[i]++
	}
	return err
}

//lanes:compile FirstError
func firstError(x []byte, w *world) (first error) {
	var trace func(...any)
	if len(x) == 100 {
		trace = w.note
	}
	for i, c := range x {
		if trace != nil {
			trace(i)
		}
		if c == 0xff && first == nil && w.counts != nil {
			first = fmt.Errorf("at %d", i)
		}
		x[i] = min(c, 99)
	}
	return first
}

//lanes:compile AskRarely
func askRarely(x []byte, w *world) (n int) {
	ask := func(i int) bool { w.note(i); return len(w.log)%2 == 0 }
	for i, c := range x {
		if !(c == 0xff && ask(i)) && x[i] > 9 || c == 0 && i > 999 && ask(-i) {
			n += int(c)
		}
	}
	return n
}

//lanes:compile Build
func build(x []byte, _ *world) string {
	var b strings.Builder
	if len(x)%2 == 0 {
		b.Grow(len(x))
	}
	for _, c := range x {
		if c != ' ' {
			b.WriteByte(c ^ 1)
		}
	}
	return b.String()
}

//lanes:compile CountRunes
func countRunes(x []byte, _ *world) (n int) {
	for i := 0; i < len(x); n++ {
		if x[i] < utf8.RuneSelf {
			i++
			continue
		}
		_, size := utf8.DecodeRune(x[i:])
		i += size
	}
	return n
}
