package divided

import "fmt"

// Nothing in the functions of this file gains,
// and the test of that knows their lines.

//lanes:compile Count
func count(x []byte, counts map[byte]int) {
	for _, v := range x {
		counts[v]++
	}
}

//lanes:compile Hash
func hash(x []byte, _ *world) (h uint32) {
	for _, v := range x {
		h = h*31 ^ uint32(v)
	}
	return h
}

//lanes:compile Rescue
func rescue(err *error) {
	*err = fmt.Errorf("%v", recover())
}

// Go cannot start this statement again, since it has stored something by the time that it calls out.
//
//lanes:compile StoreFirst
func storeFirst(x []byte, w *world) {
	bump := func(i int) {
		x[i]++
		if x[i] == 0 {
			w.note(i)
		}
	}
	for i := range x {
		bump(i)
	}
}
