package pitfalls

import (
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/lanes/lanes/gen/internal/test/difftest"
)

func TestWeighBytes(t *testing.T) {
	Check(t, WeighBytes, weighBytes, Any, Len(4, 0))
	Check(t, WeighBytes, weighBytes, Any, Len(4, 0).Text("\x00\xff"), UpTo(300))
}

func TestShiftedSum(t *testing.T) {
	Check(t, ShiftedSum[uint8], shiftedSum[uint8], Len(8, 0), Len(8, 0), In(0, 40), UpTo(1024))
	Check(t, ShiftedSum[float64], shiftedSum[float64], Len(3, 0), Len(3, 0), In(0, 9), UpTo(1024))
}

func TestSumsOfProducts(t *testing.T) {
	x := make([]float32, 100)
	for i := range x {
		x[i] = float32(i%17 - 8) // so that every product and sum is exact
	}
	got, want := make([]float32, 4*len(x)-4), make([]float32, 4*len(x)-4)
	SumsOfProducts(got, x[1:], x, 3)
	sumsOfProducts(want, x[1:], x, 3)
	assert.Equal(t, want, got)
}

func TestHalvings(t *testing.T) { Check(t, Halvings, halvings, Any, In(0, 1e6), In(0, 1), UpTo(1024)) }

func TestExpSum(t *testing.T) {
	Check(t, ExpSum, expSum, In(-90, 0), In(-90, 0), Within(1e-3), UpTo(1024))
}

func TestLookUp(t *testing.T) {
	Check(t, LookUp[int32], lookUp[int32], Any, Len(1, 1), Any.Below(1, 1))
	Check(t, LookUp[uint32], lookUp[uint32], Any, Len(1, 1), Any.Below(1, 1))
}

func TestDropZeros(t *testing.T) {
	Check(t, DropZeros, dropZeros, Len(9, 3).In(0, 2), In(0, 3), UpTo(1024))
	Check(t, DropZeros, dropZeros, Len(9, 3).In(0, 1.01), In(0, 3), UpTo(1024))
}

func TestBlends(t *testing.T) {
	ends := Any.Text("\x00\xff\xc8\xc9")
	Check(t, Blends, blends, UpTo(4099))
	Check(t, Blends, blends, Any, ends, ends, ends, UpTo(300))
}

func TestDistances(t *testing.T) {
	Check(t, Distances[uint8], distances[uint8], UpTo(4099))
	Check(t, Distances[int8], distances[int8], UpTo(4099))
	Check(t, Distances[int16], distances[int16], UpTo(4099))
}

func TestWholeParts(t *testing.T) {
	for _, limit := range []float64{2, 2.2e9, 2.3e15, 9e18} {
		Check(t, WholeParts[float32], wholeParts[float32], Any, In(-1, 1), In(-limit, limit), UpTo(40))
		Check(t, WholeParts[float64], wholeParts[float64], Any, In(-1, 1), In(-limit, limit), UpTo(40))
	}
}

func TestCountBetween(t *testing.T) {
	Check(t, CountBetween, countBetween, In(0, 1), In(0, 0.3), In(0.6, 1))
}

func TestSharpen(t *testing.T) {
	Check(t, Sharpen[uint8], sharpen[uint8], Any, Any, Len(1, 4), UpTo(4099))
	Check(t, Sharpen[int8], sharpen[int8], Any, Any, Len(1, 4), UpTo(4099))
}

func TestSeek(t *testing.T) {
	Check(t, Seek[uint8], seek[uint8], In(0, 60), In(0, 60), In(0, 60), UpTo(300))
	Check(t, Seek[float32], seek[float32], Any, Is(float32(0)), In(0, 30), UpTo(300))
	Check(t, Seek[int64], seek[int64], In(0, 20), In(0, 20), In(0, 20), UpTo(300))
}

func TestDivider(t *testing.T) {
	Check(t, Divider, divider, UpTo(300))
	Check(t, Divider, divider, In(-9, 9), In(-9, 9), In(1, 9), In(0.1, 9), UpTo(300))
}

func TestLastChange(t *testing.T) { Check(t, LastChange, lastChange) }
