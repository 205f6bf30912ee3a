package idioms

import (
	"testing"

	. "github.com/lanes/lanes/gen/internal/test/difftest"
)

func TestCommonBits(t *testing.T)     { Check(t, CommonBits, commonBits) }
func TestBitsOfEach(t *testing.T)     { Check(t, BitsOfEach, bitsOfEach) }
func TestBitsUntil(t *testing.T)      { Check(t, BitsUntil, bitsUntil) }
func TestBitsInWideLoop(t *testing.T) { Check(t, BitsInWideLoop, bitsInWideLoop, Len(8, 0)) }
func TestWeights(t *testing.T)        { Check(t, Weights, weights) }
func TestWithoutSpaces(t *testing.T)  { Check(t, WithoutSpaces, withoutSpaces) }
func TestWithGaps(t *testing.T)       { Check(t, WithGaps, withGaps) }
func TestSumOfPresent(t *testing.T)   { Check(t, SumOfPresent, sumOfPresent) }
func TestSetBits(t *testing.T)        { Check(t, SetBits, setBits, Len(64, 0), UpTo(200)) }
func TestCleared(t *testing.T)        { Check(t, Cleared, cleared, Len(1, 7)) }
func TestShiftedWords(t *testing.T)   { Check(t, ShiftedWords, shiftedWords) }
func TestFirstPositions(t *testing.T) {
	Check(t, FirstPositions, firstPositions, Len(64, 0), UpTo(200))
}
func TestSteppedBases(t *testing.T) { Check(t, SteppedBases, steppedBases, Len(1, 24)) }
