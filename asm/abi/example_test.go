package abi_test

import (
	"fmt"
	"time"

	"github.com/lanes/lanes/asm/abi"
)

// A generic twin picks its assembly by how T is held, so one routine serves a type and those named after it.
func ExampleKindOf() {
	fmt.Println(abi.KindOf[time.Duration]() == abi.Int64, abi.KindOf[uint64]() == abi.Int64)
	// Output: true false
}

// Assembly whose check has failed calls this, through the generated Go.
func ExamplePanic() {
	defer func() { fmt.Println(recover()) }()
	abi.Panic(abi.Index, 5, 3)
	// Output: runtime error: index out of range [5] with length 3
}
