package parallel

//lanes:compile Tiles
func tiles(x []int32, rows, cols, pitch int) {
	//lanes:parallel
	for top := 0; top < rows; top += 4 {
		//lanes:parallel
		for left := 0; left < cols; left += 32 {
			for i := top; i < min(top+4, rows); i++ {
				for j := left; j < left+32 && j < cols; j++ {
					x[i*pitch+j] = 3*x[i*pitch+j] + int32(i)
				}
			}
		}
	}
}

//lanes:compile TilesOf
func tilesOf(x []int32, rows, cols, pitch, size int) {
	//lanes:parallel
	for left := 0; left < cols; left += size {
		for top := 0; top < rows; top += size {
			for i := top; i < min(top+size, rows); i++ {
				for j := left; j < min(left+size, cols); j++ {
					x[i*pitch+j] = 3*x[i*pitch+j] + int32(i)
				}
			}
		}
	}
}

//lanes:compile Narrow
func narrow(x []int32, rows, cols, pitch int) {
	next := int32(0)
	//lanes:parallel
	for i := range int32(rows) {
		for j := range int32(cols) {
			x[i*int32(pitch)+j] = 3*x[i*int32(pitch)+j] + next
			next++
		}
	}
}

//lanes:compile Notes
func notes(peaks []float32, seen []bool, pairs []int, keys []uint8, x []float32) {
	//lanes:parallel
	for i, k := range keys {
		if x[i] > peaks[k] {
			peaks[k] = x[i]
		}
		seen[k] = true
		for j := range int(k) {
			pairs[i+j] += j
			pairs[i]--
		}
	}
}

//lanes:compile Compact
func compact(out, x []int32, at []int) {
	//lanes:parallel
	for i, v := range x {
		if v%3 == 0 {
			out[at[i]] = v
		}
	}
}

type record struct {
	name   string
	counts [8]int32
}

//lanes:compile Stretches
func stretches(records []record, x []int32, ends []int) {
	//lanes:parallel
	for i := 0; i < 2*len(records); i += 2 {
		r, part := &records[i/2], x[ends[i/2]:ends[i/2+1]]
		for j := range part {
			r.counts[part[j]&7] += int32(len(r.name))
			for k := j - 1; k >= 0; k-- {
				part[j] += part[k]
			}
		}
	}
}
