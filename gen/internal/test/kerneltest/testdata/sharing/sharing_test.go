package sharing

import (
	"math"
	"math/rand"
	"testing"

	. "github.com/lanes/lanes/gen/internal/test/difftest"
	"github.com/lanes/lanes/internal/isatest"
)

func withTiles(args ...Option) []Option {
	return append(args, Tile(64, 2), Tile(8, 8), Tile(70), Tile(5, 3, 3), UpTo(200))
}

var keys = Len(0, 12)

func TestFillsBesideABranch(t *testing.T) {
	Check(t, FillsBesideABranch, fillsBesideABranch, withTiles(Any, keys)...)
}
func TestCopiesFromALaterArray(t *testing.T) {
	Check(t, CopiesFromALaterArray, copiesFromALaterArray, withTiles(Any, keys)...)
}
func TestCopiesFromAKeptArray(t *testing.T) {
	Check(t, CopiesFromAKeptArray, copiesFromAKeptArray, withTiles()...)
}
func TestFillsThroughSlices(t *testing.T) {
	Check(t, FillsThroughSlices, fillsThroughSlices, withTiles(Any, keys)...)
}
func TestDividesAfterACheck(t *testing.T) {
	Check(t, DividesAfterACheck, dividesAfterACheck, withTiles(Any, keys, In(0, 9))...)
}
func TestLargeAndSmallArrays(t *testing.T) {
	Check(t, LargeAndSmallArrays, largeAndSmallArrays, withTiles(Any, keys)...)
}
func TestRowAcrossAStore(t *testing.T) {
	Check(t, RowAcrossAStore, rowAcrossAStore, withTiles(Any, keys, Len(0, 2))...)
}
func TestRowAcrossABarrier(t *testing.T) {
	Check(t, RowAcrossABarrier, rowAcrossABarrier, withTiles(Any, keys, Len(0, 2))...)
}
func TestSwapsThenMeets(t *testing.T) {
	Check(t, SwapsThenMeets, swapsThenMeets, withTiles(Any, Any, Any, In(0, 4))...)
}
func TestChoosesThenMeets(t *testing.T) {
	Check(t, ChoosesThenMeets, choosesThenMeets, withTiles(Any, Any, Any, In(0, 4))...)
}
func TestWindowOfAChoice(t *testing.T) {
	Check(t, WindowOfAChoice, windowOfAChoice, withTiles(Any, keys, keys)...)
}
func TestSubGroupsSwap(t *testing.T) {
	Check(t, SubGroupsSwap, subGroupsSwap, withTiles(Any, Any, Any, In(0, 4))...)
}
func TestSwapsWindows(t *testing.T) {
	Check(t, SwapsWindows, swapsWindows, withTiles(Any, Len(1, 1), Len(1, 1), In(0, 4))...)
}
func TestShuffleFromZero(t *testing.T) { Check(t, ShuffleFromZero, shuffleFromZero, withTiles()...) }
func TestMixedMeetings(t *testing.T) {
	Check(t, MixedMeetings, mixedMeetings, withTiles(Any, In(0, 4))...)
}

func TestRowAcrossAVote(t *testing.T) {
	Check(t, RowAcrossAVote, rowAcrossAVote, withTiles(In(0, 102), keys, Len(0, 2))...)
}
func TestSkipsALongRow(t *testing.T) {
	Check(t, SkipsALongRow, skipsALongRow, withTiles(In(0, 100), Is(1<<60))...)
	Check(t, SkipsALongRow, skipsALongRow, withTiles(In(0, 200), In(0, 100))...)
}
func TestVectorsAndVotes(t *testing.T) {
	Check(t, VectorsAndVotes, vectorsAndVotes, withTiles(Any, In(0, 4))...)
}
func TestArenasAndVotes(t *testing.T) {
	Check(t, ArenasAndVotes, arenasAndVotes, withTiles(Any, In(0, 4))...)
}

