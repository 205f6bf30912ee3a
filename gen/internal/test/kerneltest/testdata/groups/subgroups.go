package groups

import "github.com/lanes/lanes/esimd"

//lanes:compile TwoLevelSum
func twoLevelSum(it esimd.Item, out, in []float32) {
	totals := esimd.Local[[32]float32](it)
	sub, l := it.SubGroup(), it.LocalID().X
	sum := esimd.Reduce(sub, in[it.GlobalLinearID()], esimd.Sum)
	if sub.ID() == 0 {
		totals[it.LocalLinearID()/32] = sum
	}
	it.Barrier()
	if l < 32 {
		sum = esimd.Reduce(sub, totals[l], esimd.Sum)
	}
	out[it.GlobalLinearID()] = sum
}

//lanes:compile FirstSubGroupShuffles
func firstSubGroupShuffles(it esimd.Item, x []int32, limit int32) {
	l := it.LocalLinearID()
	if l/32 != 0 {
		return
	}
	v := x[it.GlobalLinearID()]
	for d := 16; d > 0; d /= 2 {
		if v += esimd.ShuffleDown(it.SubGroup(), v, d); limit > 0 {
			v = min(limit, esimd.ShuffleUp(it.SubGroup(), v, 1))
		}
	}
	x[it.GlobalLinearID()] = v
}

//lanes:compile SubGroupsTakeSides
func subGroupsTakeSides(it esimd.Item, x []uint32) {
	tile := esimd.Local[[128]uint32](it)
	sub, l := it.SubGroup(), it.LocalLinearID()
	v := x[it.GlobalLinearID()]
	switch {
	case l>>5&1 == 1:
		tile[l] = v
		sub.Barrier()
		v += tile[l&^31]
	case esimd.Broadcast(sub, v, 0)%3 == 0:
		v = esimd.InclusiveScan(sub, v, esimd.Sum)
	case int32(l) > 63:
		v ^= esimd.Broadcast(sub, v, sub.Size()-1)
	}
	x[it.GlobalLinearID()] = v
}

// Each sub-group sums some rows of 40, and only those before the last whole one do any.
//
//lanes:compile SubGroupPerRow
func subGroupPerRow(it esimd.Item, out, in []int32, rows int) {
	i, sub := it.GlobalID().X, it.SubGroup()
	if i/32 >= len(in)/80 {
		return
	}
	for row := i / 32 % 2; row < rows; row++ {
		var sum int32
		for j := sub.ID(); j < 40; j += 32 {
			sum += in[i/32*80+row%2*40+j]
		}
		if sum = esimd.Reduce(sub, sum, esimd.Sum); sum%5 == 0 {
			break
		}
		out[i] += sum
	}
}

//lanes:compile RowLeads
func rowLeads(it esimd.Item, x []int64) {
	if i := it.GlobalLinearID(); it.LocalID().Y == 1 {
		x[i] = esimd.ExclusiveScan(it.SubGroup(), x[i], esimd.Max)
	}
}

//lanes:compile NobodyEnters
func nobodyEnters(it esimd.Item, x []int32, step int) {
	if it.LocalLinearID() >= 992 {
		for d := 1; d > 0; d += step {
			x[it.GlobalID().X] += esimd.Reduce(it.SubGroup(), int32(d), esimd.Sum)
		}
	}
	x[it.GlobalID().X]++
}
