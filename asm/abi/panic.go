package abi

import "github.com/lanes/lanes/internal/fault"

// Fault is one of Go's own run-time panics. Compiled code supplies two numbers, a and b.
type Fault uint8

// The faults.
const (
	Index      Fault = iota // x[a] where len(x) is b
	SliceCap                // x[:a] where cap(x) is b
	SliceLen                // x[:a] where x is a string or an array of length b
	SliceOrder              // x[a:b]
	SliceArray              // a slice of length a converted to an array of length b
	Divide
	Shift
	Nil
	Slice3Cap  // x[::a] where cap(x) is b
	Slice3Len  // x[::a] where x is an array of length b
	Slice3High // x[:a:b]
	Slice3Low  // x[a:b:]
)

// Variables, so that the faults are left to run time.
var (
	zero    int
	nowhere *int
)

// Panic commits the fault in Go, so that the value and its message are the runtime's own.
//
//go:noinline
func Panic(f Fault, a, b int) { commit(f, a, b) }

// PanicUnsigned is Panic where the source's a has an unsigned type.
//
//go:noinline
func PanicUnsigned(f Fault, a, b int) { commit(f, uint(a), b) }

func commit[I int | uint](f Fault, a I, b int) {
	switch f {
	case Index:
		_ = make([]struct{}, b)[a]
	case SliceCap:
		_ = make([]struct{}, b)[:a]
	case SliceOrder:
		if b < 0 {
			commit(SliceCap, b, 0)
		}
		_ = make([]struct{}, b)[a:b]
	case Slice3Cap:
		_ = make([]struct{}, b)[:0:a]
	case Slice3High:
		_ = make([]struct{}, b)[:a:b]
	case Slice3Low:
		_ = make([]struct{}, b)[a:b:b]
	case Divide:
		_ = b / zero
	case Shift:
		_ = a << (zero - 1)
	case Nil:
		_ = *nowhere
	case SliceLen: // these three would need a string or an array of that length
		if a < 0 {
			commit(SliceCap, a, b)
		}
		PanicText("runtime error: slice bounds out of range [:%u] with length %d", int(a), b)
	case Slice3Len:
		if a < 0 {
			commit(Slice3Cap, a, b)
		}
		PanicText("runtime error: slice bounds out of range [::%u] with length %d", int(a), b)
	case SliceArray:
		PanicText("runtime error: cannot convert slice with length %d to array or pointer to array with length %d", int(a), b)
	}
	PanicText("runtime error: compiled code reported a fault that Go does not have: %d, %d", int(a), b)
}

// PanicText raises a runtime.Error with the given text, in which a and b stand for the first and second %d.
// A %u in place of the first reads a as unsigned.
func PanicText(text string, a, b int) {
	message, numbers := "", []int{a, b}
	for text != "" {
		if len(numbers) == 0 || len(text) < 2 || text[:2] != "%d" && text[:2] != "%u" {
			message, text = message+text[:1], text[1:]
			continue
		}
		if n := numbers[0]; n < 0 && text[1] == 'd' {
			message += "-" + decimal(-uint64(n))
		} else {
			message += decimal(uint64(n))
		}
		text, numbers = text[2:], numbers[1:]
	}
	panic(fault.New(message))
}

// decimal stands in for package strconv, which imports some of the packages that may hold this code.
func decimal(n uint64) string {
	digit := "0123456789"[n%10:][:1]
	if n < 10 {
		return digit
	}
	return decimal(n/10) + digit
}
