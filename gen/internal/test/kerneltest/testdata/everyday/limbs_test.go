package everyday

import (
	"testing"

	. "github.com/lanes/lanes/gen/internal/test/difftest"
)

func TestAddLong(t *testing.T)        { Check(t, AddLong, addLong) }
func TestSubtractLong(t *testing.T)   { Check(t, SubtractLong, subtractLong) }
func TestSubtractModulo(t *testing.T) { Check(t, SubtractModulo, subtractModulo) }
func TestAddMasked(t *testing.T)      { Check(t, AddMasked, addMasked) }
func TestFoldPieces(t *testing.T)     { Check(t, FoldPieces, foldPieces) }
func TestAddOwnSum(t *testing.T)      { Check(t, AddOwnSum, addOwnSum) }
func TestPowerLimbs(t *testing.T)     { Check(t, PowerLimbs, powerLimbs) }
func TestCarryLimbs(t *testing.T)     { Check(t, CarryLimbs, carryLimbs) }
func TestMixWindows(t *testing.T)     { Check(t, MixWindows, mixWindows) }
func TestTransposeWords(t *testing.T) { Check(t, TransposeWords, transposeWords) }

func TestPadBlock(t *testing.T) {
	Check(t, PadBlock[uint8], padBlock[uint8])
	Check(t, PadBlock[int16], padBlock[int16])
	Check(t, PadBlock[float32], padBlock[float32])
	Check(t, PadBlock[uint64], padBlock[uint64])
}
