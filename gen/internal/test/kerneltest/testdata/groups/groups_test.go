package groups

import (
	"testing"

	"github.com/lanes/lanes/esimd"
	. "github.com/lanes/lanes/gen/internal/test/difftest"
)

func TestIdentify(t *testing.T) { Check(t, Identify, identify, Tile(40), Tile(7, 6), Tile(4, 3, 2)) }
func TestAddCoordinates(t *testing.T) {
	Check(t, AddCoordinates, addCoordinates, Untiled(1), Untiled(2), Untiled(3), Tile(16, 2))
}
func TestCollatz(t *testing.T)      { Check(t, Collatz, collatz, Untiled(1), Tile(1), Tile(50)) }
func TestMedianOfFive(t *testing.T) { Check(t, MedianOfFive, medianOfFive, Any, Len(1, 4)) }
func TestPrivateDigits(t *testing.T) {
	Check(t, PrivateDigits, privateDigits, Any, In(2, 40), Untiled(1), Tile(20))
}
func TestPrivateAcrossBarrier(t *testing.T) {
	Check(t, PrivateAcrossBarrier, privateAcrossBarrier, Tile(64))
}
func TestBumpOdd(t *testing.T) { Check(t, BumpOdd, bumpOdd, Len(32, 0)) }
func TestVectorsAcrossBarrier(t *testing.T) {
	Check(t, VectorsAcrossBarrier, vectorsAcrossBarrier, Len(8, 0), Tile(16))
}
func TestRowSums(t *testing.T) { Check(t, RowSums, rowSums, Any, Len(21, 0)) }

func TestBlockSums(t *testing.T)    { Check(t, BlockSums, blockSums, Tile(256), Tile(100)) }
func TestDoublingScan(t *testing.T) { Check(t, DoublingScan, doublingScan, Tile(64), Tile(13)) }
func TestBitonicSort(t *testing.T)  { Check(t, BitonicSort, bitonicSort, Tile(32), WholeTiles()) }
func TestMatMul(t *testing.T) {
	Check(t, MatMul, matMul, Any, Len(2, 0), Len(2, 0), Tile(8, 8), WholeTiles())
}
func TestTransposeTiles(t *testing.T) {
	Check(t, TransposeTiles, transposeTiles, Tile(8, 8), Tile(3, 5))
}
func TestUniformBranches(t *testing.T) {
	Check(t, UniformBranches, uniformBranches, Any, In(0, 5), Tile(48), Tile(5))
}
func TestLeaderDecides(t *testing.T) { Check(t, LeaderDecides, leaderDecides, Tile(24)) }
func TestDynamicSegment(t *testing.T) {
	Check(t, DynamicSegment, dynamicSegment, Tile(13), Tile(40), With(func(r esimd.Range) esimd.Range { return r.WithLocal(120) }))
}
func TestColumnCopy(t *testing.T) { Check(t, ColumnCopy, columnCopy, Len(3, 0), In(1, 3), Tile(16)) }
func TestSubGroupBarrier(t *testing.T) {
	Check(t, SubGroupBarrier, subGroupBarrier, Tile(96), Tile(10, 7))
}

func TestBitFolds(t *testing.T)   { Check(t, BitFolds, bitFolds, Tile(70)) }
func TestBroadcasts(t *testing.T) { Check(t, Broadcasts, broadcasts, Any, In(0, 2), Tile(70)) }
func TestShuffles(t *testing.T) {
	Check(t, Shuffles, shuffles, Any, Any, In(-2, 72), In(-3, 35), Tile(70), Tile(9, 5))
}
func TestButterfly(t *testing.T)        { Check(t, Butterfly, butterfly, Tile(64)) }
func TestVotes(t *testing.T)            { Check(t, Votes, votes, Tile(70)) }
func TestUntilAllSmall(t *testing.T)    { Check(t, UntilAllSmall, untilAllSmall, Tile(70)) }
func TestSubGroupsDiverge(t *testing.T) { Check(t, SubGroupsDiverge, subGroupsDiverge, Tile(70)) }
func TestCompactTiles(t *testing.T)     { Check(t, CompactTiles, compactTiles, Tile(128)) }

func TestHistogram(t *testing.T)     { Check(t, Histogram, histogram, Len(0, 16), Tile(64)) }
func TestTotals(t *testing.T)        { Check(t, Totals, totalsOf) }
func TestCountInFloats(t *testing.T) { Check(t, CountInFloats, countInFloats, Tile(50)) }
func TestTickets(t *testing.T)       { Check(t, Tickets, tickets, Tile(50)) }
func TestMultiplyByCAS(t *testing.T) { Check(t, MultiplyByCAS, multiplyByCAS, Len(0, 3)) }
func TestSwapChain(t *testing.T)     { Check(t, SwapChain, swapChain, Tile(40)) }

func TestSpecialized(t *testing.T) {
	Check(t, Specialized, specialized)
	Check(t, Specialized, specialized, With(func(r esimd.Range) esimd.Range { return r.With(repeats.Set(3), negate.Set(true)) }))
}

func TestReductions(t *testing.T) {
	Check(t, Reductions[uint8], reductions[uint8], Tile(70))
	Check(t, Reductions[int32], reductions[int32], Tile(9, 5))
	Check(t, Reductions[int64], reductions[int64], Tile(16))
	Check(t, Reductions[float32], reductions[float32], Tile(1024))
	Check(t, Reductions[float64], reductions[float64], Tile(70))
}

func TestScans(t *testing.T) {
	Check(t, Scans[int16], scans[int16], Tile(70))
	Check(t, Scans[uint32], scans[uint32], Tile(9, 5))
	Check(t, Scans[float32], scans[float32], Tile(1024))
	Check(t, Scans[float64], scans[float64], Tile(70))
}
