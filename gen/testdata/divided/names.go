package divided

import (
	"fmt"

	first "example.com/user/copy"
	second "example.com/user/wait"
)

// In this file, names hide each other. Where that leaves a loop to Go, invert's is in assembly.

func invert(x []byte) {
	for i := range x {
		x[i] = ^x[i]
	}
}

//lanes:compile RenamedImports
func renamedImports(x []byte, w *world) {
	copy(x, "a")
	for i := range x {
		if x[i]++; x[i] == 0 {
			w.note(first.One, second.Two)
		}
	}
}

//lanes:compile HiddenByInit
func hiddenByInit(x []byte, w *world) {
	n := len(x)
	size := func() byte { return byte(n) }
	for n := 0; n < len(x); n++ {
		if x[n] == 0xff {
			w.note(n)
		}
		x[n] += size()
	}
	invert(x)
}

//lanes:compile HiddenConstant
func hiddenConstant(x []byte, w *world) {
	const v = 4
	for i := range x {
		const step = v
		v := x[i]
		if v == 0xff {
			w.note(step, v)
		}
		x[i] = v + step
	}
}

var mask byte = 0x55

func masked(v byte) byte { return v & mask }

//lanes:compile HiddenByTypes
func hiddenByTypes(x []byte, w *world) string {
	invert(x)
	type Halves bool
	w.note(halves(x, w))
	{
		type mask bool
		for i := range x {
			x[i] = masked(x[i])
		}
	}
	type int int8
	for i := range x {
		x[i] += byte(i)
	}
	return fmt.Sprintf("%T %T", Halves(true), int(0))
}

//lanes:compile HiddenParameter T=int16
func hiddenParameter[T any](x []byte, w *world) {
	invert(x)
	for T := range x {
		x[T]++
		if T := x[T:]; len(T) == 40 {
			w.note(len(T))
			for i := range T {
				T[i]++
			}
		}
	}
}

type summer struct{ bias int }

//lanes:compile Sum
func (s summer) sum(x []byte) int {
	for _, v := range x {
		s.bias += int(v)
	}
	return s.bias
}

type shadowing struct {
	summer
	Sum func([]byte) int
}

//lanes:compile Promoted
func promoted(x []byte, w *world) {
	w.note(struct{ summer }{}.sum(x), shadowing{}.sum(x))
	invert(x)
}
