package groups

import "github.com/lanes/lanes/esimd"

//lanes:compile Reductions T=uint8,int32,int64,float32,float64
func reductions[T esimd.Number](it esimd.Item, out [][6]T, in []T) {
	i, g, sub := it.GlobalLinearID(), it.Group(), it.SubGroup()
	x := in[i]
	out[i] = [6]T{
		esimd.Reduce(g, x, esimd.Sum), esimd.Reduce(g, x, esimd.Min), esimd.Reduce(g, x, esimd.Product),
		esimd.Reduce(sub, x, esimd.Sum), esimd.Reduce(sub, x, esimd.Max), x,
	}
}

//lanes:compile Scans T=int16,uint32,float32,float64
func scans[T esimd.Number](it esimd.Item, out [][6]T, in []T) {
	i, g, sub := it.GlobalLinearID(), it.Group(), it.SubGroup()
	x := in[i]
	out[i] = [6]T{
		esimd.InclusiveScan(g, x, esimd.Sum), esimd.ExclusiveScan(g, x, esimd.Sum), esimd.ExclusiveScan(g, x, esimd.Min),
		esimd.InclusiveScan(sub, x, esimd.Max), esimd.ExclusiveScan(sub, x, esimd.Sum), esimd.ExclusiveScan(sub, x, esimd.Product),
	}
}

//lanes:compile BitFolds
func bitFolds(it esimd.Item, x []uint32) {
	i, g := it.GlobalID().X, it.Group()
	x[i] = esimd.Reduce(g, x[i], esimd.Or) - esimd.ExclusiveScan(g, x[i], esimd.And) + esimd.InclusiveScan(g, x[i], esimd.Xor)
}

type pair struct {
	key   uint8
	value float64
}

//lanes:compile Broadcasts
func broadcasts(it esimd.Item, pairs []pair, from int) {
	i, g := it.GlobalID().X, it.Group()
	last := esimd.Broadcast(g, pairs[i], g.Size()-1)
	pairs[i] = pair{last.key + esimd.Broadcast(it.SubGroup(), pairs[i].key, 0), last.value + esimd.Broadcast(g, float64(i), from)}
}

//lanes:compile Shuffles
func shuffles(it esimd.Item, out [][6]float32, in []float32, from []int, delta int) {
	i, g, sub := it.GlobalLinearID(), it.Group(), it.SubGroup()
	x := in[i]
	out[i] = [6]float32{
		esimd.Shuffle(g, x, from[i]), esimd.Shuffle(sub, x, from[i]), esimd.ShuffleUp(g, x, delta),
		esimd.ShuffleDown(sub, x, delta), esimd.ShuffleXor(g, x, delta), esimd.ShuffleUp(sub, x, 1),
	}
}

//lanes:compile Butterfly
func butterfly(it esimd.Item, x []int32) {
	v := x[it.GlobalID().X]
	for mask := 16; mask > 0; mask /= 2 {
		v += esimd.ShuffleXor(it.SubGroup(), v, mask)
	}
	x[it.GlobalID().X] = v
}

//lanes:compile Votes
func votes(it esimd.Item, out [][4]bool, in []bool) {
	i, g, sub := it.GlobalID().X, it.Group(), it.SubGroup()
	out[i] = [4]bool{esimd.Any(g, in[i]), esimd.All(g, in[i]), esimd.Any(sub, in[i]), esimd.All(sub, in[i])}
}

//lanes:compile UntilAllSmall
func untilAllSmall(it esimd.Item, x []uint16) {
	v := x[it.GlobalID().X]
	for esimd.Any(it.Group(), v > 100) {
		v /= 3
	}
	x[it.GlobalID().X] = v
}

//lanes:compile SubGroupsDiverge
func subGroupsDiverge(it esimd.Item, x []uint16) {
	v := x[it.GlobalID().X]
	for esimd.Any(it.SubGroup(), v > 100) {
		v /= 3
	}
	x[it.GlobalID().X] = v
}

//lanes:compile CompactTiles
func compactTiles(it esimd.Item, out, in []int32) {
	v, kept := in[it.GlobalID().X], 0
	if v > 0 {
		kept = 1
	}
	if at := esimd.ExclusiveScan(it.Group(), kept, esimd.Sum); kept == 1 {
		out[it.TileOrigin().X+at] = v
	}
}
