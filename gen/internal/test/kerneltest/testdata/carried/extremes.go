package carried

type number interface {
	integer | uint64 | float32 | float64
}

//lanes:compile Bounds T=int8,uint32,uint64,float32,float64
func bounds[T number](x []T, start T) (lo, hi T) {
	lo, hi = start, start
	//lanes:simd
	for _, v := range x {
		lo, hi = min(lo, v), max(hi, v)
	}
	return
}

// Of zeros with either sign, the first stays.
//
//lanes:compile KeptBounds T=int16,float32,float64
func keptBounds[T number](x []T, start T) (lo, hi T) {
	lo, hi = start, start
	//lanes:simd
	for _, v := range x {
		if v < lo {
			lo = v
		}
		if hi < v {
			hi = v
		}
	}
	return
}

//lanes:compile FirstLeast T=uint8,int64,float32
func firstLeast[T number](x []T) (int, T) {
	at, least := 0, x[0]
	//lanes:simd
	for i, v := range x {
		if v < least {
			at, least = i, v
		}
	}
	return at, least
}

//lanes:compile LastGreatest T=int8,uint32,float64
func lastGreatest[T number](x []T, floor T) int {
	at, greatest := -1, floor
	//lanes:simd
	for i, v := range x {
		if v >= greatest {
			greatest = v
			at = i
		}
	}
	return at
}

//lanes:compile BothEnds
func bothEnds(x []int32, skip []bool) (loAt, hiAt int32) {
	lo, hi := int32(1<<31-1), int32(-1<<31)
	//lanes:simd
	for i, v := range x {
		if skip[i] {
			continue
		}
		if v < lo {
			lo, loAt = v, int32(i)
		}
		if v > hi {
			hi, hiAt = v, int32(i)
		}
	}
	return
}

//lanes:compile AnyListed
func anyListed(x []int16, keys uint8, verdict int32) int32 {
	//lanes:simd
	for _, v := range x {
		for key := range int16(keys % 8) {
			if v == 3*key {
				verdict = 7
			}
		}
	}
	return verdict
}

//lanes:compile BestValid T=int16,float32,int64
func bestValid[T number](x []T, valid, listed []bool, best T) (T, int) {
	at := -1
	//lanes:simd
	for i := range x {
		if valid[i] && x[i] > best && listed[i] {
			best, at = x[i], i
		}
	}
	return best, at
}

//lanes:compile CheapestOpen
func cheapestOpen(costs []int32, closed []bool, least int32) (at int) {
	//lanes:simd
	for i := range costs {
		if closed[i] || costs[i] >= least {
			continue
		}
		least, at = costs[i], i
	}
	return at
}

// Of the two tests the strict one settles ties.
//
//lanes:compile ComparedTwice T=uint8,uint32,float32
func comparedTwice[T number](x []T, valid []bool, least T) (at int) {
	//lanes:simd
	for i, v := range x {
		if v <= least {
			if valid[i] && v < least {
				least, at = v, i
			}
		}
	}
	return at
}
