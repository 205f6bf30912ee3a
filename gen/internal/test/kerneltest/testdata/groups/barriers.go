package groups

import "github.com/lanes/lanes/esimd"

//lanes:compile BlockSums
func blockSums(it esimd.Item, in, out []float32) {
	tile := esimd.Local[[256]float32](it)
	l := it.LocalID().X
	tile[l] = in[it.GlobalID().X]
	for s := 128; s > 0; s /= 2 {
		it.Barrier()
		if l < s {
			tile[l] += tile[l+s]
		}
	}
	if l == 0 {
		out[it.GroupID().X] = tile[0]
	}
}

//lanes:compile DoublingScan
func doublingScan(it esimd.Item, x []int64) {
	tile := esimd.Local[[2][64]int64](it)
	l, from := it.LocalID().X, 0
	tile[0][l] = x[it.GlobalID().X]
	it.Barrier()
	for d := 1; d < it.TileDim().X; d *= 2 {
		v := tile[from][l]
		if l >= d {
			v += tile[from][l-d]
		}
		from = 1 - from
		tile[from][l] = v
		it.Barrier()
	}
	x[it.GlobalID().X] = tile[from][l]
}

//lanes:compile BitonicSort
func bitonicSort(it esimd.Item, x []uint32) {
	tile := esimd.Local[[32]uint32](it)
	l := it.LocalID().X
	tile[l] = x[it.GlobalID().X]
	for k := 2; k <= len(tile); k *= 2 {
		for j := k / 2; j > 0; j /= 2 {
			it.Barrier()
			if other := l ^ j; other > l && (tile[l] > tile[other]) == (l&k == 0) {
				tile[l], tile[other] = tile[other], tile[l]
			}
		}
	}
	it.Barrier()
	x[it.GlobalID().X] = tile[l]
}

//lanes:compile MatMul
func matMul(it esimd.Item, c, a, b []float32) {
	const side, depth = 8, 16
	ta, tb := esimd.Local[[side][side]float32](it), esimd.Local[[side][side]float32](it)
	l, g, width := it.LocalID(), it.GlobalID(), it.GlobalRange().X
	var sum float32
	for k0 := 0; k0 < depth; k0 += side {
		ta[l.Y][l.X], tb[l.Y][l.X] = a[g.Y*depth+k0+l.X], b[(k0+l.Y)*width+g.X]
		it.Barrier()
		for k := range side {
			sum += float32(ta[l.Y][k] * tb[k][l.X])
		}
		it.Barrier()
	}
	c[g.Y*width+g.X] = sum
}

//lanes:compile TransposeTiles
func transposeTiles(it esimd.Item, out, in []uint16) {
	tile := esimd.Local[[8][9]uint16](it)
	l, dim, origin, size := it.LocalID(), it.TileDim(), it.TileOrigin(), it.GlobalRange()
	tile[l.Y][l.X] = in[it.GlobalLinearID()]
	it.Barrier()
	x, y := it.LocalLinearID()/dim.Y, it.LocalLinearID()%dim.Y
	out[(origin.X+x)*size.Y+origin.Y+y] = tile[y][x]
}

//lanes:compile UniformBranches
func uniformBranches(it esimd.Item, x []int32, rounds int) {
	tile := esimd.Local[[48]int32](it)
	if it.GroupID().X == 2 {
		return
	}
	l, n := it.LocalID().X, it.TileDim().X
	v := x[it.GlobalID().X]
	odd := v&1 != 0
	for round := range rounds {
		if (round+it.GroupID().X)%2 == 0 {
			tile[l] = v
			it.Barrier()
			v += tile[(l+1)%n]
			it.Barrier()
		} else if odd {
			v *= 3
		}
		if round == it.GroupID().X {
			break
		}
	}
	x[it.GlobalID().X] = v
}

// The loop's condition is the same for all because they read it from one place after a barrier.
//
//lanes:compile LeaderDecides
func leaderDecides(it esimd.Item, x []uint8) {
	rounds := esimd.Local[int](it)
	i := it.GlobalID().X
	if it.LocalID().X == 0 {
		*rounds = int(x[i] % 4)
	}
	it.Barrier()
	for range *rounds {
		x[i] += 7
		it.Barrier()
	}
}

//lanes:compile DynamicSegment
func dynamicSegment(it esimd.Item, x []float64, sizes []int32) {
	flags := esimd.Local[[3]uint8](it)
	ids := esimd.LocalSlice[uint8](it, it.LocalRange().X)
	values := esimd.LocalSlice[float64](it, it.LocalRange().X)
	l, i := it.LocalID().X, it.GlobalID().X
	ids[l], values[l] = uint8(l), x[i]
	it.Barrier()
	x[i] = values[len(values)-1-int(ids[l])]
	sizes[i] = int32(1000*it.StaticLocalSize()+it.LocalSize()) + int32(flags[l%3])
}

//lanes:compile ColumnCopy
func columnCopy(it esimd.Item, cells [][2]int32, stride int) {
	tile := esimd.Local[[16][2]int32](it)
	column, local := cells[it.TileOrigin().X*stride:], tile[:it.TileDim().X]
	esimd.AsyncCopyIn(it.Group(), local, column, stride).Wait()
	local[it.LocalID().X][1] += int32(it.GlobalID().X)
	it.Barrier()
	esimd.AsyncCopyOut(it.Group(), column, local, stride).Wait()
}

//lanes:compile SubGroupBarrier
func subGroupBarrier(it esimd.Item, x []int16) {
	tile := esimd.Local[[96]int16](it)
	sub, l := it.SubGroup(), it.LocalLinearID()
	tile[l] = x[it.GlobalLinearID()]
	sub.Barrier()
	x[it.GlobalLinearID()] = tile[l-sub.ID()+sub.Size()-1-sub.ID()]
}
