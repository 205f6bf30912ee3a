package carried

import (
	"testing"

	. "github.com/lanes/lanes/gen/internal/test/difftest"
)

func TestCounters(t *testing.T)      { Check(t, Counters, counters) }
func TestTwoCursors(t *testing.T)    { Check(t, TwoCursors, twoCursors, Any, Len(2, 0)) }
func TestCountdown(t *testing.T)     { Check(t, Countdown, countdown) }
func TestEveryThird(t *testing.T)    { Check(t, EveryThird, everyThird, Any, In(0, 5)) }
func TestNarrowCounter(t *testing.T) { Check(t, NarrowCounter, narrowCounter, Len(1, 100)) }
func TestWideSums(t *testing.T)      { Check(t, WideSums, wideSums) }
func TestByteDots(t *testing.T)      { Check(t, ByteDots, byteDots) }
func TestDotAndGather(t *testing.T)  { Check(t, DotAndGather, dotAndGather) }
func TestBranchySum(t *testing.T)    { Check(t, BranchySum, branchySum) }
func TestInnerLoopSum(t *testing.T)  { Check(t, InnerLoopSum, innerLoopSum) }
func TestNestedSum(t *testing.T)     { Check(t, NestedSum, nestedSum, Len(0, 3)) }
func TestFlags(t *testing.T)         { Check(t, Flags, flags) }
func TestFloatFolds(t *testing.T) {
	Check(t, FloatFolds, floatFolds, In(0, 1), In(0.99, 1.01), Within(1e-3), UpTo(5000))
}
func TestBothEnds(t *testing.T) { Check(t, BothEnds, bothEnds) }

func TestOffsets(t *testing.T) { Check(t, Offsets, offsets) }
func TestRanks(t *testing.T)   { Check(t, Ranks, ranks) }
func TestRunningFloatSum(t *testing.T) {
	Check(t, RunningFloatSum, runningFloatSum, In(0, 1), Within(1e-9))
}
func TestFilterPairs(t *testing.T) {
	Check(t, FilterPairs, filterPairs, Len(1, 2), Len(1, 2), Any, In(0, 2))
}
func TestSplit(t *testing.T) { Check(t, Split, split) }

func TestLastIndex(t *testing.T) { Check(t, LastIndex, lastIndex) }
func TestMismatch(t *testing.T) {
	Check(t, Mismatch, mismatch, Any.Text("aaaaaaaaaaaab"), Any.Text("a"))
}
func TestCopyUntil(t *testing.T)      { Check(t, CopyUntil, copyUntil) }
func TestTwoExits(t *testing.T)       { Check(t, TwoExits, twoExits) }
func TestChaseUntil(t *testing.T)     { Check(t, ChaseUntil, chaseUntil, Any.Below(1, 0), In(-1, 20)) }
func TestFindCell(t *testing.T)       { Check(t, FindCell, findCell, Len(0, 3)) }
func TestFirstComposite(t *testing.T) { Check(t, FirstComposite, firstComposite) }
func TestFilterUntil(t *testing.T)    { Check(t, FilterUntil, filterUntil) }
func TestLeavesAtOnce(t *testing.T)   { Check(t, LeavesAtOnce, leavesAtOnce) }
func TestValidate(t *testing.T)       { Check(t, Validate, validate) }

func TestReadAhead(t *testing.T)     { Check(t, ReadAhead, readAhead) }
func TestShiftUp(t *testing.T)       { Check(t, ShiftUp, shiftUp) }
func TestFarBehind(t *testing.T)     { Check(t, FarBehind, farBehind, Len(1, 100)) }
func TestCopyMatch(t *testing.T)     { Check(t, CopyMatch, copyMatch, Any, In(0, 70)) }
func TestStoreThenLoad(t *testing.T) { Check(t, StoreThenLoad, storeThenLoad) }
func TestEvenFromOdd(t *testing.T)   { Check(t, EvenFromOdd, evenFromOdd) }
func TestLastWriterWins(t *testing.T) {
	Check(t, LastWriterWins, lastWriterWins, Len(0, 20), Any.Below(0, 20))
}

