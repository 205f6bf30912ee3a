package carried

import (
	"testing"

	. "github.com/lanes/lanes/gen/internal/test/difftest"
)

func TestRunningPeak(t *testing.T) {
	Check(t, RunningPeak[int16], runningPeak[int16])
	Check(t, RunningPeak[float32], runningPeak[float32])
	Check(t, RunningPeak[float64], runningPeak[float64])
}

func TestRunningValidLow(t *testing.T) {
	Check(t, RunningValidLow[uint8], runningValidLow[uint8])
	Check(t, RunningValidLow[float32], runningValidLow[float32])
}

func TestUnquotedCommas(t *testing.T) { Check(t, UnquotedCommas, unquotedCommas, Any.Text(`ab,"`)) }
func TestAlternatingSum(t *testing.T) { Check(t, AlternatingSum, alternatingSum) }
