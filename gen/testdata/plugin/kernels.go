// A plugin whose kernels use constants, spill wide vectors across a yield, and panic.
package main

import (
	"fmt"
	"runtime"
	"slices"

	"github.com/lanes/lanes/asm/abi"
	"github.com/lanes/lanes/simd"
)

var bias = uint32(7)

//lanes:compile Scramble
func scramble(dst, src []uint32) {
	//lanes:simd
	for i, v := range src {
		dst[i] = v*0x9e3779b1/7 + uint32(i) + bias
	}
}

// The state is larger than any register file.
//
//lanes:compile Churn
func churn(x []uint32, rounds int) {
	a, b, c := simd.Load[simd.X256[uint32]](x), simd.Iota[simd.X256[uint32]](1, 3), simd.Iota[simd.X256[uint32]](5, 7)
	for range rounds {
		a, b, c = a.Mul(b).Add(c), b.Add(a), c.Xor(a).Add(simd.Splat[simd.X256[uint32]](0x1234567))
	}
	a.CopyTo(x)
}

// Run compares each twin with its source.
func Run() {
	got, want := make([]uint32, 256), make([]uint32, 256)
	Churn(got, 2000)
	churn(want, 2000)
	Scramble(got[:99], got[100:199])
	scramble(want[:99], want[100:199])
	defer func() {
		_, isRuntime := recover().(runtime.Error)
		fmt.Println("vectors:", abi.Active() != abi.PureGo, "equal:", slices.Equal(got, want), "panics:", isRuntime)
	}()
	Scramble(nil, got)
}
