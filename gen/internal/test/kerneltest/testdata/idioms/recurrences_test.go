package idioms

import (
	"testing"

	. "github.com/lanes/lanes/gen/internal/test/difftest"
)

func TestHash(t *testing.T) {
	Check(t, Hash[uint8], hash[uint8])
	Check(t, Hash[uint32], hash[uint32])
	Check(t, Hash[uint64], hash[uint64])
}
func TestTwoHashes(t *testing.T) { Check(t, TwoHashes, twoHashes) }
func TestHashSome(t *testing.T)  { Check(t, HashSome, hashSome) }
func TestCongruential(t *testing.T) {
	Check(t, Congruential[uint32], congruential[uint32])
	Check(t, Congruential[uint64], congruential[uint64])
}
func TestTriangular(t *testing.T) { Check(t, Triangular, triangular) }
func TestLongestRun(t *testing.T) { Check(t, LongestRun, longestRun, In(-1, 9)) }
func TestHold(t *testing.T) {
	Check(t, Hold[uint8], hold[uint8], Any, In(0, 1))
	Check(t, Hold[int32], hold[int32], Any, In(-20, 1))
	Check(t, Hold[float32], hold[float32])
	Check(t, Hold[float64], hold[float64])
}
func TestHysteresis(t *testing.T) { Check(t, Hysteresis, hysteresis, Any, In(-1200, 1200)) }
func TestLeibniz(t *testing.T)    { Check(t, Leibniz, leibniz, N, Within(1e-9)) }
func TestAlternate(t *testing.T)  { Check(t, Alternate, alternate) }
func TestFirstMatch(t *testing.T) { Check(t, FirstMatch, firstMatch, In(0, 100), In(0, 100)) }
func TestGreatest128(t *testing.T) {
	Check(t, Greatest128, greatest128)
	Check(t, Greatest128, greatest128, In(0, 20))
}
func TestTwoGreatest(t *testing.T) {
	Check(t, TwoGreatest[uint8], twoGreatest[uint8])
	Check(t, TwoGreatest[int32], twoGreatest[int32])
	Check(t, TwoGreatest[int32], twoGreatest[int32], In(0, 1000).Sorted())
	Check(t, TwoGreatest[float32], twoGreatest[float32])
}
func TestDeadband(t *testing.T)     { Check(t, Deadband, deadband, Any, In(-5, 99), In(0, 99)) }
func TestCircular(t *testing.T)     { Check(t, Circular, circular) }
func TestFirstDescent(t *testing.T) { Check(t, FirstDescent, firstDescent, In(0, 100), In(0, 3)) }
func TestInterleave(t *testing.T)   { Check(t, Interleave, interleave, Len(2, 0)) }
