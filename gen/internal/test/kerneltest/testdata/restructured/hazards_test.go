package restructured

import (
	"testing"

	. "github.com/lanes/lanes/gen/internal/test/difftest"
)

func TestTimesNeighbour(t *testing.T) {
	Check(t, TimesNeighbour, timesNeighbour, Len(3, 2), N, In(-1, 2), N)
}
func TestHalveOnward(t *testing.T) { Check(t, HalveOnward, halveOnward, Len(2, 3), In(0, 2), N) }
func TestTwoLags(t *testing.T)     { Check(t, TwoLags, twoLags, Len(1, 3), Len(2, 0), N) }
func TestFeedBack(t *testing.T)    { Check(t, FeedBack, feedBack, In(0, 3), In(0, 1), Within(2e-6)) }
func TestWalk(t *testing.T)        { Check(t, Walk, walk, In(0, 3), In(0, 1), Within(1e-14)) }
func TestMixColumns(t *testing.T)  { Check(t, MixColumns, mixColumns, Any, N, UpTo(70)) }
func TestMixFlatColumns(t *testing.T) {
	Check(t, MixFlatColumns, mixFlatColumns, flat, N, N.AtMost(), UpTo(40))
}
func TestMirrorPairs(t *testing.T) { Check(t, MirrorPairs, mirrorPairs, Any, N, UpTo(40)) }
func TestSumRowAbove(t *testing.T) { Check(t, SumRowAbove, sumRowAbove, Any, Any, N, UpTo(40)) }
