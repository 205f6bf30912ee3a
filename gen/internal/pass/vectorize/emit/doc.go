// Package emit makes the code that a plan describes: a guard, vector loops of falling width, and the scalar loop.
//
// The guard computes how many iterations are safe: those for which the linear checks hold, and none if slices overlap
// in a way that matters. It never panics. The vector loops take one to four registers of each value at a time.
// AVX-512 masks the tail. Where redoing a few iterations changes nothing, other targets step back for it, and a row
// that starts unaligned steps back to an aligned store. A loop that updates a slice in place stores whole registers
// without a mask, since a load cannot take its data from a masked store. The scalar loop finishes tails, runs
// overlapping slices, and raises panics. It is cold if only an overlap needs it, and left out if nothing does.
//
// Linear addresses become contiguous, reversed or interleaved accesses, periodic ones shuffles, those in a small table
// permutes, and the rest gathers and scatters. Stores to the fields of one element are made together. A varying branch
// runs both arms under masks, and skips a costly arm that no lane takes. An inner loop runs until its last lane leaves.
//
// A loop that can exit, carries a running value, or has a check after a store starts each vector iteration with a
// speculative pass. If any lane would exit or fail, the scalar loop takes over. A loop that only searches takes its
// result from the first lane that exits.
//
// The carried values:
//
//	counter                      computed from the loop's own
//	integer sum                  added in the narrowest lanes, and widened once a vector iteration
//	other reductions             one for each lane, combined after the loop
//	min/max with values beside   one for each lane, with a stamp that settles ties as the source would;
//	                             for lanes under 32 bits, scalars and a rare branch
//	running or previous value    a scan or a shift of what the speculative pass found
//	x*a + b                      a scan of affine maps, or Horner's rule in each lane
//	seldom changed               taken as invariant; the vector and the scalar loop take turns
//	count                        the population count of each mask, or a sum of 32-bit masks
//	a filter's cursor            a compressing store; without AVX-512, into the frame and out in blocks
//	update by key                lane after lane, at the end of each vector iteration
package emit
