// Package refused holds what does not compile. In each exported function, or in what it calls,
// the line that is refused ends with a comment that quotes part of the message.
package refused

import (
	"fmt"
	"math"
	"strings"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/lanes/lanes/esimd"
	"github.com/lanes/lanes/privmem"
	"github.com/lanes/lanes/simd"
)

var (
	counts map[int]int
	events chan int
)

func Make(n int) int       { return len(make([]int, n)) }         // make allocates
func Append(x []int) int   { return len(append(x, 1)) }           // append allocates
func New() int             { return *new(int) }                   // new allocates
func Map(i int) int        { return counts[i] }                   // maps need the runtime
func Receive() int         { return <-events }                    // channels need the runtime
func Send()                { events <- 1 }                        // channels do not compile
func Interface(x int) bool { var y any = x; return y == nil }     // an interface hides its type
func Go()                  { go Send() }                          // a go statement
func Defer()               { defer Send() }                       // defer does not compile
func Join(s string) int    { return len(s + "x") }                // joining strings allocates
func Bytes(s string) byte  { return []byte(s)[0] }                // converting string to []byte allocates
func Panic(i int)          { panic(i) }                           // only with a constant
func Exp(x float64) bool   { return math.Exp(x) > 1 }             // call vmath.Exp, or add fast
func Gamma(x float64) bool { return math.Gamma(x) > 1 }           // call it outside
func Assembly(p *int32)    { atomic.AddInt32(p, 1) }              // esimd.AtomicAdd
func Print(x int)          { fmt.Println(x) }                     // print in the caller
func Clock()               { time.Sleep(1) }                      // has no Go body
func Library(s string) int { return len(strings.ToUpper(s)) }     // cannot inline strings.ToUpper
func Unsafe(p *int) int8   { return *(*int8)(unsafe.Pointer(p)) } // unsafe.Pointer does not compile
func Recursion(n int) int  { return Recursion(n - 1) }            // recursion does not compile
func Huge(i int) int8      { var x [1 << 21]int8; return x[i] }   // over the limit

func StoresPointer(x [][]int)    { x[0] = x[1] }    // every store of a pointer
func CopiesStrings(x []string)   { copy(x, x) }     // every store of a pointer
func ReturnsSlice(x []int) []int { return x }       // a twin cannot return a []int
func ReturnsError() error        { return nil }     // return a bool or a status number
func TakesMask(m simd.Mask) bool { return m.Any() } // a twin cannot take a simd.Mask
func LoadsMask(m []simd.Mask)    { _ = m[0].Any() } // cannot be read from memory

func Lanes(v simd.F32x8, w simd.F32x4) { v.IfElse(w.Less(w), v) }                                             // lane counts disagree: 8 and 4
func OddPairs(v simd.X1[uint64])       { simd.CarrylessMultiplyEven(v, v) }                                   // lane counts disagree: 1 lanes do not make pairs
func FewMatrices(v simd.U8x32)         { simd.GaloisFieldAffineTransform(v, simd.U64x2{}, 0) }                // lane counts disagree: 32 bytes are not 8 for each of 2 matrices
func DerivedLanes(v simd.F32x8)        { v.Masked(simd.MaskOf(3)) }                                           // lane counts disagree: 8 and 3
func MatrixShape(v simd.F32x8)         { simd.MatMulAdd(v, v, v, 2) }                                         // lane counts disagree: 8, 8 and 8 are not
func BlockShape(s []int8)              { simd.BlockStore2D[simd.I8x8](s, simd.Surface{}, 0, 0, simd.I8x4{}) } // a block of 4 lanes is not made of rows of 8
func MaskWidth(n int) int              { return simd.FirstN(1, n).Count() }                                   // needs a constant number of lanes
func OwnArena(a *privmem.Arena)        { privmem.Alloc[int](a, 1, 0) }                                        // only a work-item's own arena
func LatePlace(_ int, it esimd.Item)   { it.Barrier() }                                                       // make esimd.Item the first parameter
func KernelResult(esimd.Item) int      { return 0 }                                                           // has no results
func LocalPointers(it esimd.Item)      { esimd.Local[*int](it) }                                              // cannot hold a *int
func FloatXor(it esimd.Item)           { esimd.Reduce(it.Group(), 1.5, esimd.Xor) }                           // need integers

