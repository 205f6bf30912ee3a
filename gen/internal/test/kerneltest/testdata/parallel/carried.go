package parallel

//lanes:compile Folds gpu T=int8,uint32,int
func folds[T int8 | uint32 | int](x []T) (sum, product, least, bits T, count int, found bool) {
	product, least, bits = 1, 100, ^T(0)
	//lanes:parallel
	for i, v := range x {
		sum -= v
		product *= v | 1
		least = min(least, v)
		if i%3 == 0 {
			bits &= v | 77
			count++
		}
		if v == 5 {
			found = true
		}
	}
	return
}

//lanes:compile Sum fast gpu
func sum(x []float32) (total float32) {
	//lanes:parallel
	for _, v := range x {
		total += v
	}
	return total
}

//lanes:compile Extremes gpu T=float32,int16
func extremes[T float32 | int16](x []T, most, least T, last int) (_, _ T, first, _, negative int) {
	negative = -1
	//lanes:parallel
	for i, v := range x {
		if v > most {
			most, first = v, i
		}
		if v <= least {
			least, last = v, i
		}
		if v < 0 {
			negative = i
		}
	}
	return most, least, first, last, negative
}

//lanes:compile ArgMax
func argMax(x []float64, best int) (_, worst int) {
	//lanes:parallel
	for i := range x {
		if x[i] > x[best] {
			best = i
		}
		if x[i] < x[worst] {
			worst = i
		}
	}
	return best, worst
}

//lanes:compile Brightest gpu
func brightest(pix []uint8, width, height int) (most uint8, atX, atY int) {
	//lanes:parallel
	for y := range height {
		for x := range width {
			if v := pix[y*width+x]; v > most {
				most, atX, atY = v, x, y
			}
		}
	}
	return
}

//lanes:compile Histogram gpu
func histogram(x []byte) (counts [256]int) {
	//lanes:parallel
	for _, v := range x {
		counts[v]++
	}
	return counts
}

type tally struct {
	total int64
	bins  []uint16
	peaks [8]int8
}

//lanes:compile Tally
func tallyUp(t *tally, keys []uint32, x []int8) {
	//lanes:parallel
	for i, k := range keys {
		t.total += int64(x[i])
		t.bins[k]++
		t.peaks[k%8] = max(t.peaks[k%8], x[i])
		if x[i] < 0 {
			t.bins[k/2] -= 3
		}
	}
}

//lanes:compile ColumnSums fast gpu
func columnSums(sums, m []float64, rows int) {
	//lanes:parallel
	for r := range rows {
		for c := range sums {
			sums[c] += m[r*len(sums)+c]
		}
	}
}
