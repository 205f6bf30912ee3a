package pitfalls

import (
	"math"

	"github.com/lanes/lanes/esimd"
)

// A float that does not fit its integer converts as it does in the Go compiler's code, which differs by GOARCH.

type float interface{ float32 | float64 }

type integer interface {
	int8 | int16 | int32 | int64 | int | uint8 | uint16 | uint32 | uint64 | uint | uintptr
}

//lanes:compile ToUint
func toUint(out []uint64, x []float64) {
	//lanes:simd
	for i, v := range x {
		out[i] = uint64(v)
	}
}

//lanes:compile ToInteger I=int8,int16,int32,int64,uint8,uint16,uint32,uintptr F=float32,float64
func toInteger[I integer, F float](out []I, x []F) {
	//lanes:simd
	for i, v := range x {
		out[i] = I(v)
	}
}

// integers holds one float as each integer type. Widening shows a wrong belief about a conversion's range.
type integers [11]int64

func everyInteger[F float](x F) integers {
	return integers{
		int64(int8(x)), int64(int16(x)), int64(int32(x)), int64(x), int64(int(x)),
		int64(uint8(x)), int64(uint16(x)), int64(uint32(x)), int64(uint64(x)), int64(uint(x)), int64(uintptr(x)),
	}
}

//lanes:compile ScalarToIntegers F=float32,float64
func scalarToIntegers[F float](out []integers, x []F) {
	for i, v := range x {
		out[i] = everyInteger(v)
	}
}

//lanes:compile ItemToIntegers fast
func itemToIntegers(it esimd.Item, out []int64, x []float32) {
	i := it.GlobalID().X
	out[i] = int64(int32(x[i])) + int64(uint32(x[i]))*3 + int64(uint64(x[i]))*5 + int64(uint8(x[i]))*7
}

//lanes:compile FoldedToIntegers
func foldedToIntegers(out *[12]integers) {
	for i, x := range [6]float64{math.NaN(), math.Inf(1), -1e30, -3.5, 5e9, 0x1.8p63} {
		out[2*i], out[2*i+1] = everyInteger(x), everyInteger(float32(x))
	}
}

// throughInteger is not math.Trunc where a value does not fit.
//
//lanes:compile ThroughInteger I=int32,int64 F=float32,float64
func throughInteger[I integer, F float](out, x []F) {
	//lanes:simd
	for i, v := range x {
		out[i] = F(I(v))
	}
}
