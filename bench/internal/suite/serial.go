package suite

import (
	"math"

	"github.com/lanes/lanes/bench/kernels"
)

// The work-group problems, as one would solve them in Go on one goroutine.

func sgemm(c, a, b []float32, n int) {
	clear(c)
	for i := range n {
		row := c[i*n : (i+1)*n]
		for k, aik := range a[i*n : (i+1)*n] {
			for j, bkj := range b[k*n : (k+1)*n] {
				row[j] += aik * bkj
			}
		}
	}
}

func reduce(sums, in []float32) {
	for g := range sums {
		var sum float32
		for _, v := range in[g*kernels.GroupSize : (g+1)*kernels.GroupSize] {
			sum += v
		}
		sums[g] = sum
	}
}

func scan(out, in []int32) {
	for start := 0; start < len(in); start += kernels.GroupSize {
		var sum int32
		for i, v := range in[start : start+kernels.GroupSize] {
			sum += v
			out[start+i] = sum
		}
	}
}

func nbody(acc, bodies []kernels.Vec4, soft float32) {
	for i, p := range bodies {
		var a kernels.Vec4
		for _, q := range bodies {
			dx, dy, dz := q.X-p.X, q.Y-p.Y, q.Z-p.Z
			inv := 1 / float32(math.Sqrt(float64(dx*dx+dy*dy+dz*dz+soft)))
			s := q.W * inv * inv * inv
			a.X += dx * s
			a.Y += dy * s
			a.Z += dz * s
		}
		acc[i] = a
	}
}

func histogram(bins *[256]uint32, in []uint8) {
	clear(bins[:])
	for _, v := range in {
		bins[v]++
	}
}

func transpose(out, in []float32, n int) {
	for y := range n {
		for x := range n {
			out[x*n+y] = in[y*n+x]
		}
	}
}
