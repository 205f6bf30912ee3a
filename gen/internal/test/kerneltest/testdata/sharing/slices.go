package sharing

import (
	"github.com/lanes/lanes/esimd"
	"github.com/lanes/lanes/privmem"
)

// No barrier comes between the choice of the row and its use, but a store to a shared array does.
//
//lanes:compile RowAcrossAStore
func rowAcrossAStore(it esimd.Item, x, keys []int32, rows [][]int32) {
	var table [4]int32
	i := it.GlobalLinearID()
	it.Barrier()
	x[i]++
	row := rows[keys[0]&1]
	table[keys[1]&3] = keys[2]
	x[i] += row[i] + table[i&3]
}

//lanes:compile RowAcrossABarrier
func rowAcrossABarrier(it esimd.Item, x, keys []int32, rows [][]int32) {
	i := it.GlobalLinearID()
	x[i]++
	sum := esimd.Reduce(it.SubGroup(), x[i], esimd.Sum)
	row := rows[keys[0]&1]
	it.Barrier()
	x[i] = row[i] + sum
}

//lanes:compile SwapsThenMeets
func swapsThenMeets(it esimd.Item, x, a, b []int32, n int) {
	i := it.GlobalLinearID()
	v := x[i]
	for range n {
		v += esimd.Reduce(it.SubGroup(), a[i]^v, esimd.Max)
		a, b = b, a
	}
	it.Barrier()
	x[i] = v + a[i]
}

//lanes:compile ChoosesThenMeets
func choosesThenMeets(it esimd.Item, x, a, b []int32, n int) {
	i := it.GlobalLinearID()
	v := x[i]
	if n > 2 {
		v = esimd.Reduce(it.SubGroup(), v, esimd.Max)
		a = b
	}
	it.Barrier()
	x[i] = v + a[i]
}

// After the collective, only the choice of the slice needs the item's X.
//
//lanes:compile WindowOfAChoice
func windowOfAChoice(it esimd.Item, x, a, b []int32) {
	if it.LocalID().X < 3 {
		a = b
	}
	p := &x[it.GlobalLinearID()]
	v := *p
	window := a[v&3 : v&3+4+v>>4&1]
	for k := range v & 3 {
		v += window[k]
	}
	v = esimd.Reduce(it.SubGroup(), v, esimd.Sum)
	for k := range v & 3 {
		v += window[k]
	}
	*p = esimd.Reduce(it.SubGroup(), v, esimd.Sum)
}

// Each sub-group has its own slice, and swaps it.
//
//lanes:compile SubGroupsSwap
func subGroupsSwap(it esimd.Item, x, a, b []int32, n int) {
	if it.LocalLinearID() < 32 {
		a, b = b, a
	}
	i := it.GlobalLinearID()
	v := x[i]
	for range n {
		v += esimd.Reduce(it.SubGroup(), a[i]^v, esimd.Max)
		a, b = b, a
	}
	x[i] = v + a[i]
}

//lanes:compile SwapsWindows
func swapsWindows(it esimd.Item, x, a, b []int32, n int) {
	i := it.GlobalLinearID()
	x[i]++
	v := esimd.Reduce(it.SubGroup(), x[i], esimd.Sum)
	a = a[b[0]&1:]
	for range n {
		v += esimd.Reduce(it.Group(), a[i]^v, esimd.Max)
		a, b = b, a
	}
	x[i] = v + a[i]
}

// The lane is 0 only once the loop is unrolled.
//
//lanes:compile ShuffleFromZero
func shuffleFromZero(it esimd.Item, x []int32) {
	i, lane := it.GlobalLinearID(), 3
	for k := range 3 {
		lane -= k
	}
	if esimd.Shuffle(it.SubGroup(), x[i], lane)&1 == 0 {
		x[i] += esimd.Reduce(it.SubGroup(), x[i], esimd.Sum)
	}
}

//lanes:compile MixedMeetings
func mixedMeetings(it esimd.Item, x []int32, n int) {
	totals := esimd.Local[[32]int32](it)
	sub, i, l := it.SubGroup(), it.GlobalLinearID(), it.LocalLinearID()
	v, w := x[i], int32(l)
	for k := range n {
		u := esimd.ShuffleXor(it.Group(), v, 33) + esimd.Shuffle(it.Group(), w, l/32)
		if esimd.Any(sub, u&15 == 0) {
			v, w = esimd.ExclusiveScan(sub, w, esimd.Sum), v
			esimd.AtomicAdd(&totals[l/32], u)
			sub.Barrier()
			if totals[l/32]&1 == 0 {
				v = esimd.ShuffleDown(sub, v, k)
			}
		}
		w += esimd.ExclusiveScan(it.Group(), v, esimd.Xor)
	}
	if l >= 32 {
		x[i] = w
		return
	}
	x[i] = esimd.ShuffleUp(sub, v+w, 3) + int32(it.LocalID().Z)
}

// A vote ends the segment that reads the row.
//
//lanes:compile RowAcrossAVote
func rowAcrossAVote(it esimd.Item, x, keys []int32, rows [][]int32) {
	i := it.GlobalLinearID()
	isLarge := x[i] > 100
	x[i]++
	row := rows[keys[it.LocalLinearID()/32]&1]
	if esimd.Any(it.SubGroup(), isLarge) {
		x[i] += row[i]
	}
}

// No item enters the loop, which would not end for years.
//
//lanes:compile SkipsALongRow
func skipsALongRow(it esimd.Item, x []int32, n int) {
	v := x[it.GlobalLinearID()]
	if v > 100 {
		for j := it.SubGroup().ID(); j < n; j += 32 {
			v = v*3 + int32(j)
		}
	}
	x[it.GlobalLinearID()] = esimd.Reduce(it.SubGroup(), v, esimd.Sum)
}

//lanes:compile VectorsAndVotes
func vectorsAndVotes(it esimd.Item, x []int32, n int) {
	var own [8]int32
	i := it.GlobalLinearID()
	for k := range n {
		//lanes:simd
		for j := range own {
			own[j] += int32(j * k)
		}
		if esimd.Any(it.SubGroup(), x[i]&15 == own[k&7]&15) {
			x[i] += esimd.InclusiveScan(it.SubGroup(), own[i&7], esimd.Sum)
		}
	}
}

//lanes:compile ArenasAndVotes
func arenasAndVotes(it esimd.Item, x []int32, n int) {
	own := privmem.Alloc[int32](it.Private(), 8, 4)
	i := it.GlobalLinearID()
	for k := range n {
		own[k&7] += x[i]
		if !esimd.All(it.SubGroup(), own[0]&31 != 0) {
			continue
		}
		own[1] = esimd.Shuffle(it.SubGroup(), own[k&7], int(x[i]&63))
	}
	it.Barrier()
	x[i] = own[1] + own[2]
}
