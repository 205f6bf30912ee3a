package counted

import (
	"math/rand/v2"
	"strings"
	"testing"

	. "github.com/lanes/lanes/gen/internal/test/difftest"
)

func TestChecksum(t *testing.T) { Check(t, Checksum, checksum, Len(3, 0)) }

func TestAddShorter(t *testing.T) { Check(t, AddShorter, addShorter, Any.AtMost()) }

func TestSwapPairs(t *testing.T) { Check(t, SwapPairs, swapPairs) }

func TestUntilEmpty(t *testing.T) { Check(t, UntilEmpty, untilEmpty) }

func TestTrimSpaces(t *testing.T) {
	Check(t, TrimSpaces, trimSpaces, Any.Text(strings.Repeat(" ", 60)+"x"))
}

func TestTrimZeros(t *testing.T) {
	Check(t, TrimZeros, trimZeros, Any.Text(strings.Repeat("0", 60)+"x"))
}

func TestOpaque(t *testing.T) { Check(t, Opaque, opaque, Len(4, 0), In(-1, 8), Len(4, 0).AtMost()) }

func TestDownTo(t *testing.T) { Check(t, DownTo, downTo, Len(3, 1), Len(3, 0), In(-4, 4)) }

func TestEveryNth(t *testing.T) { Check(t, EveryNth, everyNth, Any, In(-1, 4)) }

func TestEveryNthBack(t *testing.T) { Check(t, EveryNthBack, everyNthBack, Any, In(-2, 4)) }

func TestEitherWay(t *testing.T) { Check(t, EitherWay, eitherWay, Any, N.AtMost(), N.AtMost()) }

func TestHugeSteps(t *testing.T) { Check(t, HugeSteps, hugeSteps) }

func TestBlocks(t *testing.T) { Check(t, Blocks, blocks, Any, In(1, 4)) }

func TestBreakFirst(t *testing.T) { Check(t, BreakFirst, breakFirst) }

func TestBreakLast(t *testing.T) { Check(t, BreakLast, breakLast, Any, N) }

func TestReverse(t *testing.T) { Check(t, Reverse, reverse) }

func TestPalindrome(t *testing.T) {
	Check(t, Palindrome, palindrome, Any.Text(strings.Repeat("a", 60)+"x"))
}

func TestWidenedCounter(t *testing.T) { Check(t, WidenedCounter, widenedCounter, Len(2, 0)) }

func TestInclusive(t *testing.T) { Check(t, Inclusive, inclusive, Len(1, 100), In(0, 9)) }

func TestUnsignedSteps(t *testing.T) { Check(t, UnsignedSteps, unsignedSteps, Any, In(0, 9), N) }

func TestBothBounds(t *testing.T) { Check(t, BothBounds, bothBounds, Any.AtMost()) }

func TestFlagFirst(t *testing.T) { Check(t, FlagFirst, flagFirst, In(0, 50), In(0, 50)) }

func TestMovingBound(t *testing.T) {
	Check(t, MovingBound, movingBound, Len(1, 2).In(0, 3), Len(0, 2).Below(1, 0))
}

func TestLetters(t *testing.T) { Check(t, Letters, letters, Any.Text(strings.Repeat("aZ", 60)+"é!")) }

func TestToRunes(t *testing.T) {
	Check(t, ToRunes, toRunes, Any, Any.Text(strings.Repeat("a", 90)+"é\xa9\xa9世"))
}

func TestCountLabels(t *testing.T) {
	Check(t, CountLabels, countLabels, Len(0, 3).Text(strings.Repeat("a ", 40)+"é#"))
}

func TestRuneSums(t *testing.T) {
	Check(t, RuneSums, runeSums)
	// Each piece lies next to the edge of what is valid.
	pieces := []string{
		"a", strings.Repeat("b", 31), strings.Repeat("c", 70), "\x7f", "\u0080", "\u07ff", "\u0800", "\ud7ff", "\ue000", "\uffff", "\U00010000", "\U0010ffff",
		"\x80", "\xbf", "\xc1\xbf", "\xc2", "\xe0\x9f\xbf", "\xe1\x80", "\xed\xa0\x80", "\xed\xbf\xbf", "\xf0\x8f\xbf\xbf", "\xf1\x80\x80",
		"\xf4\x90\x80\x80", "\xf8\x90\x80\x80",
	}
	r := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		var s strings.Builder
		for range r.IntN(12) {
			s.WriteString(pieces[r.IntN(len(pieces))])
		}
		text := s.String()
		Fills(t, 2, func(got []int) { got[0], got[1] = RuneSums(text) }, func(want []int) { want[0], want[1] = runeSums(text) })
	}
}

func TestWeigh(t *testing.T) {
	f, spans := &filter{make([]float64, 120)}, make([]span, 100)
	for i := range f.weights {
		f.weights[i] = float64(i) / 3
	}
	for i := range spans {
		spans[i] = span{int32(i), int32(i + i%7)}
	}
	Fills(t, len(spans), func(out []float64) { Weigh(out, f, spans) }, func(out []float64) { weigh(out, f, spans) })
	Check(t, Weigh, weigh, Any, Any, In(0, 1), Arbitrary())
}
