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
