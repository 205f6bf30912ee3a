// Package gopeers solves the benchmarks with other SIMD libraries for Go, wherever they can express them.
package gopeers

// Args are a kernel's arguments, in the order of ../native/peers.h.
type Args []any

func (a Args) floats(i int) []float32 { return a[i].([]float32) }
func (a Args) float(i int) float32    { return a[i].(float32) }
func (a Args) int(i int) int          { return a[i].(int) }
func (a Args) int32s(i int) []int32   { return a[i].([]int32) }
func (a Args) int8s(i int) []int8     { return a[i].([]int8) }

// Kernels maps names from peers.h to functions that prepare a call. Only the call is timed.
type Kernels map[string]func(Args) func()

// Intrinsics names the peer that is written with Go's own simd package.
const Intrinsics = "go-simd"

// Peers holds the libraries by name. It has Intrinsics only under Go 1.27 with GOEXPERIMENT=simd.
var Peers = map[string]Kernels{"vek": vekKernels(), "tphakala": tphakalaKernels()}
