// Package itemloops turns a work-item kernel into a function that runs a whole box of items.
//
// Each stretch between barriers, a segment, becomes a loop over the items. What is the same for all
// items is computed once, outside those loops. A value that crosses a barrier is recomputed if it is a
// cheap function of the ids, and is otherwise kept in an array in the group's scratch memory.
// A segment in which sub-groups meet becomes a loop over the sub-groups, whose body is split in the same way.
//
// Code that is written for a GPU has habits that a CPU must undo, here or in the pass that is named:
//
//	what a sub-group shares               is scalar, so its branches are real ones
//	for j := id; j < n; j += size         goes outside the loop over items, so memory is read in order
//	id/32 and id%32 as indices            items run in blocks, in which one is invariant (split)
//	edge guards such as x < width         one test for the tile picks a copy without them (split)
//	a branch on the ids, as for a halo    loops of its own, over just the items that take it (split)
//	x[id^j]                               a plain access and a permutation (vectorize)
//	a local array that the items fill     is not zeroed (deadstore)
//	a long sum in each row of a tile      up to four rows are interleaved, and share their loads (unrolljam)
//	a line or two from each of many rows  groups run down strips, and each prefetches for the next (prefetch)
package itemloops
