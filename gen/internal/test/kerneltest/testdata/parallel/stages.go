package parallel

import "math"

//lanes:compile Softmax fast gpu
func softmax(out, x []float32, cols int) {
	//lanes:parallel
	for r := range len(x) / cols {
		in, row := x[r*cols:][:cols], out[r*cols:][:cols]
		most, sum := in[0], float32(0)
		for _, v := range in {
			most = max(most, v)
		}
		for i, v := range in {
			row[i] = float32(math.Exp(float64(v - most)))
			sum += row[i]
		}
		for i := range row {
			row[i] /= sum
		}
	}
}

// The inner loop needs its earlier iterations if y lies just ahead of x.
//
//lanes:compile Lagged gpu
func lagged(x, sums []int32, cols, lag int) (total int32) {
	//lanes:parallel
	for r := range sums {
		row := x[r*cols : (r+1)*cols]
		ahead := row[lag:]
		for i := range ahead {
			ahead[i] += row[i]
		}
		sums[r] += row[cols-1]
		total ^= sums[r]
	}
	return total
}

type scale struct{ by, plus int32 }

// Go runs all but the loops, with slices that may be on a GPU.
//
//lanes:compile Centered gpu
func (s *scale) centered(x, y []int32) (mean int32) {
	if len(x) == 0 {
		return 0
	}
	weights := make([]int32, len(x))
	weights[len(x)/2] = x[0]
	//lanes:parallel
	for i, v := range x {
		weights[i] += v*s.by + s.plus
		mean += v
	}
	mean /= int32(len(x))
	x[0]++
	rest := y[1:]
	axpy(rest, x[:len(rest)], mean)
	y[0] = x[0] + rest[len(rest)-1] + weights[len(x)/2]
	return mean
}
