package loop

import (
	"unsafe"

	"github.com/lanes/lanes/internal/bulk"
	"github.com/lanes/lanes/simd/vmath"
)

// Op is an operation that every kind has.
type Op uint8

// The operations of Apply. Those from And on work on the lanes' bits.
const (
	Add Op = iota
	Sub
	Mul
	Div
	Min
	Max
	Neg
	Abs
	MulAdd // v*b + c
	Iota   // b and c point to one value each: the base and the step
	And
	Or
	Xor
	AndNot
	Not
)

// Apply sets each lane of v to op of itself and the same lanes of b and c.
// An operand that op does not read may be nil.
func Apply(op Op, v Span, b, c unsafe.Pointer) {
	if op >= And {
		v.Kind = bitsKind[v.Kind]
	}
	switch v.Kind {
	case Int8:
		applyInteger(op, lanes[int8](v), b, c)
	case Int16:
		applyInteger(op, lanes[int16](v), b, c)
	case Int32:
		applyInteger(op, lanes[int32](v), b, c)
	case Int64:
		applyInteger(op, lanes[int64](v), b, c)
	case Uint8:
		applyInteger(op, lanes[uint8](v), b, c)
	case Uint16:
		applyInteger(op, lanes[uint16](v), b, c)
	case Uint32:
		applyInteger(op, lanes[uint32](v), b, c)
	case Uint64:
		applyInteger(op, lanes[uint64](v), b, c)
	case Float32:
		applyFloat(op, lanes[float32](v), b, c)
	case Float64:
		applyFloat(op, lanes[float64](v), b, c)
	default:
		applySmall(op, v, b, c)
	}
}

// Fold leaves in lane 0 the reduction of v by op, folding the upper half onto the lower.
func Fold(op Op, v Span) {
	for n := v.Len; n > 1; {
		half := (n + 1) / 2
		Apply(op, v.slice(0, n-half), v.slice(half, n-half).Data, nil)
		n = half
	}
}

func like[T any](v []T, p unsafe.Pointer) []T { return unsafe.Slice((*T)(p), len(v)) }

func applyInteger[T Integer](op Op, v []T, b, c unsafe.Pointer) {
	switch op {
	case Abs:
		for i, x := range v {
			v[i] = max(x, 0) - min(x, 0)
		}
	case MulAdd:
		arithmetic(Mul, v, like(v, b))
		arithmetic(Add, v, like(v, c))
	case Not:
		for i, x := range v {
			v[i] = ^x
		}
	case And, Or, Xor, AndNot:
		bitwise(op, v, like(v, b))
	default:
		applyNumber(op, v, b, c)
	}
}

func applyFloat[T Float](op Op, v []T, b, c unsafe.Pointer) {
	switch op {
	case Abs:
		if len(v) >= manyCheapLanes {
			bulk.Abs(v, v)
			return
		}
		for i, x := range v {
			v[i] = vmath.Abs(x)
		}
	case MulAdd:
		factor, term := like(v, b), like(v, c)
		for i, x := range v {
			v[i] = vmath.FMA(x, factor[i], term[i])
		}
	default:
		applyNumber(op, v, b, c)
	}
}

func applyNumber[T Number](op Op, v []T, b, c unsafe.Pointer) {
	switch op {
	case Neg:
		for i, x := range v {
			v[i] = -x
		}
	case Iota:
		base, step := *(*T)(b), *(*T)(c)
		for i := range v {
			v[i] = base + T(T(i)*step)
		}
	default:
		arithmetic(op, v, like(v, b))
	}
}

func arithmetic[T Number](op Op, v, w []T) {
	v = v[:len(w)]
	if len(v) >= manyCheapLanes && arithmeticInBulk(op, v, w) {
		return
	}
	switch op {
	case Add:
		for i, y := range w {
			v[i] += y
		}
	case Sub:
		for i, y := range w {
			v[i] -= y
		}
	case Mul:
		for i, y := range w {
			v[i] = T(v[i] * y)
		}
	case Div:
		for i, y := range w {
			v[i] /= y
		}
	case Min:
		for i, y := range w {
			v[i] = min(v[i], y)
		}
	case Max:
		for i, y := range w {
			v[i] = max(v[i], y)
		}
	}
}

func bitwise[T Integer](op Op, v, w []T) {
	v = v[:len(w)]
	switch op {
	case And:
		for i, y := range w {
			v[i] &= y
		}
	case Or:
		for i, y := range w {
			v[i] |= y
		}
	case Xor:
		for i, y := range w {
			v[i] ^= y
		}
	case AndNot:
		for i, y := range w {
			v[i] &^= y
		}
	}
}

// PrefixSum adds to each lane the one d below it, for d = 1, 2, 4 and so on.
func PrefixSum[T Number](v []T) {
	for d := 1; d < len(v); d *= 2 {
		for i := len(v) - 1; i >= d; i-- {
			v[i] += v[i-d]
		}
	}
}

// Map sets each lane to f of itself.
func Map[T any](v []T, f func(T) T) {
	for i, x := range v {
		v[i] = f(x)
	}
}

// Map2 sets each lane to f of itself and the same lane of w.
func Map2[T any](v, w []T, f func(T, T) T) {
	for i, y := range w {
		v[i] = f(v[i], y)
	}
}
