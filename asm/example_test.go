package asm_test

import (
	"fmt"

	"github.com/lanes/lanes/asm"
	"github.com/lanes/lanes/simd"
)

func Example() {
	x := []float32{1, 2, 3, 4}
	y := []float32{10, 20, 30, 40}
	asm.Axpy(2, x, y)
	asm.Sub(y, y, x)
	fmt.Println(y, asm.Sum(y), asm.Dot(x, y))
	// Output: [11 22 33 44] 110 330
}

func ExampleSoftmax() {
	logits := []float32{1, 3, 2}
	asm.Softmax(logits, logits)
	fmt.Printf("%.3f, best %d\n", logits, asm.ArgMax(logits))
	// Output: [0.090 0.665 0.245], best 1
}

func ExampleCompare() {
	ages := []uint8{12, 40, 17, 18, 65, 3, 30, 9, 71}
	bitmap := make([]byte, (len(ages)+7)/8)
	asm.CompareScalar(bitmap, ages, asm.GreaterEqual, 18)
	fmt.Printf("%08b %d\n", bitmap, asm.Count(ages, asm.GreaterEqual, 18))
	// Output: [01011010 00000001] 5
}

func ExampleFilter() {
	x := []int{3, -1, 4, -1, 5}
	fmt.Println(x[:asm.Filter(x, x, asm.Greater, 0)])
	// Output: [3 4 5]
}

func ExampleConvert() {
	pixels := make([]uint8, 4)
	asm.Convert(pixels, []float32{-3, 0.9, 127.5, 300})
	fmt.Printf("%d\n", pixels)
	// Output: [0 0 127 255]
}

func ExampleDotFloat16() {
	weights := make([]simd.Float16, 3)
	asm.ToFloat16(weights, []float32{0.5, 1, 2})
	fmt.Println(weights, asm.DotFloat16(weights, weights))
	// Output: [0.5 1 2] 5.25
}

func ExampleMatMul() {
	a := []float32{
		1, 2, 3,
		4, 5, 6,
	}
	b := []float32{
		1, 0,
		0, 1,
		1, 1,
	}
	c := make([]float32, 2*2)
	asm.MatMul(c, a, b, 2, 2, 3)
	fmt.Println(c)
	// Output: [4 5 10 11]
}

func ExampleUse() {
	restore, err := asm.Use(asm.PureGo)
	if err != nil {
		panic(err)
	}
	defer restore()
	fmt.Println(asm.Active())
	// Output: purego
}
