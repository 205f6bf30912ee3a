package inlined

import (
	"context"
	"strings"
	"sync/atomic"
	"testing"
	"time"
	"unsafe"

	"github.com/stretchr/testify/require"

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

func TestDecode(t *testing.T) { Check(t, Decode, decode, Any, Len(4, 0)) }
func TestSkipSpaces(t *testing.T) {
	Check(t, SkipSpaces, skipSpaces, Any.Text(strings.Repeat(" ", 60)+"x"))
}
func TestTrimZeros(t *testing.T) {
	Check(t, TrimZeros, trimZeros, Any.Text(strings.Repeat("\x00", 60)+"x"))
}
func TestTranslate(t *testing.T) {
	Check(t, Translate, translate, Any, In(0, 200), Len(0, 200), Arbitrary())
}
func TestPump(t *testing.T)   { Check(t, Pump, pump, Any.AtMost()) }
func TestPush(t *testing.T)   { Check(t, Push, push, Any, Any.AtMost()) }
func TestDigits(t *testing.T) { Check(t, Digits, digits, Any.Text(strings.Repeat("09", 30)+"x")) }
func TestFields(t *testing.T) { Check(t, Fields, fields, Len(0, 9), Any.Text(mostlyA+",,,")) }
func TestRewind(t *testing.T) { Check(t, Rewind, rewind, Len(2, 1), In(0, 3)) }

func TestInterleave(t *testing.T) {
	Check(t, Interleave, interleave, Any, Len(8, 1), Len(8, 1).MayRepeat(), Len(0, 1).Rows(0, 1))

	// All three arguments hold one header.
	shared := &reader{buf: make([]byte, 400)}
	for i := range shared.buf {
		shared.buf[i] = byte(i * i)
	}
	same := &reader{buf: shared.buf}
	got, want := make([]uint32, 40), make([]uint32, 40)
	Interleave(got, shared, shared, unsafe.Slice(&shared.buf, 1))
	interleave(want, same, same, unsafe.Slice(&same.buf, 1))
	require.Equal(t, want, got)
	require.Same(t, &same.buf[0], &shared.buf[0])
}

func TestDrain(t *testing.T) {
	Check(t, Drain, drain, Len(3, 0).OrNil())

	// The buffer stays on the stack.
	require.Zero(t, testing.AllocsPerRun(10, func() {
		buf := [403]byte{0: 1, 399: 1, 400: 7}
		r := reader{buf: buf[:]}
		if Drain(&r) != 1+1<<24 || &r.buf[0] != &buf[400] {
			t.Fail()
		}
	}))
}

func TestDropWhile(t *testing.T) {
	Check(t, DropWhile[int8], dropWhile[int8], In(0, 60), Is(1))
	Check(t, DropWhile[float32], dropWhile[float32], In(0, 60), Is(1))
}

func TestDequeue(t *testing.T) {
	all, dst := make([]int32, 100), make([]int32, 70)
	for i := range all {
		all[i] = int32(i)
	}
	pending = all
	Dequeue(dst)
	require.Equal(t, int32(-69), dst[69])
	require.Same(t, &all[70], &pending[0])
	for _, f := range []func([]int32){Dequeue, dequeue} {
		require.PanicsWithError(t, "runtime error: slice bounds out of range [1:0]", func() { f(dst) })
	}
	require.Equal(t, []int32{-99, -30}, dst[29:31])
	require.Zero(t, cap(pending))
}

func TestRound(t *testing.T) {
	text := []byte(strings.Repeat("abcdefg", 20))
	got, want, turns := queues{[2][]byte{text, text[3:]}}, queues{[2][]byte{text, text[3:]}}, make([]bool, 90)
	turns[5], turns[60] = true, true
	require.Equal(t, round(&want, turns), Round(&got, turns))
	require.Equal(t, want, got)
}

// With one reader for both, its pointer moves forward through one and back through the other, and no collector may see it in between.
func TestPeek(t *testing.T) {
	Check(t, Peek, peek, Len(2, 1), Len(2, 1).MayRepeat(), N)

	const size = 1 << 20
	r := &reader{buf: make([]byte, size)}
	start, strays := uintptr(unsafe.Pointer(&r.buf[0])), atomic.Int32{}
	ctx, stop := context.WithTimeout(t.Context(), 30*time.Millisecond)
	defer stop()
	go func() {
		for ctx.Err() == nil {
			if atomic.LoadUintptr((*uintptr)(unsafe.Pointer(&r.buf)))-start >= size {
				strays.Add(1)
			}
		}
	}()
	for ctx.Err() == nil {
		Peek(r, r, size/2)
	}
	require.Zero(t, strays.Load())
}

func TestBacklog(t *testing.T) {
	var q manyQueues
	q.of[9] = make([]byte, 7)
	require.Equal(t, 7, Backlog(&q))
	require.Empty(t, q.of[9])
}
