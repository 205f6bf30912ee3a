package safety

import (
	"math"
	"testing"

	. "github.com/lanes/lanes/gen/internal/test/difftest"
)

func TestExchange(t *testing.T) {
	Check(t, Exchange, exchange, Len(0, 4).AtMost(), In(-1, 5), In(-1, 5), Arbitrary())
}

func TestTwoRows(t *testing.T) {
	Check(t, TwoRows, twoRows, Len(0, 4).AtMost(), Len(0, 4).AtMost(), In(-1, 5), In(-1, 5), In(-1, 5), Arbitrary(), UpTo(130))
}

func TestArrayLengths(t *testing.T) {
	Check(t, ArrayLengths, arrayLengths, Len(0, 2).AtMost(), Len(0, 1))
}

func TestAboveFloor(t *testing.T) { Check(t, AboveFloor, aboveFloor, Any, In(0, 3)) }

func TestBelowLimit(t *testing.T) {
	Check(t, BelowLimit, belowLimit, Any, In(-9, 9), Is(uint64(math.MaxUint64)))
}

func TestThrough(t *testing.T) {
	Check(t, Through, through, Len(0, 4).AtMost(), Len(0, 4).AtMost(), In(-1, 3), In(-1, 3), Arbitrary())
}

func TestFirstZero(t *testing.T) { Check(t, FirstZero, firstZero, Len(0, 256), In(0, 254)) }
