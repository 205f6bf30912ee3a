package groups

import "github.com/lanes/lanes/esimd"

// Each group leaves other elements unwritten, which must not show what the last group wrote.
//
//lanes:compile PartlyFilled
func partlyFilled(it esimd.Item, x []int32) {
	whole, holes, odd := esimd.Local[[64]int32](it), esimd.Local[[65]int32](it), esimd.Local[[128]int32](it)
	l, v := it.LocalID().X, x[it.GlobalID().X]
	whole[l], odd[2*l+1] = v, v
	if l != it.GroupID().X%64 {
		holes[l] = v
	}
	it.Barrier()
	v = whole[63-l] + holes[l+1] + holes[0] + odd[l]
	it.Barrier()
	odd[2*l], holes[l+1] = v, v
	it.Barrier()
	x[it.GlobalID().X] = odd[127-l] + holes[l]
}

//lanes:compile FilledLate
func filledLate(it esimd.Item, x []int32, rounds int) {
	tile := esimd.Local[[32]int32](it)
	l, v := it.LocalID().X, x[it.GlobalID().X]
	for round := range rounds {
		if round == it.GroupID().X {
			break
		}
		it.Barrier()
		tile[l] = v + int32(round)
	}
	it.Barrier()
	v = tile[31-l]
	it.Barrier()
	tile[l] = v + 1
	it.Barrier()
	x[it.GlobalID().X] = tile[l^1]
}

//lanes:compile ScanInPlace T=uint8,int32,float64
func scanInPlace[T esimd.Number](it esimd.Item, x []T) {
	tile := esimd.Local[[64]T](it)
	l := it.LocalID().X
	tile[l] = x[it.GlobalID().X]
	for step := 1; step < len(tile); step *= 2 {
		it.Barrier()
		var left T
		if l >= step {
			left = tile[l-step]
		}
		it.Barrier()
		tile[l] += left
	}
	x[it.GlobalID().X] = tile[l]
}

//lanes:compile GuardedProduct
func guardedProduct(it esimd.Item, c, a, b []float32, depth, margin int) {
	const side = 16
	ta, tb := esimd.Local[[side][side]float32](it), esimd.Local[[side][side]float32](it)
	l, g := it.LocalID(), it.GlobalID()
	width, height := it.GlobalRange().X-margin, it.GlobalRange().Y-margin
	var sum float32
	for t := 0; t < depth; t += side {
		ta[l.Y][l.X], tb[l.Y][l.X] = 0, 0
		if g.Y < height && t+l.X < depth {
			ta[l.Y][l.X] = a[g.Y*depth+t+l.X]
		}
		if g.X < width && t+l.Y < depth {
			tb[l.Y][l.X] = b[(t+l.Y)*width+g.X]
		}
		it.Barrier()
		for k := range side {
			sum += float32(ta[l.Y][k] * tb[k][l.X])
		}
		it.Barrier()
	}
	if g.X >= width || g.Y >= height {
		return
	}
	c[g.Y*width+g.X] = sum
}

//lanes:compile FlatTiles
func flatTiles(it esimd.Item, x []float32) {
	tile := esimd.Local[[8 * 24]float32](it)
	l := it.LocalID().X
	tile[l] = x[it.GlobalID().X]
	it.Barrier()
	var sum float32
	for k := range 8 + it.GroupID().X%2 {
		sum += float32(tile[l/24*24+k] * tile[k%8*24+l%24])
	}
	x[it.GlobalID().X] = sum
}

//lanes:compile ByBlocks
func byBlocks(it esimd.Item, out, in []uint8, from int) {
	i := it.GlobalID().X
	j := i + from
	out[i] = in[j&15] + in[(j&^15-from&^15)>>4] + in[uint(i)%20]
}

//lanes:compile Halo
func halo(it esimd.Item, out, in []int16, shift int) {
	const side = 8
	tile := esimd.Local[[side + 2][side + 2]int16](it)
	l, origin, size := it.LocalID(), it.TileOrigin(), it.GlobalRange()
	for y := l.Y; y < side+2; y += side {
		for x := l.X; x < side+2; x += side {
			if gx, gy := origin.X+x+shift, origin.Y+y-1; uint(gx) < uint(size.X) && gy >= 0 && gy < size.Y {
				tile[y][x] = in[gy*size.X+gx]
			}
		}
	}
	it.Barrier()
	out[it.GlobalLinearID()] = tile[l.Y][l.X] + 3*tile[l.Y+2][l.X+2] - tile[l.Y+1][l.X]
}

//lanes:compile StridedSums
func stridedSums(it esimd.Item, out, in []int32, from, to, step int) {
	l, sum := it.LocalID().X, int32(0)
	for j := from + l; j < to; j += step {
		sum = 3*sum + in[uint(j)%uint(len(in))]
	}
	for j := l; j < len(in); j += 48 {
		sum ^= in[j] + int32(j)
	}
	for j := it.SubGroup().ID(); j < len(in); j += 32 {
		sum += in[j]
	}
	out[it.GlobalID().X] = sum
}

// The lanes past the greatest int start from the least, and go on where the others do not.
//
//lanes:compile StrideWraps
func strideWraps(it esimd.Item, out []int32, from, trips int) {
	const least, step = -1 << 63, 1 << 20
	for j := from + it.LocalID().X; j < least+trips*step; j += step {
		out[it.GlobalID().X]++
	}
}

//lanes:compile GridStride
func gridStride(it esimd.Item, x []uint16) {
	for i := it.GlobalID().X; i < len(x); i += it.GlobalRange().X {
		x[i] += uint16(i)
	}
}

//lanes:compile GridStrideSum
func gridStrideSum(it esimd.Item, out, in []int32) {
	for i := it.GlobalID().X; i < len(in); i += it.GlobalRange().X {
		out[it.GlobalID().X] = 5*out[it.GlobalID().X] + in[i]
	}
	var sum int32
	for i := it.GlobalID().X; i < len(in); i += it.GlobalRange().X {
		sum += in[i]
	}
	out[it.GlobalID().X] -= sum
}

//lanes:compile Leaps
func leaps(it esimd.Item, x []int32, n int) {
	for k := range n {
		if i := it.GroupID().X*n*64 + k*64 + it.LocalID().X; i < len(x) {
			x[i] += int32(k)
		}
	}
}

//lanes:compile SortStep T=uint8,float32,int64
func sortStep[T esimd.Number](it esimd.Item, x, partners []T, flips, shift int) {
	i := it.GlobalID().X + shift
	if other := i ^ flips; other > i && other < len(x) && x[i] > x[other] {
		x[i], x[other] = x[other], x[i]
	}
	partners[i^flips] = T(i)
}
