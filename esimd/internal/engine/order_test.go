package engine

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestStripsHoldEachGroupOnce(t *testing.T) {
	for _, global := range [][3]int{{64 * 19, 6, 2}, {64*8 + 1, 2, 1}, {64 * 16, 4, 1}, {5, 7, 3}} {
		var p plan
		p.cut(&Range{tiled: true, tile: [3]int{64, 2, 1}}, global, 1)
		seen := map[[3]int64]bool{}
		for n := range p.boxes {
			id, inRow := p.locate(n)
			last, left := p.locate(n + inRow - 1)
			require.Equal(t, [3]int64{id[0] + inRow - 1, id[1], id[2]}, last)
			require.EqualValues(t, 1, left)
			require.LessOrEqual(t, inRow, int64(leastStrip))
			for d := range id {
				require.Less(t, id[d], p.frame.GroupRange[d])
			}
			seen[id] = true
		}
		assert.Len(t, seen, int(p.boxes))
	}
}
