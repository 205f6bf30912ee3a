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
	for i := range args {
		args[i] = fmt.Sprint("p", i)
		if i >= len(v.Args) || !isMoved(v.Args[i]) {
			continue
		}
		// As in Go, a pointer stays where it is if nothing is left, since past its object it would keep the next one alive.
		words := 3
		if v.Args[i].OfString {
			words = 2
		}
		f.line("var moved%d int\ndefer func() {\nif moved%[1]d != 0 {", i)
		f.line("if header := (*[%d]int)(%s.Add(p%d, %d)); header[%d] != 0 {", words, f.unsafe(), i, v.Args[i].Offset, words-1)
		f.line("header[0] += moved%d\n}\n}\n}()", i)
		args[i] = f.pointer(fmt.Sprint("&moved", i))
	}
	if len(v.Func.Body.Out) > 0 {
		f.body.WriteString("return ")
	}
	f.line("%s(%s)\n}\n", v.Link.Symbol, strings.Join(args, ", "))
}
