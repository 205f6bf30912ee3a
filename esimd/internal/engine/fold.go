package engine

import (
	"math"
	"unsafe"

	"github.com/lanes/lanes/internal/groupframe"
	"github.com/lanes/lanes/internal/rawmem"
)

// Number is Go's integer and float types.
type Number interface {
	~int8 | ~int16 | ~int32 | ~int64 | ~int | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uint | ~float32 | ~float64
}

// Op is a way to combine two numbers.
type Op int

// The values of Op.
const (
	Sum Op = iota
	Product
	Min
	Max
	And
	Or
	Xor
)

// BadOp is the panic of a collective whose op is unknown, or is bitwise and given floats.
func BadOp(op Op) rawmem.Error {
	if op < Sum || op > Xor {
		return rawmem.Errorf("esimd: unknown Op %d", op)
	}
	return rawmem.Errorf("esimd: And, Or and Xor need integers, not floats")
}

// IsFloat reports whether T is a float type.
func IsFloat[T Number]() bool { return T(1)/2 != 0 }

// Reduce combines the x of all of g.
func Reduce[T Number](g Group, x T, op Op) T { return fold(g, reduce[T]{}, x, op) }

// InclusiveScan combines the x of g's items up to the caller.
func InclusiveScan[T Number](g Group, x T, op Op) T { return fold(g, inclusiveScan[T]{}, x, op) }

// ExclusiveScan combines the x of g's items before the caller.
func ExclusiveScan[T Number](g Group, x T, op Op) T { return fold(g, exclusiveScan[T]{}, x, op) }

func fold[T Number](g Group, a action, x T, op Op) T {
	if op < Sum || op > Xor || op >= And && IsFloat[T]() {
		panic(BadOp(op))
	}
	return exchange(g, a, int(op), x, 0)
}

func combine[T Number](op Op, a, b T) T {
	switch op {
	case Sum:
		return a + b
	case Product:
		return T(a * b)
	case Min:
		return min(a, b)
	case Max:
		return max(a, b)
	case And:
		return T(uint64(a) & uint64(b))
	case Or:
		return T(uint64(a) | uint64(b))
	default:
		return T(uint64(a) ^ uint64(b))
	}
}

func identity[T Number](op Op) T {
	var zero T
	lowest, highest := zero, zero-1
	if IsFloat[T]() {
		lowest, highest = T(math.Inf(-1)), T(math.Inf(1))
	} else if highest < 0 {
		highest = T(uint64(1)<<(8*unsafe.Sizeof(zero)-1) - 1)
		lowest = -highest - 1
	}
	switch op {
	case Product:
		return 1
	case Min:
		return highest
	case Max:
		return lowest
	case And:
		return zero - 1
	}
	return 0
}

// A row holds a sub-group's values, or one value for each sub-group: a group has no more of those than that.
type row[T Number] [groupframe.SubGroupSize]T

// load fills the row from sub-group k of members, and returns those values with their items.
func (r *row[T]) load(members []*Item, k int) ([]T, []*Item) {
	items := members[k*len(r) : min((k+1)*len(r), len(members))]
	for l, it := range items {
		r[l] = cellOf[T](it).in
	}
	return r[:len(items)], items
}

// halve folds the upper half of a row onto the lower until one value is left.
func halve[T Number](op Op, x []T) T {
	for s := groupframe.SubGroupSize / 2; s > 0; s /= 2 {
		for l := 0; l < s && l+s < len(x); l++ {
			x[l] = combine(op, x[l], x[l+s])
		}
	}
	return x[0]
}

// scanRow scans in place by doubling distances. Going downwards, each step reads values from before that step.
func scanRow[T Number](op Op, x []T) {
	for d := 1; d < len(x); d *= 2 {
		for l := len(x) - 1; l >= d; l-- {
			x[l] = combine(op, x[l-d], x[l])
		}
	}
}

type reduce[T Number] struct{}

func (reduce[T]) name() string { return "Reduce" }

func (reduce[T]) apply(members []*Item, op int) bool {
	var values, results row[T]
	rows := ceilDiv(len(members), len(values))
	for k := range rows {
		x, _ := values.load(members, k)
		results[k] = halve(Op(op), x)
	}
	result := halve(Op(op), results[:rows])
	for _, it := range members {
		cellOf[T](it).out = result
	}
	return true
}

type inclusiveScan[T Number] struct{}

func (inclusiveScan[T]) name() string { return "InclusiveScan" }

func (inclusiveScan[T]) apply(members []*Item, op int) bool {
	var values, totals row[T]
	rows := ceilDiv(len(members), len(values))
	for k := range rows {
		x, items := values.load(members, k)
		scanRow(Op(op), x)
		for l, it := range items {
			cellOf[T](it).out = x[l]
		}
		totals[k] = x[len(x)-1]
	}
	scanRow(Op(op), totals[:rows])
	for l := len(values); l < len(members); l++ {
		c := cellOf[T](members[l])
		c.out = combine(Op(op), totals[l/len(values)-1], c.out)
	}
	return true
}

type exclusiveScan[T Number] struct{}

func (exclusiveScan[T]) name() string { return "ExclusiveScan" }

func (exclusiveScan[T]) apply(members []*Item, op int) bool {
	inclusiveScan[T]{}.apply(members, op)
	previous := identity[T](Op(op))
	for _, it := range members {
		c := cellOf[T](it)
		c.out, previous = previous, c.out
	}
	return true
}
