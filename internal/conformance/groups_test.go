package conformance

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/esimd"
)

func TestGroupRangeAndLinearID(t *testing.T) {
	for groups, s := range map[esimd.Dim3]shape{
		{Z: 1, Y: 2, X: 3}: {[]int{2, 6, 3}, []int{2, 3, 1}},
		{Z: 4, Y: 2, X: 3}: {[]int{8, 6, 15}, []int{2, 3, 5}},
	} {
		points, tile := s.points(), dim3(s.tile)
		forms(groupQueries).check(t, s.asRange(), func() ([]esimd.Dim3, []int) {
			return make([]esimd.Dim3, len(points)), make([]int, len(points))
		}, func(t *testing.T, ranges []esimd.Dim3, linearIDs []int) {
			for i, p := range points {
				require.Equal(t, groups, ranges[i])
				require.Equal(t, p.Z/tile.Z*groups.Y*groups.X+p.Y/tile.Y*groups.X+p.X/tile.X, linearIDs[i], "at %v", p)
			}
		})
	}
}

func TestGroupCopy(t *testing.T) {
	for _, s := range []shape{
		{[]int{6, 3}, []int{3, 1}}, {[]int{3, 6}, []int{1, 3}},
		{[]int{11, 2}, []int{4, 1}}, {[]int{2, 90}, []int{1, 40}},
	} {
		points, extent, tile := s.points(), dim3(s.extent), dim3(s.tile)
		r := s.asRange().WithLocal(16 * tile.X * tile.Y)
		stride := extent.X
		if tile.Y == 1 {
			stride = 1
		}
		next := func(at, tile, extent int) uint64 {
			if (at+1)%tile == 0 || at+1 == extent {
				return uint64(at / tile * tile)
			}
			return uint64(at + 1)
		}
		// Cells that start at zero would not show a missing copy inward.
		for _, scale := range []uint64{0, 1 << 40} {
			start := func() []pair {
				cells := make([]pair, len(points))
				for i := range cells {
					cells[i] = pair{scale * uint64(i+1), scale * uint64(3*i+2)}
				}
				return cells
			}
			verify := func(t *testing.T, cells []pair, weight uint64) {
				want := start()
				for i, p := range points {
					want[i].y += uint64(p.Y) + weight*next(p.Y, tile.Y, extent.Y)
					want[i].x += uint64(p.X) + weight*next(p.X, tile.X, extent.X)
				}
				require.Equal(t, want, cells, "%v", s)
			}
			forms(groupCopy).check(t, r, func() ([]pair, uint64) { return start(), 1000 }, verify)
			forms(groupCopyUnsynchronised).check(t, r, func() ([]pair, int) { return start(), stride },
				func(t *testing.T, cells []pair, _ int) { verify(t, cells, 0) })
		}
	}
}
