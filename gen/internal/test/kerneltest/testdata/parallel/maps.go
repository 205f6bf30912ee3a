// Package parallel holds loops that are spread over the cores.
package parallel

import (
	"slices"

	"github.com/lanes/lanes/simd"
)

//lanes:compile Axpy gpu
func axpy(y, x []int32, a int32) {
	//lanes:parallel
	for i, v := range x {
		y[i] += a * v
	}
}

//lanes:compile MatVec gpu
func matVec(out, w, x []int32) {
	//lanes:parallel
	for r := range out {
		var sum int32
		for i, v := range x {
			sum += w[r*len(x)+i] * v
		}
		out[r] = sum
	}
}

//lanes:compile Transpose gpu
func transpose(out, in []uint16, rows, cols int) {
	//lanes:parallel
	for i := range rows {
		for j := range cols {
			out[j*rows+i] = in[i*cols+j]
		}
	}
}

//lanes:compile Planes gpu
func planes(out []uint8, n, width int) (sum int) {
	//lanes:parallel
	for z := range 2 {
		//lanes:parallel
		for y := n - 1; y >= 0; y -= 2 {
			row := out[(z*n+y)*width:]
			//lanes:parallel
			for x := range width {
				row[x] ^= uint8(x + 3*y + 7*z)
				sum += int(row[x])
			}
		}
	}
	return sum
}

//lanes:compile Blocks gpu
func blocks(x []int16, size int) {
	//lanes:parallel
	for start := 0; start < len(x); start += 5 {
		for j := start + 1; j < min(start+size, len(x)); j++ {
			x[j] += x[j-1]
		}
	}
}

//lanes:compile Rows
func rows(out, in [][]int32) {
	//lanes:parallel
	for i := range out {
		for j := range out[i] {
			out[i][j] = in[i][j]
			if i > 0 {
				out[i][j] += in[i-1][j]
			}
		}
	}
}

//lanes:compile Columns
func columns(out [][]int64, x []int64) {
	//lanes:parallel
	for j, v := range x {
		for i := range out {
			out[i][j] += v
		}
	}
}

// Each row is counted into a subslice of its own.
//
//lanes:compile RowCounts gpu
func rowCounts(counts, keys []uint32) {
	//lanes:parallel
	for i := range len(keys) / 3 {
		row := counts[i*4 : i*4+4]
		for _, k := range keys[i*3 : i*3+3] {
			row[k] = row[k]*2 + 1
		}
	}
}

//lanes:compile Scatter
func scatter(out []float32, at []int, x []float32) {
	//lanes:parallel
	for i, k := range at {
		out[k] = x[i]
	}
}

//lanes:compile Segments
func segments(x []int32, ends []uint16) {
	//lanes:parallel
	for i := 1; i < len(ends); i++ {
		for j := int(ends[i-1]); j < int(ends[i]); j++ {
			x[j] += int32(i)
		}
	}
}

type body struct{ at, mass, pull int32 }

// Every iteration reads two fields of all elements, and writes a third of its own.
//
//lanes:compile Pull
func pull(bodies []body) {
	//lanes:parallel
	for i := range bodies {
		for j := range bodies {
			bodies[i].pull += (bodies[j].at - bodies[i].at) * bodies[j].mass
		}
	}
}

type picture struct {
	pix           []uint8
	width, stride int
}

//lanes:compile Invert
func invert(p picture, q *picture, height int) {
	//lanes:parallel
	for y := range height {
		at := y * q.stride
		for x := range q.width {
			q.pix[at] = ^p.pix[y*p.stride+x]
			at += 2
		}
	}
}

//lanes:compile Steps gpu
func steps(x, y []uint32, n int) {
	for range n {
		//lanes:parallel
		for i := 1; i < len(x)-1; i++ {
			y[i] = x[i-1] + x[i+1]
		}
		x, y = y, x
	}
}

//lanes:compile Chunks
func chunks(x []int32) {
	//lanes:parallel
	for part := range slices.Chunk(x, 3) {
		part[0] += part[len(part)-1]
	}
}

//lanes:compile Advance
func advance(x []int32) int {
	//lanes:parallel
	for len(x) >= 8 {
		simd.Load[simd.I32x8](x).Add(simd.Splat[simd.I32x8](1)).CopyTo(x)
		x = x[8:]
	}
	return len(x)
}

//lanes:compile Local gpu
func local(x []int32) (parts [40]int32) {
	var i int
	//lanes:parallel
	for i = 0; i < len(parts); i++ {
		var scratch [50]int32
		for j := i; j < len(x); j += len(parts) {
			scratch[j%50] += x[j]
		}
		parts[i] = scratch[i] - scratch[49]
	}
	parts[0] += int32(i)
	return parts
}

// Collatz's iterations have no end for 0, which comes after the panic.
//
//lanes:compile Collatz
func collatz(out []int, x []uint64) {
	//lanes:parallel
	for i, v := range x {
		for out[i] = 0; v != 1; out[i]++ {
			if v%2 == 0 {
				v /= 2
			} else {
				v = 3*v + 1
			}
		}
		if out[i] == 111 {
			panic("27")
		}
	}
}
