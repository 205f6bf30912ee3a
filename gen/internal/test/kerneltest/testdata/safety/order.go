package safety

//lanes:compile Exchange
func exchange(x []int32, i, j int) { x[i], x[j] = x[j], x[i] }

//lanes:compile TwoRows
func twoRows(x []int32, m [][]int32, i, j, k int) { m[i][0], m[j][0] = x[k], 2 }

func counted(calls []int32) int {
	calls[0]++
	return 1
}

// An array is evaluated for its length if there is a call in it, and only then.
//
//lanes:compile ArrayLengths
func arrayLengths(m [][4]int32, calls []int32) (n int) {
	for i := range m[3:][0] {
		n += i
	}
	return n + len(m[counted(calls)])
}

// The sum may be 2^63 or more, which no length is.
//
//lanes:compile AboveFloor
func aboveFloor(x []int32, floor, base uint64) {
	for i := range x {
		if floor > base+uint64(i) {
			panic("too low")
		}
		x[i]++
	}
}

// With the greatest limit, the test fails on one trip in the middle.
//
//lanes:compile BelowLimit
func belowLimit(x []int32, from int, limit uint64) {
	//lanes:simd
	for i := range x {
		if uint64(i-from) >= limit {
			panic("too high")
		}
		x[i]++
	}
}

//lanes:compile Through
func through(x, k []int32, i, j int) {
	x[k[i]&1] = k[j]
	*(*[2]int32)(x[1:]) = [2]int32(k[2:])
}

// The counter may wrap, so a second loop follows the first, and both can return.
//
//lanes:compile FirstZero
func firstZero(x []uint8, last uint8) int {
	//lanes:simd
	for i := uint8(0); i <= last; i++ {
		if x[i] == 0 {
			return int(i)
		}
	}
	return -1
}
