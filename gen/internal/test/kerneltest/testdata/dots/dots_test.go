package dots

import (
	"testing"

	. "github.com/lanes/lanes/gen/internal/test/difftest"
)

func TestNibbleRows(t *testing.T) {
	Check(t, NibbleRows, nibbleRows, Len(0, 9), Len(9, 0), Any, UpTo(20))
	Check(t, NibbleRows, nibbleRows, Any, Len(7, 0).AtMost(), Len(0, 7), UpTo(20))
}
func TestNibblePairs(t *testing.T) {
	Check(t, NibblePairs, nibblePairs, Len(16, 0), Len(32, 0), Any, UpTo(40))
}
func TestNibblesWithMinimum(t *testing.T) { Check(t, NibblesWithMinimum, nibblesWithMinimum, UpTo(40)) }
func TestByteBlocks(t *testing.T) {
	Check(t, ByteBlocks, byteBlocks, Len(65, 0), Len(65, 0), Any, UpTo(40))
}
func TestCopiedBlocks(t *testing.T) { Check(t, CopiedBlocks, copiedBlocks, UpTo(40)) }
func TestChangedCopies(t *testing.T) {
	Check(t, ChangedCopies, changedCopies, Any, Any.MayRepeat(), UpTo(40))
}
func TestBlockBounds(t *testing.T) {
	Check(t, BlockBounds, blockBounds, Len(32, 0), Len(32, 0), Any, UpTo(15))
}
func TestAnyBlocks(t *testing.T) {
	for _, size := range []int{32, 33, 64} {
		Check(t, AnyBlocks, anyBlocks, Len(30, 0), Len(30, 0), Any, Is(size), UpTo(15))
	}
}
func TestFloatBlocks(t *testing.T) { Check(t, FloatBlocks, floatBlocks, Any, Len(32, 0), UpTo(40)) }
func TestIntegerScales(t *testing.T) {
	Check(t, IntegerScales, integerScales, Len(16, 0), Len(16, 0), Any, UpTo(40))
}
func TestBesideFloats(t *testing.T) { Check(t, BesideFloats, besideFloats, UpTo(40)) }
func TestBesideFives(t *testing.T)  { Check(t, BesideFives, besideFives) }
func TestInOrder(t *testing.T)      { Check(t, InOrder, inOrder, UpTo(40)) }
func TestWrapping(t *testing.T)     { Check(t, Wrapping, wrapping, UpTo(40)) }
func TestCancelling(t *testing.T) {
	Check(t, Cancelling, cancelling, Any, In(-1e-3, 1e-3), Within(1e-2), UpTo(40))
}
func TestMatrixOfBytes(t *testing.T) {
	Check(t, MatrixOfBytes, matrixOfBytes, Any, Len(16, 0), Len(16, 0), UpTo(40))
}
func TestMatrixOfMixedSigns(t *testing.T) { Check(t, MatrixOfMixedSigns, matrixOfMixedSigns) }
func TestMatrixOfShorts(t *testing.T)     { Check(t, MatrixOfShorts, matrixOfShorts) }
func TestTwoProducts(t *testing.T)        { Check(t, TwoProducts, twoProducts) }
func TestBrains(t *testing.T)             { Check(t, Brains, brains, Any, Len(2, 0), Len(2, 0)) }
func TestFastBrains(t *testing.T)         { Check(t, FastBrains, fastBrains, In(0, 1), Within(1e-5)) }
