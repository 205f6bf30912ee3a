package groups

import (
	"math"
	"testing"

	. "github.com/lanes/lanes/gen/internal/test/difftest"
)

func TestTwoLevelSum(t *testing.T) {
	Check(t, TwoLevelSum, twoLevelSum, Tile(256), Tile(70))
	Check(t, TwoLevelSum, twoLevelSum, Tile(64, 2), WholeTiles())
}
func TestFirstSubGroupShuffles(t *testing.T) {
	Check(t, FirstSubGroupShuffles, firstSubGroupShuffles, Tile(70), Tile(9, 5))
}
func TestSubGroupsTakeSides(t *testing.T) {
	Check(t, SubGroupsTakeSides, subGroupsTakeSides, Tile(128), Tile(11, 9))
}
func TestSubGroupPerRow(t *testing.T) {
	Check(t, SubGroupPerRow, subGroupPerRow, Any, Len(2, 0), In(0, 4), Tile(96))
}
func TestRowLeads(t *testing.T)     { Check(t, RowLeads, rowLeads, Tile(32, 3), WholeTiles()) }
func TestNobodyEnters(t *testing.T) { Check(t, NobodyEnters, nobodyEnters, Any, Is(0), Tile(64)) }

func TestPartlyFilled(t *testing.T) { Check(t, PartlyFilled, partlyFilled, Tile(64)) }
func TestFilledLate(t *testing.T)   { Check(t, FilledLate, filledLate, Any, In(0, 3), Tile(32)) }
func TestScanInPlace(t *testing.T) {
	Check(t, ScanInPlace[uint8], scanInPlace[uint8], Tile(64))
	Check(t, ScanInPlace[int32], scanInPlace[int32], Tile(64))
	Check(t, ScanInPlace[float64], scanInPlace[float64], Tile(64))
}
func TestGuardedProduct(t *testing.T) {
	Check(t, GuardedProduct, guardedProduct, Any, Len(3, 0), Len(3, 0), In(15, 40), In(0, 2), Tile(16, 16), WholeTiles())
}
func TestFlatTiles(t *testing.T) { Check(t, FlatTiles, flatTiles, Tile(192), Tile(50)) }
func TestByBlocks(t *testing.T) {
	Check(t, ByBlocks, byBlocks, Any, Len(1, 20), In(-40, 40), Untiled(1), Tile(50))
	Check(t, ByBlocks, byBlocks, Any, Len(1, 20), Is(math.MaxInt-20))
}
func TestHalo(t *testing.T) {
	Check(t, Halo, halo, Any, Any, In(-2, 1), Tile(8, 8))
	Check(t, Halo, halo, Any, Any, Is(math.MaxInt-4), Tile(8, 8))
}
func TestStridedSums(t *testing.T) {
	Check(t, StridedSums, stridedSums, Any, Len(1, 1), In(-50, 50), In(-9, 200), In(7, 70), Tile(48), Tile(9, 1), UpTo(300))
}
func TestStrideWraps(t *testing.T) {
	Check(t, StrideWraps, strideWraps, Any, Is(math.MaxInt-20), In(0, 3), Tile(48))
}
func TestGridStride(t *testing.T) { Check(t, GridStride, gridStride, Len(3, 5), Untiled(1), Tile(40)) }
func TestGridStrideSum(t *testing.T) {
	Check(t, GridStrideSum, gridStrideSum, Any, Len(3, 5), Untiled(1), Tile(40))
}
func TestLeaps(t *testing.T) { Check(t, Leaps, leaps, Len(3, 0), In(0, 3), Tile(64), Tile(30)) }
func TestSortStep(t *testing.T) {
	Check(t, SortStep[uint8], sortStep[uint8], Len(1, 8), Len(1, 140), In(0, 70), Is(0), Untiled(1), Tile(64), Tile(20))
	Check(t, SortStep[float32], sortStep[float32], Len(1, 8), Len(1, 140), In(0, 70), In(0, 1), Untiled(1), Tile(64))
	Check(t, SortStep[int64], sortStep[int64], Len(1, 8), Len(1, 3), In(0, 9), Is(0), Tile(64))
}
