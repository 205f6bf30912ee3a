package divergent

import (
	"math"
	"testing"

	. "github.com/lanes/lanes/gen/internal/test/difftest"
	"github.com/lanes/lanes/internal/isatest"
)

// Rows of whole sub-groups, whole sub-groups that span rows, and partial ones each have their own code.
var tiles = []Option{Tile(64, 2), Tile(8, 8), Tile(70), Tile(9, 5), UpTo(300)}

func withTiles(args ...Option) []Option { return append(args, tiles...) }

func TestSubGroupWalks(t *testing.T) {
	Check(t, SubGroupWalks, subGroupWalks, withTiles(In(0, 100), Len(0, 31).In(80, 102))...)
}
func TestGroupWalks(t *testing.T) {
	Check(t, GroupWalks, groupWalks, withTiles(In(0, 100), Len(0, 31).In(80, 102))...)
}
func TestBroadcastSteers(t *testing.T) {
	Check(t, BroadcastSteers, broadcastSteers, withTiles(Any, Len(0, 8))...)
}
func TestReadsBetweenStores(t *testing.T) { Check(t, ReadsBetweenStores, readsBetweenStores, tiles...) }
func TestStoresUnderABranch(t *testing.T) { Check(t, StoresUnderABranch, storesUnderABranch, tiles...) }

func TestVotesAtAnEdge(t *testing.T) {
	Check(t, VotesAtAnEdge, votesAtAnEdge, withTiles(In(0, 100), In(0, 200))...)
}

func TestVotesInBlocks(t *testing.T) {
	Check(t, VotesInBlocks, votesInBlocks, withTiles(In(0, 100), Len(0, 5).In(0, 20))...)
}

func TestRowSums(t *testing.T) {
	for _, length := range []int{0, 31, 64, 75} {
		Check(t, RowSums, rowSums, withTiles(Any, Len(0, length))...)
	}
}

func TestHarmonics(t *testing.T) { Check(t, Harmonics, harmonics, Any, In(0, 9)) }
func TestColumns(t *testing.T)   { Check(t, Columns, columns, Len(2, 0), Len(7, 0), N) }

func TestInterpolate(t *testing.T) {
	Check(t, Interpolate[uint8], interpolate[uint8], Any, Len(1, 2), Any.Below(1, 1))
	Check(t, Interpolate[int16], interpolate[int16], Any, Len(1, 2), Any.Below(1, 1))
	Check(t, Interpolate[float32], interpolate[float32], Any, Len(1, 2), Any.Below(1, 1))
}
func TestFields(t *testing.T)        { Check(t, Fields, fields, Any, Any, Any.Below(1, 0)) }
func TestWrappingIndex(t *testing.T) { Check(t, WrappingIndex, wrappingIndex, Any, Len(0, 256), Any) }
func TestWrappingOffset(t *testing.T) {
	Check(t, WrappingOffset, wrappingOffset, Any, Len(0, 256), Any)
}

func TestPowerSums(t *testing.T) {
	Check(t, PowerSums, powerSums, Any, In(0, 2), In(0, 9), Within(1e-5))
}
func TestDiscounts(t *testing.T) {
	Check(t, Discounts, discounts)
	Check(t, Discounts, discounts, In(0, 100), In(0.5, 3))
}

// withinOneULP runs a kernel on a range of arguments, and compares its two results with the true ones.
func withinOneULP(t *testing.T, kernel func(x, y, args []float32), lo, hi float32, exact func(i int, arg float64) (x, y float64)) {
	const n = 8000
	args, x, y := make([]float32, n), make([]float32, n), make([]float32, n)
	for i := range args {
		args[i] = lo + (hi-lo)*float32(i)/n
	}
	isatest.Each(t, func(t *testing.T) {
		kernel(x, y, args)
		for i, arg := range args {
			wantX, wantY := exact(i, float64(arg))
			for _, c := range [][2]float64{{float64(x[i]), wantX}, {float64(y[i]), wantY}} {
				_, exponent := math.Frexp(c[1])
				if !(math.Abs(c[0]-c[1]) <= math.Ldexp(1, exponent-24)) {
					t.Fatalf("element %d, of %v, is %v, want %v", i, arg, c[0], c[1])
				}
			}
		}
	})
}

func TestRotate(t *testing.T) {
	for _, reach := range []float32{7, 1e6} {
		withinOneULP(t, Rotate, -reach, reach, func(_ int, a float64) (x, y float64) { return math.Cos(a), math.Sin(a) })
	}
}

func TestPowers(t *testing.T) {
	withinOneULP(t, Powers, 0.01, 1000, func(i int, b float64) (x, y float64) { return math.Pow(b, 12.1), math.Pow(0.99, float64(i)) })
}
