package restructured

import (
	"testing"

	. "github.com/lanes/lanes/gen/internal/test/difftest"
)

func TestAddToTally(t *testing.T)   { Check(t, AddToTally, addToTally) }
func TestResidues(t *testing.T)     { Check(t, Residues, residues, Len(0, 3), In(0, 2), N, In(0, 9)) }
func TestSparseDot(t *testing.T)    { Check(t, SparseDot, sparseDot, Any, Any, Any, Any.Below(1, 0)) }
func TestSumUntilZero(t *testing.T) { Check(t, SumUntilZero, sumUntilZero, Any, In(0, 40)) }
func TestIntegrate(t *testing.T)    { Check(t, Integrate, integrate) }
func TestResonate(t *testing.T)     { Check(t, Resonate, resonate) }
func TestFillDown(t *testing.T)     { Check(t, FillDown, fillDown) }
func TestReplaceAndCompare(t *testing.T) {
	Check(t, ReplaceAndCompare, replaceAndCompare)
}
func TestSumOfDistances(t *testing.T) { Check(t, SumOfDistances, sumOfDistances, In(1, 9), In(1, 9)) }
func TestSmooth(t *testing.T)         { Check(t, Smooth, smooth, Any, In(0, 9), In(0, 1)) }
func TestScaleEvery(t *testing.T) {
	Check(t, ScaleEvery, scaleEvery, Len(3, 1), Any.AtMost().In(0, 3), In(-1, 2), N)
}
func TestScaleBackward(t *testing.T) { Check(t, ScaleEvery, scaleEvery, Len(1, 1), N, Is(-1), N) }
func TestSubtractPivot(t *testing.T) { Check(t, SubtractPivot, subtractPivot, Len(1, 1), N.AtMost()) }
func TestFold(t *testing.T)          { Check(t, Fold, fold) }

var flat = Len(0, 40*40)

func TestMultiplyRows(t *testing.T) { Check(t, MultiplyRows, multiplyRows, UpTo(40)) }
func TestMultiplyRagged(t *testing.T) {
	Check(t, MultiplyRows, multiplyRows, Any.Rows(1, 0).Ragged(), UpTo(24))
}
func TestMultiplyFlat(t *testing.T) {
	Check(t, MultiplyFlat, multiplyFlat, flat, flat, flat, N, UpTo(40))
}
func TestMultiplyArrays(t *testing.T) {
	Check(t, MultiplyArrays, multiplyArrays, Any, Any, Any, Len(2, 1), UpTo(36))
}
func TestApply(t *testing.T)          { Check(t, Apply, apply, UpTo(40)) }
func TestSumDownColumns(t *testing.T) { Check(t, SumDownColumns, sumDownColumns, Any, N, UpTo(40)) }
func TestSumDownFlat(t *testing.T)    { Check(t, SumDownFlat, sumDownFlat, flat, N, N.AtMost(), UpTo(40)) }
func TestSumAntidiagonals(t *testing.T) {
	Check(t, SumAntidiagonals, sumAntidiagonals, UpTo(2))
}
func TestClearBelow(t *testing.T)    { Check(t, ClearBelow, clearBelow, Any, N, UpTo(74)) }
func TestMarkBand(t *testing.T)      { Check(t, MarkBand, markBand, Any, N, UpTo(52)) }
func TestTranspose(t *testing.T)     { Check(t, Transpose, transpose, Any, Any, N, UpTo(74)) }
func TestGram(t *testing.T)          { Check(t, Gram, gram, Any, Any, N, UpTo(40)) }
func TestFilterColumns(t *testing.T) { Check(t, FilterColumns, filterColumns, Any, Any, N, UpTo(40)) }
