package difftest

import (
	"fmt"

	"github.com/lanes/lanes/esimd"
)

// placement is where a trial's slices lie.
type placement uint8

const (
	atEnd      placement = iota // against the guard page after them
	atStart                     // against the one before
	inside                      // at some alignment, between bytes that must not change
	overlapped                  // slices and pointers share memory
	packed                      // they lie end to end, as the rows of a matrix do, but maybe for one
	unmapped                    // in a guard page, so that the first access shows which code made it
)

// flaw is what is wrong with a trial's arguments, on purpose.
type flaw uint8

const (
	sound flaw = iota
	shortSlice
	wildIndex
	missing // some slices and pointers are nil
)

type trial struct {
	seed      uint64
	n         int
	placement placement
	flaw      flaw

	items, tile []int // of a launch
	launch      esimd.Range
}

func (t trial) String() string {
	text := fmt.Sprintf("n=%d, slices %s%s", t.n,
		[...]string{"before a guard page", "after a guard page", "unaligned", "overlapping", "packed", "unmapped"}[t.placement],
		[...]string{"", ", one too short", ", one index out of range", ", some nil"}[t.flaw])
	if t.items != nil {
		text += fmt.Sprintf(", Over%v.Tile%v", t.items, t.tile)
	}
	return text
}

const (
	everySizeTo  = 130
	packedSizeTo = 40
)

// The last large size overflows a count in 16-bit lanes.
var largeSizes = []int{255, 256, 257, 300, 511, 1000, 1024, 4099, 70001}

// plainTrials go from small to large, so that the first failure is the easiest to read.
func (c *config) plainTrials() []trial {
	var trials []trial
	for n := range min(everySizeTo, c.maxSize) + 1 {
		trials = append(trials,
			trial{n: n, placement: atEnd},
			trial{n: n, placement: atStart + placement(n%2)},
			trial{n: n, placement: overlapped},
			trial{n: n, placement: placement(n % 3), flaw: shortSlice + flaw(n%4/3)})
		if n < 4 || n%4 == 0 {
			trials = append(trials, trial{n: n, flaw: missing}, trial{n: n / 8, flaw: missing}, trial{n: n, placement: overlapped})
		}
	}
	for i, n := range largeSizes {
		if n <= c.maxSize {
			trials = append(trials, trial{n: n, placement: placement(i % 4)})
		}
		if n <= min(c.maxSize, 1024) {
			trials = append(trials, trial{n: n, placement: inside}, trial{n: n, placement: overlapped}, trial{n: n, flaw: shortSlice})
		}
	}
	for n := range min(c.maxSize, packedSizeTo) + 1 {
		trials = append(trials, trial{n: n, placement: packed})
	}
	return trials
}

var launchSizes = [...][][]int{
	1: {{0}, {1}, {2}, {3}, {7}, {8}, {9}, {17}, {31}, {32}, {33}, {63}, {64}, {65}, {100}, {130}, {257}, {1100}},
	2: {{0, 3}, {1, 1}, {3, 5}, {1, 19}, {8, 8}, {17, 9}, {16, 16}, {67, 2}, {33, 20}},
	3: {{1, 1, 1}, {2, 6, 3}, {3, 4, 5}, {9, 5, 3}, {18, 3, 7}},
}

// launchTrials have no overlap, which would be a race between items.
func (c *config) launchTrials() []trial {
	tilings := c.tilings
	if tilings == nil {
		tilings = []tiling{{dims: 1}}
	}
	var trials []trial
	for _, tiling := range tilings {
		for i, sizes := range launchSizes[tiling.dims] {
			t := c.launchOf(sizes, tiling.tile)
			if t.n > c.maxSize {
				continue
			}
			trials = append(trials, t)
			t.placement, t.flaw = atStart+placement(i%2), flaw(i%3)
			trials = append(trials, t)
		}
	}
	return trials
}

func (c *config) launchOf(sizes, tile []int) trial {
	t := trial{n: 1, tile: tile}
	for d, size := range sizes {
		if c.wholeOnly {
			size = (size + tile[d] - 1) / tile[d] * tile[d]
		}
		t.items = append(t.items, size)
		t.n *= size
	}
	t.launch = esimd.Over(t.items...)
	if tile != nil {
		t.launch = t.launch.Tile(tile...)
	}
	if c.adjust != nil {
		t.launch = c.adjust(t.launch)
	}
	return t
}
