package refused

import (
	"testing"

	. "github.com/lanes/lanes/gen/internal/test/difftest"
)

func TestNearBehind(t *testing.T)     { Check(t, NearBehind, nearBehind) }
func TestHistogram(t *testing.T)      { Check(t, Histogram, histogram, Len(0, 8)) }
func TestTwoStores(t *testing.T)      { Check(t, TwoStores, twoStores) }
func TestScaleByFirst(t *testing.T)   { Check(t, ScaleByFirst, scaleByFirst) }
func TestSumInMemory(t *testing.T)    { Check(t, SumInMemory, sumInMemory) }
func TestRollingHash(t *testing.T)    { Check(t, RollingHash, rollingHash) }
func TestUnevenBarriers(t *testing.T) { Check(t, UnevenBarriers, unevenBarriers, Tile(4), Arbitrary()) }

func TestFirstAndLastGreatest(t *testing.T) {
	Check(t, FirstAndLastGreatest, firstAndLastGreatest, In(0, 5), In(0, 5))
}
