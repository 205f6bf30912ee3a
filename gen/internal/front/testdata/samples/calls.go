package samples

import (
	"encoding/binary"
	"math"
	bitops "math/bits"
	"slices"
	. "unicode/utf8"
	"unsafe"

	"github.com/lanes/lanes/asm"
	"github.com/lanes/lanes/simd/vmath"
)

// Calls lists the samples of inlining and intrinsics.
var Calls = []any{
	pointerReceivers, swapThroughPointers, generics, variadics, callOrder, exactMath, inlinedMath, bitTricks, wideMath,
	byteOrders, elementary, library, returnsPointer,
}

type rng struct{ state uint32 }

func (r *rng) next() uint32 {
	r.state = r.state*1664525 + 1013904223
	return r.state
}

func pointerReceivers(out []uint32, seed uint32) uint32 {
	r := &rng{seed}
	for i := range out {
		if out[i] > 3 {
			out[i] = r.next() ^ r.next()>>3
		}
	}
	return r.state
}

func swap[T any](a, b *T) { *a, *b = *b, *a }

func swapThroughPointers(a, b int, n uint8) int {
	for range n {
		swap(&a, &b)
		a++
	}
	return a - b
}

type number interface{ ~int16 | ~float32 | ~uint64 }

type stack[T any] struct {
	items [4]T
	n     int
}

type pile[T any] = stack[T]

func (s *stack[E]) push(x E) { s.items[s.n] = x; s.n++ }

type getter interface{ get() int }

func viaConstraint[G getter](g G) int { return g.get() }

func viaPointer[T any, P interface {
	*T
	inc()
}](x T) T {
	P(&x).inc()
	return x
}

func total[S ~[]T, T number](x S) T {
	type pair struct{ sum, last T }
	var s pile[pair]
	p := pair{sum: 1}
	for _, v := range x[:3] {
		p = pair{p.sum + v/2, v}
		s.push(p)
	}
	return s.items[2].sum + T(unsafe.Sizeof(p)) + T(3)
}

func generics(a []int16, b []float32, m middle) (int16, float32, int) {
	return total(a), total[[]float32](b), viaConstraint(m) + viaConstraint(&m) + viaPointer(m.inner).n
}

func weigh(scale int, xs ...int) (h int) {
	for _, x := range xs {
		h = h*scale + x
	}
	return h + len(xs)
}

func variadics(x []int, a int) int {
	return weigh(2) + weigh(3, a, 4) + weigh(5, x...) + weigh(divMod(a, 3))
}

func advance(p *int) int { *p++; return *p }

func callOrder(x []int, i int) (int, int) {
	i &= 7
	x[advance(&i)] = advance(&i)
	x[advance(&i)] += advance(&i) - advance(&i)*2
	return advance(&i), advance(&i)
}

func exactMath(x, y float64, sign int) ([12]float64, [3]bool) {
	return [...]float64{
		math.Sqrt(x), math.Abs(x), math.Floor(x), math.Ceil(x), math.Trunc(x), math.RoundToEven(x), math.Round(x),
		math.FMA(x, y, x), math.Min(x, y), math.Max(x, y), math.Copysign(math.Inf(sign), y), math.Float64frombits(math.Float64bits(x) ^ 1<<63),
	}, [...]bool{math.IsNaN(x), math.IsInf(x, sign), math.Signbit(y)}
}

func inlinedMath(x, y float64, n int8) (float64, float64, float64, float64) {
	whole, part := math.Modf(x)
	return math.Mod(x, y), math.Ldexp(y, int(n)), whole - part, math.Dim(x, y)
}

func bitTricks(a uint8, b uint16, c uint32, d uint64, k int) ([5]int, uint8, uint16, uint32, uint64) {
	return [...]int{bitops.LeadingZeros8(a), bitops.TrailingZeros16(b), bitops.OnesCount32(c), bitops.Len64(d), bitops.Len(uint(c))},
		bitops.RotateLeft8(a, k), bitops.Reverse16(b), bitops.ReverseBytes32(c), bitops.RotateLeft64(d, -k)
}

func wideMath(a, b, c uint64) (uint64, uint64, uint64) {
	hi, lo := bitops.Mul64(a, b)
	sum, carry := bitops.Add64(hi, lo, c&1)
	q, r := bitops.Div64(carry, sum, c)
	return hi, q, r
}

func byteOrders(b []byte, x uint64) uint64 {
	binary.BigEndian.PutUint32(b[1:], uint32(x))
	binary.LittleEndian.PutUint64(b[3:], x)
	return binary.BigEndian.Uint64(b) + uint64(binary.NativeEndian.Uint16(b[9:]))
}

func elementary(x float32, y float64) (float32, float32, float64, float64) {
	return vmath.Exp(x), vmath.Sin(x), vmath.Log(y), vmath.Pow(y, float64(x))
}

func library(x []int32, r rune) (int, int, bool) {
	slices.Reverse(x)
	var buf [4]byte
	return slices.Index(x, 3), EncodeRune(buf[:], r) + int(buf[1]), slices.Contains(x, 7)
}

func fresh(seed uint32) *rng { r := rng{seed}; return &r }

func returnsPointer(seed uint32) uint32 {
	a, b := fresh(seed), fresh(2)
	a.next()
	return a.next() - b.next()
}

func fastExp(x float32) float32 { return float32(math.Exp(-float64(x))) }

func widthOfISA() int {
	switch asm.Active() {
	case asm.AVX512:
		return 16
	case asm.AVX2:
		return 8
	}
	return 4
}
