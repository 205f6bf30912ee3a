package safety

import "github.com/lanes/lanes/esimd"

type table struct {
	height int
	gain   int32
	rows   [][]int32
}

// No test in front of the items can tell whether a row holds the height or the gain.
//
//lanes:compile ScaleColumn
func scaleColumn(it esimd.Item, t *table) {
	for y := 0; y < t.height; y++ {
		t.rows[y][it.GlobalID().X] *= t.gain
	}
}
