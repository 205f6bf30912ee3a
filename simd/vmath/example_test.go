package vmath_test

import (
	"fmt"

	"github.com/lanes/lanes/simd/vmath"
)

// sigmoid is a kernel: marked with //lanes:compile, its loop and the Exp in it run across the lanes.
func sigmoid(dst, src []float32) {
	for i, x := range src {
		dst[i] = 1 / (1 + vmath.Exp(-x))
	}
}

func Example() {
	dst := make([]float32, 4)
	sigmoid(dst, []float32{-200, -1, 0, 2})
	fmt.Println(dst)
	fmt.Println(vmath.Pow(10.0, 15), vmath.Sin(1e22))
	// Output:
	// [0 0.26894143 0.5 0.880797]
	// 1e+15 -0.8522008497671888
}
