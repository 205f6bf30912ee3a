package simd_test

import (
	"fmt"

	"github.com/lanes/lanes/simd"
)

// Whole vectors first, then one partial vector for the tail.
func Example() {
	x := []float32{1, 2, 3, 4, 5, 6, 7, 8, 9, 10}
	var sum simd.F32x8
	for ; len(x) >= sum.Len(); x = x[sum.Len():] {
		v := simd.Load[simd.F32x8](x)
		sum = v.MulAdd(v, sum)
	}
	tail, _ := simd.LoadPart[simd.F32x8](x)
	fmt.Println(tail.MulAdd(tail, sum).Sum())
	// Output: 385
}

func ExampleSelect() {
	row := []int32{0, 10, 20, 30, 40, 50, 60, 70}
	odd := simd.Select[simd.I32x4](simd.Load[simd.I32x8](row), 1, 2)
	simd.Scatter(row, simd.Iota[simd.I32x4](1, 2), odd.Add(simd.Splat[simd.I32x4](1)))
	fmt.Println(odd, row)
	// Output: [10 30 50 70] [0 11 20 31 40 51 60 71]
}

func ExampleSelectRegion() {
	matrix := simd.Iota[simd.Vec[int16, [6]int16]](0, 1) // 2 rows of 3
	transpose := simd.Region{Width: 2, RowStride: 1, Stride: 3}
	fmt.Println(simd.SelectRegion[simd.Vec[int16, [6]int16]](matrix, transpose))
	// Output: [0 3 1 4 2 5]
}

func ExampleVec_CompressTo() {
	v := simd.Of[simd.I32x8](3, -1, 4, -1, -5, 9, 2, -6)
	positive := v.Greater(simd.I32x8{})
	out := make([]int32, positive.Count())
	v.CompressTo(out, positive)
	fmt.Println(positive, out)
	// Output: [1 0 1 0 0 1 1 0] [3 4 9 2]
}

func ExampleCompress() {
	const word = 0b1010_0110
	fmt.Println(simd.Compress(simd.Iota[simd.U32x8](100, 1), simd.MaskOf(8, word)))
	// Output: [101 102 105 107 0 0 0 0]
}

func ExampleExpand() {
	const present = 0b1010_0110
	fmt.Println(simd.Expand(simd.Iota[simd.I32x8](7, 1), simd.MaskOf(8, present)))
	// Output: [0 7 8 0 0 9 0 10]
}

func ExampleLookup() {
	digits := simd.LoadBytes[simd.U8x16]("0123456789abcdef")
	v := simd.Of[simd.U8x4](0xde, 0xad, 0xbe, 0xef)
	high := simd.Lookup(digits, simd.ShiftAllRight(v, 4))
	low := simd.Lookup(digits, simd.ExtractBits(v, 0, 4))
	fmt.Printf("%s\n", simd.Interleave[simd.U8x8](high, low).Array())
	// Output: deadbeef
}

func ExampleConvert() {
	v := simd.Of[simd.F32x4](-1.5, 0.1, 300, 1e6)
	fmt.Println(simd.Convert[simd.U8x4](v))
	fmt.Println(simd.Convert[simd.X4[simd.Float16]](v))
	// Output:
	// [0 0 255 255]
	// [-1.5 0.099975586 300 +Inf]
}

func ExampleBlockLoad2D() {
	picture := []uint8{
		1, 2, 3,
		4, 5, 6,
	}
	surface := simd.Surface{Width: 3, Height: 2, Pitch: 3}
	fmt.Println(simd.BlockLoad2D[simd.U8x4, simd.U8x2](picture, surface, 2, 0))
	// Output: [3 0 6 0]
}

func ExampleAtomicAdd() {
	histogram := make([]int32, 3)
	bins := simd.Of[simd.U8x4](2, 0, 2, 2)
	old := simd.AtomicAdd(histogram, bins, simd.Splat[simd.I32x4](1), simd.FirstN(4, 4))
	fmt.Println(histogram, old)
	// Output: [1 0 3] [0 0 1 2]
}

func ExampleMod() {
	degrees := simd.Of[simd.F64x4](725.5, -90, 360, 1e22)
	fmt.Println(simd.Mod(degrees, simd.Splat[simd.F64x4](360)))
	// Output: [5.5 -90 0 280]
}

func ExampleAcos() {
	cosines := simd.Of[simd.F32x4](1, 0.5, -1, 2)
	fmt.Println(simd.Acos(cosines), simd.Asin(cosines))
	// Output: [0 1.0471976 3.1415927 NaN] [1.5707964 0.5235988 -1.5707964 NaN]
}
