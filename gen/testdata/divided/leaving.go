// Package divided has functions that Go runs, with loops in assembly. All take bytes, among which 0xff is rare, and a record of effects.
package divided

import (
	"errors"
	"fmt"
	"slices"
	"sync"
)

type world struct {
	sync.Mutex
	log    []string
	counts map[int]int
	out    []byte
	total  int
}

func (w *world) note(args ...any) { w.log = append(w.log, fmt.Sprint(args...)) }

var errRare = errors.New("rare")

//lanes:compile Allocate
func allocate(x []byte, _ *world) []uint16 {
	out := make([]uint16, len(x))
	for i, v := range x {
		out[i] = uint16(v) * 3
	}
	return out
}

//lanes:compile Validate
func validate(x []byte, _ *world) (int, error) {
	for i, v := range x {
		if v == 0xff {
			return i, fmt.Errorf("byte %d is %#x", i, v)
		}
	}
	return len(x), nil
}

//lanes:compile StoreThenFail
func storeThenFail(x []byte, w *world) error {
	for i := 0; i < len(x); i++ {
		x[i]++
		if wrapped := x[i]; wrapped == 0 {
			w.note(i, wrapped)
			return errRare
		}
	}
	return nil
}

//lanes:compile Advance
func advance(x []byte, _ *world) (rest []byte, sum uint32, err error) {
	for len(x) >= 2 {
		pair := x[:2:2]
		if pair[1] == 0xff {
			err = fmt.Errorf("%v of %d", pair, cap(pair))
			break
		}
		sum += uint32(pair[0])
		x = x[2:]
	}
	return x, sum, err
}

//lanes:compile Trim
func trim(x []byte, _ *world) string {
	s := string(x)
	for len(s) > 0 && s[0] != 0xff {
		s = s[1:]
	}
	return s
}

//lanes:compile Rows
func rows(x []byte, w *world) (n int, err error) {
	w.Lock()
	defer w.Unlock()
	width := len(x) / 3
scan:
	for y := range 3 {
		row := x[y*width:][:width]
		for i, v := range row {
			if v == 0xff {
				if y == 1 {
					return n, fmt.Errorf("%d, %d: %d", y, i, len(row))
				}
				w.note(y, i)
				break scan
			}
			n += int(v)
		}
	}
	return n, nil
}

//lanes:compile Iterators
func iterators(x []byte, _ *world) (n int) {
	for _, row := range slices.All([][]byte{x, x[len(x)/2:]}) {
		for _, v := range slices.All(row) {
			if v == 0xff {
				n = len(fmt.Sprint(n))
				return n
			}
			n += int(v)
		}
	}
	return n
}

//lanes:compile Endless
func endless(x []byte, _ *world) error {
	i := 0
	for {
		if i >= len(x) {
			return nil
		}
		if x[i] == 0xff {
			return fmt.Errorf("at %d", i)
		}
		i++
	}
}

//lanes:compile Recover
func recovering(x []byte, w *world) (sum int, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v after %d", cause, sum)
		}
	}()
	table := make([]int32, 255)
	for i := range table {
		table[i] = int32(i * i)
	}
	for _, v := range x {
		sum += int(table[v])
	}
	return sum, nil
}

//lanes:compile PanicWithValue
func panicWithValue(x []byte, _ *world) {
	for i := range x {
		if x[i] == 0xff {
			panic(fmt.Sprint("at ", i))
		}
		x[i] ^= 1
	}
}

//lanes:compile Halves
func halves(x []byte, w *world) int {
	if len(x) > 200 {
		w.counts[len(x)]++
		return halves(x[:len(x)/2], w) + halves(x[len(x)/2:], w)
	}
	n := 0
	for _, v := range x {
		n += int(v)
	}
	return n
}

//lanes:compile Hide
func hide(x []byte, w *world) any {
	type total struct{ low, high uint32 }
	const bit = 3
	var int total
	len, fmt := len(x), byte(1)
	for i := 0; i < len; i++ {
		int.low += uint32(x[i] & fmt)
		int.high += uint32(x[i] >> bit)
	}
	return int
}

//lanes:compile Workers
func workers(x []byte, w *world) []int {
	sums := make([]int, 2)
	var group sync.WaitGroup
	for k := range sums {
		group.Go(func() {
			sum := 0
			for _, v := range x[k*len(x)/2 : (k+1)*len(x)/2] {
				sum += int(v)
			}
			sums[k] = sum
		})
	}
	group.Wait()
	return sums
}

//lanes:compile Histogram
func histogram(x []byte, w *world) map[int]int {
	var scaled [64]uint32
	for i := range min(len(x), len(scaled)) {
		scaled[i] = uint32(x[i]) * 7
	}
	for _, v := range scaled[:] {
		w.counts[int(v)]++
	}
	return w.counts
}

func sumOf(x []byte, weight func(byte) uint32) (sum uint32) {
	for _, v := range x {
		sum += weight(v)
	}
	return sum
}

//lanes:compile Calls
func calls(x []byte, w *world) (string, error) {
	if len(x) == 0 {
		return "", errRare
	}
	shift := x[0] & 3
	return fmt.Sprint(sumOf(x, func(v byte) uint32 { return uint32(v >> shift) }), slices.Max(x)), nil
}

//lanes:compile Closure
func closure(x []byte, w *world) error {
	limit := byte(len(w.log) + 200)
	clamp := func(v byte) byte { return min(v, limit) }
	for i, v := range slices.All(x) {
		if v == 0xff {
			return fmt.Errorf("at %d", i)
		}
		x[i] = clamp(v)
	}
	return nil
}

//lanes:compile Widen T=int16,float32
func widen[T int16 | int32 | float32](x []byte, _ *world) (out []T, peak T, err error) {
	out = make([]T, len(x))
	for i, v := range x {
		wide := T(v) * 2
		if v == 0xff {
			return out[:i], peak, fmt.Errorf("%v", wide)
		}
		out[i], peak = wide, max(peak, wide)
	}
	return out, peak, nil
}

//lanes:compile Unwrap
func unwrap(x []byte, w *world) error {
	for i := range x {
		x[i] ^= 1
	}
	var cause any = fmt.Errorf("wrapped: %w", errRare)
	for {
		switch c := cause.(type) {
		case interface{ Unwrap() error }:
			if len(x) == 0 {
				return c.Unwrap()
			}
			cause = c.Unwrap()
		case interface{ Error() string }:
			if len(x) > 1 {
				c = errRare
				return errors.New(c.Error())
			}
			return nil
		}
	}
}
