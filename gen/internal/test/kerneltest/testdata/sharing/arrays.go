// Package sharing has kernels whose items share private arrays and slices in awkward ways,
// gathers through several views of one table, and float32 maths at its edges.
package sharing

import "github.com/lanes/lanes/esimd"

// The loop that fills the shared array also has a branch that only some items take.
//
//lanes:compile FillsBesideABranch
func fillsBesideABranch(it esimd.Item, x, keys []int32) {
	var table [4]int32
	i := it.GlobalLinearID()
	last, odd := x[i], x[i]&1 == 1
	it.Barrier()
	for k := range len(keys) - 1 {
		table[k&3] += int32(k)
		if odd {
			last = keys[k*k%7]
		}
	}
	x[i] = last + table[i&3]
}

// The second array crosses no barrier.
//
//lanes:compile CopiesFromALaterArray
func copiesFromALaterArray(it esimd.Item, x, keys []int32) {
	var table [32]int32
	it.Barrier()
	var later [32]int32
	for k, key := range keys {
		later[k&31] += key
	}
	for k := range keys {
		table[k&31] = later[k*3&31]
	}
	i := it.GlobalLinearID()
	x[i] = table[i&31]
}

// The first array crosses the group's barrier, so each item has one, but a sub-group shares the second.
//
//lanes:compile CopiesFromAKeptArray
func copiesFromAKeptArray(it esimd.Item, x []int32, n int) {
	var kept [80]int32
	i := it.GlobalLinearID()
	kept[n&63] = esimd.Reduce(it.SubGroup(), x[i], esimd.Sum)
	it.Barrier()
	table := kept
	table[n>>1&63]++
	x[i] = esimd.Reduce(it.SubGroup(), table[i&63], esimd.Xor) + table[n&63]
}

// The bounds of the slices are read after a store that may reach them.
//
//lanes:compile FillsThroughSlices
func fillsThroughSlices(it esimd.Item, x, keys []int32) {
	var table [16]int32
	i := it.GlobalLinearID()
	it.Barrier()
	x[i]++
	from, to := keys[keys[0]&3:], table[keys[1]&3:]
	to[1] = 5
	for k := range keys[2] & 7 {
		to[k] += from[k]
	}
	x[i] += table[i&15]
}

// The checks follow one that the items make by themselves.
//
//lanes:compile DividesAfterACheck
func dividesAfterACheck(it esimd.Item, x, keys []int32, n int) {
	i := it.GlobalLinearID()
	it.Barrier()
	x[i]++
	if keys[0] == 1000 {
		panic("no")
	}
	x[i] += int32(1000/n) + keys[n:][0]
	it.Barrier()
	x[i] += int32(1000 / n)
}

//lanes:compile LargeAndSmallArrays
func largeAndSmallArrays(it esimd.Item, x, keys []int32) {
	var large [1100]int32
	var small [8]int32
	for k, key := range keys {
		small[k&7] += key
	}
	it.Barrier()
	for k := range keys {
		large[k&1023] = small[k*5&7]
	}
	i := it.GlobalLinearID()
	x[i] = large[i&15]
}
