package abi_test

import (
	"context"
	"fmt"

	"github.com/lanes/lanes/esimd"
	"github.com/lanes/lanes/esimd/abi"
)

// This is the launcher that is generated for a platform without assembly.
func ExampleKernel() {
	type args struct{ squares []int }
	kernel := abi.Kernel[args]{Name: "Squares", Source: func(it esimd.Item, a *args) {
		i := it.GlobalID().X
		a.squares[i] = i * i
	}}
	squares := make([]int, 4)
	err := kernel.Launch(context.Background(), esimd.Default(), esimd.Over(4), args{squares})
	fmt.Println(squares, err)
	// Output: [0 1 4 9] <nil>
}