func TestTwoViews(t *testing.T)    { Check(t, TwoViews, twoViews, Any, Len(0, 257)) }
func TestWindowPairs(t *testing.T) { Check(t, WindowPairs, windowPairs, Any, Len(0, 257)) }
func TestWidePairs(t *testing.T)   { Check(t, WidePairs, widePairs, Any, Len(0, 257)) }
func TestPairsUntil(t *testing.T)  { Check(t, PairsUntil, pairsUntil, Any, Len(0, 256)) }
func TestHighWords(t *testing.T)   { Check(t, HighWords, highWords, Any, Len(0, 256)) }
func TestInvariantQuotient(t *testing.T) {
	Check(t, InvariantQuotient, invariantQuotient, Any, Any, In(-1, 2))
}

func TestOfConstants(t *testing.T) { Check(t, OfConstants, ofConstants, Len(0, 5), Within(3e-7)) }
func TestRepeated(t *testing.T) {
	Check(t, Repeated, repeated, In(1, 2), In(1, 2), Within(1e-5), UpTo(7))
}

// isNear reports whether got is within one ULP of want, and has its sign.
func isNear(got float32, want float64) bool {
	rounded := float32(want)
	if got != got || rounded != rounded {
		return got != got && rounded != rounded
	}
	_, exponent := math.Frexp(want)
	return math.Signbit(float64(got)) == math.Signbit(want) &&
		(got == rounded || want != 0 && math.Abs(float64(got)-want) <= math.Ldexp(1, max(exponent-24, -149)))
}

func TestMixedPowers(t *testing.T) {
	var x, y []float64
	special := []float64{0, 5e-324, 1e-310, 1e-60, 1e-40, 0.5, 1 - 0x1p-53, 1, 1 + 0x1p-52, 2, 3, 1<<24 + 1, 1<<53 - 1, 1e60, math.MaxFloat64, math.Inf(1), math.NaN()}
	for _, a := range special {
		for _, b := range special {
			x, y = append(x, a, a, -a, -a), append(y, b, -b, b, -b)
		}
	}
	random := rand.New(rand.NewSource(1))
	for range 20000 {
		log := math.Ldexp(random.Float64()-0.5, 10-random.Intn(30))
		x, y = append(x, math.Exp(log)), append(y, (random.Float64()*190-102)/log)
	}
	isatest.Each(t, func(t *testing.T) {
		got := [3][]float32{make([]float32, len(x)), make([]float32, len(x)), make([]float32, len(x))}
		MixedPowers(got[0], got[1], got[2], x, y)
		for i := range x {
			for form, args := range [3][2]float64{{x[i], y[i]}, {float64(float32(x[i])), y[i]}, {x[i], float64(float32(y[i]))}} {
				want := math.Pow(args[0], args[1])
				// Near 1, Go's Pow is several ULP off, since it squares again and again.
				isRight := math.Abs(args[0]-1) < 1e-6 && args[0] != 1 && isNear(got[form][i], math.Exp(args[1]*math.Log(args[0])))
				if !isRight && !isNear(got[form][i], want) {
					t.Fatalf("form %d: Pow(%v, %v) is %v, want %v", form, args[0], args[1], got[form][i], want)
				}
			}
		}
	})
}

func TestTurns(t *testing.T) {
	x := []float32{0, 1e-45, 1e-20, 0x1p16, math.MaxFloat32, float32(math.Inf(1)), float32(math.NaN())}
	for k := range 50000 {
		x = append(x, float32(float64(k)*math.Pi/2))
	}
	for _, v := range x {
		x = append(x, -v)
	}
	isatest.Each(t, func(t *testing.T) {
		sin, cos := make([]float32, len(x)), make([]float32, len(x))
		Turns(sin, cos, x)
		for i, v := range x {
			if s, c := math.Sincos(float64(v)); !isNear(sin[i], s) || !isNear(cos[i], c) {
				t.Fatalf("Sincos(%v) is %v, %v, want %v, %v", v, sin[i], cos[i], s, c)
			}
		}
	})
}
