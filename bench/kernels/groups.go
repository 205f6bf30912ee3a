package kernels

import "github.com/lanes/lanes/esimd"

// These follow ../peers/native/groups.cl line by line.

// The groups that the kernels are written for.
const (
	Tile       = 16  // Sgemm and Transpose take Tile by Tile items
	GroupSize  = 256 // Reduce, Scan and Histogram
	NBodyGroup = 128
)

// Vec4 is a position and a mass, or an acceleration.
type Vec4 struct{ X, Y, Z, W float32 }

//lanes:compile Sgemm fast gpu
func sgemm(it esimd.Item, c, a, b []float32, n int) {
	ta, tb := esimd.Local[[Tile][Tile]float32](it), esimd.Local[[Tile][Tile]float32](it)
	x, y := it.LocalID().X, it.LocalID().Y
	col, row := it.GlobalID().X, it.GlobalID().Y
	var sum float32
	for t := 0; t < n; t += Tile {
		ta[y][x] = a[row*n+t+x]
		tb[y][x] = b[(t+y)*n+col]
		it.Barrier()
		for k := range Tile {
			sum += ta[y][k] * tb[k][x]
		}
		it.Barrier()
	}
	c[row*n+col] = sum
}

//lanes:compile Reduce fast gpu
func reduce(it esimd.Item, sums, in []float32) {
	part := esimd.Local[[GroupSize]float32](it)
	l := it.LocalID().X
	part[l] = in[it.GlobalID().X]
	it.Barrier()
	for step := GroupSize / 2; step > 0; step >>= 1 {
		if l < step {
			part[l] += part[l+step]
		}
		it.Barrier()
	}
	if l == 0 {
		sums[it.GroupID().X] = part[0]
	}
}

//lanes:compile Scan gpu
func scan(it esimd.Item, out, in []int32) {
	part := esimd.Local[[GroupSize]int32](it)
	l := it.LocalID().X
	part[l] = in[it.GlobalID().X]
	it.Barrier()
	for step := 1; step < GroupSize; step <<= 1 {
		var left int32
		if l >= step {
			left = part[l-step]
		}
		it.Barrier()
		part[l] += left
		it.Barrier()
	}
	out[it.GlobalID().X] = part[l]
}

//lanes:compile NBody fast gpu
func nbody(it esimd.Item, acc, bodies []Vec4, soft float32) {
	type column = [NBodyGroup]float32
	tx, ty, tz, mass := esimd.Local[column](it), esimd.Local[column](it), esimd.Local[column](it), esimd.Local[column](it)
	l := it.LocalID().X
	p := bodies[it.GlobalID().X]
	var ax, ay, az float32
	for t := 0; t < len(bodies); t += NBodyGroup {
		q := bodies[t+l]
		tx[l], ty[l], tz[l], mass[l] = q.X, q.Y, q.Z, q.W
		it.Barrier()
		for j := range NBodyGroup {
			dx, dy, dz := tx[j]-p.X, ty[j]-p.Y, tz[j]-p.Z
			inv := 1 / sqrt(dx*dx+dy*dy+dz*dz+soft)
			s := mass[j] * inv * inv * inv
			ax, ay, az = ax+dx*s, ay+dy*s, az+dz*s
		}
		it.Barrier()
	}
	acc[it.GlobalID().X] = Vec4{ax, ay, az, 0}
}

// histogram counts 16 KiB in each group: an item makes 16 coalesced loads of 4 bytes.
//
//lanes:compile Histogram gpu
func histogram(it esimd.Item, bins []uint32, in [][4]uint8) {
	part := esimd.Local[[256]uint32](it)
	l, base := it.LocalID().X, it.GroupID().X*GroupSize*16
	part[l] = 0
	it.Barrier()
	for i := range 16 {
		v := in[base+i*GroupSize+l]
		esimd.AtomicAdd(&part[v[0]], 1)
		esimd.AtomicAdd(&part[v[1]], 1)
		esimd.AtomicAdd(&part[v[2]], 1)
		esimd.AtomicAdd(&part[v[3]], 1)
	}
	it.Barrier()
	esimd.AtomicAdd(&bins[l], part[l])
}

//lanes:compile Transpose gpu
func transpose(it esimd.Item, out, in []float32, n int) {
	tile := esimd.Local[[Tile][Tile + 1]float32](it)
	x, y := it.LocalID().X, it.LocalID().Y
	x0, y0 := it.GroupID().X*Tile, it.GroupID().Y*Tile
	tile[y][x] = in[(y0+y)*n+x0+x]
	it.Barrier()
	out[(x0+y)*n+y0+x] = tile[x][y]
}

//lanes:compile Empty gpu
func empty(esimd.Item) {}
