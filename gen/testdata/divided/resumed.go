package divided

import (
	"fmt"
	. "strconv"
)

//lanes:compile CallOut
func callOut(x []byte, w *world) (sum int) {
	for i, v := range x {
		x[i] = v ^ 0x20
		if v == 0xff {
			w.note(i, sum, Itoa(int(x[i])))
			sum = sum & 0xfff
		}
		sum += int(v)
	}
	return sum
}

//lanes:compile Filter
func filter(x []byte, _ *world) []byte {
	var kept []byte
	for _, v := range x {
		if v > 100 {
			kept = append(kept, v)
		}
	}
	return kept
}

//lanes:compile FilterInPlace
func filterInPlace(x []byte, _ *world) []byte {
	kept := x[:0]
	for _, v := range x {
		if v&1 == 0 {
			kept = append(kept, v)
		}
	}
	return kept
}

//lanes:compile Positions
func positions(x []byte, _ *world) (at []int) {
	for i := 0; i < len(x); i++ {
		if x[i] == 0xff {
			at = append(at, i)
		}
	}
	return at
}

//lanes:compile Escape
func escape(x []byte, _ *world) []byte {
	out := make([]byte, 0, len(x))
	for i := range len(x) {
		switch v := x[i]; v {
		case 0xff:
			out = fmt.Appendf(out, "<%d>", i)
			if i%2 == 0 {
				break
			}
			out = append(out, "odd"...)
		default:
			out = append(out, v+1)
		}
	}
	return out
}

//lanes:compile Runes
func runes(x []byte, w *world) (letters int) {
	for i, r := range string(x) + "é" {
		if r >= 0x80 {
			w.note(i, r)
			continue
		}
		if r >= 'a' {
			letters++
		}
	}
	return letters
}

//lanes:compile Skip
func skip(x []byte, w *world) (err error) {
	i, sum := 0, uint32(0)
next:
	for ; i+1 < len(x); i += 2 {
		const bias = 5
		v := uint32(x[i]) + bias
		if x[i+1] == 0xff {
			w.counts[i] = int(v) + bias
			if len(w.counts) > 40 {
				err = errRare
				break next
			}
			i += 2
			continue next
		}
		sum += v
	}
	w.note(i, sum)
	return err
}

type source interface{ bytes() []byte }

type held []byte

func (h held) bytes() []byte { return h }

//lanes:compile FromInterface
func fromInterface(x []byte, w *world) {
	var s source = held(x)
	for _, v := range s.bytes() {
		w.total += int(v)
	}
}

//lanes:compile AppendToField
func appendToField(x []byte, w *world) {
	for _, v := range x {
		if v&3 != 0 {
			w.out = append(w.out, v)
		}
	}
}

//lanes:compile AppendTwice
func appendTwice(x []byte, w *world) {
	same := &w.out
	w.out = make([]byte, 0, len(x))
	for _, v := range x {
		w.out = append(w.out, v)
		if v == 0xff {
			*same = append(*same, 1, 2)
		}
	}
	for i := range w.out {
		w.out[i]++
	}
}

//lanes:compile AppendInTuple
func appendInTuple(x []byte, w *world) (out []byte, last byte) {
	for _, v := range x {
		if v&3 != 0 {
			out, last = append(out, v), v
		}
	}
	return out, last
}

//lanes:compile AppendLarge
func appendLarge(x []byte, w *world) {
	rows := make([][200]byte, 2*len(x)+2)
	for i := range rows {
		rows[i][3] = byte(i)
	}
	swapped := rows[:0]
	for range x {
		swapped = append(swapped, rows[len(swapped)+1], rows[len(swapped)])
	}
	for i := range x {
		x[i] += swapped[i][3]
	}
	for i := range x {
		x[i]++
	}
}

//lanes:compile AppendToCaptured
func appendToCaptured(x []byte, w *world) (kept []uint16) {
	defer func() { w.note(recover(), len(kept)) }()
	var none *world
	for i, v := range x {
		if v > 60 {
			kept = append(kept, uint16(v))
		}
		if v == 0xff && i > 500 {
			none.out = append(none.out, v)
		}
	}
	for i := range kept {
		kept[i] *= 3
	}
	return kept
}