func UnevenLocal(it esimd.Item) { esimd.LocalSlice[int](it, it.LocalID().X) } // the same length

func ConditionalLocal(it esimd.Item, c bool) {
	if c {
		esimd.Local[int](it) // outside any branch or loop
	}
}

func Goto() {
again:
	goto again // goto does not compile
}

func InCallee(n int) int { return grow(n) }

func grow(n int) int { return cap(make([]byte, n)) } // make allocates

func Escapes(n int) int {
	p := &n
	for i := range n {
		x := i // outlives its block
		if i%2 == 0 {
			p = &x
		}
	}
	return *p
}

func EscapingCounter(n int) int {
	p := &n
	for i := 0; i < 3; i++ { // outlives its block
		n += *p
		p = &i
	}
	return n
}

func StrayMark(x []int) {
	/* above a for loop */ //lanes:simd
	x[0]++
}

func Explodes() int { return fan() }

func fan() int  { return fan1() + fan1() + fan1() + fan1() + fan1() + fan1() + fan1() + fan1() }
func fan1() int { return fan2() + fan2() + fan2() + fan2() + fan2() + fan2() + fan2() + fan2() }
func fan2() int { return fan3() + fan3() + fan3() + fan3() + fan3() + fan3() + fan3() + fan3() } // too much to inline
func fan3() int { return fan4() + fan4() + fan4() + fan4() + fan4() + fan4() + fan4() + fan4() } // too much to inline
func fan4() int { return one() + one() + one() + one() + one() + one() + one() + one() }         // too much to inline
func one() int  { return 1 }

var hook func()

func TakesFunction(f func())  { f() }               // known at generation
func CallsVariable()          { hook() }            // known at generation
func StoresFunction()         { hook = Send }       // every store of a pointer
func CallsNil()               { var f func(); f() } // always nil
func ReturnsFunction() func() { return Send }       // a twin cannot return a func()

func CallsField(p *struct{ f func() }) {
	s := *p
	s.f() // known at generation
}

func ChoosesFunction(x float64) float64 {
	f := math.Floor
	if x < 0 {
		f = math.Ceil
	}
	return f(x) // known at generation
}

func RecursiveLiteral(n int) {
	var f func()
	f = func() { f() } // recursion does not compile
	f()
}

func RecursesThroughLiteral() { func() { RecursesThroughLiteral() }() } // recursion does not compile

func OutlivingLiteral(x []int) int { return firstPositive(x)() }

func firstPositive(x []int) func() int {
	for i := 0; ; i++ {
		if v := x[i]; v > 0 {
			return func() int { return v } // outlives the block
		}
	}
}

type cursor struct {
	rest, other []byte
	inner       *cursor
}

func TakesOtherSlice(c *cursor)    { c.rest = c.other[1:] }            // every store of a pointer
func DropsSlice(c *cursor)         { c.rest = nil }                    // every store of a pointer
func ReslicesFarAway(c *cursor)    { c.inner.rest = c.inner.rest[1:] } // every store of a pointer
func ReslicesAnother(c, d *cursor) { c.rest = d.rest[1:] }             // every store of a pointer

func MayTakeOtherSlice(c *cursor, n int) {
	rest := c.rest
	for range n {
		rest = c.other
	}
	c.rest = rest // every store of a pointer
}

func ChangesWhatItCopied(b []byte) int { return strings.Index(string(b), changing(b)) } // converting []byte to string allocates

func changing(b []byte) string {
	b[0]++
	return "a"
}

func StepsByLiteral(n int) {
	var step func() int
	for i := 0; i < n; i += step() { // outlives the block
		step = func() int { i++; return 1 }
	}
}
