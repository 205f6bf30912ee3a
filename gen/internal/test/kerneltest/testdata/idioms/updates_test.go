package idioms

import (
	"testing"

	. "github.com/lanes/lanes/gen/internal/test/difftest"
)

func TestCountBytes(t *testing.T)   { Check(t, CountBytes, countBytes) }
func TestGroupSums(t *testing.T)    { Check(t, GroupSums, groupSums, Len(0, 9), Any.Below(0, 9)) }
func TestSplat(t *testing.T)        { Check(t, Splat, splat, Len(0, 62), In(-2, 2), In(-1, 1)) }
func TestLuminance(t *testing.T)    { Check(t, Luminance, luminance) }
func TestGroupBest(t *testing.T)    { Check(t, GroupBest, groupBest, Len(0, 5), Any, Any.Below(0, 5)) }
func TestBalances(t *testing.T)     { Check(t, Balances, balances, Len(0, 7), Any.Below(0, 7)) }
func TestWeighLengths(t *testing.T) { Check(t, WeighLengths, weighLengths) }
