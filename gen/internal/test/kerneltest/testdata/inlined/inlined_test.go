package inlined

import (
	"strings"
	"testing"

	. "github.com/lanes/lanes/gen/internal/test/difftest"
)

func TestMagnitudes(t *testing.T) { Check(t, Magnitudes, magnitudes) }
func TestAmplify(t *testing.T)    { Check(t, Amplify, amplify, Any, Any.OrNil()) }
func TestClamp(t *testing.T)      { Check(t, Clamp, clamp) }
func TestFirstAbove(t *testing.T) { Check(t, FirstAbove, firstAbove, In(0, 100), In(95, 100)) }
func TestTally(t *testing.T)      { Check(t, Tally, tally) }
func TestBothHalves(t *testing.T) { Check(t, BothHalves, bothHalves) }

func TestWiden(t *testing.T) {
	Check(t, Widen[int8], widen[int8])
	Check(t, Widen[uint16], widen[uint16])
}

func TestSum(t *testing.T)           { Check(t, Sum, sum) }
func TestCopyUntilZero(t *testing.T) { Check(t, CopyUntilZero, copyUntilZero, Any, In(-30, 60)) }
func TestLastZero(t *testing.T)      { Check(t, LastZero, lastZero, In(0, 60)) }
func TestBlockPeaks(t *testing.T)    { Check(t, BlockPeaks, blockPeaks, Any, Any, In(0, 40)) }
func TestPairSums(t *testing.T)      { Check(t, PairSums, pairSums, Any, Len(2, 0).AtMost()) }
func TestOpaque(t *testing.T)        { Check(t, Opaque, opaque, Len(4, 0).AtMost()) }
func TestOddSquares(t *testing.T)    { Check(t, OddSquares, oddSquares, In(-50, 50), Is(int32(49))) }
func TestRowOf(t *testing.T)         { Check(t, RowOf, rowOf, Len(3, 0), N) }
func TestAudited(t *testing.T)       { Check(t, Audited, audited, In(0, 60)) }
func TestDeaf(t *testing.T)          { Check(t, Deaf, deaf, In(0, 60)) }

var mostlyA = strings.Repeat("a", 60) + "b"

func TestLines(t *testing.T) { Check(t, Lines, lines, Any.Text(mostlyA+" \n")) }
func TestOrders(t *testing.T) {
	Check(t, Orders, orders, Any, Any.Text(mostlyA), Any.Text(mostlyA).AtMost(), UpTo(130))
}
func TestHeaders(t *testing.T)  { Check(t, Headers, headers, Any.Text("aaaaabbbbb\n")) }
func TestKeywords(t *testing.T) { Check(t, Keywords, keywords, Any, Any.Text("ab")) }
func TestRecords(t *testing.T) {
	Check(t, Records, records, Any, Len(20, 0).Text(mostlyA+"c"), Len(0, 24).AtMost().Text("a"))
}
func TestRunes(t *testing.T) { Check(t, Runes, runes, Any.Text(mostlyA+"éé€€w\n"), In(-1, 300)) }
func TestGeneric(t *testing.T) {
	Check(t, Generic, generic, Len(0, 5).Rows(1, 1).In(0, 40), Len(1, 1).In(0, 40))
}

func TestOccurrences(t *testing.T) {
	Check(t, Occurrences, occurrences, Any.Text("aab"), Len(0, 6).Text("ab"))
	Check(t, Occurrences, occurrences, Len(4, 0).Text(mostlyA), Len(0, 100).Text(mostlyA), UpTo(130))
}
