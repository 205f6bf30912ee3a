// Package idioms holds loops that go across the lanes only once they are seen for what they are.
// A line "Code: ..." names operations that the vector code must have, or with a minus sign must not have.
package idioms

import "github.com/lanes/lanes/simd/vmath"

type number interface {
	~uint8 | ~int16 | ~int32 | ~int64 | ~float32 | ~float64
}

// It panics in its last iteration unless the length is a multiple of 3.
//
// Code: -shuffle -gather -scatter
//
//lanes:compile ByThrees T=uint8,int32,float64
func byThrees[T number](x, y []T, k T) {
	//lanes:simd
	for i := 0; i < len(x); i += 3 {
		x[i] -= T(k * y[i])
		x[i+1] -= T(k * y[i+1])
		x[i+2] -= T(y[i+2] * k)
	}
}

// Code: -gather -scatter
//
//lanes:compile Downward
func downward(x, y []int32) {
	//lanes:simd
	for i := len(x) - 1; i >= 8; i -= 9 {
		for j := range 9 {
			x[i-j] = y[i-j] + 1
		}
	}
}

// Code: -shuffle -gather -scatter
//
//lanes:compile LoadsFirst
func loadsFirst(dst, src []float32) {
	//lanes:simd
	for i := 0; i+4 <= len(dst); i += 4 {
		d, s := dst[i:i+4:i+4], src[i:i+4:i+4]
		d[0], d[1], d[2], d[3] = s[0]*2, s[1]*2, s[2]*2, s[3]*2
	}
}

// Code: -shuffle -gather -scatter
//
//lanes:compile Differences
func differences(x []int32) {
	//lanes:simd
	for i := 0; i+3 < len(x); i += 3 {
		x[i] = x[i+1] - x[i]
		x[i+1] = x[i+2] - x[i+1]
		x[i+2] = x[i+3] - x[i+2]
	}
}

// Each load must see the element as it was before the iteration, so this is no unrolled loop.
//
//lanes:compile ShiftedPairs
func shiftedPairs(x []int32) {
	for i := 0; i+2 < len(x); i += 2 {
		x[i+1], x[i+2] = x[i]+1, x[i+1]+1
	}
}

// Code: -shuffle -gather -scatter
//
//lanes:compile ClampPairs
func clampPairs(x, limit []int32) {
	//lanes:simd
	for i := 0; i < len(x)-1; i += 2 {
		if x[i] > 0 {
			x[i] = limit[i]
		}
		if x[i+1] > 0 {
			x[i+1] = limit[i+1]
		}
	}
}

// Code: -scatter
//
//lanes:compile LookUpThrees
func lookUpThrees(x, table []float32, index []int32) {
	//lanes:simd
	for i := 0; i+3 <= len(x); i += 3 {
		x[i] += table[index[i]]
		x[i+1] += table[index[i+1]]
		x[i+2] += table[index[i+2]]
	}
}

// Code: -shuffle -gather
//
//lanes:compile SquaresByThrees fast
func squaresByThrees(x []float64) (sum float64) {
	//lanes:simd
	for i := 0; i+3 <= len(x); i += 3 {
		sum += x[i]*x[i] + x[i+1]*x[i+1] + x[i+2]*x[i+2]
	}
	return sum
}

// Code: -shuffle -gather
//
//lanes:compile FourTotals fast
func fourTotals(x, y []float32) float32 {
	var a, b, c, d float32
	i := 0
	//lanes:simd
	for ; i+4 <= len(x); i += 4 {
		a += x[i] * y[i]
		b += x[i+1] * y[i+1]
		c += x[i+2] * y[i+2]
		d += x[i+3] * y[i+3]
	}
	//lanes:simd 1
	for ; i < len(x); i++ {
		a += x[i] * y[i]
	}
	return (a + b) + (c + d)
}

// The totals are used apart, so they must stay apart.
//
//lanes:compile EvenAndOdd
func evenAndOdd(x []int32) (difference, even int32) {
	var odd int32
	for i := 0; i+2 <= len(x); i += 2 {
		even += x[i]
		odd += x[i+1]
	}
	return even + odd, even
}

// Code: -gather
//
//lanes:compile FindByPairs
func findByPairs(x []int32) int {
	//lanes:simd
	for i := 0; i < len(x); i += 2 {
		if x[i] == 77 {
			return i
		}
		if x[i+1] == 77 {
			return i + 1
		}
	}
	return -1
}

// Code: reduce
//
//lanes:compile Taps fast
func taps(x []float32, weights *[12]float32, sum float32) float32 {
	for j, w := range weights {
		sum += w * x[11-j]
	}
	return sum
}

// Code: reduce
//
//lanes:compile Halves
func halves(x, y []byte, out *int32) int32 {
	var sum int32
	for j := range 8 {
		sum += int32(x[j]) * int32(j)
	}
	*out = 1
	y = y[3:]
	for j := range 16 {
		sum += int32(y[j])
	}
	return sum
}

// Code: reduce
//
//lanes:compile Quads
func quads(x []int32) int32 { return quad(x) + quad(x[4:]) + quad(x[8:]) + quad(x[12:]) }

func quad(x []int32) int32 { return x[0] + x[1] + x[2] + x[3] }

// Only its early load lets it go across the lanes, and a loop of its first half would lack that.
//
// Code:
//
//lanes:compile Relink
func relink(links, old, x []int32) {
	//lanes:simd
	for i := range len(old) / 2 {
		ahead := links[2*i+2]
		links[2*i] = x[x[2*i]]
		old[2*i] = x[links[2*i+1]]
		links[2*i+1] = x[x[2*i+1]]
		old[2*i+1] = x[ahead]
	}
}

// Code: -gather -scatter
//
//lanes:compile Entropy fast
func entropy(x []float32) (total float32) {
	//lanes:simd
	for i := 0; i+2 <= len(x); i += 2 {
		total -= vmath.Log2(x[i])
		total -= vmath.Log2(x[i+1])
	}
	return total
}
