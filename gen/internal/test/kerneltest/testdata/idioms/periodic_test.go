package idioms

import (
	"testing"

	. "github.com/lanes/lanes/gen/internal/test/difftest"
)

func TestUpsample(t *testing.T) {
	Check(t, Upsample[uint8], upsample[uint8], Len(2, 0))
	Check(t, Upsample[int16], upsample[int16], Len(2, 1), Len(1, 1))
	Check(t, Upsample[float32], upsample[float32])
	Check(t, Upsample[float64], upsample[float64], Len(2, 0))
}
func TestMask(t *testing.T)     { Check(t, Mask, mask, Any, Len(0, 4)) }
func TestMaskFrom(t *testing.T) { Check(t, MaskFrom, maskFrom, Any, Len(0, 8)) }
func TestDequantize(t *testing.T) {
	Check(t, Dequantize, dequantize, Any, Any.AtMost(), Any, In(-1, 40))
}
func TestTiled(t *testing.T)     { Check(t, Tiled, tiled, Any, Len(0, 512), In(-3, 600)) }
func TestSwapPairs(t *testing.T) { Check(t, SwapPairs, swapPairs) }
func TestMidpoints(t *testing.T) { Check(t, Midpoints, midpoints, Len(2, 0)) }
func TestIsHeap(t *testing.T) {
	Check(t, IsHeap, isHeap, In(0, 999).Sorted())
	Check(t, IsHeap, isHeap)
}
func TestNibbles(t *testing.T)     { Check(t, Nibbles, nibbles, Len(2, 0)) }
func TestUnpackBools(t *testing.T) { Check(t, UnpackBools, unpackBools, Len(8, 0)) }
func TestSumSelected(t *testing.T) { Check(t, SumSelected, sumSelected, Len(3, 0), Any.AtMost()) }
func TestPackBools(t *testing.T)   { Check(t, PackBools, packBools, Any, Len(8, 0)) }
func TestPackLess(t *testing.T)    { Check(t, PackLess, packLess, Any.AtMost(), Len(3, 0)) }
func TestPackHighFirst(t *testing.T) {
	Check(t, PackHighFirst, packHighFirst, Any, Len(3, 0), In(-1, 20))
}
func TestClearBits(t *testing.T)   { Check(t, ClearBits, clearBits) }
func TestPool(t *testing.T)        { Check(t, Pool, pool, Any, Len(4, 0)) }
func TestUnpackWords(t *testing.T) { Check(t, UnpackWords, unpackWords, Len(3, 0), Any.AtMost()) }
