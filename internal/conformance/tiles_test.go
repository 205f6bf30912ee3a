package conformance

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/esimd"
)

func TestTileDim(t *testing.T) {
	for _, s := range []shape{
		{[]int{5}, []int{2}}, {[]int{7}, []int{3}}, {[]int{19}, []int{4}}, {[]int{1023}, []int{17}},
		{[]int{5, 5}, []int{2, 2}}, {[]int{7, 7}, []int{5, 5}},
		{[]int{5, 5, 5}, []int{2, 2, 2}}, {[]int{7, 7, 7}, []int{5, 5, 5}},
		// Only unequal sizes can show that two axes are swapped.
		{[]int{5, 7}, []int{2, 3}}, {[]int{3, 5}, []int{4, 2}}, {[]int{3, 7, 11}, []int{2, 5, 4}},
	} {
		points, extent, tile := s.points(), dim3(s.extent), dim3(s.tile)
		forms(tileDims).check(t, s.asRange(), func() (sizes, origins []esimd.Dim3) {
			return make([]esimd.Dim3, len(points)), make([]esimd.Dim3, len(points))
		}, func(t *testing.T, sizes, origins []esimd.Dim3) {
			for i, p := range points {
				for axis := range 3 {
					e, full := along(extent, axis), along(tile, axis)
					want := full
					if along(p, axis) >= e-e%full {
						want = e % full
					}
					require.Equal(t, want, along(sizes[i], axis), "%v at %v", s, p)
					require.Equal(t, along(p, axis)/full*full, along(origins[i], axis), "%v at %v", s, p)
				}
			}
		})
	}
}

func TestGroupSegment(t *testing.T) {
	const dynamicBytes = 1024
	for _, c := range []struct {
		items, tile int
		kernel      kernel[[]int32, []segmentReport]
	}{
		{1, 1, forms(groupSegment[[1]int32])},
		{4, 2, forms(groupSegment[[2]int32])},
		{8, 4, forms(groupSegment[[4]int32])},
		{64, 16, forms(groupSegment[[16]int32])},
		{64, 64, forms(groupSegment[[64]int32])},
		{4096, 256, forms(groupSegment[[256]int32])},
		{75, 16, forms(groupSegment[[16]int32])},
	} {
		c.kernel.check(t, esimd.Over(c.items).Tile(c.tile).WithLocal(dynamicBytes), func() ([]int32, []segmentReport) {
			in := make([]int32, c.items)
			for i := range in {
				in[i] = int32(7*i + 3)
			}
			return in, make([]segmentReport, c.items)
		}, func(t *testing.T, in []int32, out []segmentReport) {
			for i, got := range out {
				l := i % c.tile
				n := min(c.tile, c.items-(i-l))
				want := segmentReport{4 * c.tile, 4*c.tile + dynamicBytes, int32(l), int32((l + 1) % n), in[i-l+(l+n-1)%n]}
				require.Equal(t, want, got, "item %d of %d", i, c.items)
			}
		})
	}
}
