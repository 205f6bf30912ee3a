package idioms

// Code: select
//
//lanes:compile StoreThenLoad T=uint8,float32
func storeThenLoad[T number](x, y, z []T) {
	//lanes:simd
	for i := range x {
		if x[i] > 3 {
			y[i] += 2
			if y[i] > x[i] {
				z[i] = 7
			}
		} else {
			z[i] -= y[i]
		}
		x[i] = y[i] - z[i]
	}
}

// Code: select
//
//lanes:compile StoreThenTest
func storeThenTest(x, y []int32) int {
	//lanes:simd
	for i, v := range x {
		if v < 0 {
			y[i] = -v
		}
		x[i] = v + 1
		if y[i] == 50 {
			return i
		}
		if v > 20 {
			y[i]++
		}
		x[i] += y[i]
	}
	return -1
}
