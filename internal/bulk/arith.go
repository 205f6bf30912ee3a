// Package bulk holds the operations on whole slices that both asm and simd need. Package asm documents and tests them, and panics name it.
package bulk

import (
	"github.com/lanes/lanes/internal/fault"
	"github.com/lanes/lanes/internal/number"
	"github.com/lanes/lanes/simd/vmath"
)

//go:generate go tool lanes gen

//lanes:compile Add T=int8,int16,int32,int64,uint8,uint16,uint32,uint64,float32,float64
func add[T number.Any](dst, a, b []T) {
	fault.SameLength("asm.Add", len(dst), len(a))
	fault.SameLength("asm.Add", len(dst), len(b))
	//lanes:simd
	for i := range dst {
		dst[i] = a[i] + b[i]
	}
}

//lanes:compile Sub T=int8,int16,int32,int64,uint8,uint16,uint32,uint64,float32,float64
func sub[T number.Any](dst, a, b []T) {
	fault.SameLength("asm.Sub", len(dst), len(a))
	fault.SameLength("asm.Sub", len(dst), len(b))
	//lanes:simd
	for i := range dst {
		dst[i] = a[i] - b[i]
	}
}

//lanes:compile Mul T=int16,int32,uint16,uint32,float32,float64
func mul[T number.Any](dst, a, b []T) {
	fault.SameLength("asm.Mul", len(dst), len(a))
	fault.SameLength("asm.Mul", len(dst), len(b))
	//lanes:simd
	for i := range dst {
		dst[i] = a[i] * b[i]
	}
}

//lanes:compile Div T=float32,float64
func div[T number.Any](dst, a, b []T) {
	fault.SameLength("asm.Div", len(dst), len(a))
	fault.SameLength("asm.Div", len(dst), len(b))
	//lanes:simd
	for i := range dst {
		dst[i] = a[i] / b[i]
	}
}

//lanes:compile Abs T=float32,float64
func abs[T number.Float](dst, x []T) {
	fault.SameLength("asm.Abs", len(dst), len(x))
	//lanes:simd
	for i := range dst {
		dst[i] = vmath.Abs(x[i])
	}
}

//lanes:compile Sqrt T=float32,float64
func sqrt[T number.Float](dst, x []T) {
	fault.SameLength("asm.Sqrt", len(dst), len(x))
	//lanes:simd
	for i := range dst {
		dst[i] = vmath.Sqrt(x[i])
	}
}

//lanes:compile Exp T=float32,float64
func exp[T number.Float](dst, x []T) {
	fault.SameLength("asm.Exp", len(dst), len(x))
	//lanes:simd
	for i := range dst {
		dst[i] = vmath.Exp(x[i])
	}
}

//lanes:compile Log T=float32,float64
func log[T number.Float](dst, x []T) {
	fault.SameLength("asm.Log", len(dst), len(x))
	//lanes:simd
	for i := range dst {
		dst[i] = vmath.Log(x[i])
	}
}

//lanes:compile Tanh T=float32,float64
func tanh[T number.Float](dst, x []T) {
	fault.SameLength("asm.Tanh", len(dst), len(x))
	//lanes:simd
	for i := range dst {
		dst[i] = vmath.Tanh(x[i])
	}
}
