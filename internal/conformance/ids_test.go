package conformance

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/esimd"
)

func TestIDQueries(t *testing.T) {
	const x, y, z = 0, 1, 2
	unequal := esimd.Grid(2, 3, 5).Tile(7, 4, 6)
	for i, c := range []struct {
		r                    esimd.Range
		axis, groups, inEach int
	}{
		{esimd.Grid(4).Tile(32), x, 4, 32},
		{esimd.Grid(4, 1, 1).Tile(32, 1, 1), x, 4, 32},
		{esimd.Grid(1, 4, 1).Tile(1, 32, 1), y, 4, 32},
		{esimd.Grid(1, 1, 4).Tile(1, 1, 32), z, 4, 32},
		// X is the last index at any rank.
		{esimd.NDRange([]int{1, 1, 128}, []int{1, 1, 4}), x, 32, 4},
		{esimd.NDRange([]int{1, 128}, []int{1, 4}), x, 32, 4},
		{esimd.NDRange([]int{128}, []int{4}), x, 32, 4},
		{esimd.NDRange([]int{128, 1}, []int{4, 1}), y, 32, 4},
		{unequal, x, 2, 7}, {unequal, y, 3, 4}, {unequal, z, 5, 6},
	} {
		items := c.groups * c.inEach
		forms(idQueries).check(t, c.r, func() ([]axisReport, int) { return make([]axisReport, items), c.axis },
			func(t *testing.T, out []axisReport, _ int) {
				for id, got := range out {
					require.Equal(t, axisReport{id, id / c.inEach, id % c.inEach, items * items}, got, "case %d", i)
				}
			})
	}
}
