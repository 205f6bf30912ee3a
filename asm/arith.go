package asm

import "github.com/lanes/lanes/simd/vmath"

// add sets dst[i] = a[i] + b[i].
//
//lanes:compile Add T=int8,int16,int32,int64,uint8,uint16,uint32,uint64,float32,float64
func add[T Number](dst, a, b []T) {
	sameLength("asm.Add", len(dst), len(a))
	sameLength("asm.Add", len(dst), len(b))
	//lanes:simd
	for i := range dst {
		dst[i] = a[i] + b[i]
	}
}

// sub sets dst[i] = a[i] - b[i].
//
//lanes:compile Sub T=int8,int16,int32,int64,uint8,uint16,uint32,uint64,float32,float64
func sub[T Number](dst, a, b []T) {
	sameLength("asm.Sub", len(dst), len(a))
	sameLength("asm.Sub", len(dst), len(b))
	//lanes:simd
	for i := range dst {
		dst[i] = a[i] - b[i]
	}
}

// mul sets dst[i] = a[i] * b[i].
//
//lanes:compile Mul T=int16,int32,uint16,uint32,float32,float64
func mul[T Number](dst, a, b []T) {
	sameLength("asm.Mul", len(dst), len(a))
	sameLength("asm.Mul", len(dst), len(b))
	//lanes:simd
	for i := range dst {
		dst[i] = a[i] * b[i]
	}
}

// div sets dst[i] = a[i] / b[i]. Integers are divided one at a time, and a zero divisor panics.
//
//lanes:compile Div T=float32,float64
func div[T Number](dst, a, b []T) {
	sameLength("asm.Div", len(dst), len(a))
	sameLength("asm.Div", len(dst), len(b))
	//lanes:simd
	for i := range dst {
		dst[i] = a[i] / b[i]
	}
}

// addScalar sets dst[i] = a[i] + s.
//
//lanes:compile AddScalar T=int8,int16,int32,int64,uint8,uint16,uint32,uint64,float32,float64
func addScalar[T Number](dst, a []T, s T) {
	sameLength("asm.AddScalar", len(dst), len(a))
	//lanes:simd
	for i := range dst {
		dst[i] = a[i] + s
	}
}

// SubScalar sets dst[i] = a[i] - s.
func SubScalar[T Number](dst, a []T, s T) {
	inline(func() {
		sameLength("asm.SubScalar", len(dst), len(a))
		AddScalar(dst, a, -s)
	})
}

// mulScalar sets dst[i] = a[i] * s.
//
//lanes:compile MulScalar T=int32,uint32,float32,float64
func mulScalar[T Number](dst, a []T, s T) {
	sameLength("asm.MulScalar", len(dst), len(a))
	//lanes:simd
	for i := range dst {
		dst[i] = a[i] * s
	}
}

// divScalar sets dst[i] = a[i] / s. Integers are divided one at a time, and a zero divisor panics.
//
//lanes:compile DivScalar T=float32,float64
func divScalar[T Number](dst, a []T, s T) {
	sameLength("asm.DivScalar", len(dst), len(a))
	//lanes:simd
	for i := range dst {
		dst[i] = a[i] / s
	}
}

// axpy sets y[i] += a * x[i]. The product is rounded before it is added.
//
//lanes:compile Axpy T=int32,uint32,float32,float64
func axpy[T Number](a T, x, y []T) {
	sameLength("asm.Axpy", len(x), len(y))
	//lanes:simd
	for i := range x {
		y[i] += T(a * x[i])
	}
}

// abs sets dst[i] to x[i] with its sign bit cleared.
//
//lanes:compile Abs T=float32,float64
func abs[T Float](dst, x []T) {
	sameLength("asm.Abs", len(dst), len(x))
	//lanes:simd
	for i := range dst {
		dst[i] = vmath.Abs(x[i])
	}
}

// sqrt sets dst[i] to the square root of x[i], correctly rounded.
//
//lanes:compile Sqrt T=float32,float64
func sqrt[T Float](dst, x []T) {
	sameLength("asm.Sqrt", len(dst), len(x))
	//lanes:simd
	for i := range dst {
		dst[i] = vmath.Sqrt(x[i])
	}
}

// PrefixSum sets dst[i] = x[0] + ... + x[i]. Floats are added in that order, and so one at a time.
func PrefixSum[T Number](dst, x []T) {
	inline(func() {
		if !isFloat[T]() {
			prefixSumOfIntegers(dst, x)
			return
		}
		sameLength("asm.PrefixSum", len(dst), len(x))
		var total T
		dst = dst[:len(x)]
		for i, v := range x {
			total += v
			dst[i] = total
		}
	})
}

//lanes:compile prefixSumOfIntegers T=int32,int64,uint32,uint64
func prefixSum[T Number](dst, x []T) {
	sameLength("asm.PrefixSum", len(dst), len(x))
	var total T
	//lanes:simd
	for i := range x {
		total += x[i]
		dst[i] = total
	}
}
