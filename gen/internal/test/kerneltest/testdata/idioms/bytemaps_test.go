package idioms

import (
	"testing"

	. "github.com/lanes/lanes/gen/internal/test/difftest"
)

func TestSwapBits(t *testing.T)    { Check(t, SwapBits, swapBits) }
func TestReverseBits(t *testing.T) { Check(t, ReverseBits, reverseBits) }
func TestGrayCode(t *testing.T)    { Check(t, GrayCode, grayCode) }
func TestShiftSigned(t *testing.T) { Check(t, ShiftSigned, shiftSigned, Any, In(0, 9)) }
func TestRotateBytes(t *testing.T) { Check(t, RotateBytes, rotateBytes) }
func TestShiftEach(t *testing.T)   { Check(t, ShiftEach, shiftEach, Any, In(0, 20)) }
