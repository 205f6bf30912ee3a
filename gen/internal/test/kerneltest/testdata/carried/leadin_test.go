package carried

import (
	"testing"

	. "github.com/lanes/lanes/gen/internal/test/difftest"
)

func TestSeededByTrip(t *testing.T) {
	Check(t, SeededByTrip[int8], seededByTrip[int8], Any, In(-1, 9))
	Check(t, SeededByTrip[float32], seededByTrip[float32], Any, In(-1, 9))
}

func TestSeededByIndex(t *testing.T) {
	Check(t, SeededByIndex[int16], seededByIndex[int16], Any, Any, In(-2, 1))
	Check(t, SeededByIndex[float64], seededByIndex[float64], Any, Any, In(-2, 1))
}

func TestSeededByCount(t *testing.T) {
	Check(t, SeededByCount[int8], seededByCount[int8], Len(1, 600), Len(1, 600), In(-3, 3))
	Check(t, SeededByCount[uint32], seededByCount[uint32], Any, Any, In(0, 1))
	Check(t, SeededByCount[int64], seededByCount[int64], Any, Any, In(-3, 3))
}

func TestSeededByLabel(t *testing.T) { Check(t, SeededByLabel, seededByLabel, Any, In(-2, 200)) }
func TestSeededByFlag(t *testing.T)  { Check(t, SeededByFlag, seededByFlag) }
func TestSeededFirst(t *testing.T)   { Check(t, SeededFirst, seededFirst) }
func TestLeastPositive(t *testing.T) { Check(t, LeastPositive, leastPositive, Any, In(-1, 1)) }

func TestSeededByNarrowIndex(t *testing.T) { Check(t, SeededByNarrowIndex, seededByNarrowIndex) }

func TestChainedBounds(t *testing.T) {
	Check(t, ChainedBounds[int8], chainedBounds[int8])
	Check(t, ChainedBounds[uint32], chainedBounds[uint32])
	Check(t, ChainedBounds[float32], chainedBounds[float32])
}

func TestChainedTies(t *testing.T) {
	Check(t, ChainedTies[uint8], chainedTies[uint8], In(0, 2), In(0, 2))
	Check(t, ChainedTies[float64], chainedTies[float64])
}

func TestIndexOfGreatest(t *testing.T) {
	Check(t, IndexOfGreatest[uint8], indexOfGreatest[uint8], Any, In(-1, 9))
	Check(t, IndexOfGreatest[int64], indexOfGreatest[int64], Any, In(-1, 9))
	Check(t, IndexOfGreatest[float32], indexOfGreatest[float32], Any, In(-1, 9))
}

func TestIndexOfCheapest(t *testing.T) { Check(t, IndexOfCheapest, indexOfCheapest) }
func TestIndexOfListed(t *testing.T)   { Check(t, IndexOfListed, indexOfListed) }
func TestIndexesOfBounds(t *testing.T) { Check(t, IndexesOfBounds, indexesOfBounds) }
func TestIndexInPrefix(t *testing.T)   { Check(t, IndexInPrefix, indexInPrefix, Len(1, 1), N) }
func TestIndexFromEnd(t *testing.T)    { Check(t, IndexFromEnd, indexFromEnd) }
func TestPivotRow(t *testing.T)        { Check(t, PivotRow, pivotRow, Any.Rows(0, 3), In(0, 2), UpTo(5000)) }
func TestSortByWeight(t *testing.T)    { Check(t, SortByWeight, sortByWeight, UpTo(300)) }
func TestIndexByRank(t *testing.T)     { Check(t, IndexByRank, indexByRank, Len(0, 250)) }
