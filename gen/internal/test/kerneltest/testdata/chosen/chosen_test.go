package chosen

import (
	"testing"

	. "github.com/lanes/lanes/gen/internal/test/difftest"
)

func TestAdd(t *testing.T)           { Check(t, Add, add) }
func TestExactSum(t *testing.T)      { Check(t, ExactSum, exactSum) }
func TestArgMax(t *testing.T)        { Check(t, ArgMax, argMax) }
func TestScatter(t *testing.T)       { Check(t, Scatter, scatter, Any, Any, Any.Below(1, 0)) }
func TestEcho(t *testing.T)          { Check(t, Echo, echo) }
func TestCopyUntilZero(t *testing.T) { Check(t, CopyUntilZero, copyUntilZero, Any, In(0, 60)) }
func TestWords(t *testing.T)         { Check(t, Words, words, In(0, 30)) }
func TestRemainder(t *testing.T)     { Check(t, Remainder, remainder) }
func TestBlocks(t *testing.T)        { Check(t, Blocks, blocks) }
func TestEights(t *testing.T)        { Check(t, Eights, eights) }
func TestEscape(t *testing.T)        { Check(t, Escape, escape, Any, In(-1, 1)) }
func TestConvolve(t *testing.T)      { Check(t, Convolve, convolve, Any, Len(1, 9), Len(0, 10).AtMost()) }
func TestRowSums(t *testing.T)       { Check(t, RowSums, rowSums, Any, Len(40, 0), Len(0, 40).AtMost()) }
func TestTwoMarks(t *testing.T)      { Check(t, TwoMarks, twoMarks, Any, Len(40, 0), Len(0, 40).AtMost()) }
func TestPredict(t *testing.T)       { Check(t, Predict, predict, Any, Len(0, 100).AtMost()) }
func TestSubstring(t *testing.T)     { Check(t, Substring, substring, In(0, 2), Len(0, 5).In(0, 2)) }
func TestMembers(t *testing.T) {
	Check(t, Members, members, Any, In(0, 20), Len(0, 12).AtMost().In(0, 20))
}
func TestRanks(t *testing.T)   { Check(t, Ranks, ranks, Any, Len(9, 0)) }
func TestShuffle(t *testing.T) { Check(t, Shuffle, shuffle) }
func TestWalk(t *testing.T)    { Check(t, Walk, walk) }
func TestInsert(t *testing.T)  { Check(t, Insert, insert, Any, In(0, 3)) }

func TestCommonPrefix(t *testing.T) {
	Check(t, CommonPrefix, commonPrefix, Any.Text("aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaab"), Any.Text("a").AtMost())
}

func TestOrder(t *testing.T) {
	Check(t, Order, order, In(0, 50), In(40, 90))
	Check(t, Order, order, In(0, 50), In(0, 90))
}

func TestStoreThenLookUp(t *testing.T) {
	Check(t, StoreThenLookUp, storeThenLookUp, Any.Below(1, 0), Len(1, 1).Below(1, 0), Is(3))
}

// No sum of these rounds.
func TestRamp(t *testing.T)    { Check(t, Ramp, ramp, Any, Is(float32(-7)), Is(float32(1.5))) }
func TestBalance(t *testing.T) { Check(t, Balance, balance, Any, In(1, 1000), In(0, 2)) }