func TestRunningSum(t *testing.T) {
	Check(t, RunningSum[uint8], runningSum[uint8])
	Check(t, RunningSum[int16], runningSum[int16])
	Check(t, RunningSum[uint32], runningSum[uint32])
	Check(t, RunningSum[int64], runningSum[int64])
}

func TestFilter(t *testing.T) {
	Check(t, Filter[uint8], filter[uint8])
	Check(t, Filter[int16], filter[int16])
	Check(t, Filter[float32], filter[float32])
	Check(t, Filter[int64], filter[int64])
}

func TestIndex(t *testing.T) {
	Check(t, Index[uint8], index[uint8])
	Check(t, Index[int16], index[int16])
	Check(t, Index[float32], index[float32])
	Check(t, Index[int64], index[int64])
}

func TestBounds(t *testing.T) {
	Check(t, Bounds[int8], bounds[int8])
	Check(t, Bounds[uint32], bounds[uint32])
	Check(t, Bounds[uint64], bounds[uint64])
	Check(t, Bounds[float32], bounds[float32])
	Check(t, Bounds[float64], bounds[float64])
}

func TestKeptBounds(t *testing.T) {
	Check(t, KeptBounds[int16], keptBounds[int16])
	Check(t, KeptBounds[float32], keptBounds[float32])
	Check(t, KeptBounds[float64], keptBounds[float64])
}

func TestFirstLeast(t *testing.T) {
	Check(t, FirstLeast[uint8], firstLeast[uint8])
	Check(t, FirstLeast[int64], firstLeast[int64])
	Check(t, FirstLeast[float32], firstLeast[float32])
}

func TestLastGreatest(t *testing.T) {
	Check(t, LastGreatest[int8], lastGreatest[int8])
	Check(t, LastGreatest[uint32], lastGreatest[uint32])
	Check(t, LastGreatest[float64], lastGreatest[float64])
}

func TestFolds(t *testing.T) {
	Check(t, Folds[int8], folds[int8])
	Check(t, Folds[int16], folds[int16])
	Check(t, Folds[uint32], folds[uint32])
	Check(t, Folds[int64], folds[int64])
}

func TestBumpUntil(t *testing.T) { Check(t, BumpUntil, bumpUntil) }
func TestAddUntil(t *testing.T)  { Check(t, AddUntil, addUntil) }

func TestAnyListed(t *testing.T) { Check(t, AnyListed, anyListed) }

func TestFlips(t *testing.T) { Check(t, Flips, flips) }

func TestDrift(t *testing.T)         { Check(t, Drift, drift) }
func TestInvertColours(t *testing.T) { Check(t, InvertColours, invertColours) }
func TestTwoOfThree(t *testing.T)    { Check(t, TwoOfThree, twoOfThree) }
func TestIntoNext(t *testing.T)      { Check(t, IntoNext, intoNext) }
func TestKeepTurned(t *testing.T)    { Check(t, KeepTurned, keepTurned) }
func TestKeepRising(t *testing.T) {
	Check(t, KeepRising[uint8], keepRising[uint8])
	Check(t, KeepRising[int16], keepRising[int16])
	Check(t, KeepRising[float32], keepRising[float32])
	Check(t, KeepRising[int64], keepRising[int64])
}

func TestCheapestOpen(t *testing.T) { Check(t, CheapestOpen, cheapestOpen) }
func TestBestValid(t *testing.T) {
	Check(t, BestValid[int16], bestValid[int16])
	Check(t, BestValid[float32], bestValid[float32])
	Check(t, BestValid[int64], bestValid[int64])
}

func TestComparedTwice(t *testing.T) {
	Check(t, ComparedTwice[uint8], comparedTwice[uint8], In(0, 5))
	Check(t, ComparedTwice[uint32], comparedTwice[uint32], In(0, 5))
	Check(t, ComparedTwice[float32], comparedTwice[float32])
}
