package pitfalls

import (
	"math"
	"slices"
	"testing"

	"github.com/lanes/lanes/asm"
	. "github.com/lanes/lanes/gen/internal/test/difftest"
)

// hardFloats returns the numbers around each integer type's ends, and far beyond them. Each comes first among
// others of its sort and then alone among small ones, since a vector of small numbers can take a shorter way.
func hardFloats[F float]() []F {
	magnitudes := []float64{0, 0.5, 1, 3.5, 300, 5e9, 2e19, 1e30, math.MaxFloat64, math.Inf(1), math.NaN()}
	for _, bits := range []int{7, 8, 15, 16, 24, 31, 32, 50, 51, 52, 53, 63, 64, 65} {
		end := math.Ldexp(1, bits)
		magnitudes = append(magnitudes, end, end-1, end-0.5, end+0.5, end+1, end*1.5,
			end*(1-0x1p-24), end*(1+0x1p-23), end*(1-0x1p-53), end*(1+0x1p-52))
	}
	var all []F
	for _, x := range magnitudes {
		all = append(all, F(x), F(-x))
	}
	for _, x := range slices.Clone(all) {
		all = append(append(all, x), slices.Repeat([]F{-2.5}, 64)...)
	}
	return all
}

func convertsAlike[T comparable, F float](t *testing.T, twin, source func([]T, []F)) {
	t.Helper()
	x := hardFloats[F]()
	got, want := make([]T, len(x)), make([]T, len(x))
	source(want, x)
	for _, isa := range asm.Available() {
		restore, _ := asm.Use(isa)
		twin(got, x)
		restore()
		for i := range x {
			if got[i] != want[i] {
				t.Errorf("%s: the %T %g gives the %T %v, want %v", isa, x[i], x[i], got[i], got[i], want[i])
				break
			}
		}
	}
}

func TestToUint(t *testing.T) {
	convertsAlike(t, ToUint, toUint)
	Check(t, ToUint, toUint)
}

func testToInteger[I integer](t *testing.T) {
	convertsAlike(t, ToInteger[I, float32], toInteger[I, float32])
	convertsAlike(t, ToInteger[I, float64], toInteger[I, float64])
}

func TestToInteger(t *testing.T) {
	testToInteger[int8](t)
	testToInteger[int16](t)
	testToInteger[int32](t)
	testToInteger[int64](t)
	testToInteger[uint8](t)
	testToInteger[uint16](t)
	testToInteger[uint32](t)
	testToInteger[uintptr](t)
}

func TestScalarToIntegers(t *testing.T) {
	convertsAlike(t, ScalarToIntegers[float32], scalarToIntegers[float32])
	convertsAlike(t, ScalarToIntegers[float64], scalarToIntegers[float64])
}

func TestItemToIntegers(t *testing.T) { Check(t, ItemToIntegers, itemToIntegers) }

func TestFoldedToIntegers(t *testing.T) { Check(t, FoldedToIntegers, foldedToIntegers) }

func TestThroughInteger(t *testing.T) {
	convertsAlike(t, ThroughInteger[int32, float32], throughInteger[int32, float32])
	convertsAlike(t, ThroughInteger[int32, float64], throughInteger[int32, float64])
	convertsAlike(t, ThroughInteger[int64, float32], throughInteger[int64, float32])
	convertsAlike(t, ThroughInteger[int64, float64], throughInteger[int64, float64])
}
