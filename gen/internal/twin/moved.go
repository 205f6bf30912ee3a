package twin

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/front"
)

// Assembly that reslices a header in the caller's memory stores only its length and capacity, and counts the bytes that it
// has cut from the front. It is called through a function that then moves the pointer by those, also after a panic.
//
// The pointer is moved as a number. It stays within its object, so the collector finds that through either value and
// needs no write barrier; and escape analysis sees no flow, as it sees none in r.buf = r.buf[n:].

func isMoved(arg front.Arg) bool { return arg.Part == front.Moved }

// entry names what a twin calls.
func (v *Variant) entry() string {
	if v.isParallel() {
		return v.Link.Symbol + "_parallel"
	}
	if slices.ContainsFunc(v.Args, isMoved) {
		return v.Link.Symbol + "_reslicing"
	}
	return v.Link.Symbol
}

// mover writes that function, if v needs one. For each Moved argument it takes the owner of the header.
func (f *file) mover(v *Variant, pointer string) {
	if v.entry() == v.Link.Symbol {
		return
	}
	f.line("func %s%s {", v.entry(), v.stubSignature(pointer))
	args := make([]string, len(v.Args)+v.Code.Roots)
	var moved []int
	for i := range args {
		args[i] = fmt.Sprint("p", i)
		if i < len(v.Args) && isMoved(v.Args[i]) {
			f.line("var moved%d int", i)
			args[i], moved = f.pointer(fmt.Sprint("&moved", i)), append(moved, i)
		}
	}
	f.line("defer func() {")
	for k, i := range moved {
		f.move(v, i, moved[k+1:])
	}
	f.line("}()")
	if len(v.Func.Body.Out) > 0 {
		f.body.WriteString("return ")
	}
	f.line("%s(%s)\n}\n", v.Link.Symbol, strings.Join(args, ", "))
}

// move writes what moves the header of argument i. The later ones that turn out to be the same header join in that one
// store: one may undo another's move, so a part of their sum could take the pointer out of its object.
func (f *file) move(v *Variant, i int, later []int) {
	address := func(i int) string { return fmt.Sprintf("%s.Add(p%d, %d)", f.unsafe(), i, v.Args[i].Offset) }
	f.line("if moved%d != 0 {", i)
	for _, j := range later {
		if v.Args[j].Owner() != v.Args[i].Owner() {
			f.line("if moved%d != 0 && %s == %s {\nmoved%d, moved%[1]d = moved%[4]d+moved%[1]d, 0\n}", j, address(j), address(i), i)
		}
	}
	// As in Go, a pointer stays where it is if nothing is left, since past its object it would keep the next one alive.
	words := 3
	if v.Args[i].OfString {
		words = 2
	}
	f.line("if header := (*[%d]int)(%s); header[%d] != 0 {\nheader[0] += moved%d\n}\n}", words, address(i), words-1, i)
}
