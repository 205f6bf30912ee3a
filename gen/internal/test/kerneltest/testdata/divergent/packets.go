// Package divergent has kernels whose items share a part of their work, gathers of neighbours, and float32 maths under fast.
package divergent

import "github.com/lanes/lanes/esimd"

// walk visits a complete binary tree of keys, and goes below each node whose key some item of g exceeds.
func walk(g esimd.Group, keys []int32, v int32) (sum int32) {
	var stack [16]int
	for at, top := 0, 0; ; {
		if at < len(keys) && esimd.Any(g, v > keys[at]) {
			if 2*at+1 < len(keys) {
				stack[top] = 2*at + 2
				at, top = 2*at+1, top+1
				continue
			}
			sum += v ^ keys[at]
		}
		if top == 0 {
			return sum
		}
		top--
		at = stack[top]
	}
}

//lanes:compile SubGroupWalks
func subGroupWalks(it esimd.Item, x, keys []int32) {
	x[it.GlobalLinearID()] = walk(it.SubGroup(), keys, x[it.GlobalLinearID()])
}

//lanes:compile GroupWalks
func groupWalks(it esimd.Item, x, keys []int32) {
	x[it.GlobalLinearID()] = walk(it.Group(), keys, x[it.GlobalLinearID()])
}

//lanes:compile BroadcastSteers
func broadcastSteers(it esimd.Item, x, keys []int32) {
	sub, i := it.SubGroup(), it.GlobalLinearID()
	v := x[i]
	for lane := range sub.Size() {
		if key := keys[esimd.Broadcast(sub, v, lane)&7]; key > 0 {
			v += esimd.Reduce(sub, v&key, esimd.Xor)
		}
	}
	x[i] = v
}

// The items read the array at their own indices, before and after each store that they share.
//
//lanes:compile ReadsBetweenStores
func readsBetweenStores(it esimd.Item, x []int32) {
	var history [4]int32
	i := it.GlobalLinearID()
	v := x[i]
	for k := range 6 {
		most := esimd.Reduce(it.SubGroup(), v, esimd.Max)
		v += history[v&3]
		history[k&3] += most
		v ^= history[v>>2&3]
	}
	x[i] = v
}

// A sub-group sums a row, whose length may be a multiple of its size.
//
//lanes:compile RowSums
func rowSums(it esimd.Item, x, row []int32) {
	var sum int32
	for j := it.SubGroup().ID(); j < len(row); j += 32 {
		sum += row[j] ^ int32(j)
	}
	x[it.GlobalLinearID()] = sum + esimd.Reduce(it.SubGroup(), sum, esimd.Sum)
}

// The loop that carries the vote also has a test for the edge of the image.
//
//lanes:compile VotesAtAnEdge
func votesAtAnEdge(it esimd.Item, x []int32, width int) {
	var v int32
	if it.GlobalID().X < width {
		v = x[it.GlobalLinearID()]
	}
	if esimd.Any(it.SubGroup(), v > 97) {
		x[it.GlobalLinearID()]++
	}
}

// The loop that carries the vote is cut into blocks.
//
//lanes:compile VotesInBlocks
func votesInBlocks(it esimd.Item, x, keys []int32) {
	i := it.GlobalLinearID()
	if esimd.All(it.SubGroup(), x[i]+keys[it.LocalID().X/16] > 10) {
		x[i]++
	}
}

// Only some items store, so each has an array of its own.
//
//lanes:compile StoresUnderABranch
func storesUnderABranch(it esimd.Item, x []int32) {
	var history [4]int32
	i := it.GlobalLinearID()
	for k := range 6 {
		if most := esimd.Reduce(it.SubGroup(), x[i]>>k, esimd.Max); x[i]>>k&1 == 1 {
			history[k&3] += most
		}
	}
	x[i] = history[len(x)&3]
}
