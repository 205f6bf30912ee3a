package idioms

import (
	"testing"

	. "github.com/lanes/lanes/gen/internal/test/difftest"
)

func TestByThrees(t *testing.T) {
	Check(t, ByThrees[uint8], byThrees[uint8])
	Check(t, ByThrees[int32], byThrees[int32])
	Check(t, ByThrees[float64], byThrees[float64])
}
func TestDownward(t *testing.T)     { Check(t, Downward, downward) }
func TestLoadsFirst(t *testing.T)   { Check(t, LoadsFirst, loadsFirst) }
func TestDifferences(t *testing.T)  { Check(t, Differences, differences) }
func TestShiftedPairs(t *testing.T) { Check(t, ShiftedPairs, shiftedPairs) }
func TestClampPairs(t *testing.T)   { Check(t, ClampPairs, clampPairs) }
func TestLookUpThrees(t *testing.T) { Check(t, LookUpThrees, lookUpThrees, Any, Any, Any.Below(1, 0)) }
func TestSquaresByThrees(t *testing.T) {
	Check(t, SquaresByThrees, squaresByThrees, In(0, 1), Within(1e-9))
}
func TestFourTotals(t *testing.T) {
	Check(t, FourTotals, fourTotals, In(0, 1), In(0, 1), Within(1e-3), UpTo(5000))
}
func TestEvenAndOdd(t *testing.T)  { Check(t, EvenAndOdd, evenAndOdd) }
func TestFindByPairs(t *testing.T) { Check(t, FindByPairs, findByPairs, In(0, 100)) }
func TestTaps(t *testing.T)        { Check(t, Taps, taps, In(0, 1), In(0, 1), In(0, 1), Within(1e-5)) }
func TestHalves(t *testing.T)      { Check(t, Halves, halves) }
func TestQuads(t *testing.T)       { Check(t, Quads, quads) }
func TestRelink(t *testing.T) {
	Check(t, Relink, relink, Len(1, 1).Below(1, 0), Any, Any.Below(1, 0))
}
func TestEntropy(t *testing.T) { Check(t, Entropy, entropy, In(0.1, 0.9), Within(1e-3), UpTo(5000)) }
